// Package reading gives an agent its mail: a thread within a budget, or one message with its history.
package reading

import (
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/cursor"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/outbox"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const (
	threadPage   = 50
	threadBudget = 200_000 // characters of all the bodies in a page
)

// Tools are the tools that read mail.
type Tools struct {
	DB     *store.DB
	Config *config.Config
	Waits  Waits
}

// GetThread implements get_thread.
func (t Tools) GetThread(ctx context.Context, req api.GetThreadRequestObject) (api.GetThreadResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	conversation, err := caller.OpenThread(ctx, t.DB.Session, args.ThreadID)
	if err != nil {
		return nil, err
	}
	result := api.GetThread200JSONResponse{Thread: thread.View(caller.Space, conversation)}
	if args.MaxChars != nil && opt.Value(args.Cursor) == "" {
		result.OmittedMessages = max(conversation.MessageCount-threadPage, 0)
	}
	after, err := cursor.Read(args.Cursor, int32(result.OmittedMessages))
	if err != nil {
		return nil, err
	}
	sizes, err := t.DB.MessageSizesByThread(ctx, db.MessageSizesByThreadParams{ThreadID: conversation.ID, AfterPosition: int(after), PageSize: threadPage + 1})
	if err != nil {
		return nil, err
	}
	sizes, result.NextCursor = cursor.Page(sizes, threadPage, func(db.MessageSizesByThreadRow) int32 { return after + threadPage })

	how := thread.Reading{NewOnly: opt.Value(args.NewTextOnly)}
	if result.Messages, err = thread.Read(ctx, t.DB.Session, caller, how, share(sizes, how, opt.Or(args.MaxChars, threadBudget))...); err != nil {
		return nil, err
	}
	for _, message := range result.Messages {
		result.OmittedChars += opt.Value(message.OmittedChars)
	}
	result.Truncated = result.OmittedChars > 0
	escalations, err := thread.Escalations(ctx, t.DB.Session, caller.Space, conversation.ID)
	result.Escalations = opt.NonEmpty(escalations)
	return result, err
}

// share spends the budget from the newest message back, since that is the one to answer.
func share(sizes []db.MessageSizesByThreadRow, how thread.Reading, budget int) []thread.Excerpt {
	excerpts := make([]thread.Excerpt, len(sizes))
	for i, size := range slices.Backward(sizes) {
		chars := size.TextChars
		if how.NewOnly {
			chars = size.NewChars
		}
		excerpts[i] = thread.Excerpt{Message: size.ID, Allowance: budget}
		budget = max(budget-chars, 0)
	}
	return excerpts
}

// GetMessage implements get_message.
func (t Tools) GetMessage(ctx context.Context, req api.GetMessageRequestObject) (api.GetMessageResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	result, err := store.Jointly(ctx, t.DB, caller.Space.ID, func(q store.Session) (api.GetMessage200JSONResponse, error) {
		excerpt := thread.Excerpt{Message: args.MessageID, Allowance: opt.Or(args.MaxChars, thread.Whole)}
		messages, err := thread.Read(ctx, q, caller, thread.Reading{Skip: opt.Value(args.Offset)}, excerpt)
		if err != nil {
			return api.GetMessage200JSONResponse{}, err
		}
		events, err := q.EventListByMessage(ctx, db.EventListByMessageParams{ThreadID: messages[0].ThreadID, MessageID: args.MessageID})
		return api.GetMessage200JSONResponse{Message: messages[0], Events: journal.View(caller, events)}, err
	})
	if err != nil {
		return nil, err
	}
	if result.Message.Direction == api.DirectionOutbound {
		outcomes, err := outbox.Outcomes(ctx, t.DB.Session, result.Message)
		if result.Recipients = &outcomes; err != nil {
			return nil, err
		}
	}
	if result.Message.Status == api.MessageStatusQueued {
		result.Waiting, err = t.waiting(ctx, caller, result.Message)
	}
	if include := opt.Value(args.Include); len(include) > 0 && err == nil {
		err = t.addSource(ctx, &result, include)
	}
	return result, err
}

func (t Tools) waiting(ctx context.Context, caller *access.Caller, message api.Message) (*api.Waiting, error) {
	box, err := caller.OpenInbox(ctx, t.DB.Session, message.InboxID)
	if err != nil {
		return nil, err
	}
	state, err := t.DB.OutboxGet(ctx, message.ID)
	if err != nil {
		return nil, err
	}
	slot, err := policy.Estimate(ctx, t.DB.Session, t.Config, box, state)
	return &api.Waiting{Reason: slot.Rule, Explanation: thread.Explain(caller, slot.Rule), EarliestSendAt: caller.Space.InstantOrNil(&slot.At)}, err
}
