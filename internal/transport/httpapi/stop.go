package httpapi

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/facteur-mail/facteur/gen/call"
	"github.com/facteur-mail/facteur/internal/platform/fair"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// stopsMail lists the tools that are admitted when a key's other calls are not.
var stopsMail = []string{call.PauseInbox{}.Tool(), call.CancelMessage{}.Tool(), call.RevokeKey{}.Tool()}

// ServeTools is ServeAs, with the rate limit, for a request that may call tools. caller and unauthorized are what Bearer
// returned. A key's request past a limit is still read, so that the gate can refuse it as a tool would, in its space's
// language, or admit it if it stops mail.
func (e *Edge) ServeTools(caller *access.Caller, unauthorized error, next http.Handler, w http.ResponseWriter, r *http.Request) error {
	limited := e.Charge(caller)
	if unauthorized != nil || caller.Anonymous() && limited != nil {
		return cmp.Or(limited, unauthorized)
	}
	room := roomOf(r.Context())
	room.refused = limited
	full := e.ServeAs(caller, next, w, r)
	if full == nil || caller.Anonymous() || r.ContentLength < 0 || r.ContentLength > smallBody {
		return full
	}
	party := fair.Party{Space: caller.Space.ID}
	if e.reserve.TryTake(party, 1) != nil {
		return full
	}
	defer e.reserve.Give(party, 1)
	room.refused = full
	next.ServeHTTP(w, r.WithContext(access.WithCaller(r.Context(), caller)))
	return nil
}

// Refused returns why a request may do nothing but stop mail, or nil.
func Refused(ctx context.Context) error {
	if room := roomOf(ctx); room != nil {
		return room.refused
	}
	return nil
}

// admitTool applies a request's limits to one of its calls, and returns the context to run it in.
func admitTool(ctx context.Context, name string) (context.Context, error) {
	caller, refused := access.From(ctx), Refused(ctx)
	if !slices.Contains(stopsMail, name) || caller.Anonymous() {
		return ctx, refused
	}
	if refused != nil {
		edge := roomOf(ctx).edge
		refused = edge.countKey(edge.stops, caller)
	}
	return fair.For(ctx, fair.Party{Space: caller.Space.ID, Urgent: true}), refused
}
