package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/durable"
)

// A cluster is the data of a locked folder, with what it takes to run a postmaster on it.
type cluster struct {
	folder
	binDir   string
	settings []string
	log      *slog.Logger
}

func openCluster(ctx context.Context, f folder, log *slog.Logger, settings []string) (*cluster, error) {
	binDir, err := binariesFor(ctx, f.dataDir())
	if err != nil {
		return nil, errors.Join(ctx.Err(), err)
	}
	c := &cluster{folder: f, binDir: binDir, log: log, settings: append([]string{
		"listen_addresses=", "port=" + port, "unix_socket_directories=" + f.socketDir,
		"fsync=on", "synchronous_commit=on", "full_page_writes=on",
		"shared_buffers=256MB", "max_wal_size=2GB",
		"autovacuum_naptime=10s", // fresh statistics also renew the plans that were made on an empty table
		// A failed statement and its details may quote mail or secrets, which stay out of the log.
		"log_min_error_statement=panic", "log_error_verbosity=terse",
		"log_line_prefix=", "logging_collector=off",
	}, settings...)}
	if _, err := os.Stat(f.dataDir()); errors.Is(err, fs.ErrNotExist) {
		if err := c.create(ctx); err != nil {
			return nil, fmt.Errorf("create the database in %s: %w", f.dir, err)
		}
	}
	return c, nil
}

// create runs initdb aside and renames its work, so the data folder is either whole or absent.
func (c *cluster) create(ctx context.Context) error {
	const prefix = "initdb-"
	defer func() { // last, since the child of an interrupted initdb may write for a moment longer
		drafts, _ := fs.Glob(os.DirFS(c.dir), prefix+"*")
		for _, draft := range drafts {
			_ = os.RemoveAll(filepath.Join(c.dir, draft)) // it only wastes space
		}
	}()
	draft, err := os.MkdirTemp(c.dir, prefix)
	if err != nil {
		return err
	}
	if err := c.account.own(draft); err != nil {
		return err
	}
	args := []string{"--pgdata", draft, "--username", superuser, "--auth", "trust", "--encoding", "UTF8", "--locale", "C"}
	if slices.Contains(c.settings, "fsync=off") {
		args = append(args, "--no-sync")
	}
	initdb, err := c.spawn(ctx, "initdb", args, nil)
	if err != nil {
		return err
	}
	if <-initdb.exited; initdb.err != nil {
		return initdb.failure()
	}
	return durable.Rename(draft, c.dataDir())
}

// start returns a postmaster that takes connections, once what is left of an earlier one has gone.
func (c *cluster) start(ctx context.Context) (*process, error) {
	if err := c.makeSocketDir(); err != nil {
		return nil, err
	}
	deadline := time.Now().Add(patience)
	for {
		postmaster, err := c.launch(ctx)
		if !errors.Is(err, errLeftover) || time.Now().After(deadline) {
			return postmaster, err
		}
		if err := pause(ctx, 100*time.Millisecond); err != nil {
			return nil, err
		}
	}
}

var errLeftover = errors.New("processes of an earlier PostgreSQL still hold the data")

func (c *cluster) launch(ctx context.Context) (*process, error) {
	previous, _ := c.postmaster()
	if previous != 0 && c.listening(ctx) { // the socket proves that the pid is still the server's
		if err := syscall.Kill(previous, syscall.SIGINT); err != nil && !errors.Is(err, syscall.ESRCH) {
			return nil, fmt.Errorf("stop the earlier PostgreSQL (pid %d): %w", previous, err)
		}
		return nil, errLeftover
	}
	args := []string{"-D", c.dataDir()}
	for _, setting := range c.settings {
		args = append(args, "-c", setting)
	}
	// After a crash the old pid may be a zombie or another program, which PostgreSQL would take for a rival for ever.
	// This variable, which pg_ctl also sets, rules the pid out. The check on shared memory still guards the data.
	env := []string{fmt.Sprint("PG_GRANDPARENT_PID=", previous)}
	postmaster, err := c.spawn(context.WithoutCancel(ctx), "postgres", args, env)
	if err != nil {
		return nil, err
	}
	for { // with no deadline of our own: recovery takes as long as the log to replay
		select {
		case <-ctx.Done():
			return nil, errors.Join(context.Cause(ctx), postmaster.stop())
		case <-postmaster.exited:
			if strings.Contains(postmaster.output.complaint, "pre-existing shared memory block") {
				return nil, errLeftover
			}
			return nil, postmaster.failure()
		case <-time.After(pollInterval):
			if pid, ready := c.postmaster(); ready && pid == postmaster.cmd.Process.Pid && c.listening(ctx) {
				return postmaster, nil
			}
		}
	}
}

// supervise keeps a postmaster running until ctx ends, then stops it.
func (c *cluster) supervise(ctx context.Context, postmaster *process) error {
	for {
		select {
		case <-ctx.Done():
			return postmaster.stop()
		case <-postmaster.exited:
		}
		for err := postmaster.failure(); err != nil; postmaster, err = c.start(ctx) {
			if ctx.Err() == nil {
				c.log.Error("PostgreSQL is down, restarting it", "cause", err)
			}
			if pause(ctx, restartPause) != nil {
				return nil //nolint:nilerr // asked to stop, and nothing runs
			}
		}
		c.log.Info("PostgreSQL is back")
	}
}
