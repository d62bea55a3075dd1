// Package filetext reads the text of attached files, within limits of time and memory.
package filetext

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"mime"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/mail/plaintext"
)

const (
	// MaxText is the most bytes of a file's text that are returned: some 700 pages.
	MaxText = 2 << 20
	// CutNotice follows a text that was cut at MaxText.
	CutNotice = "\n[…]"

	timeLimit   = 20 * time.Second // clients give up at 60
	cachedFiles = 8
)

// The reasons why a file gives no text.
var (
	ErrUnsupported = errors.New("no text can be read from this type of file")
	ErrUnreadable  = errors.New("the file is damaged or protected by a password")
	ErrTooCostly   = errors.New("the file takes too much time or memory to read")
)

// Extractor reads files, and remembers the last few for callers that page through them. It is safe for concurrent use.
type Extractor struct {
	pdf *pdfReader

	mu     sync.Mutex
	recent []result // the latest first
}

type fileKey struct {
	sum             [sha256.Size]byte
	format, charset string
}

type result struct {
	key  fileKey
	text string
	err  error
}

// New returns an Extractor. It costs nothing until the first PDF.
func New() *Extractor { return &Extractor{pdf: newPDFReader(timeLimit)} }

// Close interrupts the PDF being read, if any, and frees the PDF engine.
func (e *Extractor) Close() { e.pdf.close() }

// Text returns the text of a PDF, a DOCX, an attached mail or a text file such as CSV, as valid UTF-8 with LF line
// ends and no NUL. A scanned PDF gives "". The error is one of the three above, or that of ctx.
func (e *Extractor) Text(ctx context.Context, contentType, filename string, content []byte) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	kind, params, _ := mime.ParseMediaType(contentType) // without a type, the name and the content decide
	key := fileKey{sha256.Sum256(content), formatOf(kind, filename, content), params["charset"]}
	r, found := e.recall(key)
	if !found {
		r.key = key
		r.text, r.err = e.read(ctx, key, content)
		if r.err != nil && !errors.Is(r.err, ErrUnreadable) && !errors.Is(r.err, ErrTooCostly) { // not worth remembering
			return "", r.err
		}
		if r.text = plaintext.Clean(r.text); len(r.text) > MaxText {
			r.text = plaintext.Cut(r.text, MaxText) + CutNotice
		}
		e.remember(r)
	}
	return r.text, r.err
}

func (e *Extractor) read(ctx context.Context, key fileKey, content []byte) (string, error) {
	switch key.format {
	case "pdf":
		return e.pdf.text(ctx, content)
	case "docx":
		return docxText(ctx, content)
	case "mail":
		return mailText(content)
	case "text":
		text := plaintext.Decode(content, mime.FormatMediaType("text/plain", map[string]string{"charset": key.charset}))
		if isBinary(text) {
			return "", ErrUnreadable
		}
		return text, nil
	}
	return "", ErrUnsupported
}

var textExtensions = []string{".txt", ".text", ".csv", ".tsv", ".md", ".log", ".json", ".xml", ".yaml", ".yml", ".ics", ".vcf"}

// formatOf trusts no one sign: senders label PDFs application/octet-stream, and Windows labels CSV as Excel.
func formatOf(kind, filename string, content []byte) string {
	extension := strings.ToLower(path.Ext(filename))
	switch {
	case bytes.HasPrefix(content, []byte("%PDF-")) || kind == "application/pdf" || extension == ".pdf":
		return "pdf"
	case kind == "application/vnd.openxmlformats-officedocument.wordprocessingml.document" || extension == ".docx":
		return "docx"
	case kind == "message/rfc822" || extension == ".eml":
		return "mail"
	case strings.HasPrefix(kind, "text/") || kind == "application/json" || kind == "application/xml" ||
		kind == "message/delivery-status" || slices.Contains(textExtensions, extension):
		return "text"
	}
	return ""
}

// isBinary reports whether text begins with more control characters than any text has.
func isBinary(text string) bool {
	start, controls := plaintext.Cut(text, 1024), 0
	for _, r := range start {
		if r < ' ' && !strings.ContainsRune("\t\n\f\x1b", r) {
			controls++
		}
	}
	return controls > 1+len(start)/50
}

func mailText(raw []byte) (string, error) {
	m := parse.Read(raw)
	if m.Unreadable {
		return "", ErrUnreadable
	}
	return "From: " + strings.TrimSpace(m.From.Name+" <"+m.From.Addr+">") + "\nTo: " + strings.Join(m.To, ", ") +
		"\nDate: " + m.Date + "\nSubject: " + m.Subject + "\n\n" + m.Text, nil
}

func (e *Extractor) recall(key fileKey) (result, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	at := slices.IndexFunc(e.recent, func(r result) bool { return r.key == key })
	if at < 0 {
		return result{}, false
	}
	r := e.recent[at]
	e.recent = slices.Insert(slices.Delete(e.recent, at, at+1), 0, r)
	return r, true
}

func (e *Extractor) remember(r result) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.recent = slices.Insert(e.recent[:min(len(e.recent), cachedFiles-1)], 0, r)
}
