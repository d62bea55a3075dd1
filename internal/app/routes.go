package app

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/facteur-mail/facteur/internal/platform/certs"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/suppression"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
	"github.com/facteur-mail/facteur/internal/transport/mcp"
	"github.com/facteur-mail/facteur/internal/transport/pay"
	"github.com/facteur-mail/facteur/internal/transport/public"
)

func (s *Server) serveHTTP(ctx context.Context, plain net.Listener, parts *services, certificate certs.Source) error {
	handler := s.routes(parts)
	if s.Config.HTTPSAddr != "" {
		secure, err := s.listen(ctx, "HTTPS_ADDR", s.Config.HTTPSAddr)
		if err != nil {
			return err
		}
		s.HTTPSAddr = secure.Addr()
		s.serve(s.httpServer(handler), tls.NewListener(secure, certificate.ForHTTPS()))
	}
	s.serve(s.httpServer(handler), plain)
	s.onStop(s.DB.Hub.Drain)
	return certificate.Manage()
}

func (s *Server) httpServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      2 * time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelDebug), // strangers' broken connections
	}
}

func (s *Server) routes(parts *services) http.Handler {
	edge := httpapi.NewEdge(parts.gate, s.DB, s.Config)
	router := chi.NewRouter()
	router.Use(httpapi.Name, s.health, edge.Receive)
	edge.Routes(router)
	router.With(edge.SameOrigin, edge.Identify).Handle("/mcp", mcp.NewHandler(edge))

	unsubscribe := public.Unsubscribe(suppression.Links{DB: s.DB, Config: s.Config}, edge)
	router.Get("/u/{token}", unsubscribe)
	router.Post("/u/{token}", unsubscribe)
	files := &public.Files{Attachments: parts.attachments, Edge: edge}
	router.Get("/f/{token}", files.Get)
	router.Post("/f/{token}", files.Post)
	s.routeDocs(router)
	s.routeTransfers(router, edge)
	s.routeDevices(router, edge, parts)
	s.routeSignIn(router, edge, parts)
	s.routeWorkspace(router, edge, parts)
	if s.Config.SellsPlans() {
		pay.Pages{Desk: s.Billing(), Edge: edge, Sessions: s.sessions(edge, parts)}.Routes(router)
	}
	if parts.sandbox != nil {
		router.With(edge.SameOrigin).Get("/sandbox", public.Sandbox(parts.sandbox))
	}
	return router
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
