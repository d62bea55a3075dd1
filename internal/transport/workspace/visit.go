package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/call"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/requestid"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
)

// visit is one rendering of one page for one viewer.
type visit struct {
	Workspace
	ctx    context.Context
	caller *access.Caller
	page   page
	query  url.Values
	status api.InboxStatusResult

	act        string           // what the submitted form asked for
	outcome    httpapi.Answer   // and what came of it
	unreadable *httpapi.Refusal // the first refusal of a read
	code       int              // the HTTP status
}

// goTo makes an address the visit's, if it is that of a page.
func (v *visit) goTo(address string) bool {
	path, query, _ := strings.Cut(address, "?")
	i := slices.IndexFunc(pages, func(p page) bool { return p.path == path })
	if i < 0 {
		return false
	}
	v.page = pages[i]
	v.query, _ = url.ParseQuery(query) // what is well formed is kept
	return true
}

// read is try for what the page cannot do without. After a refusal it returns the zero result, and the page is not shown.
func read[R any](v *visit, c call.Returning[R], unparsed ...any) R {
	result, refused := try(v, c, unparsed...)
	v.unreadable = cmp.Or(v.unreadable, refused)
	return result
}

// try makes a call, leaving out empty strings. An id from the page's address is passed unparsed, as a pair of name and
// value, so that the gate refuses a malformed one in its own words.
func try[R any](v *visit, c call.Returning[R], unparsed ...any) (result R, refused *httpapi.Refusal) {
	args := text.Pairs(append(pairsOf(c), unparsed...)...)
	maps.DeleteFunc(args, func(_ string, value any) bool { return value == "" })
	answer := v.ask(c.Tool(), args)
	if answer.Refusal == nil && json.Unmarshal(answer.Result, &result) != nil {
		return result, httpapi.Word(refusal.Internal(requestid.From(v.ctx)), v.caller.Language)
	}
	return result, answer.Refusal
}

func (v *visit) ask(tool string, args map[string]any) httpapi.Answer {
	encoded, _ := json.Marshal(args) // strings, numbers and identifiers
	return v.Call(v.ctx, tool, encoded)
}

// may reports whether the viewer can use a tool, or an act of it.
func (v *visit) may(c call.Call) bool { return httpapi.Permits(v.caller, tools.Find(c.Tool())) == nil }

// param returns a parameter of the page's address as an optional argument.
func (v *visit) param(name string) *string { return new(v.query.Get(name)) }

func (v *visit) say(key string, facts ...any) string { return v.caller.Say("workspace."+key, facts...) }

// name words one value of an enumeration.
func (v *visit) name(enumeration string, value any) string {
	return v.say(fmt.Sprint(enumeration, ".", value))
}

func (v *visit) title() string { return v.say(string(v.page.name) + ".title") }

var catalogue = sync.OnceValue(func() []string { return text.Keys(text.English) })

func worded(key string) bool {
	_, found := slices.BinarySearch(catalogue(), "workspace."+key)
	return found
}

// with returns the visit's address, with some pairs of name and value changed.
func (v *visit) with(pairs ...any) string { return amend(v.page.path, maps.Clone(v.query), pairs) }

// pinRevision keeps in the address the revision that was first shown, so that a live update cannot have a human send
// what they have not read. It reports whether that is still the current one.
func (v *visit) pinRevision(revision string) bool {
	v.query.Set("revision", cmp.Or(v.query.Get("revision"), revision))
	return v.query.Get("revision") == revision
}

// link returns a page's address, with pairs of name and value.
func link(path string, pairs ...any) string { return amend(path, url.Values{}, pairs) }

func amend(path string, query url.Values, pairs []any) string {
	for name, value := range text.Pairs(pairs...) {
		if query.Del(name); value != "" {
			query.Set(name, fmt.Sprint(value))
		}
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}
