// Package erasure deletes things with all that hangs on them: threads, contacts, inboxes and whole spaces.
package erasure

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/billing"
	"github.com/facteur-mail/facteur/internal/service/space"
)

const (
	unverifiedLife = 7 * clock.Day
	eraseChunk     = 1000 // rows a statement, so that no lock is held for long
	eraseShift     = 50 * time.Second
)

// Eraser erases the spaces whose time has come.
type Eraser struct {
	DB      *store.DB
	Billing billing.Subscriptions
}

// Run erases for about a minute. All its progress is in the database, so the next run goes on from wherever this
// one stopped or crashed. A space that fails delays no other.
func (e Eraser) Run(ctx context.Context) error {
	now := e.DB.Now()
	due, err := e.DB.ErasureDue(ctx, db.ErasureDueParams{Now: now, UnverifiedSince: now.Add(-unverifiedLife)})
	if err != nil {
		return err
	}
	var (
		sealed   []id.Space // all are shut before any is emptied, so that a large space delays no other's closing
		failures []error
	)
	for _, row := range due {
		if !row.Erasing {
			row.Erasing, err = e.seal(ctx, row.ID)
			if err != nil {
				failures = append(failures, fmt.Errorf("seal %s: %w", row.ID, err))
				continue
			}
		}
		if row.Erasing {
			sealed = append(sealed, row.ID)
		}
	}
	until := time.Now().Add(eraseShift)
	for _, s := range sealed {
		if err := e.empty(ctx, s, until); err != nil {
			failures = append(failures, fmt.Errorf("erase %s: %w", s, err))
		}
	}
	return errors.Join(failures...)
}

// seal is the point of no return, unless a cancel or a verify got the space's lock first. Nothing enters or leaves after it.
func (e Eraser) seal(ctx context.Context, spaceID id.Space) (bool, error) {
	sealed, err := store.Result(ctx, e.DB, func(tx *store.Tx) (bool, error) {
		s, err := access.LockSpace(ctx, tx, spaceID)
		closed := s.ClosesAt != nil && !s.ClosesAt.After(tx.Now())
		expired := !s.Verified() && tx.Now().Sub(s.CreatedAt) >= unverifiedLife
		if err != nil || !closed && !expired {
			return false, err
		}
		boxes, err := s.LockInboxes(ctx, tx)
		if err != nil {
			return false, err
		}
		for _, box := range boxes {
			if err := retire(ctx, tx, box); err != nil {
				return false, err
			}
		}
		s.Erasing = true
		return true, errors.Join(space.Save(ctx, tx, s), tx.ErasureCloseDoors(ctx, s.ID), tx.ErasureJournalHead(ctx, s.ID))
	})
	if refusal.Is(err, tools.NotFound) { // another node has it
		return false, nil
	}
	return sealed, err
}

// empty deletes the large tables in chunks, and then the space.
func (e Eraser) empty(ctx context.Context, s id.Space, until time.Time) error {
	chunk := db.ErasureMessagesParams{SpaceID: s, Chunk: eraseChunk}
	for _, erase := range []func(*store.Tx) (int64, error){
		func(tx *store.Tx) (int64, error) { return tx.ErasureMessages(ctx, chunk) },
		func(tx *store.Tx) (int64, error) { return tx.ErasureThreads(ctx, db.ErasureThreadsParams(chunk)) },
		func(tx *store.Tx) (int64, error) { return tx.ErasureEvents(ctx, db.ErasureEventsParams(chunk)) },
		func(tx *store.Tx) (int64, error) {
			return tx.ErasureSuppressions(ctx, db.ErasureSuppressionsParams(chunk))
		},
		func(tx *store.Tx) (int64, error) { return tx.ErasureRecipients(ctx, db.ErasureRecipientsParams(chunk)) },
		func(tx *store.Tx) (int64, error) { return tx.ErasureMembers(ctx, db.ErasureMembersParams(chunk)) },
		func(tx *store.Tx) (int64, error) { return tx.ErasureContacts(ctx, db.ErasureContactsParams(chunk)) },
		func(tx *store.Tx) (int64, error) { return tx.ErasureDav(ctx, db.ErasureDavParams(chunk)) },
		func(tx *store.Tx) (int64, error) { return tx.ErasureQuarantine(ctx, db.ErasureQuarantineParams(chunk)) },
		func(tx *store.Tx) (int64, error) { return tx.ErasureDeliveries(ctx, db.ErasureDeliveriesParams(chunk)) },
	} {
		for {
			erased, err := store.Result(ctx, e.DB, func(tx *store.Tx) (int64, error) {
				// Runs take turns: one that met another's chunk would erase nothing, and take the table for empty.
				if err := tx.NameLock(ctx, "erase "+s.String()); err != nil {
					return 0, err
				}
				return erase(tx)
			})
			if err != nil || time.Now().After(until) {
				return err
			}
			if erased == 0 {
				break
			}
		}
	}
	if err := e.Billing.End(ctx, s); refusal.Is(err, tools.BillingUnavailable) {
		return nil // the mail is gone; the space's row waits for the provider
	} else if err != nil {
		return err
	}
	if err := jobs.Forget(ctx, e.DB.Pool, s); err != nil {
		return err
	}
	return e.DB.ErasureSpace(ctx, s)
}
