// Package app wires Facteur together, by hand, and starts and stops it.
package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/certs"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/metrics"
	"github.com/facteur-mail/facteur/internal/platform/postgres"
	"github.com/facteur-mail/facteur/internal/platform/requestid"
	"github.com/facteur-mail/facteur/internal/platform/requestlimit"
	"github.com/facteur-mail/facteur/internal/service/delivery"
	"github.com/facteur-mail/facteur/internal/service/thread"
	"github.com/facteur-mail/facteur/internal/transport/smtp"
)

const drainTimeout = 10 * time.Second

// Server is a running node.
type Server struct {
	base
	Jobs        *jobs.Runner
	HTTPAddr    net.Addr
	HTTPSAddr   net.Addr // nil when off, as are those below
	SMTPAddr    net.Addr
	IMAPAddr    net.Addr
	MetricsAddr net.Addr

	metrics *metrics.Metrics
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
	if err := s.startStorage(ctx); err != nil {
		return err
	}

	s.background(func(ctx context.Context) { s.DB.Hub.Run(ctx, s.DB.Pool, s.log) })
	s.Jobs = s.runner(parts)
	s.Jobs.Every(time.Minute, "prune rate limits", func(ctx context.Context) error { return requestlimit.Prune(ctx, s.DB) })
	stopJobs, err := s.Jobs.Start(ctx, s.DB.Pool, s.log)
	if err != nil {
		return err
	}
	s.onStop(stopJobs)
	dispatcher := delivery.Dispatcher{
		DB: s.DB, Config: s.Config, Intake: parts.intake, Keys: parts.keys, Outside: countedCourier{parts.mailboxes, s.metrics}, Log: s.log,
	}
	s.background(s.hold.Await(dispatcher.Run))
	s.background(parts.mailboxes.Run)
	s.background(parts.webhooks.Follow)
	s.background(func(ctx context.Context) { thread.TendIndex(ctx, s.DB, s.log) })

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

// background runs work until the node stops, and waits for it then.
func (s *Server) background(work func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	s.onStop(func() {
		cancel()
		running.Wait()
	})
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

// serve runs a server until the node stops, which lets its work in progress finish.
func (s *Server) serve(server networkServer, listener net.Listener) {
	go func() {
		if err := server.Serve(listener); err != nil && !errors.Is(err, http.ErrServerClosed) && !errors.Is(err, net.ErrClosed) {
			s.log.Error("a listener has stopped", "address", listener.Addr(), "error", err)
		}
	}()
	s.onStop(func() {
		ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
		defer cancel()
		if server.Shutdown(ctx) != nil {
			_ = server.Close() // whoever is left is cut off
		}
	})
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
