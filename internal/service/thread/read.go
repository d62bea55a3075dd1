package thread

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// Whole is an allowance that no body exceeds.
const Whole = 100_000_000

// Excerpt says how much of a message's body to read, in characters.
type Excerpt struct {
	Message   id.Message
	Allowance int
}

// Each gives every message the same allowance.
func Each(messages []id.Message, allowance int) []Excerpt {
	excerpts := make([]Excerpt, len(messages))
	for i, message := range messages {
		excerpts[i] = Excerpt{message, allowance}
	}
	return excerpts
}

// Reading says which text of the bodies to read.
type Reading struct {
	NewOnly bool // without quoted history
	Skip    int  // characters
}

// Read returns the caller's messages as results show them, in the order asked. Any other is not found.
func Read(ctx context.Context, q store.Session, caller *access.Caller, how Reading, excerpts ...Excerpt) ([]api.Message, error) {
	messages, err := Fetch(ctx, q, caller, how, excerpts...)
	var warnings []api.Warning
	for _, m := range messages {
		warnings = append(warnings, m.Warnings...)
	}
	return messages, cmp.Or(err, caller.NoteReading(ctx, q, warnings))
}

// Fetch is Read without its one write. The caller passes the messages' warnings to NoteReading before it shows them.
func Fetch(ctx context.Context, q store.Session, caller *access.Caller, how Reading, excerpts ...Excerpt) ([]api.Message, error) {
	query := db.MessageReadParams{SpaceID: caller.Space.ID, NewOnly: how.NewOnly, Skip: how.Skip}
	for _, e := range excerpts {
		query.MessageIDs, query.Allowances = append(query.MessageIDs, e.Message), append(query.Allowances, e.Allowance)
	}
	rows, err := q.MessageRead(ctx, query)
	if err != nil {
		return nil, err
	}
	if len(rows) < len(excerpts) {
		return nil, access.NotFound()
	}
	messages := make([]api.Message, len(rows))
	for _, row := range rows {
		if !caller.Reaches(row.MessageView.InboxID) {
			return nil, access.NotFound()
		}
		i := slices.Index(query.MessageIDs, row.MessageView.ID)
		if messages[i], err = messageView(caller, how, row); err != nil {
			return nil, err
		}
		if omitted := row.Chars - how.Skip - query.Allowances[i]; omitted > 0 {
			messages[i].Truncated, messages[i].OmittedChars = true, &omitted
		}
		if row.MessageView.AttachmentCount > 0 {
			if messages[i].Attachments, err = Attachments(ctx, q, row.MessageView.ID); err != nil {
				return nil, err
			}
		}
	}
	return messages, nil
}

// ReadWhole is Read for all of one message.
func ReadWhole(ctx context.Context, q store.Session, caller *access.Caller, message id.Message) (api.Message, error) {
	messages, err := Read(ctx, q, caller, Reading{}, Excerpt{message, Whole})
	if err != nil {
		return api.Message{}, err
	}
	return messages[0], nil
}

// Attachments describes a message's files.
func Attachments(ctx context.Context, q store.Session, message id.Message) ([]api.Attachment, error) {
	rows, err := q.AttachmentList(ctx, message)
	files := make([]api.Attachment, len(rows))
	for i, row := range rows {
		files[i] = AttachmentView(row)
	}
	return files, err
}

// AttachmentView returns a file as results show it.
func AttachmentView(a db.Attachment) api.Attachment {
	return api.Attachment{ID: a.ID, MessageID: a.MessageID, Filename: a.Filename, ContentType: a.ContentType, Size: a.Size, Stored: true}
}

func messageView(caller *access.Caller, how Reading, row db.MessageReadRow) (api.Message, error) {
	m, space := row.MessageView, caller.Space
	view := api.Message{
		ID: m.ID, ThreadID: m.ThreadID, InboxID: m.InboxID, Direction: m.Direction, Status: m.Status, StatusCode: opt.NonZero(m.StatusCode),
		From: m.FromAddress, FromName: opt.NonZero(m.FromName), To: m.ToAddress, ToName: opt.NonZero(m.ToName), Cc: m.Cc,
		ToAddresses: m.ToAddresses, AddressedAs: opt.NonZero(m.AddressedAs),
		ReplyTo: opt.NonZero(m.Spellings.Of(m.ReplyTo)), Subject: m.Subject, Text: row.Text, HasHTML: m.HasHTML, HTML: opt.NonZero(row.HTML),
		Attachments: []api.Attachment{}, AutoReply: m.Automatic, Warnings: m.Warnings, Metadata: row.Metadata, Revision: m.Revision,
		CreatedAt: space.Instant(m.CreatedAt), SentAt: space.InstantOrNil(m.SentAt), Cold: opt.NonZero(m.Cold),
	}
	if len(m.Bcc) > 0 {
		view.Bcc = &m.Bcc
	}
	if m.Status == api.MessageStatusDraft {
		view.Held = &api.Hold{Rule: m.Hold, Explanation: Explain(caller, m.Hold)}
	}
	if m.Direction == api.DirectionOutbound {
		view.ToAddresses = append([]string{m.ToAddress}, m.AlsoTo...)
		return view, nil
	}
	view.Untrusted, view.ReceivedAt, view.Codes, view.NewText = true, new(view.CreatedAt), &row.Codes, &row.NewText
	if how.NewOnly {
		view.NewText = nil
	} else if row.AllNew {
		view.NewText = &row.Text
	}
	return view, errors.Join(json.Unmarshal(row.Links, &view.Links), json.Unmarshal(row.Authentication, &view.Authentication))
}

// Explain words the rule that holds a message back.
func Explain(caller *access.Caller, rule api.Rule) string { return caller.Say("rule." + string(rule)) }
