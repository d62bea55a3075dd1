package parse

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/textproto"
	"regexp"
	"strings"

	"github.com/jhillyerd/enmime/v2"
	"github.com/jhillyerd/enmime/v2/mediatype"

	"github.com/facteur-mail/facteur/internal/mail/plaintext"
)

const (
	maxHeaderBytes  = 2 << 20 // of all parts together; ten thousand recipients take a fifth of it
	maxContentField = 4096    // fits the longest file name, encoded; enmime's repairs are not linear
)

var (
	errLimit = errors.New("past a limit")

	// foldedValue matches a parameter folded after its "=", as Outlook does and enmime misreads.
	foldedValue = regexp.MustCompile(`(name\*?=)\s+`)
)

// treeReader builds the part tree. It cuts multiparts itself and gives enmime one part at a time,
// because enmime has no limit on depth or header size, and copies every byte once per level.
type treeReader struct {
	parts, headerBytes int
	parser             *enmime.Parser
}

func newTreeReader() *treeReader {
	return &treeReader{parser: enmime.NewParser(
		enmime.DisableCharacterDetection(true),
		enmime.SetCustomParseMediaType(withoutCharset),
		enmime.SetReadPartErrorPolicy(func(*enmime.Part, error) bool { return true }), // keep what was decoded
		enmime.MultipartWOBoundaryAsSinglePart(true),
		enmime.MaxStoredPartErrors(1),
	)}
}

// withoutCharset has enmime take every part for UTF-8, and so leave its bytes alone.
func withoutCharset(field string) (string, map[string]string, []string, error) {
	kind, params := mediaType(field)
	params["charset"] = "utf-8"
	delete(params, "boundary")
	return kind, params, nil, nil
}

// mediaType reads a Content-Type or Content-Disposition. Broken parameters do not cost the type.
func mediaType(field string) (string, map[string]string) {
	field = plaintext.Cut(field, maxContentField)
	if field == "" {
		return "", map[string]string{}
	}
	if strings.Contains(field, "name") {
		field = foldedValue.ReplaceAllString(field, "$1")
	}
	kind, params, _, err := mediatype.Parse(field)
	if err != nil || params == nil {
		kind, _, _ = strings.Cut(field, ";")
		return strings.ToLower(strings.TrimSpace(kind)), map[string]string{}
	}
	return kind, params
}

// An entity is a header and its undecoded body (RFC 2045 §2.4).
type entity struct {
	fields []Field
	header textproto.MIMEHeader
	body   []byte
}

func (t *treeReader) entity(raw []byte) (entity, error) {
	fields, size := splitFields(raw[:min(len(raw), maxHeaderBytes-t.headerBytes+1)])
	e := entity{fields: fields, header: make(textproto.MIMEHeader, len(fields)), body: raw[size:]}
	for _, f := range fields {
		e.header.Add(f.Name, f.Value)
	}
	if t.headerBytes += size; t.headerBytes > maxHeaderBytes {
		return e, errLimit
	}
	return e, nil
}

func (t *treeReader) part(e entity, depth int) (*enmime.Part, error) {
	kind, params := mediaType(e.header.Get("Content-Type"))
	if strings.HasPrefix(kind, "multipart/") {
		p := &enmime.Part{Header: e.header, ContentType: kind, ContentTypeParams: params, Boundary: params["boundary"]}
		if err := t.addChildren(p, e.body, depth+1); err != nil {
			return nil, err
		}
		if p.FirstChild != nil {
			return p, nil
		}
		kind = "text/plain" // its boundary never comes: show what there is
	}
	p, err := t.decode(e)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(kind, "/") {
		kind = "text/plain" // RFC 2045 §5.2
	}
	p.Header, p.ContentType, p.ContentTypeParams, p.Charset = e.header, kind, params, params["charset"]
	return p, nil
}

func (t *treeReader) addChildren(parent *enmime.Part, body []byte, depth int) error {
	if depth > MaxDepth {
		return errLimit
	}
	for raw := range sections(body, parent.Boundary) {
		if t.parts++; t.parts > MaxParts {
			return nil
		}
		e, err := t.entity(raw)
		if err != nil {
			return err
		}
		if parent.ContentType == "multipart/digest" && e.header.Get("Content-Type") == "" {
			e.header.Set("Content-Type", "message/rfc822") // RFC 2046 §5.1.5
		}
		child, err := t.part(e, depth)
		if err != nil {
			return err
		}
		parent.AddChild(child)
	}
	return nil
}

// decode has enmime undo the transfer encoding of a leaf and find its file name.
func (t *treeReader) decode(e entity) (p *enmime.Part, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("decode part: %v", cause)
		}
	}()
	var header bytes.Buffer
	for _, name := range [...]string{"Content-Type", "Content-Disposition", "Content-Id"} {
		if value := e.header.Get(name); value != "" {
			header.WriteString(name + ": " + plaintext.Cut(value, maxContentField) + "\n")
		}
	}
	encoding := firstWord(e.header.Get("Content-Transfer-Encoding"))
	if encoding == "base64" {
		e.body = base64Alphabet(e.body)
	}
	header.WriteString("Content-Transfer-Encoding: " + encoding + "\n\n")
	return t.parser.ReadParts(io.MultiReader(&header, bytes.NewReader(e.body)))
}

// base64Alphabet drops the bytes that RFC 2045 §6.8 says to ignore, for each of which enmime would keep an error.
func base64Alphabet(body []byte) []byte {
	kept := make([]byte, 0, len(body))
	for _, c := range body {
		if (c|0x20)-'a' < 26 || c-'/' < 11 || c == '+' {
			kept = append(kept, c)
		}
	}
	return kept
}

// sections yields the parts of a multipart body (RFC 2046 §5.1.1). The last one may lack its closing line.
func sections(body []byte, boundary string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		delimiter, start := []byte("--"+boundary), -1
		for at := lineWith(body, 0, delimiter); at >= 0 && boundary != ""; {
			line, _, _ := bytes.Cut(body[at:], []byte("\n"))
			end := min(at+len(line)+1, len(body))
			rest, last := bytes.CutPrefix(line[min(len(delimiter), len(line)):], []byte("--"))
			if len(bytes.TrimSpace(rest)) == 0 {
				if start >= 0 && !yield(trimLineEnd(body[start:at])) || last {
					return
				}
				start = end
			}
			at = lineWith(body, end, delimiter)
		}
		if start >= 0 && len(bytes.TrimSpace(body[start:])) > 0 {
			yield(body[start:])
		}
	}
}

// lineWith returns the offset of the next line that begins with prefix, itself beginning with "--", or -1.
func lineWith(body []byte, from int, prefix []byte) int {
	for !bytes.HasPrefix(body[from:], prefix) {
		next := bytes.Index(body[from:], []byte("\n--"))
		if next < 0 {
			return -1
		}
		from += next + 1
	}
	return from
}

func trimLineEnd(line []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
}
