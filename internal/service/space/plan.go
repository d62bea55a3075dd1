package space

import (
	"context"
	"strconv"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// PlanGrace is how long a plan outlasts its paid month while the provider tries to collect the next.
const PlanGrace = 7 * clock.Day

const creationSpan = 7 * clock.Day

// Plan is where a space stands.
type Plan struct {
	db.Subscription
	Standing api.Standing
	Current  config.Plan // one inbox and no mail, unless it is paid
	Emails   int         // that have left in the paid month
}

// NeedsPlan reports whether a space must pay. Those that the operator made never do.
func NeedsPlan(cfg *config.Config, space access.Space) bool {
	return cfg.SellsPlans() && space.Origin == access.SignedUp
}

// Renews reports whether the provider will charge again.
func Renews(s db.Subscription) bool {
	return s.Status == api.SubscriptionStatusActive || s.Status == api.SubscriptionStatusPastDue
}

// PlanOf returns a space's account. It costs no query if plans do not apply.
func PlanOf(ctx context.Context, q store.Session, cfg *config.Config, space access.Space) (Plan, error) {
	a := Plan{Standing: api.StandingExempt, Subscription: db.Subscription{Status: api.SubscriptionStatusNone, LastPayment: api.PaymentStatusNone}}
	if !NeedsPlan(cfg, space) {
		return a, nil
	}
	a.Standing, a.Current = api.StandingUnpaid, config.Plan{Inboxes: 1}
	row, err := q.SubscriptionGet(ctx, space.ID)
	if err != nil {
		return a, store.IgnoreMissing(err)
	}
	a.Subscription = row.Subscription
	ends := opt.Value(a.PaidUntil)
	if Renews(a.Subscription) {
		ends = ends.Add(PlanGrace)
	}
	if bought := cfg.Plan(a.Plan); bought != nil && q.Now().Before(ends) {
		a.Standing, a.Current, a.Emails = api.StandingPaid, *bought, row.Emails
	}
	return a, nil
}

// PlanSummary returns a space's account as results show it, or nil on a server without plans.
func PlanSummary(ctx context.Context, q store.Session, cfg *config.Config, space access.Space) (*api.BillingSummary, error) {
	if !cfg.SellsPlans() {
		return nil, nil
	}
	a, err := PlanOf(ctx, q, cfg, space)
	return &api.BillingSummary{
		Standing: a.Standing, Plan: opt.NonZero(string(a.Current.Code)), PaidUntil: space.InstantOrNil(a.PaidUntil),
		SubscriptionStatus: a.Status, LastPayment: a.LastPayment,
	}, err
}

// RequirePlan refuses a space that must pay and has not.
func RequirePlan(ctx context.Context, q store.Session, cfg *config.Config, space access.Space) error {
	a, err := PlanOf(ctx, q, cfg, space)
	if err == nil && a.Standing == api.StandingUnpaid {
		return refusal.New(tools.PaymentRequired)
	}
	return err
}

// AdmitInbox refuses one more inbox to a space that has these, deleted ones included.
func AdmitInbox(ctx context.Context, q store.Session, cfg *config.Config, space access.Space, boxes []access.Inbox) error {
	a, err := PlanOf(ctx, q, cfg, space)
	full := len(access.Live(boxes)) >= a.Current.Inboxes
	switch {
	case err != nil:
		return err
	case full && a.Standing == api.StandingUnpaid:
		return refusal.New(tools.PaymentRequired)
	case full:
		return refusal.New(tools.InboxLimit, "limit", a.Current.Inboxes, "next", roomier(cfg, a.Current, space.Language)).Worded("plan")
	}
	if most := 2 * a.Current.Inboxes; len(boxes) >= most { // the oldest are first
		if wait := boxes[len(boxes)-most].CreatedAt.Add(creationSpan).Sub(q.Now()); wait > 0 {
			return refusal.New(tools.InboxCreationLimit, "limit", most, "operator", cfg.Operator()).After(wait)
		}
	}
	return nil
}

func roomier(cfg *config.Config, than config.Plan, language text.Language) *api.Plan {
	for _, p := range cfg.Plans {
		if p.Cents > than.Cents && p.Inboxes > than.Inboxes {
			return PlanView(language, &p)
		}
	}
	return nil
}

// Halt returns the rule, if any, that keeps a space's mail from third parties.
func (a Plan) Halt() api.Rule {
	switch {
	case a.Standing == api.StandingUnpaid:
		return api.RuleUnpaid
	case a.Standing == api.StandingPaid && a.Emails >= a.Current.Emails:
		return api.RuleMonthlyVolume
	}
	return api.RuleNone
}

// Spend counts one departure to a third party, and reports false if the plan has no room for it.
func (a Plan) Spend(ctx context.Context, tx *store.Tx) (bool, error) {
	if a.Standing != api.StandingPaid {
		return a.Standing == api.StandingExempt, nil
	}
	counted, err := tx.PlanUsageAdd(ctx, db.PlanUsageAddParams{SpaceID: a.SpaceID, Since: opt.Value(a.PaidFrom), Most: a.Current.Emails})
	return counted > 0, err
}

// PlanView returns a plan as results show it, or nil for none.
func PlanView(language text.Language, p *config.Plan) *api.Plan {
	if p == nil || p.Code == "" {
		return nil
	}
	return &api.Plan{Code: p.Code, PriceCents: p.Cents, Price: Euros(language, p.Cents), Inboxes: p.Inboxes, MonthlyEmails: p.Emails}
}

// Euros writes an amount.
func Euros(language text.Language, cents int) string {
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(float64(cents)/100, 'f', 2, 64), ".")
	return text.Say(language, "euros", "whole", whole, "cents", fraction)
}
