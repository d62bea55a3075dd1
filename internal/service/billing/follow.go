package billing

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/stripe/stripe-go/v85/webhook"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// ErrUnsigned means that an event does not come from the provider, or is too old.
var ErrUnsigned = errors.New("the event's signature is wrong")

// Hear takes an event from the provider. It reads only whose it is, so any API version will do.
func (d Subscriptions) Hear(ctx context.Context, body []byte, signature string) error {
	var event struct {
		Data struct {
			Object struct{ Customer string }
		}
	}
	if webhook.ValidatePayload(body, signature, d.Config.StripeWebhookSecret) != nil {
		return ErrUnsigned
	}
	_ = json.Unmarshal(body, &event) // an event of another shape is about no customer
	return d.DB.InTx(ctx, func(tx *store.Tx) error {
		space, err := tx.SubscriptionSpace(ctx, event.Data.Object.Customer)
		if err != nil {
			return store.IgnoreMissing(err)
		}
		tx.Enqueue(jobs.Billing{SpaceID: space})
		return nil
	})
}

// Refresh brings a space's subscription up to date, if it has one.
func (d Subscriptions) Refresh(ctx context.Context, space id.Space) error {
	if _, err := d.DB.SubscriptionGet(ctx, space); err != nil {
		return store.IgnoreMissing(err)
	}
	return d.deal(ctx, space, func(ctx context.Context, t *dealing) error { return t.followClosing(ctx) })
}

// Work is Refresh as a job. After an outage Reconcile takes over, so the job need not be tried again.
func (d Subscriptions) Work(ctx context.Context, job jobs.Billing) error {
	if err := d.Refresh(ctx, job.SpaceID); !refusal.Is(err, tools.BillingUnavailable) {
		return err
	}
	return nil
}

// Reconcile refreshes the subscriptions that are due, in case an event was missed.
func (d Subscriptions) Reconcile(ctx context.Context) error {
	if !d.Config.SellsPlans() {
		return nil
	}
	due, err := d.DB.SubscriptionsDue(ctx, db.SubscriptionsDueParams{Now: d.DB.Now(), PageSize: checkBatch})
	for _, space := range due {
		if ctx.Err() == nil {
			err = errors.Join(err, d.Work(ctx, jobs.Billing{SpaceID: space}))
		}
	}
	return err
}
