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
	"github.com/facteur-mail/facteur/internal/platform/opt"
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

// Write adds one of our messages to a thread, which it reopens and marks as read. It answers its recipients, and
// nobody else.
func Write(ctx context.Context, tx *store.Tx, by *access.Caller, box access.Inbox, t *db.Thread, letter compose.Letter, metadata []byte) (db.Message, error) {
	if t.Unanswered {
		if err := tx.ThreadClaimDelete(ctx, t.ID); err != nil {
			return db.Message{}, err
		}
	}
	people, byHuman := noteRecipients(box, People(*t), letter), by.Has(api.PermissionApprove)
	if byHuman {
		people.Settle(box.Space.HumanEmail)
	}
	setPeople(t, people)
	markRead(t)
	if !isFinal(*t) && !t.Unanswered {
		t.Status = api.ThreadStatusOpen
	}
	if byHuman && !t.Unanswered {
		if err := endEscalation(ctx, tx, t, ""); err != nil {
			return db.Message{}, err
		}
	}
	m := db.Message{
		Direction: api.DirectionOutbound, FromAddress: letter.From.Address, FromName: letter.From.Name,
		ToAddress: letter.To.Address, ToName: letter.To.Name, AlsoTo: letter.AlsoTo, Cc: letter.Cc, Bcc: letter.Bcc,
		ReplyTo: letter.ReplyTo, Spellings: letter.Spellings, Subject: letter.Subject,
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
		AlsoTo: m.AlsoTo, Cc: m.Cc, Bcc: m.Bcc, ReplyTo: m.ReplyTo, Spellings: m.Spellings,
		Subject: m.Subject, MessageID: m.HeaderID, Ancestors: body.Ancestors,
		Text: body.Text, HTML: body.HTML, Calendar: body.Calendar,
	}
}

// Rewrite replaces the subject and bodies of a draft.
func Rewrite(ctx context.Context, tx *store.Tx, message id.Message, letter compose.Letter) error {
	err := tx.MessageEdit(ctx, db.MessageEditParams{ID: message, Subject: letter.Subject, Text: letter.Text, HTML: letter.HTML})
	return cmp.Or(err, reindex(ctx, tx, message))
}

// Withdrawn updates a thread in which a message to some people has been cancelled: the last word may be theirs again,
// or the human's instruction.
func Withdrawn(ctx context.Context, tx *store.Tx, thread id.Thread, recipients []string) error {
	t, err := tx.ThreadGet(ctx, thread)
	if err != nil {
		return err
	}
	remaining, trailErr := trailOf(ctx, tx, thread)
	escalations, err := tx.EscalationList(ctx, db.EscalationListParams{ThreadIDs: []id.Thread{thread}, Most: 1})
	if err := cmp.Or(trailErr, err); err != nil {
		return err
	}
	instructed := len(escalations) > 0 && escalations[0].Instruction != "" && !remaining.hasOursSince(*escalations[0].EndedAt)
	people, reopened := People(t), false
	for i, p := range people {
		if slices.ContainsFunc(recipients, p.Has) && (i > 0 || !isFinal(t)) && (instructed || remaining.hasLastWord(p)) {
			people[i].Awaits, reopened = true, true
		}
	}
	if !reopened {
		return nil
	}
	setPeople(&t, people)
	await(&t, t.LastOutboundAt != nil)
	return save(ctx, tx, t)
}

// Left keeps the bytes of one of our messages that has left, and the ids that a relay gave its copies, which answers may cite.
func Left(ctx context.Context, tx *store.Tx, m db.Outbox, raw []byte, relayIDs []string) error {
	for _, relayID := range opt.Distinct(relayIDs) {
		if relayID, _, _ = strings.Cut(relayID, "@"); len(relayID) < unguessableID {
			continue
		}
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
	return tx.ThreadAbandonByInbox(ctx, db.ThreadAbandonByInboxParams{InboxID: box.ID, Now: tx.Now()})
}
