package dav

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/facteur-mail/facteur/internal/service/calendar"
)

const (
	nsDAV     = "DAV:"
	nsCalDAV  = "urn:ietf:params:xml:ns:caldav"
	nsCardDAV = "urn:ietf:params:xml:ns:carddav"
	nsServer  = "http://calendarserver.org/ns/"
	nsApple   = "http://apple.com/ns/ical/"
)

// The limits of a request in XML.
const (
	maxDiscovery = 64 << 10 // bytes
	maxRequest   = 32 << 20 // bytes: some programs name every object in one multiget
	maxElements  = 200      // besides those names
	maxTag       = 500      // bytes of an element's name and namespace, which an answer repeats for each object
)

func inDAV(local string) xml.Name     { return xml.Name{Space: nsDAV, Local: local} }
func inCalDAV(local string) xml.Name  { return xml.Name{Space: nsCalDAV, Local: local} }
func inCardDAV(local string) xml.Name { return xml.Name{Space: nsCardDAV, Local: local} }

// node is an element of a request. The nil node has no text, attribute or child.
type node struct {
	xml.StartElement
	content  []byte
	children []*node
}

// readXML returns a body's root element, or nil if it has none.
func readXML(body io.Reader) (*node, error) {
	decoder, top := xml.NewDecoder(body), &node{}
	open, others, hrefs := []*node{top}, 0, 0
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return top.child(""), nil
		}
		if err != nil {
			return nil, unreadable(err)
		}
		switch current := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			if token.Name == inDAV("href") && len(open) == 2 {
				hrefs, token.Attr = hrefs+1, nil
			} else {
				others++
			}
			if others > maxElements || hrefs > calendar.MaxItems || len(token.Name.Space)+len(token.Name.Local) > maxTag {
				return nil, fault(http.StatusRequestEntityTooLarge, "the request has too many elements, or too long a one")
			}
			// The decoder checks a name with its prefix, and an answer repeats it without.
			if first, _ := utf8.DecodeRuneInString(token.Name.Local); first != '_' && !unicode.IsLetter(first) {
				return nil, unreadable(fmt.Errorf("%q is no name for an element", token.Name.Local))
			}
			child := &node{StartElement: token}
			current.children, open = append(current.children, child), append(open, child)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			current.content = append(current.content, token...)
		}
	}
}

func (x *exchange) readXML() (*node, error) {
	return readXML(http.MaxBytesReader(x.w, x.r.Body, maxRequest))
}

// all lists the children of a local name or, for "", all of them.
func (n *node) all(local string) []*node {
	if n == nil {
		return nil
	}
	var found []*node
	for _, child := range n.children {
		if local == "" || child.Name.Local == local {
			found = append(found, child)
		}
	}
	return found
}

func (n *node) child(local string) *node {
	if found := n.all(local); len(found) > 0 {
		return found[0]
	}
	return nil
}

func (n *node) text() string {
	if n == nil {
		return ""
	}
	return strings.TrimSpace(string(n.content))
}

func (n *node) attr(local string) string {
	if n != nil {
		for _, attr := range n.Attr {
			if attr.Name.Local == local {
				return attr.Value
			}
		}
	}
	return ""
}

// escape makes XML of any text. It keeps carriage returns, which a reader would otherwise drop.
func escape(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder never fails
	return out.String()
}

// element writes an element around XML. The prefix d is bound by every document that we write.
func element(name xml.Name, inner string) string {
	tag, namespace := name.Local, ""
	if name.Space == nsDAV {
		tag = "d:" + tag
	} else {
		namespace = ` xmlns="` + escape(name.Space) + `"`
	}
	if inner == "" {
		return "<" + tag + namespace + "/>"
	}
	return "<" + tag + namespace + ">" + inner + "</" + tag + ">"
}

func href(target string) string { return "<d:href>" + escape(target) + "</d:href>" }

func status(code int) string {
	return "<d:status>HTTP/1.1 " + strconv.Itoa(code) + " " + http.StatusText(code) + "</d:status>"
}

func propstat(props string, code int) string {
	if props == "" {
		return ""
	}
	return "<d:propstat><d:prop>" + props + "</d:prop>" + status(code) + "</d:propstat>"
}

// multistatus streams an answer about many resources (RFC 4918 §13). It begins with its first full buffer, so that an
// early failure still gets its own status.
type multistatus struct{ out *bufio.Writer }

func (x *exchange) multistatus() multistatus {
	m := multistatus{bufio.NewWriterSize(x, 32<<10)}
	_, _ = m.out.WriteString(xml.Header + `<d:multistatus xmlns:d="DAV:">`) // the writer keeps its error for end
	return m
}

// Write sends part of a multistatus.
func (x *exchange) Write(p []byte) (int, error) {
	if !x.begun {
		x.begun = true
		x.w.Header().Set("Content-Type", "application/xml; charset=utf-8")
		x.w.WriteHeader(http.StatusMultiStatus)
	}
	return x.w.Write(p)
}

func (m multistatus) add(target, inner string) {
	_, _ = m.out.WriteString("<d:response>" + href(target) + inner + "</d:response>\n")
}

func (m multistatus) end(last string) error {
	_, _ = m.out.WriteString(last + "</d:multistatus>\n")
	if m.out.Flush() != nil {
		panic(http.ErrAbortHandler) // the device has gone
	}
	return nil
}

// faultError is a request that is turned down.
type faultError struct {
	code      int
	condition string // in XML: the precondition that failed (RFC 4918 §16)
	reason    string
}

func (f *faultError) Error() string { return f.reason }

func fault(code int, reason string) error { return &faultError{code: code, reason: reason} }

func violated(condition xml.Name) error {
	return &faultError{http.StatusForbidden, element(condition, ""), condition.Local}
}

func unauthorized() error {
	return fault(http.StatusUnauthorized, "log in with the inbox's address and an app password for its calendar and contacts")
}

func unreadable(err error) error {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fault(http.StatusRequestEntityTooLarge, fmt.Sprintf("the body takes %d bytes at most", tooLarge.Limit))
	}
	return fault(http.StatusBadRequest, "the body cannot be read: "+err.Error())
}

func (f *faultError) write(w http.ResponseWriter) {
	if f.code == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", `Basic realm="Facteur", charset="UTF-8"`)
	}
	if f.condition == "" {
		http.Error(w, f.reason, f.code)
		return
	}
	w.Header().Set("Content-Type", "application/xml; charset=utf-8")
	w.WriteHeader(f.code)
	fmt.Fprintf(w, "%s<d:error xmlns:d=\"DAV:\">%s%s</d:error>\n", xml.Header, f.condition, element(inDAV("responsedescription"), escape(f.reason)))
}
