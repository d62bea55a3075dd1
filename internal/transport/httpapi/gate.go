// Package httpapi serves the tools over HTTP. Its Gate is the one path of every call, whichever way it came in.
package httpapi

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-chi/chi/v5"
	"golang.org/x/text/encoding/charmap"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/metrics"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// MaxBody is the size limit of a call.
const MaxBody = 1 << 20

// Longer than the longest wait that a tool offers.
const callTimeout = 70 * time.Second

// Gate checks a call in the contract's order and hands it to its tool.
type Gate struct {
	Metrics *metrics.Metrics // nil when off

	strict    http.Handler
	arguments map[string]arguments // by tool
	log       *slog.Logger
}

// NewGate returns the gate to a server's tools.
func NewGate(server api.StrictServerInterface, log *slog.Logger) (*Gate, error) {
	compiled, err := compileArguments()
	if err != nil {
		return nil, fmt.Errorf("compile the spec: %w", err)
	}
	g := &Gate{arguments: compiled, log: log}
	g.strict = api.Handler(api.NewStrictHandlerWithOptions(server, nil, api.StrictHTTPServerOptions{
		RequestErrorHandlerFunc:  func(w http.ResponseWriter, r *http.Request, err error) { g.Refuse(w, r, undecodable(err)) },
		ResponseErrorHandlerFunc: g.toolFailed,
	}))
	return g, nil
}

// ServeHTTP serves POST /v1/<tool> to the caller in the request's context.
func (g *Gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	tool := tools.Find(toolName(r))
	if tool != nil {
		defer g.Metrics.Called(tool, time.Now())
	}
	ctx, err := admitTool(r.Context(), toolName(r))
	var body []byte
	if err == nil {
		body, err = g.admit(w, r, tool)
	}
	if err != nil {
		g.Refuse(w, r, err)
		return
	}
	// The strict server has a router of its own, which must not see ours.
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, chi.RouteCtxKey, nil), callTimeout)
	defer cancel()
	r = r.WithContext(ctx)
	r.Body = io.NopCloser(bytes.NewReader(body))
	g.strict.ServeHTTP(sized{w}, r)
}

// admit returns the call's arguments, checked and with their defaults.
func (g *Gate) admit(w http.ResponseWriter, r *http.Request, tool *tools.Tool) ([]byte, error) {
	caller, name := access.From(r.Context()), toolName(r)
	if caller.Anonymous() && (tool == nil || len(tool.Permissions) > 0) {
		return nil, refusal.New(tools.Unauthorized)
	}
	values, err := decode(w, r)
	if err != nil {
		return nil, err
	}
	if tool == nil {
		return nil, refusal.New(tools.UnknownOperation, "tool", excerpt(name))
	}
	if err := Permits(caller, tool); err != nil {
		return nil, err
	}
	args := g.arguments[name]
	if key := headerText(r.Header.Get("Idempotency-Key")); key != "" && args.accepts("idempotency_key") && values["idempotency_key"] == nil {
		values["idempotency_key"] = key
	}
	if err := args.check(values); err != nil {
		return nil, err
	}
	if room := roomOf(r.Context()); room != nil && args.accepts("timeout_seconds") && fmt.Sprint(values["timeout_seconds"]) != "0" {
		if err := room.startWaiting(); err != nil {
			return nil, err
		}
	}
	return encode(values)
}

func toolName(r *http.Request) string { return strings.TrimPrefix(r.URL.EscapedPath(), "/v1/") }

// toolFailed refuses with a tool's error. All that a tool which takes no id can fail to find is the caller's own
// space, whose erasure began during the call and has ended the key.
func (g *Gate) toolFailed(w http.ResponseWriter, r *http.Request, err error) {
	if refusal.Is(err, tools.NotFound) && !slices.Contains(tools.Find(toolName(r)).Refusals, tools.NotFound) {
		err = refusal.New(tools.Unauthorized)
	}
	g.Refuse(w, r, err)
}

// headerText reads a field's value. Python and Node send an accent in Latin-1 (RFC 9110 §5.5), and other clients in UTF-8.
func headerText(value string) string {
	if !utf8.ValidString(value) {
		value, _ = charmap.ISO8859_1.NewDecoder().String(value) // every byte has a character
	}
	return value
}

// Permits refuses a tool to a caller who lacks its permissions, or whose space is in the wrong state.
func Permits(caller *access.Caller, tool *tools.Tool) error {
	holds := func(p tools.Permission) bool { return caller.Has(api.Permission(p)) }
	switch {
	case len(tool.Permissions) > 0 && !slices.ContainsFunc(tool.Permissions, holds):
		humanOnly := slices.Equal(tool.Permissions, []tools.Permission{tools.Approve})
		return refusal.New(tools.Forbidden, "tool", tool.Name, "permissions", tool.Permissions, "human", humanOnly)
	case tool.Space == tools.VerifiedSpace && !caller.Space.Verified():
		return refusal.New(tools.SpaceUnverified)
	case tool.Space == tools.UnverifiedSpace && caller.Space.Verified():
		return refusal.New(tools.AlreadyVerified)
	}
	return nil
}

// excerpt is as much of a caller's text as a message repeats.
func excerpt(s string) string { return fmt.Sprintf("%.60s", s) }
