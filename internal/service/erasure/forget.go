package erasure

import (
	"cmp"
	"context"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/campaign"
	"github.com/facteur-mail/facteur/internal/service/contact"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/outbox"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// DeleteContact implements delete_contact.
func (t Tools) DeleteContact(ctx context.Context, req api.DeleteContactRequestObject) (api.DeleteContactResponseObject, error) {
	email := string(req.Body.Email)
	caller, err := contact.Scoped(ctx, tools.ContactScope)
	if err != nil {
		return nil, err
	}
	err = t.DB.InTx(ctx, func(tx *store.Tx) error {
		if err := contact.Lock(ctx, tx, caller.Space.ID); err != nil {
			return err
		}
		if err := contact.Forget(ctx, tx, caller, email); err != nil {
			return err
		}
		journal.Record(tx, caller.Space, caller.Actor(), journal.Entry{Kind: journal.ContactDeleted})
		return campaign.Forget(ctx, tx, caller, email)
	})
	return api.DeleteContact200JSONResponse{Deleted: email}, err
}

// DeleteThread implements delete_thread. It is a human's act: the rules against duplicates and loops count messages,
// and an agent could otherwise erase what it has said.
func (t Tools) DeleteThread(ctx context.Context, req api.DeleteThreadRequestObject) (api.DeleteThreadResponseObject, error) {
	caller := access.From(ctx)
	err := t.DB.InTx(ctx, func(tx *store.Tx) error {
		box, conversation, err := caller.LockThread(ctx, tx, req.Body.ThreadID)
		if err != nil {
			return err
		}
		waiting := outbox.Waiting{InboxIDs: []id.Inbox{box.ID}, ThreadID: conversation.ID}
		if _, err := outbox.Cancel(ctx, tx, box.Space, caller.Actor(), waiting, outbox.CodeThreadDeleted); err != nil {
			return err
		}
		if leaving, err := tx.OutboxUnfinished(ctx, waiting); err != nil || len(leaving) > 0 {
			return cmp.Or(err, error(refusal.New(tools.ThreadBusy)))
		}
		journal.Record(tx, box.Space, caller.Actor(), journal.Entry{Kind: journal.ThreadDeleted, Inbox: box.ID, Thread: conversation.ID})
		return thread.Delete(ctx, tx, conversation)
	})
	return api.DeleteThread200JSONResponse{Deleted: req.Body.ThreadID.String()}, err
}
