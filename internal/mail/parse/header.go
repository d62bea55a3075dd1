package parse

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/jhillyerd/enmime/v2"

	"github.com/facteur-mail/facteur/internal/mail/plaintext"
	"github.com/facteur-mail/facteur/internal/platform/address"
)

const (
	maxSubject    = 1000 // characters
	maxName       = 200  // characters
	maxAddress    = 254  // RFC 5321 §4.5.3.1
	maxRecipients = 200
	maxID         = 250
	recentIDs     = 50       // kept beside the first, which names the thread
	maxListBytes  = 64 << 10 // holds maxRecipients long names
)

func (m *Message) readHeader() {
	m.Subject = oneLine(decodeWords(m.Header.Get("Subject")), maxSubject)
	m.Date = oneLine(m.Header.Get("Date"), maxName)
	if from := people(m.Header.Get("From")); len(from) > 0 {
		m.From = Address{Name: from[0].name, Addr: m.Spellings.Fold(from[0].written)}
	}
	m.To, m.Cc = m.addresses("To"), m.addresses("Cc")
	m.readReplyTo()
	if ids := messageIDs(m.Header.Get("Message-Id")); len(ids) > 0 {
		m.MessageID = ids[0]
	}
	m.readAncestors()
}

// readReplyTo passes over the address of a list, which many lists put there: an answer is for the author.
func (m *Message) readReplyTo() {
	candidates, list := m.addresses("Reply-To"), m.listAddress()
	if list != "" && list == m.From.Addr { // it has replaced From too, as DMARC makes lists do
		candidates = slices.Concat(candidates, m.addresses("X-Original-From"), m.addresses("X-Original-Sender"))
		for _, cc := range m.Cc { // where Mailman puts the author of "Ana via List"
			if strings.HasPrefix(m.From.Name, cmp.Or(m.Names[cc], address.Local(cc))) {
				candidates = append(candidates, cc)
			}
		}
	}
	for _, addr := range candidates {
		if addr != list || addr != address.Untagged(addr) { // a tag makes it one conversation's address
			m.ReplyTo = addr
			return
		}
	}
}

// listAddress returns where one posts to the list that the mail came through (RFC 2369 §3.4), or "".
func (m *Message) listAddress() string {
	field := m.Header.Get("List-Post")
	_, rest, _ := strings.Cut(strings.ToLower(field), "<mailto:")
	if end := strings.IndexAny(rest, "?>"); end >= 0 {
		addr, _ := address.Parse(rest[:end]) // empty, if it is none
		return addr
	}
	return ""
}

// readAncestors leaves out the last id of References if it is cut off.
func (m *Message) readAncestors() {
	references := m.Header.Get("References")
	if open := strings.LastIndexByte(references, '<'); open > strings.LastIndexByte(references, '>') {
		references, m.BrokenChain = references[:open], true
	}
	m.InReplyTo, m.References = messageIDs(m.Header.Get("In-Reply-To")), messageIDs(references)
	if len(m.InReplyTo) > 0 && len(m.References) > 0 && !slices.Contains(m.References, m.InReplyTo[0]) {
		m.BrokenChain = true
	}
}

// addresses returns those of a field, and keeps their names and spellings.
func (m *Message) addresses(field string) (list []string) {
	for _, p := range people(strings.Join(m.Header[field], ", ")) {
		if len(list) == maxRecipients {
			break
		}
		addr := m.Spellings.Fold(p.written)
		if !slices.Contains(list, addr) {
			list = append(list, addr)
		}
		if p.name != "" && m.Names[addr] == "" {
			m.Names[addr] = p.name
		}
	}
	return list
}

// person is one entry of an address list.
type person struct {
	name    string
	written address.Written
}

// people reads an address list. One broken entry does not cost the others.
func people(field string) (list []person) {
	if len(field) > maxListBytes {
		field = field[:max(strings.LastIndexByte(field[:maxListBytes], ','), 0)]
	}
	if !strings.Contains(field, "@") {
		return nil
	}
	parsed, err := enmime.ParseAddressList(latinLabels(field))
	if err != nil {
		return salvagePeople(field)
	}
	for _, p := range parsed {
		list = append(list, newPerson(p.Name, p.Address))
	}
	return list
}

// looseEntry matches a quoted name, which is skipped, or an address.
var looseEntry = regexp.MustCompile(`"[^"]*"|<\s*([^<>\s]+@[^<>\s]+)\s*>|([^\s<>,;:"()]+@[^\s<>,;:"()]+)(\s*<)?`)

func salvagePeople(field string) (list []person) {
	nameStart := 0
	for len(field) > 0 && len(list) < maxRecipients {
		at := looseEntry.FindStringSubmatchIndex(field[nameStart:])
		if at == nil {
			break
		}
		start, end := max(at[2], at[4]), max(at[3], at[5])
		switch {
		case at[6] >= 0: // an address used as the name of another
			nameStart += at[6]
		case start < 0:
			nameStart += at[1]
		default:
			name := strings.Trim(field[:nameStart+at[0]], " \t,;\"<>")
			list = append(list, newPerson(decodeWords(name), field[nameStart+start:nameStart+end]))
			field, nameStart = field[nameStart+at[1]:], 0
		}
	}
	return list
}

func newPerson(name, addr string) person {
	written, err := address.ParseWritten(addr)
	if err != nil {
		written = address.Written(plaintext.Cut(strings.ToLower(oneLine(addr, maxAddress)), maxAddress))
	}
	return person{name: oneLine(name, maxName), written: written}
}

// messageIDs reads the identifiers of RFC 5322 §3.6.4, or bare ones from a field that has no brackets.
func messageIDs(field string) (ids []string) {
	add := func(id string) {
		if id != "" && len(id) <= maxID && !strings.ContainsFunc(id, notPrintable) && !strings.ContainsAny(id, "<>") {
			ids = append(ids, id)
		}
	}
	if _, rest, bracketed := strings.Cut(field, "<"); bracketed {
		for piece := range strings.SplitSeq(rest, "<") {
			id, _, _ := strings.Cut(piece, ">")
			add(strings.TrimSpace(id))
		}
	} else {
		for word := range strings.FieldsSeq(field) {
			if word == field || strings.Contains(word, "@") {
				add(strings.Trim(word, ","))
			}
		}
	}
	if len(ids) > 1+recentIDs {
		return slices.Concat(ids[:1], ids[len(ids)-recentIDs:])
	}
	return ids
}

// replyMarks matches "Re:" as mail programs write it in several languages, however often.
var replyMarks = regexp.MustCompile(`(?i)^(\s*(re|aw|sv|antw|odp|rif|res|r)(\[\d+\])?[\s\x{a0}]*:)+`)

// IsReply reports whether a subject is marked as a reply's.
func IsReply(subject string) bool { return replyMarks.MatchString(subject) }

// Topic returns what a subject has in common with those of its replies.
func Topic(subject string) string {
	return strings.Join(strings.Fields(strings.ToLower(replyMarks.ReplaceAllString(subject, ""))), " ")
}
