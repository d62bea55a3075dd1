// Package thread owns the threads and the content of their messages. Its writers need the inbox locked.
package thread

import (
	"context"
	"unicode/utf8"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// A chain of References longer than this keeps its first id and its latest ones.
const maxAncestors = 50

// Start returns a thread that will be stored with its first message.
func Start(box access.Inbox, origin api.Direction, subject string, counterpart compose.Person) db.Thread {
	return db.Thread{
		ID: id.New[id.Thread](), SpaceID: box.SpaceID, InboxID: box.ID, Origin: origin, Status: api.ThreadStatusOpen,
		Subject: subject, Counterpart: counterpart.Address, CounterpartName: counterpart.Name, Labels: []string{},
	}
}

// isFinal reports whether a thread's status can no longer change.
func isFinal(t db.Thread) bool {
	return t.Status == api.ThreadStatusBounced || t.Status == api.ThreadStatusUnsubscribed
}

// End gives a thread a final status, unless it has one.
func End(ctx context.Context, tx *store.Tx, thread id.Thread, status api.ThreadStatus) error {
	return tx.ThreadEnd(ctx, db.ThreadEndParams{ID: thread, Status: status})
}

// Delete removes a thread with its messages, none of which is still waiting.
func Delete(ctx context.Context, tx *store.Tx, t db.Thread) error {
	return tx.ThreadDelete(ctx, db.ThreadDeleteParams{ID: t.ID, InboxID: t.InboxID})
}

// Addressee is who an answer in the thread goes to.
func Addressee(t db.Thread) compose.Person {
	if t.ReplyTo != "" {
		return compose.Person{Address: t.ReplyTo}
	}
	return compose.Person{Name: t.CounterpartName, Address: t.Counterpart}
}

// add stores a message at the end of its thread, and the thread as it now stands.
func add(ctx context.Context, tx *store.Tx, t *db.Thread, m *db.Message, body db.MessageBody) error {
	t.MessageCount++
	t.LastMessageAt = clock.Later(t.LastMessageAt, m.CreatedAt)
	m.ID, m.SpaceID, m.InboxID, m.ThreadID, m.Position = id.New[id.Message](), t.SpaceID, t.InboxID, t.ID, t.MessageCount
	m.Cc, m.Bcc, m.Warnings = opt.List(m.Cc), opt.List(m.Bcc), opt.List(m.Warnings)

	body.MessageID, body.TextChars = m.ID, utf8.RuneCountInString(body.Text)
	body.NewChars = utf8.RuneCountInString(opt.Or(body.NewText, body.Text))
	body.Ancestors, body.Codes = opt.List(body.Ancestors), opt.List(body.Codes)

	var err error
	if m.Position == 1 {
		err = tx.ThreadInsert(ctx, db.ThreadInsertParams(*t))
	} else {
		err = save(ctx, tx, *t)
	}
	if err != nil {
		return err
	}
	if err := tx.MessageInsert(ctx, db.MessageInsertParams(*m)); err != nil {
		return err
	}
	return tx.MessageBodyInsert(ctx, db.MessageBodyInsertParams(body))
}

func markRead(t *db.Thread) { t.Unread, t.ReadCount = false, t.MessageCount }

func save(ctx context.Context, tx *store.Tx, t db.Thread) error {
	return tx.ThreadUpdate(ctx, db.ThreadUpdateParams(t))
}

// View returns a thread as results show it.
func View(space access.Space, t db.Thread) api.Thread {
	return api.Thread{
		ID: t.ID, InboxID: t.InboxID, Subject: t.Subject, Counterpart: t.Counterpart, CounterpartName: opt.NonZero(t.CounterpartName),
		ReplyTo: opt.NonZero(t.ReplyTo), Origin: t.Origin, Status: t.Status, Labels: t.Labels, Archived: t.Archived,
		Unread: t.Unread, Unanswered: t.Unanswered, Untrusted: t.Heard || t.Origin == api.DirectionInbound, MessageCount: t.MessageCount,
		LastMessageAt: space.Instant(t.LastMessageAt), LastInboundAt: space.InstantOrNil(t.LastInboundAt),
		LastOutboundAt: space.InstantOrNil(t.LastOutboundAt),
	}
}
