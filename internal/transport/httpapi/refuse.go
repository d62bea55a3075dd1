package httpapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/requestid"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// Refusal is the body of every answer but a 200.
type Refusal struct {
	Error struct {
		Code    tools.Code `json:"code"`
		Message string     `json:"message"`
		Hint    string     `json:"hint,omitempty"`
	} `json:"error"`
}

// Word returns a refusal as its caller reads it.
func Word(refused *refusal.Error, language text.Language) *Refusal {
	body := &Refusal{}
	body.Error.Code, body.Error.Message, body.Error.Hint = refused.Code, refused.Message(language), refused.Hint(language)
	return body
}

// Refuse answers with an error, as JSON.
func (g *Gate) Refuse(w http.ResponseWriter, r *http.Request, err error) {
	refused, status := g.Announce(w, r, err)
	if status == http.StatusUnauthorized && w.Header().Get("WWW-Authenticate") == "" {
		w.Header().Set("WWW-Authenticate", `Bearer realm="facteur"`)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(Word(refused, access.From(r.Context()).Language)) // nobody is left to tell
}

// Announce does what any refusal needs before its body, be that JSON or a page: it counts it, logs its cause and sets
// Retry-After. Of an error that is no refusal, the caller learns only that the server failed or is unavailable.
func (g *Gate) Announce(w http.ResponseWriter, r *http.Request, err error) (refused *refusal.Error, status int) {
	ctx := r.Context()
	refused, ok := refusal.From(err)
	if !ok {
		if refused = refusal.Internal(requestid.From(ctx)); store.Unavailable(err) {
			refused = refusal.Unavailable()
		}
		refused.Cause = err
	}
	if hungUp := errors.Is(ctx.Err(), context.Canceled); !hungUp {
		g.Metrics.Refused(refused.Code)
		if refused.Cause != nil {
			g.log.ErrorContext(ctx, "call failed", "route", route(r), "error", refused.Cause)
		}
	}
	status = cmp.Or(refused.Status, refused.Code.Status())
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", strconv.Itoa(max(refused.RetryAfter, 1)))
	}
	return refused, status
}

// route names a request in the log, without the token that a link's path ends in.
func route(r *http.Request) string {
	if pattern := chi.RouteContext(r.Context()).RoutePattern(); pattern != "" && !strings.HasPrefix(pattern, "/v1/") {
		return pattern
	}
	return excerpt(r.URL.Path)
}
