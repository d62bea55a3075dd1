package delivery

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/outbox"
)

const (
	roundLockWait = 250 * time.Millisecond // far more than intake or a send keeps an inbox
	aloneLockWait = 20 * time.Millisecond
	lockedPause   = time.Second
	failedPause   = time.Minute
)

// lockedInboxes are those that were found locked, and until when rounds leave their mail out.
type lockedInboxes map[id.Inbox]time.Time

func (l lockedInboxes) list() []id.Inbox {
	maps.DeleteFunc(l, func(_ id.Inbox, until time.Time) bool { return time.Now().After(until) })
	return slices.AppendSeq([]id.Inbox{}, maps.Keys(l))
}

// depart leases those of the due messages that may leave. If it cannot do so for all at once, it tries each alone: a
// locked inbox, or a message that fails, is put off and delays no other.
func (d Dispatcher) depart(ctx context.Context, locked lockedInboxes, due []db.OutboxDueRow) ([]outbox.Attempt, error) {
	ctx = context.WithoutCancel(ctx) // a commit cut short by shutdown might still have leased them, and is no message's fault
	attempts, err := d.departWithin(ctx, roundLockWait, due)
	if err == nil || store.Unavailable(err) {
		return attempts, err
	}
	for i, row := range due {
		if _, skipped := locked[row.InboxID]; skipped {
			continue
		}
		alone, err := d.departWithin(ctx, aloneLockWait, due[i:i+1])
		if err != nil && !store.LockedOut(err) && !store.Unavailable(err) {
			d.Log.ErrorContext(ctx, "a message could not depart, and is put off for a minute", "message", row.MessageID, "inbox", row.InboxID, "error", err)
			err = d.DB.InTx(ctx, func(tx *store.Tx) error {
				return errors.Join(tx.LimitLockWait(ctx, aloneLockWait), outbox.Postpone(ctx, tx, row.MessageID, failedPause))
			})
		}
		if attempts = append(attempts, alone...); store.LockedOut(err) {
			locked[row.InboxID] = time.Now().Add(lockedPause)
		} else if err != nil {
			return attempts, err
		}
	}
	return attempts, nil
}

func (d Dispatcher) departWithin(ctx context.Context, lockWait time.Duration, due []db.OutboxDueRow) ([]outbox.Attempt, error) {
	attempts, err := store.Result(ctx, d.DB, func(tx *store.Tx) ([]outbox.Attempt, error) {
		if err := tx.LimitLockWait(ctx, lockWait); err != nil {
			return nil, err
		}
		return outbox.Depart(ctx, tx, d.Config, due)
	})
	if err != nil {
		return nil, err
	}
	return attempts, nil
}
