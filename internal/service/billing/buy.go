package billing

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/stripe/stripe-go/v85"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/space"
)

// LinkPath is where the links on which a human chooses a plan start.
const LinkPath = "/pay/"

const (
	linkLife    = 72 * time.Hour
	linkPurpose = "payment link"
)

func (d Subscriptions) link(space id.Space, expires time.Time) string {
	payload := binary.BigEndian.AppendUint64(space[:], uint64(expires.Unix()))
	return d.Config.Link(LinkPath + d.Config.Keys.Sign(linkPurpose, payload))
}

// Follow returns the space of a link that is still good, or not_found.
func (d Subscriptions) Follow(ctx context.Context, token string) (access.Space, error) {
	payload, ok := d.Config.Keys.Verify(linkPurpose, token)
	if !ok || int64(binary.BigEndian.Uint64(payload[len(id.Space{}):])) <= d.DB.Now().Unix() {
		return access.Space{}, access.NotFound()
	}
	s, err := access.OpenSpace(ctx, d.DB.Session, id.Space(payload))
	if err == nil && !space.NeedsPlan(d.Config, s) {
		return s, access.NotFound()
	}
	return s, err
}

// Purchase is a choice made on a link's page.
type Purchase struct {
	Space    id.Space
	Plan     config.Plan
	SignedIn bool   // as the space's human
	Back     string // where the provider's pages lead afterwards
}

// The reasons for which Buy does nothing.
var (
	ErrNeedsHuman = errors.New("only the signed-in human can have their saved card charged")
	ErrClosing    = errors.New("the space is closing")
	ErrRenewing   = errors.New("the month that has just begun is not yet paid")
	ErrSmaller    = errors.New("a running plan cannot be made smaller")
)

// Buy starts, resumes or upgrades a plan. It returns the provider's page on which to pay, or p.Back if there is no need.
func (d Subscriptions) Buy(ctx context.Context, p Purchase) (next string, err error) {
	err = d.deal(ctx, p.Space, func(ctx context.Context, t *dealing) error {
		s, err := access.OpenSpace(ctx, d.DB.Session, p.Space)
		if err == nil && s.ClosesAt != nil {
			return ErrClosing
		}
		if err != nil {
			return err
		}
		if err := t.expireCheckouts(ctx); err != nil {
			return err
		}
		switch running := t.books.running(); {
		case len(t.books.subscriptions) > 0 && !p.SignedIn: // the agent holds the link too
			return ErrNeedsHuman
		case len(running) > 0 && (t.row.Status != api.SubscriptionStatusPastDue || t.books.owed(running[0]) != ""):
			next, err = t.change(ctx, running[0], p.Plan)
		default: // whatever is left, the provider has given up on
			if err = t.stop(ctx, true); err == nil {
				next, err = t.checkout(ctx, s, p)
			}
		}
		return err
	})
	return cmp.Or(next, p.Back), err
}

// expireCheckouts is why paying twice cannot make two subscriptions. It fails if one has just been paid.
func (t *dealing) expireCheckouts(ctx context.Context) error {
	for _, checkout := range t.books.checkouts {
		if _, err := t.stripe.V1CheckoutSessions.Expire(ctx, checkout.ID, &stripe.CheckoutSessionExpireParams{}); err != nil {
			return t.unavailable(ctx, err)
		}
	}
	t.books.checkouts = nil
	return nil
}

