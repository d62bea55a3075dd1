package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/postgres"
)

// database is a PostgreSQL that is our child, with the embedded server's settings: every commit is flushed.
type database struct {
	dir, url string
	server   *postgres.Server
	edges    atomic.Int64 // one more as each outage begins and ends
}

func startDatabase(ctx context.Context, dir string) (*database, error) {
	d := &database{dir: dir}
	if err := d.start(ctx); err != nil {
		return nil, err
	}
	d.url = d.server.URL("postgres")
	return d, nil
}

func (d *database) start(ctx context.Context) error {
	server, err := postgres.Start(ctx, d.dir, slog.New(slog.DiscardHandler))
	if err == nil {
		d.server = server
	}
	return err
}

// watch returns a function that reports whether the database has been away at any time since.
func (d *database) watch() func() bool {
	before := d.edges.Load()
	return func() bool { return before%2 == 1 || d.edges.Load() != before }
}

// restart shuts PostgreSQL down cleanly, and leaves it down for a while.
func (d *database) restart(ctx context.Context, downtime time.Duration) error {
	d.edges.Add(1)
	defer d.edges.Add(1)
	if err := d.server.Stop(); err != nil {
		return err
	}
	clock.Sleep(ctx, downtime)
	return d.start(ctx)
}

// crash ends the postmaster with no checkpoint, and waits until the next has replayed the log.
func (d *database) crash(ctx context.Context, signal syscall.Signal) error {
	d.edges.Add(1)
	defer d.edges.Add(1)
	victim, err := d.postmaster()
	if err != nil {
		return err
	}
	if err := syscall.Kill(victim, signal); err != nil {
		return err
	}
	return rig.Await(ctx, "PostgreSQL has recovered", func() (bool, error) {
		pid, err := d.postmaster()
		return err == nil && pid != victim && d.connected(ctx, func(*pgx.Conn) error { return nil }) == nil, nil
	})
}

func (d *database) postmaster() (pid int, err error) {
	content, err := os.ReadFile(filepath.Join(d.dir, "data", "postmaster.pid"))
	if err == nil {
		_, err = fmt.Sscan(string(content), &pid)
	}
	if err == nil && pid <= 1 { // to kill(2), those mean other things
		err = fmt.Errorf("%d is not the pid of a postmaster", pid)
	}
	return pid, err
}

func (d *database) connected(ctx context.Context, work func(*pgx.Conn) error) error {
	conn, err := pgx.Connect(ctx, d.url)
	if err != nil {
		return err
	}
	return errors.Join(work(conn), conn.Close(ctx))
}

// holdsAnInbox reports whether PostgreSQL waits for a node's next word, in a transaction that has locked an inbox.
func holdsAnInbox(ctx context.Context, conn *pgx.Conn, node string) (holds bool, err error) {
	const query = `SELECT EXISTS (SELECT FROM pg_stat_activity JOIN pg_locks USING (pid)
		WHERE application_name = $1 AND state = 'idle in transaction' AND backend_xid IS NOT NULL
		AND relation = 'inboxes'::regclass AND mode = 'RowShareLock')`
	err = conn.QueryRow(ctx, query, node).Scan(&holds)
	return holds, err
}
