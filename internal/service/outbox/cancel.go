package outbox

import (
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// The status codes of a message that was stopped.
const (
	codeCancelled     = "cancelled"
	codeAliasRemoved  = "alias_removed"
	CodeThreadDeleted = "thread_deleted"
	CodeSequenceEnded = "sequence_ended"
	CodeInboxDeleted  = "inbox_deleted"
	CodeSuppressed    = string(tools.RecipientSuppressed)
)

// CancelMessage implements cancel_message.
func (t Tools) CancelMessage(ctx context.Context, req api.CancelMessageRequestObject) (api.CancelMessageResponseObject, error) {
	caller := access.From(ctx)
	message, err := store.Result(ctx, t.DB, func(tx *store.Tx) (api.Message, error) {
		_, m, err := caller.LockMessage(ctx, tx, req.Body.MessageID)
		if err != nil {
			return api.Message{}, err
		}
		entry := journal.OfOutgoing(journal.MessageCancelled, m).Saying(opt.Value(req.Body.Reason))
		cancelled, err := cancel(ctx, tx, m, codeCancelled)
		if err != nil {
			return api.Message{}, err
		}
		if !cancelled {
			return api.Message{}, refusal.New(tools.NotCancellable, "status", m.Status)
		}
		journal.Record(tx, caller.Space, caller.Actor(), entry)
		return thread.ReadWhole(ctx, tx.Session, caller, m.MessageID)
	})
	return api.CancelMessage200JSONResponse(message), err
}

// Waiting picks out drafts and unsent mail: all that is in its inboxes, narrowed by each other field that is set.
type Waiting = db.OutboxUnfinishedParams

// Cancel cancels waiting mail and counts it. It locks the inboxes that hold any. A message past its final dot still arrives.
func Cancel(ctx context.Context, tx *store.Tx, space access.Space, by access.Actor, which Waiting, code string) (int, error) {
	waiting, err := tx.OutboxUnfinished(ctx, which)
	if err != nil || len(waiting) == 0 {
		return 0, err
	}
	holders := make([]id.Inbox, len(waiting))
	for i, m := range waiting {
		holders[i] = m.InboxID
	}
	holders = slices.Compact(slices.SortedFunc(slices.Values(holders), id.Inbox.Compare))
	if err := tx.InboxLock(ctx, holders); err != nil {
		return 0, err
	}
	which.InboxIDs = holders
	if waiting, err = tx.OutboxUnfinished(ctx, which); err != nil {
		return 0, err
	}
	count := 0
	for _, m := range waiting {
		cancelled, err := cancel(ctx, tx, m, code)
		if err != nil {
			return 0, err
		}
		if cancelled {
			count++
			journal.Record(tx, space, by, journal.OfOutgoing(journal.MessageCancelled, m).Saying(code))
		}
	}
	return count, nil
}

// cancel withdraws a message unless a copy has left or may have. One that is being sent can still be withdrawn
// before its final dot: without its lease, the sender will not write it.
func cancel(ctx context.Context, tx *store.Tx, m db.Outbox, code string) (bool, error) {
	if len(m.Pending) == 0 {
		return false, nil
	}
	if m.Out { // it keeps its status, but departure must judge the next copy afresh
		return false, recall(ctx, tx, m.MessageID)
	}
	if m.Status == api.MessageStatusSending {
		if revoked, err := tx.LeaseRevoke(ctx, m.MessageID); err != nil || revoked == 0 {
			return false, err
		}
	}
	return true, withdraw(ctx, tx, &m, api.MessageStatusCancelled, code)
}
