package outbox

import (
	"context"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
)

const codeAbandoned = "dropped_after_restore"

// Abandon gives up, and counts, the mail that a locked inbox had queued by some time. Unlike Cancel it also ends what
// was on its way, so it is for a frozen queue, on which no node works.
func Abandon(ctx context.Context, tx *store.Tx, box access.Inbox, by access.Actor, queuedBy time.Time) (count int, err error) {
	waiting, err := tx.OutboxUnfinished(ctx, Waiting{InboxIDs: []id.Inbox{box.ID}})
	if err != nil {
		return 0, err
	}
	for _, m := range waiting {
		if m.Status == api.MessageStatusDraft || m.CreatedAt.After(queuedBy) {
			continue
		}
		pastFinalDot, err := tx.FreezeEndLease(ctx, m.MessageID)
		if store.IgnoreMissing(err) != nil {
			return 0, err
		}
		kind, status := journal.MessageCancelled, api.MessageStatusCancelled
		if m.Out || pastFinalDot { // "cancelled" promises that no copy left
			kind, status = journal.MessageFailed, api.MessageStatusFailed
		}
		for _, recipient := range m.Pending {
			journal.Record(tx, box.Space, by, journal.OfOutgoing(kind, m).To(recipient).Saying(codeAbandoned))
		}
		if err := withdraw(ctx, tx, &m, status, codeAbandoned); err != nil {
			return 0, err
		}
		count++
	}
	return count, nil
}
