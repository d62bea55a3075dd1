package workspace

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// A form's fields are the arguments of a tool, and these.
const (
	actField    = "act"    // a tool, or tool/variant, as the catalogues word it under "act"
	thenField   = "then"   // the page to show after a success, if it is another
	clearsField = "clears" // names an argument that is given even when empty
)

func toolOf(act string) *tools.Tool {
	name, _, _ := strings.Cut(act, "/")
	return tools.Find(name)
}

// submit carries out a form. Its answer is shown in the page that follows, so a secret needs no redirect and no store.
func (w Workspace) submit(v *visit, form url.Values) error {
	v.act = form.Get(actField)
	if !worded("act." + v.act + ".done") {
		return refusal.Invalid("form", "act")
	}
	tool := toolOf(v.act)
	if v.outcome = v.ask(tool.Name, arguments(tool, form)); v.outcome.Refusal != nil {
		v.code = v.outcome.Refusal.Error.Code.Status()
		return nil
	}
	v.goTo(form.Get(thenField))

	// The caller holds the space as it was before the act. If it cannot be read again, the outcome must still be shown.
	if space, err := access.OpenSpace(v.ctx, w.DB.Session, v.caller.Space.ID); err == nil {
		v.caller = new(*v.caller)
		v.caller.Space = space
		v.ctx = access.WithCaller(v.ctx, v.caller)
	}
	return nil
}

// resultOf returns the result of the act that was just carried out, if it was one of these.
func resultOf[T any](v *visit, acts ...string) *T {
	var result T
	if !slices.Contains(acts, v.act) || json.Unmarshal(v.outcome.Result, &result) != nil {
		return nil
	}
	return &result
}
