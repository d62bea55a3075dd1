package app

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/certs"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/metrics"
	"github.com/facteur-mail/facteur/internal/transport/imap"
	"github.com/facteur-mail/facteur/internal/transport/smtp"
)

const drainTimeout = 10 * time.Second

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

func (s *Server) serveSMTP(ctx context.Context, parts *services, certificate certs.Source) error {
	if s.Config.SMTPAddr == "" {
		return nil
	}
	listener, err := s.listen(ctx, "SMTP_ADDR", s.Config.SMTPAddr)
	if err != nil {
		return err
	}
	s.SMTPAddr = listener.Addr()
	s.serve(smtp.NewServer(parts.intake, s.Config.Hostname, certificate.Config, s.log, s.metrics), smtp.Limit(listener, s.metrics))
	return nil
}

func (s *Server) serveIMAP(ctx context.Context, parts *services, certificate certs.Source) error {
	if s.Config.IMAPAddr == "" {
		return nil
	}
	listener, err := s.listen(ctx, "IMAP_ADDR", s.Config.IMAPAddr)
	if err != nil {
		return err
	}
	if s.IMAPAddr = listener.Addr(); strings.HasSuffix(s.Config.IMAPAddr, ":0") { // the system chose the port
		s.Config.IMAPAddr = s.IMAPAddr.String()
	}
	if s.Config.HasCertificate() { // implicit TLS (RFC 8314 §3.2)
		listener = tls.NewListener(listener, certificate.Config)
	}
	server := &imap.Server{DB: s.DB, Logins: parts.logins, Log: s.log, Reads: limit.NewReads()}
	s.background(func(ctx context.Context) {
		if err := server.Serve(ctx, listener); err != nil {
			s.log.Error("a listener has stopped", "address", listener.Addr(), "error", err)
		}
	})
	return nil
}

func (s *Server) serveMetrics(ctx context.Context, parts *services) error {
	if s.Config.MetricsAddr == "" {
		return nil
	}
	listener, err := s.listen(ctx, "METRICS_ADDR", s.Config.MetricsAddr)
	if err != nil {
		return err
	}
	s.MetricsAddr, s.metrics = listener.Addr(), metrics.New(s.DB)
	parts.gate.Metrics = s.metrics
	s.serve(s.httpServer(s.metrics.Handler(s.log)), listener)
	return nil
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

func (s *Server) listen(ctx context.Context, setting, addr string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("FACTEUR_%s: %w", setting, err)
	}
	s.onStop(func() { _ = listener.Close() }) // its server has usually closed it
	return listener, nil
}

// networkServer is what net/http and go-smtp have in common.
type networkServer interface {
	Serve(net.Listener) error
	Shutdown(context.Context) error
	Close() error
}

// serve runs a server until the node stops, which lets its work in progress finish unless the node is outdated.
func (s *Server) serve(server networkServer, listener net.Listener) {
	go func() {
		if err := server.Serve(listener); err != nil && !errors.Is(err, http.ErrServerClosed) && !errors.Is(err, net.ErrClosed) {
			s.log.Error("a listener has stopped", "address", listener.Addr(), "error", err)
		}
	}()
	s.onStop(func() {
		ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
		defer cancel()
		if s.outdated || server.Shutdown(ctx) != nil {
			_ = server.Close() // whoever is left is cut off
		}
	})
}
