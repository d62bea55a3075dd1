package workspace_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

// screen is a page as a viewer has it: in a browser if the client has no key, and else inside an assistant.
type screen struct {
	client apptest.Client
	root   *html.Node
}

func open(c apptest.Client, path string) screen {
	c.Server.T.Helper()
	return load(c, path, nil)
}

func load(c apptest.Client, path string, form url.Values) screen {
	t := c.Server.T
	t.Helper()
	var source string
	switch {
	case c.Key != "":
		source = apptest.Call[api.WorkspacePage](c.OverMCP(), "workspace_page", Args{"path": path, "form": form.Encode()}).HTML
	case form == nil:
		source = string(c.Fetch(http.MethodGet, path, "").Body)
	default:
		source = string(c.Post(path, form).Body)
	}
	root, err := html.Parse(strings.NewReader(source))
	c.Server.Must(err)
	if _, after, unworded := strings.Cut(source, "%!("); unworded || !strings.Contains(source, `id="view"`) {
		t.Fatalf("%s is not a whole page: %.200s\n%.300s", path, after, source)
	}
	return screen{c, root}
}

func attribute(n *html.Node, name string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

// all returns the elements that have an attribute, and its value in each.
func all(under *html.Node, name string) (nodes []*html.Node, values []string) {
	for n := range under.Descendants() {
		if value, has := attribute(n, name); has {
			nodes, values = append(nodes, n), append(values, value)
		}
	}
	return nodes, values
}

func textOf(under *html.Node) string {
	var text strings.Builder
	for n := range under.Descendants() {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		}
	}
	return text.String()
}

func (s screen) text() string { return textOf(s.root) }

func (s screen) path() string {
	_, paths := all(s.root, "data-path")
	return paths[0]
}

func (s screen) shows(parts ...string) screen {
	s.client.Server.T.Helper()
	apptest.Contains(s.client.Server.T, s.path(), s.text(), parts...)
	return s
}

func (s screen) lacks(part string) screen {
	s.client.Server.T.Helper()
	apptest.Lacks(s.client.Server.T, s.path(), s.text(), part)
	return s
}

func (s screen) refresh() screen { return open(s.client, s.path()) }

// follow opens the first link that holds a text.
func (s screen) follow(text string) screen {
	s.client.Server.T.Helper()
	links, targets := all(s.root, "href")
	i := slices.IndexFunc(links, func(link *html.Node) bool { return strings.Contains(textOf(link), text) })
	if i < 0 {
		s.client.Server.T.Fatalf("%s has no link %q", s.path(), text)
	}
	return open(s.client, targets[i])
}

// secret returns the first thing offered for copying.
func (s screen) secret() string {
	s.client.Server.T.Helper()
	buttons, _ := all(s.root, "data-copy")
	if len(buttons) == 0 {
		s.client.Server.T.Fatalf("%s shows no secret", s.path())
	}
	return textOf(buttons[0].Parent.FirstChild)
}

// fields are what a browser would send for a form that nobody touched.
func fields(form *html.Node) url.Values {
	values := url.Values{}
	nodes, names := all(form, "name")
	for i, n := range nodes {
		value, _ := attribute(n, "value")
		kind, _ := attribute(n, "type")
		_, checked := attribute(n, "checked")
		switch n.Data {
		case "textarea":
			value = strings.ReplaceAll(textOf(n), "\n", "\r\n")
		case "select":
			selected, _ := all(n, "selected")
			option := append(selected, n.FirstChild)[0]
			if value, _ = attribute(option, "value"); value == "" {
				value = textOf(option)
			}
		}
		if kind != "checkbox" || checked {
			values.Add(names[i], value)
		}
	}
	return values
}

// acts lists what the page offers to do.
func (s screen) acts() (forms []*html.Node, acts []string) {
	forms, _ = all(s.root, "method")
	for _, form := range forms {
		acts = append(acts, fields(form).Get("act"))
	}
	return forms, acts
}

// try submits the first form of an act, with what is typed as pairs of name and value.
func (s screen) try(act string, typed ...string) screen {
	s.client.Server.T.Helper()
	forms, acts := s.acts()
	i := slices.Index(acts, act)
	if i < 0 {
		s.client.Server.T.Fatalf("%s offers %q, and not %s", s.path(), acts, act)
	}
	values := fields(forms[i])
	for pair := range slices.Chunk(typed, 2) {
		values.Set(pair[0], pair[1])
	}
	target, _ := attribute(forms[i], "action")
	return load(s.client, target, values)
}

func (s screen) refused() bool {
	marked, _ := all(s.root, "data-refused")
	return len(marked) > 0
}

// do is try for an act that must succeed.
func (s screen) do(act string, typed ...string) screen {
	s.client.Server.T.Helper()
	next := s.try(act, typed...)
	if next.refused() {
		s.client.Server.T.Fatalf("%s was refused: %s", act, next.text())
	}
	return next
}
