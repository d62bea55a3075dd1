package backup

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// FreezeRemedy tells the operator what to do about a freeze.
const FreezeRemedy = "See what waits with `facteur admin queue show`, then run `facteur admin queue release`."

const (
	pollInterval = time.Second
	jobPause     = 30 * time.Second
)

// Freeze keeps a restored server from acting on its queue, some of which may have left or been called off since the
// backup. Users know it as the held queue. Once open it stays so, and costs nothing.
type Freeze struct {
	database *store.DB
	log      *slog.Logger
	open     atomic.Bool
}

// NewFreeze returns the gate of a node that found the server's row so when it started.
func NewFreeze(database *store.DB, server db.Server, log *slog.Logger) *Freeze {
	f := &Freeze{database: database, log: log}
	f.open.Store(server.HeldSince == nil)
	return f
}

func (f *Freeze) isOver(ctx context.Context) bool {
	if f.open.Load() {
		return true
	}
	server, err := f.database.ServerGet(ctx)
	if err == nil && server.HeldSince == nil && !f.open.Swap(true) {
		f.log.InfoContext(ctx, "the queue is released")
	}
	return f.open.Load()
}

// Announce tells the log of a freeze.
func (f *Freeze) Announce(ctx context.Context) {
	if !f.open.Load() {
		f.log.WarnContext(ctx, "the queue is held, so no mail and no webhook leaves. "+FreezeRemedy)
	}
}

// Await returns run, put off until the release.
func (f *Freeze) Await(run func(context.Context)) func(context.Context) {
	return func(ctx context.Context) {
		for !f.isOver(ctx) {
			if !clock.Sleep(ctx, pollInterval) {
				return
			}
		}
		run(ctx)
	}
}

// Chore returns a chore that is skipped during a freeze.
func (f *Freeze) Chore(run func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		if !f.isOver(ctx) {
			return nil
		}
		return run(ctx)
	}
}

// AfterFreeze returns a handler whose jobs wait during a freeze, and use up no attempt.
func AfterFreeze[T any](f *Freeze, work func(context.Context, T) error) func(context.Context, T) error {
	return func(ctx context.Context, job T) error {
		if !f.isOver(ctx) {
			return jobs.Snooze(jobPause)
		}
		return work(ctx, job)
	}
}

// FreezeQueue freezes the queue of the nodes that start from now on.
func FreezeQueue(ctx context.Context, conn db.DBTX, now time.Time) error {
	lastJob, err := jobs.LastID(ctx, conn)
	if err == nil {
		err = db.New(conn).FreezeStart(ctx, db.FreezeStartParams{Now: now, LastJob: lastJob})
	}
	return err
}
