// Package mcp serves the tools over the Model Context Protocol. Each call goes through the same gate as one over HTTP.
package mcp

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
)

// Handler serves streamable HTTP, without sessions, so that any node can take any request.
type Handler struct {
	edge    *httpapi.Edge
	sdk     http.Handler
	buffers sync.Pool // for answers
}

// NewHandler returns a handler for requests that have been through the edge's Identify.
func NewHandler(edge *httpapi.Edge) *Handler {
	h := &Handler{edge: edge, buffers: sync.Pool{New: func() any { return new(bytes.Buffer) }}}
	servers := map[text.Language]func() *sdk.Server{} // each is built when first asked for, to keep an idle process small
	for _, language := range []text.Language{text.English, text.French} {
		servers[language] = sync.OnceValue(func() *sdk.Server { return h.newServer(language) })
	}
	h.sdk = sdk.NewStreamableHTTPHandler(
		func(r *http.Request) *sdk.Server { return servers[access.From(r.Context()).Language]() },
		// The edge has checked Host and Origin, and unlike the SDK it knows the public name behind a local proxy.
		&sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true, DisableLocalhostProtection: true},
	)
	return h
}

func (h *Handler) newServer(language text.Language) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "facteur", Title: "Facteur", Version: tools.Version}, &sdk.ServerOptions{
		Instructions: text.Say(language, "instructions"),
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}, Resources: &sdk.ResourceCapabilities{}},
		SetCacheable: func(_ context.Context, _ sdk.Request, c *sdk.Cacheable) { c.CacheScope = "private" }, // lists depend on the key
	})
	for _, tool := range tools.All {
		server.AddTool(describe(tool, language), h.call)
	}
	addView(server)
	server.AddReceivingMiddleware(h.intercept)
	return server
}

// exchange is one HTTP request, as the SDK's handlers need it.
type exchange struct {
	request  context.Context
	toolsets []string // empty: all
	calls    atomic.Int32
	out      *splicer
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		answerWithoutSession(w, r)
		return
	}
	toolsets, err := readToolsets(r.URL.Query().Get("toolsets"))
	if err != nil {
		h.edge.Refuse(w, r, err)
		return
	}
	body, err := httpapi.ReadBody(w, r)
	if err != nil {
		h.edge.Refuse(w, r, err)
		return
	}
	if refused := httpapi.Refused(r.Context()); refused != nil && gjson.GetBytes(body, "method").Str != "tools/call" { // only a call has a result to refuse in
		h.edge.Refuse(w, r, refused)
		return
	}
	if !screen(w, r, body) {
		return
	}
	out := newSplicer(w, &h.buffers)
	r = r.WithContext(context.WithValue(r.Context(), exchangeKey{}, &exchange{request: r.Context(), toolsets: toolsets, out: out}))
	r.Body = io.NopCloser(bytes.NewReader(body))
	r.Header.Set("Accept", "application/json, text/event-stream") // we answer in JSON, so a client need not accept both
	h.sdk.ServeHTTP(out, r)
}

// intercept narrows the list to the caller, and sends a call of an unknown tool to the gate, which words its refusal.
func (h *Handler) intercept(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		if call, isCall := req.(*sdk.CallToolRequest); isCall && tools.Find(call.Params.Name) == nil {
			return h.call(ctx, call)
		}
		result, err := next(ctx, method, req)
		if list, isList := result.(*sdk.ListToolsResult); isList && err == nil {
			caller, toolsets := access.From(ctx), exchangeOf(ctx).toolsets
			list.Tools = slices.DeleteFunc(slices.Clone(list.Tools), func(t *sdk.Tool) bool { return !listed(tools.Find(t.Name), caller, toolsets) })
		}
		return result, err
	}
}
