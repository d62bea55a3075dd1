package workspace

import (
	"encoding/json"
	"net/url"
	"path"
	"strings"

	"github.com/facteur-mail/facteur/gen/call"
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

// A variant is one of several acts of a tool, each with its own wording.
type variant struct {
	call.Call
	name string
}

// describe returns the value of an act's actField, and its arguments as pairs of name and value.
func describe(act call.Call) (name string, pairs []any) {
	if named, is := act.(variant); is {
		return act.Tool() + "/" + named.name, pairsOf(named.Call)
	}
	return act.Tool(), pairsOf(act)
}

func (v *visit) sayAct(act call.Call, key string) string {
	name, _ := describe(act)
	return v.say("act." + name + "." + key)
}

// submit carries out a form. Its answer is shown in the page that follows, so a secret needs no redirect and no store.
func (w Workspace) submit(v *visit, form url.Values) error {
	v.act = form.Get(actField)
	if !worded("act." + v.act + ".done") {
		return refusal.Invalid("form", "act")
	}
	tool, _, _ := strings.Cut(v.act, "/")
	if v.outcome = v.ask(tool, arguments(tools.Find(tool), form)); v.outcome.Refusal != nil {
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

// resultOf returns the result of the act that was just carried out, if it was this one.
func resultOf[R any](v *visit, act call.Returning[R], variant ...string) *R {
	if v.act != path.Join(act.Tool(), path.Join(variant...)) {
		return nil
	}
	return lastResult[R](v)
}

func lastResult[R any](v *visit) (result *R) {
	_ = json.Unmarshal(v.outcome.Result, &result) // nil after a refusal
	return result
}
