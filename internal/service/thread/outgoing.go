package thread

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

const (
	maxSubject    = 300 // as for a subject that a caller gives
	unguessableID = 30  // characters: citing an id proves a sender, so a short queue number will not do
)

var replyPrefix = regexp.MustCompile(`(?i)^\s*re\s*:`)

// ReplySubject is the subject of an answer that gives none.
func ReplySubject(subject string) string { return Prefixed("Re: ", replyPrefix, subject) }

// Prefixed returns a subject with a prefix, unless it has one like it.
func Prefixed(prefix string, like *regexp.Regexp, subject string) string {
	if !like.MatchString(subject) {
		subject = strings.TrimSpace(prefix + subject)
	}
	runes := []rune(subject)
	return string(runes[:min(len(runes), maxSubject)])
}

// Parent returns the References of the next message in a thread (RFC 5322 §3.6.4), and which of the inbox's
// addresses the conversation has been using.
func Parent(ctx context.Context, tx *store.Tx, box access.Inbox, t db.Thread) (ancestors []string, ours string, err error) {
	parent, err := tx.MessageParent(ctx, t.ID)
	if store.Missing(err) {
		return nil, box.Address, nil
	}
	ancestors = slices.Concat(parent.Ancestors, []string{parent.HeaderID})
	if extra := len(ancestors) - maxAncestors; extra > 0 {
		ancestors = slices.Delete(ancestors, 1, 1+extra)
	}
	if alias := address.Untagged(parent.OurAddress); slices.Contains(box.Aliases, alias) {
		return ancestors, alias, err
	}
	return ancestors, box.Address, err
}

// Write adds one of our messages to a thread, which it reopens and marks as answered and read.
func Write(ctx context.Context, tx *store.Tx, t *db.Thread, letter compose.Letter, metadata []byte) (db.Message, error) {
	if t.Unanswered {
		if err := tx.ThreadLeaseDelete(ctx, t.ID); err != nil {
			return db.Message{}, err
		}
	}
	t.Unanswered = false
	markRead(t)
	if !isFinal(*t) {
		t.Status = api.ThreadStatusOpen
	}
	m := db.Message{
		Direction: api.DirectionOutbound, FromAddress: letter.From.Address, FromName: letter.From.Name,
		ToAddress: letter.To.Address, ToName: letter.To.Name, Cc: letter.Cc, Bcc: letter.Bcc, ReplyTo: letter.ReplyTo, Subject: letter.Subject,
		Correspondent: address.Untagged(letter.To.Address), HeaderID: compose.NewMessageID(address.Domain(letter.From.Address)),
		HasHTML: letter.HTML != "", CreatedAt: tx.Now(),
	}
	err := add(ctx, tx, t, &m, db.MessageBody{Text: letter.Text, HTML: letter.HTML, Ancestors: letter.Ancestors, Metadata: metadata, Calendar: letter.Calendar})
	m.AttachmentCount = len(letter.Files)
	return m, errors.Join(err, storeFiles(ctx, tx, m.ID, letter.Files), index(ctx, tx, m, letterWords(letter)))
}

// Letter returns one of our messages as it was written, without its files.
func Letter(ctx context.Context, q store.Session, message id.Message) (compose.Letter, error) {
	whole, err := q.MessageWhole(ctx, message)
	return letterOf(whole), err
}

// LetterWithFiles is Letter, ready to be sent.
func LetterWithFiles(ctx context.Context, q store.Session, message id.Message) (compose.Letter, error) {
	whole, err := q.MessageWhole(ctx, message)
	letter := letterOf(whole)
	if err != nil || whole.Message.AttachmentCount == 0 {
		return letter, err
	}
	attachments, err := q.AttachmentList(ctx, message)
	if err == nil {
		letter.Files, err = Contents(ctx, q, attachments...)
	}
	return letter, err
}

func letterOf(whole db.MessageWholeRow) compose.Letter {
	m, body := whole.Message, whole.MessageBody
	return compose.Letter{
		From: compose.Person{Name: m.FromName, Address: m.FromAddress}, To: compose.Person{Name: m.ToName, Address: m.ToAddress},
		Cc: m.Cc, Bcc: m.Bcc, ReplyTo: m.ReplyTo, Subject: m.Subject, MessageID: m.HeaderID, Ancestors: body.Ancestors,
		Text: body.Text, HTML: body.HTML, Calendar: body.Calendar,
	}
}

// Rewrite replaces the subject and bodies of a draft.
func Rewrite(ctx context.Context, tx *store.Tx, message id.Message, letter compose.Letter) error {
	err := tx.MessageEdit(ctx, db.MessageEditParams{ID: message, Subject: letter.Subject, Text: letter.Text, HTML: letter.HTML})
	return cmp.Or(err, reindex(ctx, tx, message))
}

// Withdrawn updates a thread in which one of our messages has been cancelled.
func Withdrawn(ctx context.Context, tx *store.Tx, m db.Outbox) error {
	return tx.ThreadReawait(ctx, m.ThreadID)
}

// Left keeps the bytes of one of our messages that has left, and the id that a relay gave it, which answers may cite.
func Left(ctx context.Context, tx *store.Tx, m db.Outbox, raw []byte, relayID string) error {
	if relayID, _, _ = strings.Cut(relayID, "@"); len(relayID) >= unguessableID {
		if err := tx.RelayIDInsert(ctx, db.RelayIDInsertParams{RelayID: relayID, MessageID: m.MessageID}); err != nil {
			return err
		}
	}
	if err := tx.ThreadMarkSent(ctx, db.ThreadMarkSentParams{ID: m.ThreadID, At: tx.Now()}); err != nil {
		return err
	}
	return tx.RawMessageInsert(ctx, db.RawMessageInsertParams{InboxID: m.InboxID, MessageID: m.MessageID, Content: raw})
}

// Abandon takes a deleted inbox's threads out of those that await an answer, since none can be given.
func Abandon(ctx context.Context, tx *store.Tx, box access.Inbox) error {
	return tx.ThreadAbandonByInbox(ctx, box.ID)
}