func (t *dealing) checkout(ctx context.Context, s access.Space, p Purchase) (string, error) {
	if t.row.Customer == nil {
		customer, err := t.stripe.V1Customers.Create(ctx, &stripe.CustomerCreateParams{
			Email: &s.HumanEmail, PreferredLocales: []*string{new(string(s.Language))}, Metadata: map[string]string{"facteur_space": s.ID.String()},
		})
		if err != nil {
			return "", t.unavailable(ctx, err)
		}
		t.row.Customer = &customer.ID // stored before anyone is given a page on which to pay
	}
	price, err := t.price(ctx, p.Plan)
	if err != nil {
		return "", err
	}
	checkout, err := t.stripe.V1CheckoutSessions.Create(ctx, &stripe.CheckoutSessionCreateParams{
		Mode: new("subscription"), Customer: t.row.Customer, SuccessURL: &p.Back, CancelURL: &p.Back,
		LineItems: []*stripe.CheckoutSessionCreateLineItemParams{{Price: &price, Quantity: new(int64(1))}},
		// These lead to bank debits, which take days and rule out pending updates.
		ExcludedPaymentMethodTypes: stripe.StringSlice([]string{"sepa_debit", "ideal", "bancontact"}),
		BillingAddressCollection:   new("required"),
		CustomerUpdate:             &stripe.CheckoutSessionCreateCustomerUpdateParams{Name: new("auto"), Address: new("auto")},
	})
	if err != nil {
		return "", t.unavailable(ctx, err)
	}
	t.books.checkouts = []*stripe.CheckoutSession{checkout}
	return checkout.URL, nil
}

// change settles a debt, or else upgrades and resumes. The bigger plan applies only once its difference is paid.
func (t *dealing) change(ctx context.Context, s *stripe.Subscription, to config.Plan) (string, error) {
	if s.Status != stripe.SubscriptionStatusActive {
		return t.books.owed(s), nil
	}
	from := opt.Value(t.Config.Plan(t.row.Plan))
	switch {
	case to.Cents < from.Cents:
		return "", ErrSmaller
	case to.Code == from.Code:
		return "", t.resume(ctx, s)
	case t.books.monthUnpaid(s):
		return "", ErrRenewing
	}
	price, err := t.price(ctx, to)
	if err != nil {
		return "", err
	}
	s, err = t.stripe.V1Subscriptions.Update(ctx, s.ID, &stripe.SubscriptionUpdateParams{
		Items:             []*stripe.SubscriptionUpdateItemParams{{ID: &itemOf(s).ID, Price: &price}},
		ProrationBehavior: new("always_invoice"), PaymentBehavior: new("pending_if_incomplete"),
	})
	if err != nil {
		return "", t.unavailable(ctx, err)
	}
	t.books.replace(s)
	_ = t.read(ctx) // for its invoice; without it, the upgrade still stands
	if s.PendingUpdate != nil {
		return t.books.owed(s), nil
	}
	return "", t.resume(ctx, s)
}

func (t *dealing) resume(ctx context.Context, s *stripe.Subscription) error {
	if !s.CancelAtPeriodEnd {
		return nil
	}
	return t.setRenewal(ctx, s, true)
}

// price returns the provider's price for a plan, and makes it on first use. A new amount is a new price, so a running
// subscription keeps the one that its human agreed to.
func (t *dealing) price(ctx context.Context, p config.Plan) (string, error) {
	key := fmt.Sprintf("facteur-%s-%d", p.Code, p.Cents)
	found, err := collect(ctx, t.stripe.V1Prices.List(ctx, &stripe.PriceListParams{LookupKeys: []*string{&key}}))
	if err != nil {
		return "", t.unavailable(ctx, err)
	}
	if len(found) > 0 {
		return found[0].ID, nil
	}
	made, err := t.stripe.V1Prices.Create(ctx, &stripe.PriceCreateParams{
		LookupKey: &key, TransferLookupKey: new(true), Metadata: map[string]string{planTag: string(p.Code)},
		Currency: new("eur"), UnitAmount: new(int64(p.Cents)), Recurring: &stripe.PriceCreateRecurringParams{Interval: new("month")},
		ProductData: &stripe.PriceCreateProductDataParams{Name: new("Facteur " + string(p.Code))},
	})
	if err != nil {
		return "", t.unavailable(ctx, err)
	}
	return made.ID, nil
}
