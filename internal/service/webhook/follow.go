package webhook

import (
	"context"
	"errors"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
)

const (
	followPage  = 200
	followEvery = 5 * time.Second // in case a signal was lost
)

// Follow turns new events into deliveries until ctx ends. The journal is the queue: an event commits with what it
// tells of, and costs its transaction nothing more for having a webhook.
func (t Tools) Follow(ctx context.Context) {
	signalled, unsubscribe := t.DB.Hub.Subscribe(journal.WebhookTopic)
	defer unsubscribe()
	for ctx.Err() == nil {
		behind, err := t.DB.WebhookListBehind(ctx)
		for _, s := range behind {
			err = errors.Join(err, t.DB.InTx(ctx, func(tx *store.Tx) error { return advance(ctx, tx, s) }))
		}
		if err != nil && ctx.Err() == nil {
			t.Log.ErrorContext(ctx, "could not queue webhook deliveries", "error", err)
		}
		select {
		case <-signalled:
		case <-time.After(followEvery):
		case <-ctx.Done():
		}
	}
}

// advance queues a page of one space's events.
func advance(ctx context.Context, tx *store.Tx, spaceID id.Space) error {
	hook, err := tx.WebhookLock(ctx, spaceID)
	if err != nil {
		return store.IgnoreMissing(err)
	}
	head, err := tx.JournalHead(ctx, spaceID)
	if err != nil {
		return store.IgnoreMissing(err)
	}
	s, err := access.OpenSpace(ctx, tx.Session, spaceID)
	if err != nil {
		return access.IgnoreNotFound(err)
	}
	events, err := journal.Feed(ctx, tx.Session, s, journal.Span{
		After: hook.Position, Last: head, Types: append(hook.Types, api.EventTypeMailWebhookTest), Limit: followPage,
	})
	if err != nil {
		return err
	}
	if len(events) == followPage {
		head = events[followPage-1].Position
		tx.Signal(journal.WebhookTopic)
	}
	for _, event := range events {
		e := event.Envelope
		row := db.DeliveryInsertParams{
			SpaceID: spaceID, Position: event.Position, EventID: e.ID, InboxID: opt.Value(e.Subject.Refs.InboxID), Type: e.Type, CreatedAt: tx.Now(),
		}
		if err := tx.DeliveryInsert(ctx, row); err != nil {
			return err
		}
		tx.Enqueue(jobs.Webhook{SpaceID: spaceID, EventID: e.ID})
	}
	return tx.WebhookAdvance(ctx, db.WebhookAdvanceParams{SpaceID: spaceID, Position: head})
}
