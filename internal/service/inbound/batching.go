package inbound

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

const (
	committers    = 2                      // so that one batch is prepared while the other waits for the disk
	batchLockWait = 250 * time.Millisecond // far more than another batch or a send keeps an inbox
	retryLockWait = 50 * time.Millisecond
	retryPause    = 100 * time.Millisecond
	retrySpan     = time.Minute // then the sender is told to come back
)

var errLocked = errors.New("an inbox stayed locked")

// outcome is what a commit did with a delivery.
type outcome struct {
	takers    int  // inboxes
	lockedOut bool // nothing was stored
}

// store commits a delivery, and returns how many inboxes took it. All mail is batched together until a batch meets a
// long lock. It then splits by inbox, and mail for the locked one stays apart, trying again, for as long as any waits.
func (in *Intake) store(ctx context.Context, d *delivery) (takers int, err error) {
	var key []byte
	for _, r := range d.Recipients {
		key = append(key, r.Inbox[:]...)
	}
	if !in.retries.InUse(string(key)) {
		if done, err := in.commits.Do(ctx, d); !done.lockedOut {
			return done.takers, err
		}
	}
	for start := time.Now(); time.Since(start) < retrySpan; {
		if done, err := in.retries.Do(ctx, string(key), d); !done.lockedOut {
			return done.takers, err
		}
	}
	return 0, errLocked
}

// committer returns the work of a batch that waits so long for a lock.
func (in *Intake) committer(lockWait time.Duration) func(context.Context, []*delivery) ([]outcome, error) {
	return func(ctx context.Context, deliveries []*delivery) ([]outcome, error) {
		outcomes, err := in.commit(ctx, lockWait, deliveries)
		if !store.LockedOut(err) {
			return outcomes, err
		}
		if lockWait == retryLockWait {
			clock.Sleep(ctx, retryPause) // without a connection, and without the locks that it did get
		}
		return slices.Repeat([]outcome{{lockedOut: true}}, len(deliveries)), nil
	}
}
