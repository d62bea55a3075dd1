// Package hold keeps a restored server from acting on its queue, some of which may have left or been called off since
// the backup, until the operator releases it.
package hold

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// Remedy tells the operator what to do about a hold.
const Remedy = "See what waits with `facteur admin queue show`, then run `facteur admin queue release`."

const (
	pollInterval = time.Second
	jobPause     = 30 * time.Second
)

// Gate is a node's view of the hold. Once open it stays so, and costs nothing.
type Gate struct {
	database *store.DB
	log      *slog.Logger
	open     atomic.Bool
}

// NewGate returns the gate of a node that found the server's row so when it started.
func NewGate(database *store.DB, server db.Server, log *slog.Logger) *Gate {
	g := &Gate{database: database, log: log}
	g.open.Store(server.HeldSince == nil)
	return g
}

func (g *Gate) passes(ctx context.Context) bool {
	if g.open.Load() {
		return true
	}
	server, err := g.database.ServerGet(ctx)
	if err == nil && server.HeldSince == nil && !g.open.Swap(true) {
		g.log.InfoContext(ctx, "the queue is released")
	}
	return g.open.Load()
}

// Announce tells the log of a hold.
func (g *Gate) Announce(ctx context.Context) {
	if !g.open.Load() {
		g.log.WarnContext(ctx, "the queue is held, so no mail and no webhook leaves. "+Remedy)
	}
}

// Await returns run, put off until the release.
func (g *Gate) Await(run func(context.Context)) func(context.Context) {
	return func(ctx context.Context) {
		for !g.passes(ctx) {
			if !clock.Sleep(ctx, pollInterval) {
				return
			}
		}
		run(ctx)
	}
}

// Chore returns a chore that is skipped during a hold.
func (g *Gate) Chore(run func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		if !g.passes(ctx) {
			return nil
		}
		return run(ctx)
	}
}

// Job returns a handler whose jobs wait during a hold, and use up no attempt.
func Job[T any](g *Gate, work func(context.Context, T) error) func(context.Context, T) error {
	return func(ctx context.Context, job T) error {
		if !g.passes(ctx) {
			return river.JobSnooze(jobPause)
		}
		return work(ctx, job)
	}
}

// Set holds the queue of the nodes that start from now on.
func Set(ctx context.Context, conn db.DBTX, now time.Time) error {
	_, err := conn.Exec(ctx, "UPDATE server SET held_since = $1, held_job = (SELECT coalesce(max(id), 0) FROM river_job)", now)
	return err
}
