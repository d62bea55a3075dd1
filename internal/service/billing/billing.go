// Package billing sells plans through Stripe.
//
// Stripe holds the truth about money. Every act starts by reading all that it says of the customer, and ends by storing
// that again. A webhook is only a reason to read, so one that is repeated, late or out of order changes nothing.
package billing

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/stripe/stripe-go/v85"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/notice"
	"github.com/facteur-mail/facteur/internal/service/outbox"
	"github.com/facteur-mail/facteur/internal/service/space"
)

const (
	lease      = 40 * time.Second // a node's turn with a space's customer
	patience   = 25 * time.Second // for an act, so that it is over well before its lease
	leasePoll  = 50 * time.Millisecond
	recheck    = 10 * time.Minute // while something is under way, or after a failure
	slowCheck  = 6 * time.Hour
	checkBatch = 200
)

var errLeaseLost = errors.New("another node has taken the subscription over")

// Subscriptions deals with the provider.
type Subscriptions struct {
	DB     *store.DB
	Config *config.Config
	Log    *slog.Logger
}

// dealing is one turn with a space's customer.
type dealing struct {
	Subscriptions
	stripe *stripe.Client
	row    db.Subscription
	books  books
}

// deal runs act, alone among all nodes, and stores what the provider then says. It goes on if its caller leaves.
func (d Subscriptions) deal(ctx context.Context, space id.Space, act func(context.Context, *dealing) error) error {
	if !d.Config.SellsPlans() {
		return refusal.New(tools.BillingUnavailable, "operator", d.Config.Operator())
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	row, err := d.lease(ctx, space)
	if err != nil {
		return err
	}
	defer func() { // the lease runs out anyway
		_ = d.DB.SubscriptionRelease(ctx, db.SubscriptionReleaseParams{SpaceID: space, Holder: row.Holder})
	}()

	turn := &dealing{Subscriptions: d, stripe: newClient(d.Config), row: row}
	if err := turn.read(ctx); err != nil {
		return err
	}
	if err := turn.store(ctx); err != nil {
		return err
	}
	if err := act(ctx, turn); err != nil {
		return err
	}
	turn.row.CheckAt = nextCheck(turn.books.applyTo(turn.row), d.DB.Now())
	return turn.store(ctx)
}

func (d Subscriptions) lease(ctx context.Context, space id.Space) (db.Subscription, error) {
	err := d.DB.SubscriptionOpen(ctx, space)
	for err == nil {
		row, err := d.DB.SubscriptionLease(ctx, db.SubscriptionLeaseParams{
			SpaceID: space, Holder: secret.Random(), Seconds: int(lease.Seconds()), CheckAt: new(d.DB.Now().Add(recheck)),
		})
		if !store.Missing(err) {
			return row, err
		}
		if !clock.Sleep(ctx, leasePoll) {
			return row, d.unavailable(ctx, errLeaseLost)
		}
	}
	return db.Subscription{}, err
}

// unavailable is the refusal for a provider that did not confirm, or nil. Only the operator learns the cause.
func (d Subscriptions) unavailable(ctx context.Context, cause error) error {
	if cause == nil {
		return nil
	}
	d.Log.WarnContext(ctx, "the payment provider did not confirm", "error", redacted(cause))
	return refusal.New(tools.BillingUnavailable, "operator", d.Config.Operator())
}

// store saves the books, and has the space's waiting mail looked at again if its plan has changed.
func (t *dealing) store(ctx context.Context) error {
	before, after := t.row, t.books.applyTo(t.row)
	err := t.DB.InTx(ctx, func(tx *store.Tx) error {
		if err := t.announce(ctx, tx, before, after); err != nil {
			return err
		}
		for _, invoice := range t.books.issued(after.SpaceID) {
			if err := tx.InvoiceSave(ctx, db.InvoiceSaveParams(invoice)); err != nil {
				return err
			}
		}
		saved, err := tx.SubscriptionSave(ctx, db.SubscriptionSaveParams{
			SpaceID: after.SpaceID, Holder: after.Holder, Customer: after.Customer, Plan: after.Plan, Status: after.Status,
			LastPayment: after.LastPayment, PaidFrom: after.PaidFrom, PaidUntil: after.PaidUntil, RestoreRenewal: after.RestoreRenewal,
			CheckAt: after.CheckAt,
		})
		if err == nil && saved == 0 {
			return t.unavailable(ctx, errLeaseLost)
		}
		return err
	})
	if err == nil {
		t.row = after
	}
	return err
}

func (t *dealing) announce(ctx context.Context, tx *store.Tx, before, after db.Subscription) error {
	if before.Status == after.Status && before.Plan == after.Plan && opt.Value(before.PaidUntil).Equal(opt.Value(after.PaidUntil)) {
		return nil
	}
	s, err := access.OpenSpace(ctx, tx.Session, after.SpaceID)
	if err != nil {
		return access.IgnoreNotFound(err) // it is being erased
	}
	boxes, err := s.LockInboxes(ctx, tx)
	if err != nil {
		return err
	}
	if after.Plan != "" {
		journal.Record(tx, s, access.Server(), journal.Entry{Kind: journal.SubscriptionChanged, Detail: fmt.Sprint(after.Plan, ", ", after.Status)})
	}
	if after.Status == api.SubscriptionStatusPastDue && before.Status != after.Status {
		notice.Tell(tx, s, "past_due", "until", opt.Value(after.PaidUntil).Add(space.PlanGrace).In(s.Zone()).Format("2006-01-02 15:04"))
	}
	return outbox.Reconsider(ctx, tx, access.IDs(boxes)...)
}

// nextCheck is when to ask without being told, or nil if nothing can change by itself.
func nextCheck(s db.Subscription, now time.Time) *time.Time {
	until := opt.Value(s.PaidUntil)
	switch {
	case s.Status == api.SubscriptionStatusPending, s.LastPayment == api.PaymentStatusPending, s.RestoreRenewal,
		space.Renews(s) && now.Add(slowCheck).After(until) && now.Before(until.Add(space.PlanGrace)):
		return new(now.Add(recheck))
	case space.Renews(s), now.Before(until):
		return new(now.Add(slowCheck))
	}
	return nil
}
