package erasure

import (
	"context"
	"errors"
	"fmt"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/attached"
	"github.com/facteur-mail/facteur/internal/service/billing"
	"github.com/facteur-mail/facteur/internal/service/campaign"
	"github.com/facteur-mail/facteur/internal/service/credential"
	"github.com/facteur-mail/facteur/internal/service/inbox"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/outbox"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// Tools are the tools that delete and close.
type Tools struct {
	DB      *store.DB
	Codes   credential.Codes
	Billing billing.Subscriptions
}

// DeleteInbox implements delete_inbox.
func (t Tools) DeleteInbox(ctx context.Context, req api.DeleteInboxRequestObject) (api.DeleteInboxResponseObject, error) {
	caller := access.From(ctx)
	result := api.DeleteInbox200JSONResponse{Deleted: req.Body.InboxID}
	err := t.DB.InTx(ctx, func(tx *store.Tx) error {
		box, err := caller.LockInbox(ctx, tx, req.Body.InboxID)
		if err != nil {
			return err
		}
		if err := inbox.InGoodStanding(box); err != nil { // or deleting it would be a way round the suspension
			return err
		}
		result.RemoteAccountRemoved = !box.Attached
		result.CancelledMessages, err = outbox.Cancel(ctx, tx, box.Space, caller.Actor(), outbox.Waiting{InboxIDs: []id.Inbox{box.ID}}, outbox.CodeInboxDeleted)
		if err != nil {
			return fmt.Errorf("cancel waiting mail: %w", err)
		}
		if err := thread.Abandon(ctx, tx, box); err != nil {
			return err
		}
		journal.Record(tx, box.Space, caller.Actor(), journal.OfInbox(journal.InboxDeleted, box))
		return retire(ctx, tx, box)
	})
	return result, err
}

// retire shuts every way into a locked inbox.
func retire(ctx context.Context, tx *store.Tx, box access.Inbox) error {
	if err := errors.Join(attached.Detach(ctx, tx, box), credential.RevokeAppPasswords(ctx, tx, box), campaign.StopAll(ctx, tx, box)); err != nil {
		return err
	}
	return inbox.MarkDeleted(ctx, tx, box)
}
