package htmltext

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	maxDepth   = 4096 // browsers stop nesting at 512
	maxClasses = 16   // of one element
)

type role uint8

const (
	block      role = 1 << iota // starts a line, and ends an open paragraph
	void                        // has no content
	barrier                     // end tags within it do not reach outside
	formatting                  // browsers reopen it after a block that cut it short
	unshown                     // its content is not text of the page
)

func roleOf(tag atom.Atom) role {
	switch tag {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Center, atom.Dd, atom.Details, atom.Div, atom.Dl,
		atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4,
		atom.H5, atom.H6, atom.Header, atom.Li, atom.Main, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Section, atom.Summary,
		atom.Tbody, atom.Tfoot, atom.Thead, atom.Tr, atom.Ul:
		return block
	case atom.Table, atom.Td, atom.Th, atom.Caption:
		return block | barrier
	case atom.Hr:
		return block | void
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Head, atom.Img, atom.Input, atom.Link, atom.Meta,
		atom.Source, atom.Track, atom.Wbr: // what a head may hold is void or unshown by itself
		return void
	case atom.A, atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.S, atom.Small, atom.Strong, atom.Tt, atom.U:
		return formatting
	case atom.Script, atom.Style, atom.Title, atom.Iframe, atom.Noembed, atom.Noframes:
		return unshown
	}
	return 0
}

type element struct {
	html.Token
	look
	role role
	keys []string // the simple selectors that match it

	// Positions in the stack, which make every look-up constant in time. 0 is the page itself.
	namesake, block, barrier int
}

func (e *element) value(name string) string {
	for _, a := range e.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// A visitor gets elements properly nested. It must not keep them.
type visitor interface {
	open(*element)
	close(*element)
	text(string, *element)
}

// walker follows the nesting of tags without building a tree: html.Parse takes hundreds of bytes for each tag,
// and refuses the deep nesting that long threads reach.
type walker struct {
	visitor
	sheet     sheet
	stack     []element
	innermost map[string]int // by tag name
	ancestors map[string]int // open elements, by key
	tooDeep   bool
}

// walk reports whether it could follow all the nesting.
func walk(source string, v visitor) bool {
	w := walker{visitor: v, sheet: readSheets(source), innermost: map[string]int{}, ancestors: map[string]int{}}
	w.stack = append(make([]element, 0, 32), element{look: pageLook()})
	for z := html.NewTokenizer(strings.NewReader(source)); ; {
		switch z.Next() {
		case html.ErrorToken:
			w.popTo(1)
			return !w.tooDeep
		case html.TextToken:
			if top := w.top(); top.role&unshown == 0 {
				w.text(string(z.Text()), top)
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			token := z.Token()
			if token.DataAtom == atom.Noscript { // mail programs run no script
				z.NextIsNotRawText()
			}
			w.start(token)
		case html.EndTagToken:
			w.end(z.Token())
		}
	}
}

func (w *walker) top() *element { return &w.stack[len(w.stack)-1] }

// start first ends the elements whose end tag may be left out (HTML Living Standard §13.1.2.4).
func (w *walker) start(token html.Token) {
	switch token.DataAtom {
	case atom.Td, atom.Th:
		w.endAbove(w.innermost["table"], "td", "th")
	case atom.Tr:
		w.endAbove(w.innermost["table"], "td", "th", "tr")
	case atom.Li:
		w.endAbove(max(w.top().barrier, w.innermost["ul"], w.innermost["ol"]), "li")
	case atom.Dd, atom.Dt:
		w.endAbove(max(w.top().barrier, w.innermost["dl"]), "dd", "dt")
	case atom.A:
		w.endAbove(w.top().block, "a")
	}
	role := roleOf(token.DataAtom)
	if role&block != 0 {
		w.endAbove(w.top().barrier, "p")
	}
	w.push(token, role)
}

func (w *walker) end(token html.Token) {
	switch role := roleOf(token.DataAtom); {
	case token.DataAtom == atom.Br:
		w.push(token, role)
	case token.DataAtom == atom.Body || token.DataAtom == atom.Html: // what follows them still belongs to the body
	case role&barrier != 0 || token.DataAtom == atom.Tr || token.DataAtom == atom.Tbody || token.DataAtom == atom.Thead:
		w.endAbove(max(w.innermost["table"]-1, 0), token.Data)
	case role&(block|formatting) != 0:
		w.endAbove(w.top().barrier, token.Data)
	default:
		w.endAbove(w.top().block, token.Data)
	}
}

// endAbove ends the innermost element of each name, if it was opened after the one at floor.
func (w *walker) endAbove(floor int, names ...string) {
	for _, name := range names {
		at := w.innermost[name]
		if at <= floor {
			continue
		}
		cut := *w.top()
		reopen := len(w.stack)-1 > at && cut.role == formatting && w.stack[at].role&barrier == 0 &&
			cut.hidden() && !w.stack[at].hidden()
		w.popTo(at)
		if reopen { // as a bare element, so that reopening costs the same whatever its attributes
			w.push(html.Token{Type: cut.Type, DataAtom: cut.DataAtom, Data: cut.Data}, formatting)
			w.top().look = cut.look
		}
	}
}

func (w *walker) push(token html.Token, role role) {
	if len(w.stack) > maxDepth {
		w.tooDeep = true
		w.popTo(maxDepth)
	}
	at, parent := len(w.stack), w.top()
	w.stack = append(w.stack, element{
		Token: token, look: parent.look, role: role,
		namesake: w.innermost[token.Data], block: parent.block, barrier: parent.barrier,
	})
	e := w.top()
	if role&block != 0 {
		e.block = at
	}
	if role&barrier != 0 {
		e.barrier = at
	}
	if len(w.sheet) > 0 {
		e.keys = keysOf(e)
	}
	declared := w.sheet.styleOf(e, w.ancestors)
	e.restyle(&declared)
	for _, key := range e.keys {
		w.ancestors[key]++
	}
	w.innermost[token.Data] = at
	w.open(e)
	if role&void != 0 {
		w.popTo(at)
	}
}

func (w *walker) popTo(size int) {
	for len(w.stack) > size {
		e := w.top()
		w.close(e)
		if w.innermost[e.Data] = e.namesake; e.namesake == 0 {
			delete(w.innermost, e.Data)
		}
		for _, key := range e.keys {
			if w.ancestors[key]--; w.ancestors[key] == 0 {
				delete(w.ancestors, key)
			}
		}
		w.stack = w.stack[:len(w.stack)-1]
	}
}
