package attached

import (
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
	var retried time.Time
	for {
		retry := m.DB.Now().Sub(retried) >= retrySkipped
		if retry {
			retried = m.DB.Now()
		}
		err := m.catchUp(ctx, mailbox, to, retry)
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
