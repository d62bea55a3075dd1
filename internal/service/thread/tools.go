package thread

import (
	"cmp"
	"context"
	"errors"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
)

// Tools are the tools that list, read and tidy threads.
type Tools struct {
	DB *store.DB
}

// ClassifyThread implements classify_thread.
func (t Tools) ClassifyThread(ctx context.Context, req api.ClassifyThreadRequestObject) (api.ClassifyThreadResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	var result api.ClassifyThread200JSONResponse
	err := t.DB.InTx(ctx, func(tx *store.Tx) error {
		_, thread, err := caller.LockThread(ctx, tx, args.ThreadID)
		if err != nil {
			return err
		}
		thread.Labels = opt.Distinct(opt.Or(args.Labels, thread.Labels))
		thread.Archived = opt.Or(args.Archived, thread.Archived)
		if opt.Value(args.Read) {
			markRead(&thread)
		} else if args.Read != nil {
			thread.Unread, thread.ReadCount = thread.LastInboundAt != nil, 0
		}
		if args.Labels != nil || args.Archived != nil { // marking as read is too frequent to be worth a line
			journal.Record(tx, caller.Space, caller.Actor(), journal.OfThread(journal.ThreadClassified, thread))
		}
		result.Thread = View(caller.Space, thread)
		return save(ctx, tx, thread)
	})
	return result, err
}

// CloseThread implements close_thread.
func (t Tools) CloseThread(ctx context.Context, req api.CloseThreadRequestObject) (api.CloseThreadResponseObject, error) {
	caller := access.From(ctx)
	var result api.CloseThread200JSONResponse
	err := t.DB.InTx(ctx, func(tx *store.Tx) error {
		_, thread, err := caller.LockThread(ctx, tx, req.Body.ThreadID)
		if err != nil {
			return err
		}
		if isFinal(thread) {
			return refusal.New(tools.ThreadNotClosable, "status", thread.Status)
		}
		othersAwait := thread.Unanswered && len(thread.Participants) > 1 // what waits to leave is for someone else
		if busy, err := tx.OutboxThreadBusy(ctx, thread.ID); err != nil || busy && !othersAwait {
			return cmp.Or(err, error(refusal.New(tools.ThreadBusy)))
		}
		if err := (Precondition{Claim: req.Body.Claim, LastRead: req.Body.LastMessageID}).Check(ctx, tx, thread); err != nil {
			return err
		}
		if result.Closed = thread.Status != api.ThreadStatusClosed; result.Closed {
			journal.Record(tx, caller.Space, caller.Actor(), journal.OfThread(journal.ThreadClosed, thread))
		}
		thread.Status, thread.Unanswered = api.ThreadStatusClosed, false
		if caller.Has(api.PermissionApprove) { // an agent cannot take back its question by closing
			if err := endEscalation(ctx, tx, &thread, ""); err != nil {
				return err
			}
		}
		result.Thread = View(caller.Space, thread)
		return errors.Join(save(ctx, tx, thread), tx.ThreadClaimDelete(ctx, thread.ID))
	})
	return result, err
}
