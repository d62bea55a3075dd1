package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
)

const (
	bodyBytes      = 4096
	lineWidth      = 72
	vocabularySize = 50_000
	people         = 5_000
	peopleDomains  = 200
	outsideZone    = rig.OutsideZone

	markers    = 100 // each body holds one, so each is in 1% of bodies; likewise for subjects
	replyEvery = 7
	replyLag   = 200 // a multiple of the inbox counts, so that a reply lands beside its parent

	fewestMessages = markers * pageSize // a search must fill its page
)

// A letter is the varied part of a message.
type letter struct {
	name, address string
	subject, body string // of lower-case letters, spaces and punctuation; lines end in CRLF
	reply         bool   // to the letter replyLag before it
}

// A corpus is the same on every run, and for every server. Past its end it starts again, under new Message-IDs.
type corpus []letter

func (c corpus) at(n int) *letter { return &c[n%len(c)] }

func newCorpus(size int) corpus {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // it must repeat
	w := writer{words: vocabulary(random), zipf: rand.NewZipf(random, 1.05, 2.7, vocabularySize-1)}
	c := make(corpus, size)
	for i := range c {
		l := &c[i]
		opening, topic := marker(inBody, i)+" ", " "+marker(inSubject, i)
		if l.reply = i >= replyLag && i%replyEvery == 0; l.reply {
			parent := &c[i-replyLag]
			l.name, l.address, l.subject = parent.name, parent.address, "Re: "+parent.subject
			l.body = w.prose(opening, bodyBytes/2) + quote(parent)
			continue
		}
		person := random.IntN(people)
		first, last := w.words[person], w.words[people+person]
		l.name, l.address = first+" "+last, fmt.Sprintf("%s.%s@d%d.%s", first, last, person%peopleDomains, outsideZone)
		l.subject = strings.TrimRight(w.prose("", 15+random.IntN(25)), ".\r\n") + topic
		l.body = w.prose(opening, bodyBytes)
	}
	return c
}

// The prefixes of the two sets of markers.
const inBody, inSubject = "zb", "zs"

// marker returns a word that only one letter in a hundred holds. No word of the vocabulary has a z.
func marker(prefix string, n int) string {
	n %= markers
	return fmt.Sprintf("%s%c%ck", prefix, 'a'+n/10, 'a'+n%10)
}

// vocabulary makes distinct words, the commonest the shortest, as in a language.
func vocabulary(random *rand.Rand) []string {
	const consonants, vowels = "bcdfghjlmnprstv", "aeiou"
	words, seen := make([]string, 0, vocabularySize), map[string]bool{}
	for len(words) < vocabularySize {
		var word []byte
		for range len(fmt.Sprint(len(words)))/2 + 1 + random.IntN(2) {
			word = append(word, consonants[random.IntN(len(consonants))], vowels[random.IntN(len(vowels))])
		}
		if !seen[string(word)] {
			seen[string(word)] = true
			words = append(words, string(word))
		}
	}
	return words
}

// A writer draws words by Zipf's law.
type writer struct {
	words []string
	zipf  *rand.Zipf
}

func (w writer) prose(opening string, size int) string {
	text, lineStart := append(make([]byte, 0, size+lineWidth), opening...), 0
	for {
		text = append(text, w.words[w.zipf.Uint64()]...)
		switch {
		case len(text) >= size:
			return string(text) + ".\r\n"
		case len(text)-lineStart >= lineWidth:
			text = append(text, "\r\n"...)
			lineStart = len(text)
		default:
			text = append(text, ' ')
		}
	}
}

// quote cites the second half of a letter, which leaves out its marker.
func quote(l *letter) string {
	_, cited, _ := strings.Cut(l.body[len(l.body)/2:], "\n")
	return "\r\nOn Monday, " + l.name + " wrote:\r\n> " + strings.ReplaceAll(strings.TrimSpace(cited), "\n", "\n> ") + "\r\n"
}

// appendMessage writes message number n as it goes over SMTP, with its final dot.
func (c corpus) appendMessage(buf []byte, n int, to string) []byte {
	l := c.at(n)
	buf = fmt.Appendf(buf, "From: %s <%s>\r\nTo: %s\r\nSubject: %s\r\nMessage-ID: <%d@%s>\r\nDate: ", l.name, l.address, to, l.subject, n, outsideZone)
	buf = time.Now().AppendFormat(buf, time.RFC1123Z)
	if l.reply {
		buf = fmt.Appendf(buf, "\r\nIn-Reply-To: <%d@%s>\r\nReferences: <%[1]d@%[2]s>", n-replyLag, outsideZone)
	}
	buf = append(buf, "\r\nMIME-Version: 1.0\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n"...)
	return append(append(buf, l.body...), ".\r\n"...)
}
