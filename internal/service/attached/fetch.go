package attached

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/fetch"
	"github.com/facteur-mail/facteur/internal/mail/plaintext"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/inbound"
	"github.com/facteur-mail/facteur/internal/service/notice"
)

const (
	dateSlack    = 2 * clock.Day // IMAP searches by day, in a zone of the server's choosing
	retrySkipped = 5 * time.Minute
	maxSkipped   = 1000 // past it the fault is the account's, not a message's
)

// catchUp stores each new message before it notes its UID, so a crash repeats a message and never loses one. With
// retry, it also asks again for those that it has had to skip.
func (m Mailboxes) catchUp(ctx context.Context, mailbox *fetch.Mailbox, to inbound.Recipient, retry bool) error {
	row, err := m.DB.AttachedGet(ctx, to.Inbox)
	if err != nil {
		return err
	}
	progress := db.AttachedAdvanceParams{InboxID: to.Inbox, UIDValidity: int64(mailbox.Validity), LastUID: row.LastUID}
	renumbered := row.UIDValidity != progress.UIDValidity
	var since, notBefore time.Time
	if renumbered { // the old UIDs mean nothing: go by dates, and let the intake drop what it already has
		progress.LastUID, since, notBefore = 0, row.FetchedAt.Add(-dateSlack), row.AttachedAt.Truncate(time.Second)
		err = m.DB.AttachedUnskip(ctx, db.AttachedUnskipParams{InboxID: to.Inbox, Uids: row.Skipped})
	} else if retry {
		err = m.retry(ctx, mailbox, to, row.Skipped)
	}
	if err != nil {
		return err
	}
	uids, err := mailbox.After(uint32(progress.LastUID), since)
	if err != nil {
		return err
	}
	for _, uid := range uids {
		err := m.take(ctx, mailbox, to, uid, notBefore)
		if errors.Is(err, fetch.ErrWithheld) {
			err = m.skip(ctx, to, uid, err)
		}
		if progress.LastUID = int64(uid); err == nil && !renumbered {
			err = m.DB.AttachedAdvance(ctx, progress)
		}
		if err != nil {
			return err
		}
	}
	progress.LastUID, progress.CaughtUp = max(progress.LastUID, int64(mailbox.LastUID)), true
	return m.DB.AttachedAdvance(ctx, progress)
}

// take stores one message, unless it has been deleted or came before a time.
func (m Mailboxes) take(ctx context.Context, mailbox *fetch.Mailbox, to inbound.Recipient, uid uint32, notBefore time.Time) error {
	if full, err := m.DB.AttachedFull(ctx, db.AttachedFullParams{InboxID: to.Inbox, Cap: m.Config.StorageBytes}); err != nil || full {
		return cmp.Or(err, inbound.ErrFull)
	}
	message, err := mailbox.Fetch(uid, inbound.MaxBytes)
	if err != nil || message == nil || message.Received.Before(notBefore) {
		return err
	}
	return m.Intake.Receive(ctx, inbound.Arrival{Raw: message.Raw, Recipients: []inbound.Recipient{to}, Fetched: true, Cut: message.Cut})
}

// skip notes a message to ask for later. The human is told of the first, until none is left.
func (m Mailboxes) skip(ctx context.Context, to inbound.Recipient, uid uint32, cause error) error {
	m.Log.WarnContext(ctx, "skipped a message of an attached mailbox for now", "address", to.Address, "uid", uid, "error", plaintext.OneLine(cause.Error()))
	return store.IgnoreMissing(m.DB.InTx(ctx, func(tx *store.Tx) error {
		skipped, err := tx.AttachedSkip(ctx, db.AttachedSkipParams{InboxID: to.Inbox, UID: int64(uid)})
		if skipped > maxSkipped {
			return cause
		}
		if err != nil || skipped > 1 {
			return err
		}
		box, err := access.OpenInbox(ctx, tx.Session, to.Inbox)
		notice.Tell(tx, box.Space, "skipped", "address", to.Address)
		return err
	}))
}

func (m Mailboxes) retry(ctx context.Context, mailbox *fetch.Mailbox, to inbound.Recipient, skipped []int64) error {
	for _, uid := range skipped {
		err := m.take(ctx, mailbox, to, uint32(uid), time.Time{})
		if err == nil {
			err = m.DB.AttachedUnskip(ctx, db.AttachedUnskipParams{InboxID: to.Inbox, Uids: []int64{uid}})
		}
		if err != nil && !errors.Is(err, fetch.ErrWithheld) {
			return err
		}
	}
	return nil
}
