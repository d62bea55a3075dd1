package billing

import (
	"context"

	"github.com/stripe/stripe-go/v85"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/space"
)

func (t *dealing) setRenewal(ctx context.Context, s *stripe.Subscription, renew bool) error {
	changed, err := t.stripe.V1Subscriptions.Update(ctx, s.ID, &stripe.SubscriptionUpdateParams{CancelAtPeriodEnd: new(!renew)})
	if err == nil {
		t.books.replace(changed)
	}
	return t.unavailable(ctx, err)
}

// stop rules out any further charge. A paid month runs out; one that is owed ends at once, since the provider would go
// on collecting it.
func (t *dealing) stop(ctx context.Context, atOnce bool) error {
	if err := t.expireCheckouts(ctx); err != nil {
		return err
	}
	for _, s := range t.books.running() {
		if atOnce || t.books.monthUnpaid(s) {
			changed, err := t.stripe.V1Subscriptions.Cancel(ctx, s.ID, &stripe.SubscriptionCancelParams{})
			if err != nil {
				return t.unavailable(ctx, err)
			}
			t.books.replace(changed)
		} else if !s.CancelAtPeriodEnd {
			if err := t.setRenewal(ctx, s, false); err != nil {
				return err
			}
		}
	}
	return t.voidOwed(ctx)
}

// voidOwed keeps a human from paying, by an old e-mail, for what they would no longer get.
func (t *dealing) voidOwed(ctx context.Context) error {
	for _, invoice := range t.books.invoices {
		payable := invoice.Status == stripe.InvoiceStatusOpen || invoice.Status == stripe.InvoiceStatusUncollectible
		if !payable || invoice.BillingReason == stripe.InvoiceBillingReasonManual {
			continue
		}
		if _, err := t.stripe.V1Invoices.VoidInvoice(ctx, invoice.ID, &stripe.InvoiceVoidInvoiceParams{}); err != nil {
			return t.unavailable(ctx, err)
		}
		invoice.Status = stripe.InvoiceStatusVoid
	}
	return nil
}

// stopForClosing first notes that the renewal is to come back, so that it does even if this node never hears the reply.
func (t *dealing) stopForClosing(ctx context.Context) error {
	if space.Renews(t.row) {
		t.row.RestoreRenewal = true
		if err := t.store(ctx); err != nil {
			return err
		}
	}
	return t.stop(ctx, false)
}

// followClosing stops the renewal of a space that is closing, and restores that of one which no longer is.
func (t *dealing) followClosing(ctx context.Context) error {
	s, err := access.OpenSpace(ctx, t.DB.Session, t.row.SpaceID)
	switch {
	case refusal.Is(err, tools.NotFound):
		return t.stop(ctx, true)
	case err != nil:
		return err
	case s.ClosesAt != nil:
		return t.stopForClosing(ctx)
	}
	if running := t.books.running(); t.row.RestoreRenewal && len(running) > 0 {
		if err := t.setRenewal(ctx, running[0], true); err != nil {
			return err
		}
	}
	t.row.RestoreRenewal = false
	return nil
}

// WhileStopped runs confirm, which schedules a space's closing, only once nothing can charge the space any more.
// If it fails, the renewal comes back.
func (d Subscriptions) WhileStopped(ctx context.Context, space id.Space, confirm func() error) error {
	switch row, err := d.DB.SubscriptionGet(ctx, space); {
	case store.IgnoreMissing(err) != nil:
		return err
	case d.dormant(row.Subscription):
		return confirm()
	}
	err := d.deal(ctx, space, func(ctx context.Context, t *dealing) error {
		if err := t.stopForClosing(ctx); err != nil {
			return err
		}
		return confirm()
	})
	if err != nil && d.Config.SellsPlans() { // failing this too, Reconcile sees to it
		_ = d.DB.Enqueue(ctx, jobs.Billing{SpaceID: space})
	}
	return err
}

// End parts a space from whoever has been paying, when it is erased or changes hands. Its invoices and its paid month stay.
func (d Subscriptions) End(ctx context.Context, space id.Space) error {
	row, err := d.DB.SubscriptionGet(ctx, space)
	if err != nil || row.Subscription.Customer == nil || d.dormant(row.Subscription) {
		return store.IgnoreMissing(err)
	}
	return d.deal(ctx, space, func(ctx context.Context, t *dealing) error {
		if err := t.stop(ctx, true); err != nil {
			return err
		}
		t.row.Customer, t.row.RestoreRenewal = nil, false
		return nil
	})
}

// dormant reports whether billing is off and has left nothing that could still charge.
func (d Subscriptions) dormant(s db.Subscription) bool {
	return !d.Config.SellsPlans() && !space.Renews(s) && s.Status != api.SubscriptionStatusPending
}

// Removes says what closing a space would do to its billing.
func (d Subscriptions) Removes(ctx context.Context, s id.Space) (subscription bool, invoices int, err error) {
	row, err := d.DB.SubscriptionGet(ctx, s)
	if err != nil {
		return false, 0, store.IgnoreMissing(err)
	}
	kept, err := d.DB.InvoiceList(ctx, s)
	return space.Renews(row.Subscription) || row.Subscription.RestoreRenewal, len(kept), err
}
