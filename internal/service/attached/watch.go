package attached

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/fetch"
	"github.com/facteur-mail/facteur/internal/mail/plaintext"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/service/inbound"
)

const (
	rereadEvery  = time.Minute // in case a signal was lost
	firstRetry   = time.Second
	longestRetry = 5 * time.Minute // providers lock an account that fails to log in too often
	dateSlack    = 2 * clock.Day   // IMAP searches by day, in a zone of the server's choosing
)

// Run fetches from every attached mailbox until ctx ends. Every node does: a message fetched twice is stored once.
func (m Mailboxes) Run(ctx context.Context) {
	changed, unsubscribe := m.DB.Hub.Subscribe(topic)
	defer unsubscribe()
	var watchers sync.WaitGroup
	defer watchers.Wait()
	watching := map[string]context.CancelFunc{} // by sealed account, so that a new password restarts its watcher

	for ctx.Err() == nil {
		if rows, err := m.DB.AttachedList(ctx); err == nil {
			stale := maps.Clone(watching)
			for _, row := range rows {
				key := string(row.AttachedMailbox.Sealed)
				if delete(stale, key); watching[key] == nil {
					watch, stop := context.WithCancel(ctx) //nolint:gosec // it is kept, and called when the mailbox goes
					watching[key] = stop
					watchers.Go(func() { m.watch(watch, inbound.Recipient{Address: row.Address, Inbox: row.AttachedMailbox.InboxID}) })
				}
			}
			for key, stop := range stale {
				stop()
				delete(watching, key)
			}
		}
		select {
		case <-changed:
		case <-time.After(rereadEvery):
		case <-ctx.Done():
		}
	}
}

// watch keeps one mailbox's connection up.
func (m Mailboxes) watch(ctx context.Context, to inbound.Recipient) {
	for delay := firstRetry; ; delay = min(2*delay, longestRetry) {
		err := m.follow(ctx, to, func() { delay = firstRetry })
		if ctx.Err() != nil {
			return
		}
		failure := plaintext.OneLine(err.Error())
		m.Log.WarnContext(ctx, "lost an attached mailbox; reconnecting", "address", to.Address, "error", failure)
		_ = m.DB.AttachedFail(ctx, db.AttachedFailParams{InboxID: to.Inbox, Failure: failure}) // only for `facteur doctor`
		if !clock.Sleep(ctx, delay) {
			return
		}
	}
}

// follow fetches over one connection until it fails. It calls caughtUp each time that nothing more can be fetched.
func (m Mailboxes) follow(ctx context.Context, to inbound.Recipient, caughtUp func()) error {
	row, err := m.DB.AttachedGet(ctx, to.Inbox)
	if err != nil {
		return err
	}
	account, err := m.open(row)
	if err != nil {
		return err
	}
	mailbox, err := fetch.Open(ctx, account.IMAP, m.Options.Resolver, m.Options.RootCAs)
	if err != nil {
		return err
	}
	defer mailbox.Close()
	for {
		err := m.catchUp(ctx, mailbox, to)
		if errors.Is(err, inbound.ErrFull) { // the mail waits at the provider, and each wake looks for room again
			err = m.DB.AttachedFail(ctx, db.AttachedFailParams{InboxID: to.Inbox, Failure: err.Error()})
		}
		if err != nil {
			return err
		}
		caughtUp()
		if err := mailbox.Wait(); err != nil {
			return err
		}
	}
}

// catchUp stores each new message before it notes its UID, so a crash repeats a message and never skips one.
func (m Mailboxes) catchUp(ctx context.Context, mailbox *fetch.Mailbox, to inbound.Recipient) error {
	row, err := m.DB.AttachedGet(ctx, to.Inbox)
	if err != nil {
		return err
	}
	progress := db.AttachedAdvanceParams{InboxID: to.Inbox, UIDValidity: int64(mailbox.Validity), LastUID: row.LastUID}
	renumbered := row.UIDValidity != progress.UIDValidity
	var since time.Time
	if renumbered { // the old UIDs mean nothing: go by dates, and let the intake drop what it already has
		progress.LastUID, since = 0, row.FetchedAt.Add(-dateSlack)
	}
	uids, err := mailbox.After(uint32(progress.LastUID), since)
	if err != nil {
		return err
	}
	for _, uid := range uids {
		if full, err := m.DB.AttachedFull(ctx, db.AttachedFullParams{InboxID: to.Inbox, Cap: m.Config.StorageBytes}); err != nil || full {
			return cmp.Or(err, inbound.ErrFull)
		}
		message, err := mailbox.Fetch(uid, inbound.MaxBytes)
		if err == nil && message != nil && (!renumbered || !message.Received.Before(row.AttachedAt.Truncate(time.Second))) {
			err = m.Intake.Receive(ctx, inbound.Arrival{Raw: message.Raw, Recipients: []inbound.Recipient{to}, Fetched: true, Cut: message.Cut})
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
