// Package thread owns the threads, their participants and the content of their messages, which it moves to the bucket
// if there is one. Its writers need the inbox locked.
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

// End notes that someone can no longer be written to. If they are its counterpart, the thread gets a final status,
// unless it has one. A thread that is not stored is left alone.
func End(ctx context.Context, tx *store.Tx, thread id.Thread, who string, status api.ThreadStatus) error {
	t, err := tx.ThreadGet(ctx, thread)
	if err != nil {
		return store.IgnoreMissing(err)
	}
	people := People(t)
	if people[0].Has(who) && !isFinal(t) {
		t.Status = status
	}
	people.Settle(who)
	setPeople(&t, people)
	return save(ctx, tx, t)
}

// Delete removes a thread with its messages, none of which is still waiting.
func Delete(ctx context.Context, tx *store.Tx, t db.Thread) error {
	return tx.ThreadDelete(ctx, db.ThreadDeleteParams{ID: t.ID, InboxID: t.InboxID})
}

// add stores a message at the end of its thread, and the thread as it now stands.
func add(ctx context.Context, tx *store.Tx, t *db.Thread, m *db.Message, body db.MessageBody) error {
	t.MessageCount++
	t.LastMessageAt = clock.Later(t.LastMessageAt, m.CreatedAt)
	m.ID, m.SpaceID, m.InboxID, m.ThreadID, m.Position = id.New[id.Message](), t.SpaceID, t.InboxID, t.ID, t.MessageCount
	m.Cc, m.Bcc, m.Warnings = opt.List(m.Cc), opt.List(m.Bcc), opt.List(m.Warnings)

	m.AlsoTo, m.ToAddresses, m.Spellings = opt.List(m.AlsoTo), opt.List(m.ToAddresses), opt.List(m.Spellings)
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
	people := People(t)
	return api.Thread{
		ID: t.ID, InboxID: t.InboxID, Subject: t.Subject, Counterpart: t.Counterpart, CounterpartName: opt.NonZero(t.CounterpartName),
		ReplyTo: opt.NonZero(t.ReplyTo), Origin: t.Origin, Status: t.Status, Labels: t.Labels, Archived: t.Archived,
		Unread: t.Unread, Unanswered: t.Unanswered && !t.Escalated, Escalated: t.Escalated, MessageCount: t.MessageCount,
		Participants: participantViews(space, people), Untrusted: people.Conversing() || t.Origin == api.DirectionInbound,
		LastMessageAt: space.Instant(t.LastMessageAt), LastInboundAt: space.InstantOrNil(t.LastInboundAt),
		LastOutboundAt: space.InstantOrNil(t.LastOutboundAt),
	}
}
