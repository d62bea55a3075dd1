// Package parse reads a raw mail into what its recipient would see, and what an agent needs from it.
package parse

import (
	"bytes"
	"net/textproto"

	"github.com/jhillyerd/enmime/v2"

	"github.com/facteur-mail/facteur/internal/platform/address"
)

// The limits of a message's structure.
const (
	MaxParts = 1000 // MIME parts below the message itself; those after them are left out
	MaxDepth = 50   // multiparts within one another; mail with more is Unreadable
)

// Address is a person named in a header. Addr is bare and in lower case.
type Address struct{ Name, Addr string }

// Link is an http or https link, with the words that carry it in HTML.
type Link struct{ URL, Text string }

// Attachment is a part that is not the body. Content is the file as sent: no charset conversion touches it.
type Attachment struct {
	Filename    string // never empty, and free of paths and control characters
	ContentType string // without parameters
	Charset     string // the label of a text file, if it has one
	ContentID   string
	Inline      bool
	Content     []byte
}

// Message is a mail, read. Every string is valid UTF-8 without NUL, and those taken from headers are one line.
type Message struct {
	Header      textproto.MIMEHeader // the top-level fields, unfolded but not decoded
	Subject     string
	From        Address
	ReplyTo     string // never the discussion list that the mail came through
	To, Cc      []string
	Names       map[string]string // of the people in Reply-To, To and Cc, by address
	Spellings   address.Spellings // of those addresses, and of From
	MessageID   string            // like the two lists below, without angle brackets
	InReplyTo   []string
	References  []string
	BrokenChain bool   // References is cut off, or does not lead to In-Reply-To
	Date        string // as written

	Text        string   // what a person would see, with LF line ends
	NewText     string   // Text without quoted history
	Unmarked    string   // the history without ">" marks that NewText leaves out: see quote.Added
	HTML        string   // the HTML body, not cleaned: see CleanHTML
	Codes       []string // verification codes, best first
	Links       []Link
	Attachments []Attachment // in message order

	Automatic  bool // no person wrote it, or it was sent in bulk
	AutoReply  bool // an out-of-office or similar answer; implies Automatic
	Relayed    bool // a form or a list sent it under its own address, for the person in ReplyTo
	Hidden     bool // it holds words that a person would not see, beyond a preview line
	Incomplete bool // it has more than MaxParts
	Unreadable bool // it is not mail, or is past a limit; only the headers are set

	// Root is the part tree, nil when Unreadable. Body parts hold UTF-8; attachments hold the bytes sent.
	Root *enmime.Part

	fields []Field
}

// Read never fails: mail that it cannot read comes back Unreadable. Time and memory are linear in len(raw).
func Read(raw []byte) *Message {
	if bytes.IndexByte(raw, '\n') < 0 { // line ends of the old Mac OS
		raw = bytes.ReplaceAll(raw, []byte("\r"), []byte("\n"))
	}
	tree := newTreeReader()
	top, err := tree.entity(raw)
	m := &Message{Header: top.header, fields: top.fields, Names: map[string]string{}}
	m.readHeader()
	if err == nil && len(top.fields) > 0 {
		m.Root, err = tree.part(top, 0)
	}
	if m.Unreadable = err != nil || m.Root == nil; !m.Unreadable {
		m.Incomplete = tree.parts > MaxParts
		m.readBody()
	}
	m.classify()
	return m
}
