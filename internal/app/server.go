// Package app wires Facteur together, by hand, and starts and stops it.
package app

import (
	"context"
	"log/slog"
	"net"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/certs"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/metrics"
	"github.com/facteur-mail/facteur/internal/platform/postgres"
	"github.com/facteur-mail/facteur/internal/platform/requestid"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// Server is a running node.
type Server struct {
	base
	Jobs        *jobs.Runner
	HTTPAddr    net.Addr
	HTTPSAddr   net.Addr // nil when off, as are those below
	SMTPAddr    net.Addr
	IMAPAddr    net.Addr
	MetricsAddr net.Addr

	metrics  *metrics.Metrics
	outdated bool // Wait has found a later schema
}

// Start returns once every listener is ready. ctx bounds only the start; the node runs until Stop.
func Start(ctx context.Context, cfg *config.Config, log *slog.Logger, opts Options) (*Server, error) {
	s := &Server{base: base{Config: cfg, log: requestid.Logger(log)}}
	if err := s.start(ctx, opts); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

func (s *Server) start(ctx context.Context, opts Options) error {
	err := s.open(ctx, opts, func(ctx context.Context, dir string, log *slog.Logger) (*postgres.Server, error) {
		return postgres.Start(ctx, dir, log)
	})
	if err != nil {
		return err
	}
	web, err := s.listen(ctx, "HTTP_ADDR", s.Config.HTTPAddr)
	if err != nil {
		return err
	}
	if s.HTTPAddr = web.Addr(); s.Config.PublicURL.Port() == "0" { // the system chose the port
		s.Config.PublicURL.Host = s.HTTPAddr.String()
	}
	parts, err := s.wire(opts)
	if err != nil {
		return err
	}
	if err := s.serveMetrics(ctx, parts); err != nil {
		return err
	}
	if err := s.startBackground(ctx, parts); err != nil {
		return err
	}

	certificate, err := certs.Open(s.Config, opts.RootCAs, s.log)
	if err != nil {
		return err
	}
	s.onStop(certificate.Close)
	if err := s.serveSMTP(ctx, parts, certificate); err != nil {
		return err
	}
	if err := s.serveIMAP(ctx, parts, certificate); err != nil {
		return err
	}
	return s.serveHTTP(ctx, web, parts, certificate) // last, so that /healthz answers only once all is ready
}

const schemaPoll = time.Second

// Wait returns nil when ctx ends, or an error once a later release has migrated the database, since this one may then
// misread or spoil what it finds there. Either way the caller calls Stop.
func (s *Server) Wait(ctx context.Context) error {
	known := store.Latest()
	for clock.Sleep(ctx, schemaPoll) {
		// A node outlives an outage of its database, so a failed read is no reason to stop.
		if found, err := store.VersionOf(ctx, s.DB.Pool); err == nil && found.Exceeds(known) {
			s.outdated = true
			return store.LaterSchemaError{Found: found, Known: known}
		}
	}
	return nil
}
