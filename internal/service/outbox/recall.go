package outbox

import (
	"context"
	"errors"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// Recall takes back the inboxes' messages that are on their way but short of the final dot, for a pause or a suspension.
func Recall(ctx context.Context, tx *store.Tx, inboxes ...id.Inbox) error {
	recalled, err := tx.LeaseRevokeByInbox(ctx, inboxes)
	if err != nil {
		return err
	}
	for _, message := range recalled {
		if err := requeueNow(ctx, tx, message); err != nil {
			return err
		}
	}
	return nil
}

// RecallTo takes back the inboxes' messages that are on their way to a blocked address or domain, as a copy too.
// Departure then takes that recipient off them.
func RecallTo(ctx context.Context, tx *store.Tx, inboxes []id.Inbox, target string) error {
	leaving, err := tx.LeaseListTo(ctx, db.LeaseListToParams{InboxIDs: inboxes, Target: target})
	for _, row := range leaving {
		if err == nil {
			err = errors.Join(tx.InboxLock(ctx, []id.Inbox{row.InboxID}), recall(ctx, tx, row.MessageID))
		}
	}
	return err
}

// recall queues a locked inbox's message again, if it is on its way but short of the final dot.
func recall(ctx context.Context, tx *store.Tx, message id.Message) error {
	if revoked, err := tx.LeaseRevoke(ctx, message); err != nil || revoked == 0 {
		return err
	}
	return requeueNow(ctx, tx, message)
}

func requeueNow(ctx context.Context, tx *store.Tx, message id.Message) error {
	m, err := tx.OutboxGet(ctx, message)
	if err != nil {
		return err
	}
	return change(ctx, tx, &m, func() { requeue(&m, tx.Now()) })
}
