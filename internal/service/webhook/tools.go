// Package webhook posts a space's events to an address of its human's choosing.
package webhook

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"log/slog"
	"math"
	"net/url"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/cursor"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/netguard"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/notice"
	"github.com/facteur-mail/facteur/internal/service/space"
)

const sealPurpose = "webhook secret"

var (
	cooldown = limit.Acts{Act: "set webhook again", Count: 1, Per: 10 * time.Second}
	changes  = limit.Acts{Act: "set webhook", Count: 30, Per: clock.Day}
)

// Tools are the webhook's tools and its workers.
type Tools struct {
	DB     *store.DB
	Config *config.Config
	Client *netguard.HTTPClient
	Log    *slog.Logger
}

// SetWebhook implements set_webhook.
func (t Tools) SetWebhook(ctx context.Context, req api.SetWebhookRequestObject) (api.SetWebhookResponseObject, error) {
	caller := access.From(ctx)
	target, err := t.Client.Check(req.Body.URL)
	if err != nil {
		return nil, refusal.Invalid("url", "webhook")
	}
	key := make([]byte, 32)
	rand.Read(key)
	result := api.SetWebhook200JSONResponse{
		URL: target.String(), Secret: "whsec_" + base64.StdEncoding.EncodeToString(key), Events: opt.Distinct(opt.Or(req.Body.Events, journal.Types())),
	}
	sealed, err := t.Config.Keys.Seal(sealPurpose, result.Secret)
	if err != nil {
		return nil, err
	}
	err = t.DB.InTx(ctx, func(tx *store.Tx) error {
		s, err := access.LockSpace(ctx, tx, caller.Space.ID)
		if err == nil {
			err = t.throttle(ctx, tx, caller)
		}
		if err != nil {
			return err
		}
		result.Replaced, s.Hooked = s.Hooked, true
		journal.Record(tx, s, caller.Actor(), journal.Entry{Kind: journal.WebhookSet, Detail: target.Host})
		notice.Tell(tx, s, "webhook", "host", target.Host, "by", caller.Key.Name)
		return errors.Join(
			space.Save(ctx, tx, s),
			tx.WebhookUpsert(ctx, db.WebhookUpsertParams{SpaceID: s.ID, URL: result.URL, Sealed: sealed, Types: result.Events, SetAt: tx.Now()}),
		)
	})
	return result, err
}

func (t Tools) throttle(ctx context.Context, tx *store.Tx, caller *access.Caller) error {
	err := space.Throttle(ctx, tx, t.Config, caller, cooldown)
	if refused, ok := refusal.From(err); ok {
		return refusal.New(tools.WebhookTooSoon).After(time.Duration(refused.RetryAfter) * time.Second)
	}
	if err != nil {
		return err
	}
	return space.Throttle(ctx, tx, t.Config, caller, changes)
}

// RemoveWebhook implements remove_webhook.
func (t Tools) RemoveWebhook(ctx context.Context, _ api.RemoveWebhookRequestObject) (api.RemoveWebhookResponseObject, error) {
	caller := access.From(ctx)
	removed, err := store.Result(ctx, t.DB, func(tx *store.Tx) (string, error) {
		s, err := access.LockSpace(ctx, tx, caller.Space.ID)
		if err != nil || !s.Hooked {
			return "", err
		}
		s.Hooked = false
		journal.Record(tx, s, caller.Actor(), journal.Entry{Kind: journal.WebhookRemoved})
		if err := space.Save(ctx, tx, s); err != nil {
			return "", err
		}
		return tx.WebhookDelete(ctx, s.ID)
	})
	return api.RemoveWebhook200JSONResponse{Removed: opt.NonZero(removed)}, err
}

// Summary describes the space's webhook, or returns nil. An agent sees only its host: the rest often is a secret.
func Summary(ctx context.Context, q store.Session, caller *access.Caller) (*api.WebhookSummary, error) {
	hook, err := q.WebhookGet(ctx, caller.Space.ID)
	if err != nil {
		return nil, store.IgnoreMissing(err)
	}
	target, err := url.Parse(hook.URL)
	if err == nil && !caller.Has(api.PermissionApprove) {
		hook.URL = target.Host
	}
	return &api.WebhookSummary{URL: hook.URL, SetAt: caller.Space.Instant(hook.SetAt)}, err
}

// ListWebhookDeliveries implements list_webhook_deliveries.
func (t Tools) ListWebhookDeliveries(ctx context.Context, req api.ListWebhookDeliveriesRequestObject) (api.ListWebhookDeliveriesResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	before, err := cursor.Read(args.Cursor, int64(math.MaxInt64))
	if err != nil {
		return nil, err
	}
	rows, err := t.DB.DeliveryList(ctx, db.DeliveryListParams{
		SpaceID: caller.Space.ID, Before: before, Status: string(opt.Value(args.Status)), InboxIDs: caller.Key.InboxIDs, PageSize: *args.Limit + 1,
	})
	rows, next := cursor.Page(rows, *args.Limit, func(d db.WebhookDelivery) int64 { return d.Position })
	page := api.ListWebhookDeliveries200JSONResponse{Items: make([]api.Delivery, len(rows)), NextCursor: next}
	for i, d := range rows {
		page.Items[i] = view(caller.Space, d)
	}
	return page, err
}

// RetryWebhookDelivery implements retry_webhook_delivery.
func (t Tools) RetryWebhookDelivery(ctx context.Context, req api.RetryWebhookDeliveryRequestObject) (api.RetryWebhookDeliveryResponseObject, error) {
	s := access.From(ctx).Space
	d, err := store.Result(ctx, t.DB, func(tx *store.Tx) (db.WebhookDelivery, error) {
		d, err := tx.DeliveryRestart(ctx, db.DeliveryRestartParams{EventID: req.Body.EventID, SpaceID: s.ID, Now: tx.Now()})
		if err != nil {
			return d, access.OrNotFound(err)
		}
		tx.Enqueue(jobs.Webhook{SpaceID: s.ID, EventID: d.EventID, Round: d.Round})
		return d, nil
	})
	return api.RetryWebhookDelivery200JSONResponse(view(s, d)), err
}

func view(s access.Space, d db.WebhookDelivery) api.Delivery {
	return api.Delivery{
		EventID: d.EventID, Type: d.Type, Status: d.Status, Attempts: d.Attempts, LastOutcome: opt.NonZero(d.LastOutcome),
		CreatedAt: s.Instant(d.CreatedAt), NextAttemptAt: s.InstantOrNil(d.NextAttemptAt),
	}
}
