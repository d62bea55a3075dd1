package public

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/billing"
	"github.com/facteur-mail/facteur/internal/service/space"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
	"github.com/facteur-mail/facteur/internal/transport/session"
	"github.com/facteur-mail/facteur/internal/transport/ui"
)

const (
	maxEvent = 1 << 20
	maxForm  = 1 << 10
	// After a link's token: the same page, for the signed-in human.
	humanSuffix = "/human"
)

// Payment are the routes of a server that sells plans.
type Payment struct {
	Subscriptions billing.Subscriptions
	Edge          *httpapi.Edge
	Sessions      *session.Sessions
}

// Routes adds them.
func (p Payment) Routes(router chi.Router) {
	router.Post("/stripe/events", p.hear)
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		router.With(p.Edge.SameOrigin).MethodFunc(method, billing.LinkPath+"{token}", p.offer)
		router.With(p.Sessions.Require).MethodFunc(method, billing.LinkPath+"{token}"+humanSuffix, p.offer)
	}
}

func (p Payment) hear(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxEvent))
	if err == nil {
		err = p.Subscriptions.Hear(r.Context(), body, r.Header.Get("Stripe-Signature"))
	}
	if errors.Is(err, billing.ErrUnsigned) {
		http.Error(w, err.Error(), http.StatusBadRequest)
	} else if err != nil {
		p.Edge.Refuse(w, r, err)
	}
}

// offer is one showing of the page.
type offer struct {
	*access.Caller
	space    access.Space
	account  space.Plan
	plans    []api.Plan
	chosen   api.PlanCode
	signedIn bool
	human    string // the page's address for the signed-in human
	problem  string // a catalogue entry under "pay"
}

func (p Payment) offer(w http.ResponseWriter, r *http.Request) {
	o, err := p.open(w, r)
	if err == nil && r.Method == http.MethodPost {
		var next string
		if next, err = p.buy(r, &o); next != "" {
			http.Redirect(w, r, next, http.StatusSeeOther) //nolint:gosec // it is the provider's page, or this one
			return
		}
	}
	if err == nil {
		o.account, err = space.PlanOf(r.Context(), p.Subscriptions.DB.Session, p.Subscriptions.Config, o.space)
	}
	if err == nil && r.Method == http.MethodGet && o.account.LastPayment == api.PaymentStatusPending && p.Subscriptions.Refresh(r.Context(), o.space.ID) == nil {
		o.account, err = space.PlanOf(r.Context(), p.Subscriptions.DB.Session, p.Subscriptions.Config, o.space) // the human is back before the provider's event
	}
	switch {
	case refusal.Is(err, tools.NotFound):
		ui.Render(w, r, http.StatusNotFound, ui.Statement(o.Language, "pay.expired", nil))
	case err != nil:
		p.Sessions.Fail(w, r, err)
	case o.problem != "":
		ui.RenderLeaving(w, r, http.StatusConflict, offerPage(o))
	default:
		ui.RenderLeaving(w, r, http.StatusOK, offerPage(o))
	}
}

func (p Payment) open(w http.ResponseWriter, r *http.Request) (o offer, err error) {
	o.Caller = access.From(r.Context())
	if err := cmp.Or(p.Edge.Charge(o.Caller), session.ReadForm(w, r, maxForm)); err != nil {
		return o, err
	}
	token := chi.URLParam(r, "token")
	if o.space, err = p.Subscriptions.Follow(r.Context(), token); err != nil {
		return o, err
	}
	if o.signedIn = o.Space.ID == o.space.ID; !o.signedIn && !o.Anonymous() {
		o.problem = "other_space"
	}
	o.plans, o.chosen = p.Subscriptions.Offers(o.Language), api.PlanCode(r.FormValue("plan"))
	o.human = billing.LinkPath + token + humanSuffix + "?" + url.Values{"plan": {string(o.chosen)}}.Encode()
	return o, nil
}

// buy returns where to send the browser, or else leaves a problem in o.
func (p Payment) buy(r *http.Request, o *offer) (string, error) {
	chosen := p.Subscriptions.Config.Plan(o.chosen)
	if chosen == nil {
		o.problem = "no_plan"
		return "", nil
	}
	next, err := p.Subscriptions.Buy(r.Context(), billing.Purchase{Space: o.space.ID, Plan: *chosen, SignedIn: o.signedIn, Back: p.Subscriptions.Config.Link(r.URL.Path)})
	switch {
	case err == nil:
		return next, nil
	case errors.Is(err, billing.ErrNeedsHuman):
		o.problem = cmp.Or(o.problem, "needs_human")
	case errors.Is(err, billing.ErrClosing):
		o.problem = "closing"
	case errors.Is(err, billing.ErrRenewing):
		o.problem = "renewing"
	case errors.Is(err, billing.ErrSmaller):
		o.problem = "smaller"
	default:
		return "", err
	}
	return "", nil
}

// action names what the button does to an account.
func (o offer) action() string {
	switch {
	case o.account.Status == api.SubscriptionStatusPastDue:
		return "settle"
	case o.account.Standing == api.StandingPaid:
		return "change"
	}
	return "start"
}
