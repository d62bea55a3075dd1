package app

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/account"
	"github.com/facteur-mail/facteur/internal/service/contact"
	"github.com/facteur-mail/facteur/internal/service/suppression"
	"github.com/facteur-mail/facteur/internal/transport/dav"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
	"github.com/facteur-mail/facteur/internal/transport/mcp"
	"github.com/facteur-mail/facteur/internal/transport/oauth"
	"github.com/facteur-mail/facteur/internal/transport/public"
	"github.com/facteur-mail/facteur/internal/transport/session"
	"github.com/facteur-mail/facteur/internal/transport/ui"
	"github.com/facteur-mail/facteur/internal/transport/workspace"
)

// chi keeps the methods that it routes in one table for the whole program, which must be complete before any router runs.
func init() {
	for _, method := range []string{"PROPFIND", "PROPPATCH", "REPORT", "MKCOL", "MKCALENDAR"} {
		chi.RegisterMethod(method)
	}
}

func (s *Server) routes(parts *services) http.Handler {
	edge := httpapi.NewEdge(parts.gate, s.DB, s.Config)
	overMCP, sessions := mcp.NewHandler(edge), session.NewSessions(edge, parts.signIn)
	router := chi.NewRouter()
	router.Use(httpapi.Name, s.health, edge.Receive)

	edge.Routes(router)
	router.With(edge.SameOrigin, edge.Identify).Handle("/mcp", overMCP)
	oauth.NewServer(edge, sessions, parts.connections).Routes(router, overMCP)
	router.Get("/guide", public.Guide(s.Config))
	public.ExplorerRoutes(router, s.Config)
	s.routeLinks(router, edge, parts)

	sessions.Routes(router)
	router.Get("/assets/{name}", ui.Assets)
	workspace.Browser{Workspace: parts.workspace, Sessions: sessions}.Routes(router)

	if s.Config.DAV {
		s.routeDAV(router, edge, parts)
	}
	if s.Config.SellsPlans() {
		public.Payment{Subscriptions: s.Billing(), Edge: edge, Sessions: sessions}.Routes(router)
	}
	if parts.sandbox != nil {
		router.With(edge.SameOrigin).Get("/sandbox", public.Sandbox(parts.sandbox))
	}
	return router
}

// routeLinks serves the addresses whose token is their only credential.
func (s *Server) routeLinks(router chi.Router, edge *httpapi.Edge, parts *services) {
	unsubscribe := public.Unsubscribe(suppression.Links{DB: s.DB, Config: s.Config}, edge)
	router.Get("/u/{token}", unsubscribe)
	router.Post("/u/{token}", unsubscribe)
	files := &public.Files{Attachments: parts.attachments, Edge: edge}
	router.Get("/f/{token}", files.Get)
	router.Post("/f/{token}", files.Post)

	links := &public.Transfers{
		Imports: contact.Tools{DB: s.DB, Config: s.Config}, Exports: account.Tools{DB: s.DB, Config: s.Config}, Edge: edge, Log: s.log,
	}
	router.Get("/import/{token}", links.ImportForm)
	router.Post("/import/{token}", links.Import)
	router.Get("/export/{token}", links.Export)
}

func (s *Server) routeDAV(router chi.Router, edge *httpapi.Edge, parts *services) {
	handler := edge.SameOrigin(&dav.Handler{DB: s.DB, Config: s.Config, Logins: parts.logins, Fail: edge.Refuse})
	router.Handle(strings.TrimSuffix(dav.Root, "/"), handler)
	router.Handle(dav.Root+"*", handler)
	router.HandleFunc("/.well-known/caldav", dav.Discover)
	router.HandleFunc("/.well-known/carddav", dav.Discover)
}

// health answers /healthz under any Host, since a load balancer asks by address.
func (s *Server) health(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/healthz" {
			next.ServeHTTP(w, r)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), 3*time.Second)
		defer cancel()
		if s.DB.Pool.Ping(ctx) != nil {
			w.Header().Set("Retry-After", strconv.Itoa(refusal.Unavailable().RetryAfter))
			http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
}
