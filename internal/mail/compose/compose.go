// Package compose writes a message in the form in which it leaves.
package compose

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"mime"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/mail"

	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/secret"
)

// Person is an address and, if known, a name.
type Person struct{ Name, Address string }

// File is an attachment. A name of up to 255 bytes fits on its line once encoded.
type File struct {
	Name, ContentType string
	Content           []byte
}

// Letter is what a message says.
type Letter struct {
	From, To   Person
	AlsoTo     []string // in the To field, after To
	Cc, Bcc    []string
	ReplyTo    string
	Spellings  address.Spellings // of those addresses
	Subject    string
	Date       time.Time
	MessageID  string   // without brackets, like Ancestors
	Ancestors  []string // oldest first; the last is the message that this one answers
	Text, HTML string
	Calendar   string // an iCalendar object with a METHOD, which goes as another alternative (RFC 6047)
	Files      []File
	Headers    map[string]string // further fields, in ASCII
}

// Recipients lists everyone who gets the letter, its main recipient first.
func (l Letter) Recipients() []string {
	return slices.Concat([]string{l.To.Address}, l.AlsoTo, l.Cc, l.Bcc)
}

// NewMessageID returns an id that nobody can guess, so that citing it proves having seen the message.
func NewMessageID(domain string) string { return secret.Random() + "@" + domain }

// Bytes returns the message, in 7-bit ASCII with CRLF line ends.
func (l Letter) Bytes() ([]byte, error) {
	root := l.body()
	if len(l.Files) > 0 {
		root = multipart("mixed", root)
		for _, file := range l.Files {
			root.children = append(root.children, filePart(file))
		}
	}

	var out bytes.Buffer
	w, err := message.CreateWriter(&out, l.addFields(root.header))
	if err == nil {
		err = root.write(w)
	}
	if err != nil {
		return nil, fmt.Errorf("compose message: %w", err)
	}
	return out.Bytes(), nil
}

// body is the text, with its richer forms after it (RFC 2046 §5.1.4).
func (l Letter) body() part {
	forms := []part{textPart("text/plain", l.Text)}
	if l.HTML != "" {
		forms = append(forms, textPart("text/html", l.HTML))
	}
	if l.Calendar != "" {
		forms = append(forms, calendarPart(l.Calendar))
	}
	if len(forms) == 1 {
		return forms[0]
	}
	return multipart("alternative", forms...)
}

// addFields adds the top-level fields. go-message writes the last one added first.
func (l Letter) addFields(to message.Header) message.Header {
	h := mail.Header{Header: to}
	for _, name := range slices.Sorted(maps.Keys(l.Headers)) {
		h.Set(name, l.Headers[name])
	}
	if n := len(l.Ancestors); n > 0 { // RFC 5322 §3.6.4
		h.SetMsgIDList("References", l.Ancestors)
		h.SetMsgIDList("In-Reply-To", l.Ancestors[n-1:])
	}
	h.SetMessageID(l.MessageID)
	h.Set("Subject", encodeWords(l.Subject))
	if l.ReplyTo != "" {
		h.Set("Reply-To", l.Spellings.Of(l.ReplyTo))
	}
	if len(l.Cc) > 0 {
		h.Set("Cc", strings.Join(l.Spellings.OfAll(l.Cc), ", "))
	}
	first := Person{Name: l.To.Name, Address: l.Spellings.Of(l.To.Address)}
	h.Set("To", strings.Join(append([]string{first.field()}, l.Spellings.OfAll(l.AlsoTo)...), ", "))
	h.Set("From", l.From.field())
	h.SetDate(l.Date)
	return h.Header
}

func (p Person) field() string {
	if strings.Contains(p.Name, "=?") || strings.Contains(p.Name, `\`) { // net/mail leaves a backslash bare in a Q word
		return base64Words(p.Name) + " <" + p.Address + ">"
	}
	return (&mail.Address{Name: p.Name, Address: p.Address}).String()
}

// encodeWords is RFC 2047 encoding. It also covers ASCII that looks encoded, which a reader would otherwise decode.
func encodeWords(text string) string {
	if !strings.Contains(text, "=?") {
		return mime.QEncoding.Encode("utf-8", text)
	}
	return base64Words(text)
}

func base64Words(text string) string {
	const runesPerWord = 11 // 44 bytes at most, which keeps a word under 76 characters
	var words []string
	for chunk := range slices.Chunk([]rune(text), runesPerWord) {
		words = append(words, "=?utf-8?b?"+base64.StdEncoding.EncodeToString([]byte(string(chunk)))+"?=")
	}
	return strings.Join(words, " ")
}

type part struct {
	header   message.Header
	content  io.Reader
	children []part
}

func textPart(mediaType, text string) part {
	p := part{content: strings.NewReader(text)}
	p.header.Set("Content-Transfer-Encoding", "quoted-printable")
	p.header.SetContentType(mediaType, map[string]string{"charset": "utf-8"})
	return p
}

// calendarPart repeats the object's METHOD in its type, as RFC 6047 §2.4 requires.
func calendarPart(calendar string) part {
	_, method, _ := strings.Cut(calendar, "\r\nMETHOD:")
	method, _, _ = strings.Cut(method, "\r\n")
	p := part{content: strings.NewReader(calendar)}
	p.header.Set("Content-Transfer-Encoding", "base64") // which keeps its folds and line ends exact
	p.header.SetContentType("text/calendar", map[string]string{"charset": "utf-8", "method": method})
	return p
}

func filePart(file File) part {
	p := part{content: bytes.NewReader(file.Content)}
	p.header.Set("Content-Transfer-Encoding", "base64")
	p.header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name})) // RFC 2231
	mediaType, params, err := mime.ParseMediaType(file.ContentType)
	if err != nil || strings.HasPrefix(mediaType, "multipart/") || strings.HasPrefix(mediaType, "message/") {
		mediaType, params = "application/octet-stream", nil // those two may not be in base64 (RFC 2045 §6.4)
	}
	p.header.Set("Content-Type", mime.FormatMediaType(mediaType, params))
	return p
}

func multipart(subtype string, children ...part) part {
	p := part{children: children}
	p.header.SetContentType("multipart/"+subtype, nil)
	return p
}

func (p part) write(w *message.Writer) error {
	if p.content != nil {
		if _, err := io.Copy(w, p.content); err != nil {
			return err
		}
	}
	for _, child := range p.children {
		inner, err := w.CreatePart(child.header)
		if err == nil {
			err = child.write(inner)
		}
		if err != nil {
			return err
		}
	}
	return w.Close()
}
