package outbox

import (
	"context"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/platform/cursor"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// NewestDrafts returns the ids of the inboxes' latest drafts.
func NewestDrafts(ctx context.Context, q store.Session, boxes []access.Inbox, after *string, limit int) ([]id.Message, *string, error) {
	before, err := cursor.Read(after, id.Message{0xff})
	if err != nil {
		return nil, nil, err
	}
	drafts, err := q.OutboxDrafts(ctx, db.OutboxDraftsParams{InboxIDs: access.IDs(boxes), Before: before, PageSize: limit + 1})
	drafts, next := cursor.Page(drafts, limit, func(message id.Message) id.Message { return message })
	return drafts, next, err
}

// ListDrafts implements list_drafts.
func (t Tools) ListDrafts(ctx context.Context, req api.ListDraftsRequestObject) (api.ListDraftsResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	boxes, err := caller.OpenInboxes(ctx, t.DB.Session, args.InboxID)
	if err != nil {
		return nil, err
	}
	drafts, next, err := NewestDrafts(ctx, t.DB.Session, boxes, args.Cursor, *args.Limit)
	if err != nil {
		return nil, err
	}
	items, err := thread.Read(ctx, t.DB.Session, caller, thread.Reading{}, thread.Each(drafts, thread.Whole)...)
	return api.ListDrafts200JSONResponse{Items: items, NextCursor: next, Key: caller.CallingKey()}, err
}

// LockDraft locks the inbox of one of the caller's drafts.
func LockDraft(ctx context.Context, tx *store.Tx, caller *access.Caller, message id.Message) (access.Inbox, db.Outbox, error) {
	box, m, err := caller.LockMessage(ctx, tx, message)
	if err == nil && m.Status != api.MessageStatusDraft {
		return box, m, refusal.New(tools.NotDraft, "status", m.Status)
	}
	return box, m, err
}

// UpdateDraft implements update_draft.
func (t Tools) UpdateDraft(ctx context.Context, req api.UpdateDraftRequestObject) (api.UpdateDraftResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	message, err := store.Result(ctx, t.DB, func(tx *store.Tx) (api.Message, error) {
		_, m, err := LockDraft(ctx, tx, caller, args.MessageID)
		if err != nil {
			return api.Message{}, err
		}
		if err := edit(ctx, tx, caller, &m, args); err != nil {
			return api.Message{}, err
		}
		return thread.ReadWhole(ctx, tx.Session, caller, m.MessageID)
	})
	return api.UpdateDraft200JSONResponse(message), err
}

func edit(ctx context.Context, tx *store.Tx, caller *access.Caller, m *db.Outbox, args *api.UpdateDraftArgs) error {
	before, err := thread.Letter(ctx, tx.Session, m.MessageID)
	if err != nil {
		return err
	}
	if before.Calendar != "" { // the text is all that its approver reads of the event
		return refusal.Invalid("message_id", "invitation")
	}
	after := compose.Letter{Subject: opt.Value(args.Subject), Text: opt.Or(args.Text, before.Text), HTML: opt.Or(args.HTML, before.HTML)}
	if err := policy.CheckContent(after); err != nil {
		return err
	}
	after.Subject = opt.Or(args.Subject, before.Subject)
	if after.Subject == before.Subject && after.Text == before.Text && after.HTML == before.HTML {
		return nil
	}
	if err := thread.Rewrite(ctx, tx, m.MessageID, after); err != nil {
		return err
	}
	return Revise(ctx, tx, caller, m, "")
}

// ApproveMessage implements approve_message.
func (t Tools) ApproveMessage(ctx context.Context, req api.ApproveMessageRequestObject) (api.ApproveMessageResponseObject, error) {
	caller := access.From(ctx)
	message, err := store.Result(ctx, t.DB, func(tx *store.Tx) (api.Message, error) {
		box, m, err := LockDraft(ctx, tx, caller, req.Body.MessageID)
		if err != nil {
			return api.Message{}, err
		}
		if err := policy.Approvable(ctx, tx, t.Config, caller, box, m, req.Body.Revision); err != nil {
			return api.Message{}, err
		}
		if err := Release(ctx, tx, caller, &m); err != nil {
			return api.Message{}, err
		}
		slot, err := policy.Estimate(ctx, tx.Session, t.Config, box, m)
		if err != nil {
			return api.Message{}, err
		}
		message, err := thread.ReadWhole(ctx, tx.Session, caller, m.MessageID)
		message.EstimatedSendAt = caller.Space.InstantOrNil(&slot.At)
		return message, err
	})
	return api.ApproveMessage200JSONResponse(message), err
}
