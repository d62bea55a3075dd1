// Package journal records who did what in a space, in the transaction that did it.
package journal

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// Entry is one thing that happened.
type Entry struct {
	Kind     Kind
	Inbox    id.Inbox
	Thread   id.Thread
	Message  id.Message
	Campaign id.Campaign
	Audience id.Audience
	Contact  string // the correspondent concerned
	Domain   string
	Detail   string // a name, a reason or a server's reply
}

// Record adds an entry to a space's journal when tx commits.
func Record(tx *store.Tx, space access.Space, by access.Actor, e Entry) {
	tx.Signal(Topic(space.ID))
	if space.Hooked {
		tx.Signal(WebhookTopic)
	}
	tx.Append(db.Event{
		SpaceID: space.ID, ID: id.New[id.Event](), Kind: string(e.Kind), ActorKind: by.Kind, ActorName: by.Name, ActorID: by.ID,
		InboxID: e.Inbox, ThreadID: e.Thread, MessageID: e.Message, Contact: e.Contact, Domain: e.Domain, Detail: e.Detail,
		CampaignID: e.Campaign, AudienceID: e.Audience,
	})
}

// OfInbox is an entry about an inbox.
func OfInbox(kind Kind, box access.Inbox) Entry {
	return Entry{Kind: kind, Inbox: box.ID, Domain: address.Domain(box.Address), Detail: box.Address}
}

// OfThread is an entry about a thread.
func OfThread(kind Kind, thread db.Thread) Entry {
	return Entry{Kind: kind, Inbox: thread.InboxID, Thread: thread.ID, Contact: thread.Counterpart}
}

// OfOutgoing is an entry about one of our messages.
func OfOutgoing(kind Kind, m db.Outbox) Entry {
	return Entry{
		Kind: kind, Inbox: m.InboxID, Thread: m.ThreadID, Message: m.MessageID, Contact: m.Recipient,
		Domain: address.Domain(m.Sender), Campaign: m.CampaignID,
	}
}

// Saying returns the entry with a detail.
func (e Entry) Saying(detail string) Entry {
	e.Detail = detail
	return e
}

// To returns the entry for one recipient among several.
func (e Entry) To(contact string) Entry {
	e.Contact = contact
	return e
}

// Open starts a new space's journal.
func Open(ctx context.Context, tx *store.Tx, space id.Space) error { return tx.JournalOpen(ctx, space) }

// Cursor returns the place after everything that has happened in a space so far.
func Cursor(ctx context.Context, q store.Session, space access.Space) (string, error) {
	position, err := q.JournalHead(ctx, space.ID)
	return CursorOf(position), err
}

// CursorOf writes a position as a cursor.
func CursorOf(position int64) string { return strconv.FormatInt(position, 10) }

// ReadCursor returns the position of the argument after, or the start. One beyond the head is from another space or
// another database, and would skip whatever comes next.
func ReadCursor(after *string, head int64) (int64, error) {
	position, err := strconv.ParseInt(opt.Or(after, "0"), 10, 64)
	if err != nil || position < 0 || position > head {
		return 0, refusal.Invalid("after", "cursor")
	}
	return position, nil
}

// CursorAt returns the place at which a message was written, or the present if its entries are gone.
func CursorAt(ctx context.Context, q store.Session, space access.Space, thread id.Thread, message id.Message) (string, error) {
	events, err := q.EventListByMessage(ctx, db.EventListByMessageParams{ThreadID: thread, MessageID: message})
	if err == nil && len(events) > 0 {
		return CursorOf(events[0].Position), nil
	}
	now, cursorErr := Cursor(ctx, q, space)
	return now, cmp.Or(err, cursorErr)
}

// PositionAt returns the position of a space's first entry from t on, or one beyond all if there is none.
func PositionAt(ctx context.Context, q store.Session, space access.Space, t time.Time) (int64, error) {
	position, err := q.EventPositionAt(ctx, db.EventPositionAtParams{SpaceID: space.ID, At: t})
	if store.Missing(err) {
		return math.MaxInt64, nil
	}
	return position, err
}

// View words events for a caller.
func View(caller *access.Caller, events []db.Event) []api.LogEntry {
	entries := make([]api.LogEntry, len(events))
	for i, e := range events {
		entries[i] = api.LogEntry{
			ID: e.ID, At: caller.Space.Instant(e.At), Kind: e.Kind, Text: text.Render(caller.Language, "event."+e.Kind, e),
			Actor:   api.Actor{Kind: e.ActorKind, Name: e.ActorName, You: !e.ActorID.IsZero() && e.ActorID == caller.Key.ID},
			InboxID: e.InboxID.OrNil(), ThreadID: e.ThreadID.OrNil(), MessageID: e.MessageID.OrNil(),
			CampaignID: e.CampaignID.OrNil(), AudienceID: e.AudienceID.OrNil(),
			Contact: opt.NonZero(e.Contact), Domain: opt.NonZero(e.Domain), Detail: opt.NonZero(e.Detail),
		}
	}
	return entries
}
