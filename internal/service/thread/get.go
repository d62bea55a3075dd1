package thread

import (
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/cursor"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/service/access"
)

const (
	threadPage = 50
	// Budget is how many characters of bodies a result has by default.
	Budget = 200_000
)

// GetThread implements get_thread.
func (t Tools) GetThread(ctx context.Context, req api.GetThreadRequestObject) (api.GetThreadResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	conversation, err := caller.OpenThread(ctx, t.DB.Session, args.ThreadID)
	if err != nil {
		return nil, err
	}
	result := api.GetThread200JSONResponse{Thread: View(caller.Space, conversation)}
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

	how := Reading{NewOnly: opt.Value(args.NewTextOnly)}
	if result.Messages, err = Read(ctx, t.DB.Session, caller, how, apportion(sizes, how, opt.Or(args.MaxChars, Budget))...); err != nil {
		return nil, err
	}
	for _, message := range result.Messages {
		result.OmittedChars += opt.Value(message.OmittedChars)
	}
	result.Truncated = result.OmittedChars > 0
	escalations, err := Escalations(ctx, t.DB.Session, caller.Space, conversation.ID)
	result.Escalations = opt.NonEmpty(escalations)
	return result, err
}

// apportion spends the budget from the newest message back, since that is the one to answer.
func apportion(sizes []db.MessageSizesByThreadRow, how Reading, budget int) []Excerpt {
	excerpts := make([]Excerpt, len(sizes))
	for i, size := range slices.Backward(sizes) {
		chars := size.TextChars
		if how.NewOnly {
			chars = size.NewChars
		}
		excerpts[i] = Excerpt{Message: size.ID, Allowance: budget}
		budget = max(budget-chars, 0)
	}
	return excerpts
}
