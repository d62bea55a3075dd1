// Package message finds and reads single messages: by id, by their words, or as they arrive.
package message

import (
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/attachment"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/outbox"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// Tools are the tools that read mail.
type Tools struct {
	DB     *store.DB
	Config *config.Config
	Waits  Waits
}

// GetMessage implements get_message.
func (t Tools) GetMessage(ctx context.Context, req api.GetMessageRequestObject) (api.GetMessageResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	how, wanted := thread.Reading{Skip: opt.Value(args.Offset)}, opt.Or(args.MaxChars, thread.Whole)
	result, err := store.Jointly(ctx, t.DB, caller.Space.ID, func(q store.Session) (api.GetMessage200JSONResponse, error) {
		messages, err := thread.Fetch(ctx, q, caller, how, thread.Excerpt{Message: args.MessageID, Allowance: min(wanted, limit.SmallRead)})
		if err != nil {
			return api.GetMessage200JSONResponse{}, err
		}
		events, err := q.EventListByMessage(ctx, db.EventListByMessageParams{ThreadID: messages[0].ThreadID, MessageID: args.MessageID})
		return api.GetMessage200JSONResponse{Message: messages[0], Events: journal.View(caller, events)}, err
	})
	if err == nil && result.Message.Truncated && wanted > limit.SmallRead {
		result.Message, err = t.fetchLong(ctx, caller, how, args.MessageID, min(wanted, limit.SmallRead+*result.Message.OmittedChars))
	}
	if err != nil {
		return nil, err
	}
	if err := caller.NoteReading(ctx, t.DB.Session, result.Message.Warnings); err != nil {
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

// fetchLong reads a long text once there is room for it, outside the batch, which must not wait.
func (t Tools) fetchLong(ctx context.Context, caller *access.Caller, how thread.Reading, message id.Message, chars int) (api.Message, error) {
	const bytesPerChar = 16 // as read, as text and new_text, and in a growing buffer of JSON
	if err := limit.AdmitRead(ctx, bytesPerChar*chars); err != nil {
		return api.Message{}, err
	}
	messages, err := thread.Fetch(ctx, t.DB.Session, caller, how, thread.Excerpt{Message: message, Allowance: chars})
	if err != nil {
		return api.Message{}, err
	}
	return messages[0], nil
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

// addSource adds to a result what was asked for of the message's source.
func (t Tools) addSource(ctx context.Context, result *api.GetMessage200JSONResponse, include []api.GetMessageArgsInclude) error {
	message := result.Message
	raw, err := thread.Raw(ctx, t.DB.Session, message.ID)
	if err != nil {
		return err
	}
	source := &parse.Message{}
	if raw != nil {
		source = parse.Read(raw)
	} else if message.HasHTML {
		letter, err := thread.Letter(ctx, t.DB.Session, message.ID)
		if source.HTML = letter.HTML; err != nil {
			return err
		}
	}
	if slices.Contains(include, api.GetMessageArgsIncludeHTML) && source.HTML != "" {
		result.HTML = new(parse.CleanHTML(source.HTML))
	}
	if raw == nil {
		return nil
	}
	if slices.Contains(include, api.GetMessageArgsIncludeRaw) {
		result.RawURL = new(attachment.RawLink(t.Config, message.ID, t.DB.Now()))
	}
	if slices.Contains(include, api.GetMessageArgsIncludeHeaders) {
		fields := []api.HeaderField{}
		for _, field := range source.Fields() {
			fields = append(fields, api.HeaderField(field))
		}
		result.Headers = &fields
	}
	return nil
}
