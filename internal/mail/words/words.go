// Package words cuts text into the words that a search compares: without case, accents or a plural s.
package words

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/facteur-mail/facteur/internal/mail/plaintext"
)

// MaxDistinct is how many different words of a message are indexed, which is more than a novel has.
const MaxDistinct = 30_000

const (
	snippetBefore = 60 // bytes
	snippetLength = 200
)

// Hash stands for a word. Stored indexes depend on it, so it must never change.
type Hash uint32

// Letters that are not a base letter with an accent, yet are typed as one.
var spelledOut = strings.NewReplacer("ß", "ss", "œ", "oe", "æ", "ae", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "ς", "σ")

// Of returns the hashes of the different words of some texts, sorted.
func Of(texts ...string) []Hash {
	var hashes []Hash
	for _, text := range texts {
		hashes = slices.Grow(hashes, min(len(text)/5, 2*MaxDistinct))
		for _, hash := range scan(text) {
			if hashes = append(hashes, hash); len(hashes) < 2*MaxDistinct {
				continue
			}
			if hashes = distinct(hashes); len(hashes) >= MaxDistinct {
				return hashes
			}
		}
	}
	return distinct(hashes)
}

func distinct(hashes []Hash) []Hash {
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// Snippet returns one line of text around the first of the wanted words, or else its start.
func Snippet(text string, wanted []Hash) string {
	start := 0
	for at, hash := range scan(text) {
		if slices.Contains(wanted, hash) {
			start = at
			break
		}
	}
	from := max(start-snippetBefore, 0)
	if gap := strings.IndexFunc(text[from:start], unicode.IsSpace); from > 0 && gap >= 0 {
		from += gap
	}
	to := min(from+snippetLength, len(text))
	snippet := plaintext.OneLine(strings.ToValidUTF8(text[from:to], ""))
	if from > 0 {
		snippet = "…" + snippet
	}
	if to < len(text) {
		snippet += "…"
	}
	return snippet
}

// scan yields each word's offset and hash. A word is a run of letters and digits, or one character of a script
// that is written without spaces.
func scan(text string) iter.Seq2[int, Hash] {
	return func(yield func(int, Hash) bool) {
		for at := 0; at < len(text); {
			length, gap := next(text[at:])
			if length > 0 && !yield(at, hashOf(text[at:at+length])) {
				return
			}
			at += length + gap
		}
	}
}

// next returns the length of the word that text starts with, and that of the separator after it.
func next(text string) (length, gap int) {
	for i, r := range text {
		switch {
		case 'a' <= r|0x20 && r|0x20 <= 'z', '0' <= r && r <= '9':
		case r < utf8.RuneSelf || r == utf8.RuneError:
			return i, 1
		case r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			return cmp.Or(i, utf8.RuneLen(r)), 0
		case !unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.IsDigit(r):
			return i, utf8.RuneLen(r)
		}
	}
	return len(text), 0
}

// hashOf is FNV-1a, written out so that a word in ASCII costs no allocation.
func hashOf(word string) Hash {
	for i := range len(word) {
		if word[i] >= utf8.RuneSelf {
			word = spelledOut.Replace(plaintext.Fold(norm.NFKC.String(word)))
			break
		}
	}
	if n := len(word); n > 3 && word[n-1]|0x20 == 's' {
		word = word[:n-1]
	}
	hash := Hash(2166136261)
	for i := range len(word) {
		c := word[i]
		if 'A' <= c && c <= 'Z' {
			c |= 0x20
		}
		hash = (hash ^ Hash(c)) * 16777619
	}
	return hash
}
