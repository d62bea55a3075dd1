package message

import (
	"cmp"
	"context"
	"math"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/words"
	"github.com/facteur-mail/facteur/internal/platform/cursor"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// A snippet is looked for in this many characters of a body.
const snippetReach = 50_000

type searchPlace struct {
	Rank int32
	ID   id.Message
}

// SearchMessages implements search_messages.
func (t Tools) SearchMessages(ctx context.Context, req api.SearchMessagesRequestObject) (api.SearchMessagesResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	wanted := words.Of(args.Query)
	if len(wanted) == 0 {
		return nil, refusal.Invalid("query", "words")
	}
	sender, senderErr := readSender(args.From)
	since, sinceErr := caller.Space.ReadTime("since", args.Since)
	before, beforeErr := caller.Space.ReadTime("before", args.Before)
	place, cursorErr := cursor.Read(args.Cursor, searchPlace{math.MaxInt32, id.Message{1}})
	if err := cmp.Or(senderErr, sinceErr, beforeErr, cursorErr); err != nil {
		return nil, err
	}
	boxes, err := caller.OpenInboxes(ctx, t.DB.Session, args.InboxID)
	if err != nil {
		return nil, err
	}
	rows, err := t.DB.Search(ctx, db.SearchParams{
		Words: thread.Salted(caller.Space.ID, wanted), InboxIDs: access.IDs(boxes), Sender: sender, Since: opt.Value(since), Before: before,
		HasFiles: args.HasAttachments, BeforeRank: int(place.Rank), BeforeID: place.ID, PageSize: *args.Limit + 1, TextChars: snippetReach,
	})
	if err != nil {
		return nil, err
	}
	rows, next := cursor.Page(rows, *args.Limit, func(row db.SearchRow) searchPlace { return searchPlace{int32(row.Rank), row.ID} })
	result := api.SearchMessages200JSONResponse{Items: make([]api.Match, len(rows)), NextCursor: next}
	var warnings []api.Warning
	for i, m := range rows {
		result.Items[i] = api.Match{
			MessageID: m.ID, ThreadID: m.ThreadID, InboxID: m.InboxID, Direction: m.Direction, From: m.FromAddress, To: m.ToAddress,
			Subject: m.Subject, Snippet: words.Snippet(m.Text, wanted), HasAttachments: m.AttachmentCount > 0,
			Untrusted: m.Direction == api.DirectionInbound, Warnings: m.Warnings, CreatedAt: caller.Space.Instant(m.CreatedAt),
		}
		warnings = append(warnings, m.Warnings...)
	}
	return result, caller.NoteReading(ctx, t.DB.Session, warnings)
}
