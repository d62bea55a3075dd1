package billing

import (
	"cmp"
	"context"
	"time"

	"github.com/stripe/stripe-go/v85"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/space"
)

// Tools are the tools that show, buy and cancel a plan.
type Tools struct {
	Subscriptions Subscriptions
}

// BillingStatus implements billing_status.
func (t Tools) BillingStatus(ctx context.Context, _ api.BillingStatusRequestObject) (api.BillingStatusResponseObject, error) {
	caller, q := access.From(ctx), t.Subscriptions.DB.Session
	s := caller.Space
	a, err := space.PlanOf(ctx, q, t.Subscriptions.Config, s)
	if err != nil {
		return nil, err
	}
	boxes, err := s.Inboxes(ctx, q)
	if err != nil {
		return nil, err
	}
	invoices, err := q.InvoiceList(ctx, s.ID)
	result := api.BillingStatus200JSONResponse{
		Standing: a.Standing, Plan: space.PlanView(caller.Language, &a.Current), LastPayment: a.LastPayment,
		Subscription: api.Subscription{Status: a.Status, Renews: space.Renews(a.Subscription)},
		Usage:        api.PlanUsage{Inboxes: len(access.Live(boxes)), InboxesMax: a.Current.Inboxes, Emails: a.Emails, EmailsMax: a.Current.Emails},
		Invoices:     make([]api.Invoice, len(invoices)), Plans: t.Subscriptions.Offers(caller.Language),
	}
	result.Usage.EmailsSince, result.Usage.EmailsResetAt = s.Instant(q.Now()), s.Instant(q.Now())
	switch a.Standing {
	case api.StandingExempt:
		result.Usage.InboxesMax, result.Usage.EmailsMax = space.InboxCap(t.Subscriptions.Config, s), space.Unlimited
	case api.StandingPaid:
		result.Period = &api.PaidPeriod{Start: s.Instant(*a.PaidFrom), Until: s.Instant(*a.PaidUntil)}
		result.Usage.EmailsSince, result.Usage.EmailsResetAt = result.Period.Start, result.Period.Until
	case api.StandingUnpaid:
	}
	switch {
	case a.Status == api.SubscriptionStatusActive && a.PaidUntil != nil:
		result.Subscription.NextChargeOn = new(a.PaidUntil.In(s.Zone()).Format(time.DateOnly))
	case a.Status == api.SubscriptionStatusCanceled:
		result.Subscription.EndsAt = s.InstantOrNil(a.PaidUntil)
	}
	for i, invoice := range invoices {
		if invoice.Status != string(stripe.InvoiceStatusPaid) && !caller.Has(api.PermissionApprove) {
			invoice.URL = "" // on that page, a saved card could be charged
		}
		result.Invoices[i] = api.Invoice{
			Number: invoice.Number, IssuedOn: invoice.IssuedAt.In(s.Zone()).Format(time.DateOnly), Status: invoice.Status,
			AmountCents: invoice.AmountCents, Amount: space.Euros(caller.Language, invoice.AmountCents), URL: invoice.URL,
		}
	}
	return result, err
}

// Offers returns the plans on sale.
func (d Subscriptions) Offers(language text.Language) []api.Plan {
	offers := []api.Plan{}
	for _, p := range d.Config.Plans {
		if d.Config.SellsPlans() {
			offers = append(offers, *space.PlanView(language, &p))
		}
	}
	return offers
}

// Subscribe implements subscribe. The provider hears nothing until the link is used.
func (t Tools) Subscribe(ctx context.Context, req api.SubscribeRequestObject) (api.SubscribeResponseObject, error) {
	caller, cfg := access.From(ctx), t.Subscriptions.Config
	if !cfg.SellsPlans() {
		return nil, refusal.New(tools.BillingUnavailable).Worded("off")
	}
	a, err := space.PlanOf(ctx, t.Subscriptions.DB.Session, cfg, caller.Space)
	offered := *cfg.Plan(opt.Or(req.Body.Plan, api.PlanCodeMail9))
	bigger := offered.Cents > a.Current.Cents
	if !bigger {
		offered = a.Current
	}
	result := api.Subscribe200JSONResponse{Human: caller.Space.MaskedHuman(), Plan: space.PlanView(caller.Language, &offered), Plans: t.Subscriptions.Offers(caller.Language)}
	switch {
	case a.Standing == api.StandingExempt:
		result.Status, result.Plan = api.SubscribeResultStatusExempt, nil
	case a.Status == api.SubscriptionStatusActive && !bigger:
		result.Status = api.SubscribeResultStatusSubscribed
	default:
		expires := t.Subscriptions.DB.Now().Add(linkLife)
		result.Status, result.ExpiresAt = api.SubscribeResultStatusLinkReady, new(caller.Space.Instant(expires))
		result.PaymentURL = new(t.Subscriptions.link(caller.Space.ID, expires) + "?plan=" + string(offered.Code))
	}
	return result, err
}

// CancelSubscription implements cancel_subscription.
func (t Tools) CancelSubscription(ctx context.Context, _ api.CancelSubscriptionRequestObject) (api.CancelSubscriptionResponseObject, error) {
	caller := access.From(ctx)
	a, err := space.PlanOf(ctx, t.Subscriptions.DB.Session, t.Subscriptions.Config, caller.Space)
	if err != nil || a.Customer == nil {
		return nil, cmp.Or(err, error(refusal.New(tools.NoSubscription)))
	}
	result := api.CancelSubscription200JSONResponse{Status: api.CancelSubscriptionResultStatusAlreadyCanceled}
	err = t.Subscriptions.deal(ctx, caller.Space.ID, func(ctx context.Context, turn *dealing) error {
		row := turn.row
		if space.Renews(row) || row.RestoreRenewal {
			result.Status = api.CancelSubscriptionResultStatusCanceled
		} else if row.Status != api.SubscriptionStatusCanceled {
			return refusal.New(tools.NoSubscription)
		}
		result.PaidUntil, result.Plan = caller.Space.InstantOrNil(row.PaidUntil), space.PlanView(caller.Language, t.Subscriptions.Config.Plan(row.Plan))
		turn.row.RestoreRenewal = false
		return turn.stop(ctx, false)
	})
	return result, err
}
