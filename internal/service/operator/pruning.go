package operator

import (
	"context"
	"errors"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/suppression"
)

// How long each thing is kept.
const (
	uploadsKept      = clock.Day      // after the link has run out, for a send to name its file
	codesKept        = 30 * clock.Day // after it has run out, to tell a late human so
	deliveriesKept   = 30 * clock.Day
	quarantineKept   = 90 * clock.Day
	operatorMailKept = 90 * clock.Day
)

const (
	chunk      = 1000
	heavyChunk = 50               // of rows that can each hold a whole message
	shift      = 90 * time.Second // a job has two minutes
)

// Pruner prunes. Runs can overlap.
type Pruner struct {
	DB     *store.DB
	Config *config.Config
}

// Expired deletes all but events.
func (p Pruner) Expired(ctx context.Context) error {
	past := func(kept time.Duration, rows int) db.PruneCodesParams {
		return db.PruneCodesParams{Before: p.DB.Now().Add(-kept), Chunk: rows}
	}
	return inTurns(
		func() (bool, error) {
			return some(p.DB.PruneLimitedActs(ctx, db.PruneLimitedActsParams(past(0, chunk))))
		},
		func() (bool, error) { return some(p.DB.PruneCodes(ctx, past(codesKept, chunk))) },
		func() (bool, error) {
			return some(p.DB.PruneUploads(ctx, db.PruneUploadsParams(past(uploadsKept, heavyChunk))))
		},
		func() (bool, error) {
			return some(p.DB.PruneDeliveries(ctx, db.PruneDeliveriesParams(past(deliveriesKept, chunk))))
		},
		func() (bool, error) {
			return some(p.DB.PruneOperatorMail(ctx, db.PruneOperatorMailParams(past(operatorMailKept, heavyChunk))))
		},
		func() (bool, error) { return p.quarantine(ctx) },
		func() (bool, error) { return false, suppression.Prune(ctx, p.DB) },
	)
}

func some(rows int64, err error) (bool, error) { return rows > 0, err }

// inTurns repeats each step until it fails or has no more to do, or the shift ends. None can starve another.
func inTurns(steps ...func() (more bool, err error)) error {
	var failures error
	for until := time.Now().Add(shift); len(steps) > 0 && time.Now().Before(until); steps = steps[1:] {
		if more, err := steps[0](); err != nil {
			failures = errors.Join(failures, err)
		} else if more {
			steps = append(steps, steps[0])
		}
	}
	return failures
}

// quarantine deletes old mail of the inbox that has the oldest, and gives its space the room back.
func (p Pruner) quarantine(ctx context.Context) (more bool, err error) {
	before := p.DB.Now().Add(-quarantineKept)
	inbox, err := p.DB.PruneQuarantineInbox(ctx, before)
	if err != nil {
		return false, store.IgnoreMissing(err)
	}
	return true, p.DB.InTx(ctx, func(tx *store.Tx) error {
		return errors.Join(
			tx.InboxLock(ctx, []id.Inbox{inbox}),
			tx.PruneQuarantine(ctx, db.PruneQuarantineParams{InboxID: inbox, Before: before, Chunk: heavyChunk}),
		)
	})
}
