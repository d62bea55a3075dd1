// Package postgres runs Facteur's own PostgreSQL as a child process, on a private unix socket.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	superuser = "facteur"
	port      = "5432" // only names the socket's file

	pollInterval = 10 * time.Millisecond
	restartPause = 500 * time.Millisecond // a server that cannot run must not spin
	patience     = time.Minute            // for another command to finish, or an old server to write its last checkpoint
)

// A Server is a running PostgreSQL.
type Server struct {
	folder folder
	stop   func() error
}

// Start runs PostgreSQL in dir, creating its data on first use, and restarts it whenever it dies.
// Each setting is "name=value" and overrides our own. The context bounds the start only.
// Start waits for a server that Attach started to stop, and fails with ErrInUse beside another Start.
func Start(ctx context.Context, dir string, log *slog.Logger, settings ...string) (*Server, error) {
	f, err := openFolder(ctx, dir)
	if err != nil {
		return nil, err
	}
	owner, err := f.acquire(ctx, log)
	if err != nil {
		return nil, err
	}
	srv, err := run(ctx, f, owner, log, settings)
	if err != nil {
		return nil, err
	}
	serving, err := f.announce()
	if err != nil {
		return nil, errors.Join(err, srv.Stop())
	}
	return &Server{f, sync.OnceValue(func() error { return errors.Join(serving.release(), srv.Stop()) })}, nil
}

// Attach is Start for a short command. It borrows the server of a running Start, and Stop then does nothing.
// Otherwise it runs its own, and other callers of Start or Attach wait until that one stops.
func Attach(ctx context.Context, dir string, log *slog.Logger) (*Server, error) {
	f, err := openFolder(ctx, dir)
	if err != nil {
		return nil, err
	}
	owner, err := f.acquire(ctx, log)
	if errors.Is(err, ErrInUse) {
		return &Server{f, func() error { return nil }}, nil
	}
	if err != nil {
		return nil, err
	}
	return run(ctx, f, owner, log, nil)
}

// run starts the server of a locked folder. It releases owner when that fails, or when the server is stopped.
func run(ctx context.Context, f folder, owner *lock, log *slog.Logger, settings []string) (*Server, error) {
	release := func() error { return errors.Join(f.removeSocketDir(), owner.release()) }
	c, err := openCluster(ctx, f, log, settings)
	if err != nil {
		return nil, errors.Join(err, release())
	}
	postmaster, err := c.start(ctx)
	if err != nil {
		return nil, errors.Join(err, release())
	}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopped := make(chan error, 1)
	go func() { stopped <- c.supervise(life, postmaster) }()
	return &Server{f, sync.OnceValue(func() error {
		cancel()
		return errors.Join(<-stopped, release())
	})}, nil
}

// Stop cuts the connections that remain and shuts the server down cleanly. It may be called more than once.
func (s *Server) Stop() error { return s.stop() }

// URL returns the connection string of a database. It stays the same across restarts.
func (s *Server) URL(database string) string {
	// The port and SSL mode are spelled out so that PGPORT and PGSSLMODE, meant for other servers, have no say.
	query := url.Values{"host": {s.folder.socketDir}, "port": {port}, "user": {superuser}, "sslmode": {"disable"}}
	u := url.URL{Scheme: "postgres", Path: "/" + database}
	u.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20") // libpq does not read + as a space
	return u.String()
}

// EnsureDatabase creates a database unless it exists, even when another process does so at the same moment.
func (s *Server) EnsureDatabase(ctx context.Context, name string) error {
	const duplicateDatabase, uniqueViolation = "42P04", "23505" // the second is what the loser of a race gets
	conn, err := pgx.Connect(ctx, s.URL("postgres"))
	if err != nil {
		return fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	defer conn.Close(ctx) //nolint:errcheck // the statement's outcome is already known
	_, err = conn.Exec(ctx, "CREATE DATABASE "+pgx.Identifier{name}.Sanitize())
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok && (pgErr.Code == duplicateDatabase || pgErr.Code == uniqueViolation) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("create database %s: %w", name, err)
	}
	return nil
}

// pause waits for d, or returns the reason why ctx ended first.
func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}
