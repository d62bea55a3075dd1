// Package plaintext turns a stranger's bytes into text that is safe to store and compare.
package plaintext

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/unicode/norm"
)

// Decode reads content as a browser would: by its byte order mark, else the charset parameter of contentType,
// else as UTF-8 if it is that, else by its meta element or as Windows-1252. The result is Clean.
func Decode(content []byte, contentType string) string {
	encoding, name, certain := charset.DetermineEncoding(content, contentType)
	if (certain && name != "utf-8") || !utf8.Valid(content) {
		content, _ = encoding.NewDecoder().Bytes(content) // these decoders replace what they cannot read
	}
	return Clean(strings.TrimPrefix(string(content), "\ufeff"))
}

// Clean returns valid UTF-8 with LF line ends and no NUL, which PostgreSQL refuses.
func Clean(text string) string {
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\ufffd")
	}
	text = strings.ReplaceAll(text, "\x00", "")
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Cut returns the longest prefix of at most limit bytes that ends between two characters.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// Fold returns text in lower case, without accents and with plain apostrophes, for comparing words.
func Fold(text string) string {
	if utf8.RuneCountInString(text) == len(text) { // ASCII
		return strings.ToLower(text)
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '’':
			return '\''
		case r >= 0x300 && r <= 0x36f: // the combining diacritical marks
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
}

// Words splits text at whatever is neither a letter nor a digit.
func Words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Set is a vocabulary.
type Set map[string]bool

// NewSet folds a comma-separated list of words or phrases.
func NewSet(list string) Set {
	set := Set{}
	for entry := range strings.SplitSeq(Fold(list), ",") {
		set[strings.TrimSpace(entry)] = true
	}
	return set
}

// Any reports whether one of words is in the set.
func (s Set) Any(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return s[word] })
}

// OneLine makes a stranger's text fit to store, log and print: valid UTF-8, with a space for each run of white
// space and control characters, and none at its ends.
func OneLine(text string) string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "?"), isGap), " ")
}
