package suppression

import (
	"context"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/inbox"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/outbox"
)

const breakerSpan = 7 * clock.Day

// An inbox is suspended when both figures of one threshold are reached. The shares are those at which large
// providers start to refuse a sender.
var thresholds = []struct {
	kind   journal.Kind
	count  int
	share  float64
	reason string
}{
	{journal.MessageBounced, 3, 0.05, "breaker.bounces"},
	{journal.MessageComplained, 2, 0.003, "breaker.complaints"},
}

// Breaker suspends the inboxes whose mail bounces or is complained of too often.
type Breaker struct {
	DB *store.DB
}

// Work checks one inbox. It is a job because the journal, which it counts, is written at commit.
func (b Breaker) Work(ctx context.Context, job jobs.Breaker) error {
	err := b.DB.InTx(ctx, func(tx *store.Tx) error {
		box, err := access.LockInbox(ctx, tx, job.InboxID)
		if err != nil || box.Status != api.InboxStateActive {
			return err
		}
		counts, err := recentCounts(ctx, tx, box)
		if err != nil {
			return err
		}
		sends := counts[journal.MessageDeparted]
		for _, t := range thresholds {
			if n := counts[t.kind]; n >= t.count && float64(n) >= t.share*float64(sends) {
				return Suspend(ctx, tx, box, access.Server(), text.Say(box.Space.Language, t.reason, "count", n, "sends", sends))
			}
		}
		return nil
	})
	return access.IgnoreNotFound(err)
}

// recentCounts starts again at a reinstatement, or the next bounce would undo it.
func recentCounts(ctx context.Context, tx *store.Tx, box access.Inbox) (map[journal.Kind]int, error) {
	first, err := journal.PositionAt(ctx, tx.Session, box.Space, clock.Later(tx.Now().Add(-breakerSpan), opt.Value(box.StatusChangedAt)))
	if err != nil {
		return nil, err
	}
	rows, err := tx.EventCountByInbox(ctx, db.EventCountByInboxParams{
		InboxID: box.ID, FirstPosition: first,
		Kinds: []string{string(journal.MessageDeparted), string(journal.MessageBounced), string(journal.MessageComplained)},
	})
	counts := map[journal.Kind]int{}
	for _, row := range rows {
		counts[journal.Kind(row.Kind)] = row.Count
	}
	return counts, err
}

// Suspend stops a locked inbox from sending. Its queue is held, not dropped.
func Suspend(ctx context.Context, tx *store.Tx, box access.Inbox, by access.Actor, reason string) error {
	if err := inbox.SetSuspension(ctx, tx, box, by, reason); err != nil {
		return err
	}
	return outbox.Recall(ctx, tx, box.ID)
}

// Reinstate lets a locked inbox send again.
func Reinstate(ctx context.Context, tx *store.Tx, box access.Inbox, by access.Actor) error {
	if err := inbox.SetSuspension(ctx, tx, box, by, ""); err != nil {
		return err
	}
	return outbox.Reconsider(ctx, tx, box.ID)
}
