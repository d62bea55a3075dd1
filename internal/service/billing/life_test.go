package billing_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/billing/stripetest"
	"github.com/facteur-mail/facteur/internal/service/space"
)

func TestTheLifeOfASubscription(t *testing.T) {
	s := open(t)
	srv, link := s.Server, s.link()
	s.is("at first", "unpaid none")
	s.Human().Refused(tools.NoSubscription, "cancel_subscription", Args{})
	apptest.Contains(t, "page", string(srv.Client("").Fetch(http.MethodGet, link, "").Body), "9.00 EUR", "49.50 EUR")

	checkout := next(s.choose(link, "mail-9"))
	s.is("at the checkout", "unpaid pending")
	s.stripe.Pay(checkout)
	apptest.Contains(t, "page on return, before any event", string(srv.Client("").Fetch(http.MethodGet, link, "").Body), "is paid until")
	s.is("once paid", "paid active")
	apptest.Equal(t, "again", apptest.Call[api.SubscribeResult](s.Agent, "subscribe", Args{}).Status, api.SubscribeResultStatusSubscribed)

	month := s.status().Period
	srv.AdvanceTo(time.Time(month.Start).Add(time.Time(month.Until).Sub(time.Time(month.Start))/2 - time.Minute))
	apptest.Equal(t, "an old link", s.choose(link, "mail-19").Status, http.StatusNotFound)
	apptest.Equal(t, "an upgrade by the agent", s.choose(s.link(), "mail-19").Status, http.StatusConflict)
	browser := srv.SignIn(s.Agent)
	s.chooseAs(browser, "mail-19")
	s.chooseAs(browser, "mail-19")
	apptest.Equal(t, "a downgrade", s.chooseAs(browser, "mail-9").Status, http.StatusConflict)
	apptest.Equal(t, "plan", s.status().Plan.Code, api.PlanCodeMail19)
	apptest.Equal(t, "charges", s.stripe.Charges(), []int64{900, 500})
	apptest.Contains(t, "workspace", string(browser.Fetch(http.MethodGet, "/billing", "").Body), "mail-19, 19.00 EUR a month", "5.00 EUR", "Cancel the plan")

	srv.AdvanceTo(time.Time(month.Until).Add(time.Minute))
	s.is("while the renewal is a draft", "paid active")
	apptest.Equal(t, "an upgrade meanwhile", s.chooseAs(srv.SignIn(s.Agent), "mail-49").Status, http.StatusConflict)
	srv.Advance(time.Hour)
	apptest.Equal(t, "renewed, with no event", s.status().Period.Start.String(), month.Until.String())

	s.stripe.Decline(true)
	srv.AdvanceTo(time.Time(s.status().Period.Until).Add(2 * time.Hour))
	s.is("in its grace", "paid past_due")
	apptest.Contains(t, "notice", srv.LastTo(s.HumanEmail).Subject, "did not go through")
	srv.Advance(space.PlanGrace)
	s.is("after it", "unpaid past_due")
	s.stripe.Decline(false)
	s.stripe.Pay(next(s.chooseAs(srv.SignIn(s.Agent), "mail-19")))
	s.notify()
	s.is("settled", "paid active")

	for _, want := range []string{"canceled", "already_canceled"} {
		apptest.Equal(t, "cancel", string(apptest.Call[api.CancelSubscriptionResult](s.Human(), "cancel_subscription", Args{}).Status), want)
	}
	s.is("cancelled", "paid canceled")
	srv.AdvanceTo(time.Time(*s.status().Subscription.EndsAt))
	s.is("ended", "unpaid canceled")
	srv.Advance(90 * clock.Day)
	apptest.Equal(t, "all charges", s.stripe.Charges(), []int64{900, 500, 1900, 1900})
	apptest.Equal(t, "invoices", len(s.status().Invoices), 4)

	s.stripe.Pay(next(s.chooseAs(srv.SignIn(s.Agent), "mail-9")))
	s.notify()
	apptest.Equal(t, "a fresh start", s.status().Plan.Code, api.PlanCodeMail9)
}

func TestADeclinedUpgradeChangesNothingUntilItIsPaid(t *testing.T) {
	s := open(t)
	s.buy()
	s.stripe.Decline(true)
	invoice := next(s.chooseAs(s.Server.SignIn(s.Agent), "mail-19"))
	apptest.Equal(t, "plan", s.status().Plan.Code, api.PlanCodeMail9)
	apptest.Equal(t, "payment", s.status().LastPayment, api.PaymentStatusFailed)
	s.stripe.Decline(false)
	s.stripe.Pay(invoice)
	s.notify()
	apptest.Equal(t, "plan", s.status().Plan.Code, api.PlanCodeMail19)
}

func TestADeclinedUpgradeResumesNothingAndCannotBePaidAfterCancelling(t *testing.T) {
	s := open(t)
	s.buy()
	s.Human().Do("cancel_subscription", Args{})
	s.stripe.Decline(true)
	invoice := next(s.chooseAs(s.Server.SignIn(s.Agent), "mail-19"))
	s.is("after the decline", "paid canceled")
	apptest.Equal(t, "the invoice's page, for an agent", s.status().Invoices[0].URL, "")
	s.stripe.Decline(false)
	s.Human().Do("cancel_subscription", Args{})
	apptest.Equal(t, "the invoice takes a card", s.stripe.Pay(invoice), false)
}

func TestANewHumanCannotChargeTheFormerOnesCard(t *testing.T) {
	s := open(t)
	s.buy()
	s.HumanEmail = "heir@home.test"
	s.Server.Must(s.Server.Operator().SetHuman(t.Context(), s.Space, s.HumanEmail))
	s.is("handed over", "paid canceled")
	apptest.Contains(t, "an upgrade leads to", next(s.chooseAs(s.Server.SignIn(s.Agent), "mail-19")), "checkout")
	s.Server.Advance(90 * clock.Day)
	apptest.Equal(t, "charges", s.stripe.Charges(), []int64{900})
}

func TestALinkUsedOnTwoNodesAtOnceMakesOneSubscription(t *testing.T) {
	s := open(t)
	nodes, link := []*apptest.Server{s.Server, s.Server.Node()}, s.link()
	apptest.Together(8, func(i int) { s.stripe.Pay(next(nodes[i%2].Client("").Post(link, url.Values{"plan": {"mail-9"}}))) })
	apptest.Equal(t, "charges", s.stripe.Charges(), []int64{900})
}

func TestAnEarlierCheckoutCannotBePaidToo(t *testing.T) {
	s := open(t)
	first, second := next(s.choose(s.link(), "mail-9")), next(s.choose(s.link(), "mail-19"))
	apptest.Equal(t, "taken", []bool{s.stripe.Pay(second), s.stripe.Pay(first)}, []bool{true, false})
	s.Server.Advance(time.Hour)
	s.is("with no event", "paid active")
}

func TestEventsAreVerifiedAndHarmlessInAnyOrder(t *testing.T) {
	s := open(t)
	s.stripe.Pay(next(s.choose(s.link(), "mail-9")))
	active, signature := s.stripe.Event()
	apptest.Equal(t, "altered", s.post(active+" ", signature), http.StatusBadRequest)
	apptest.Equal(t, "unsigned", s.post(active, ""), http.StatusBadRequest)
	s.is("after forgeries", "unpaid pending")
	apptest.Equal(t, "signed", s.post(active, signature), http.StatusOK)
	s.is("after the event", "paid active")

	s.Human().Do("cancel_subscription", Args{})
	s.post(active, signature)
	s.is("after a late repeat", "paid canceled")
	s.chooseAs(s.Server.SignIn(s.Agent), "mail-9")
	s.is("resumed", "paid active")
	apptest.Equal(t, "charges", s.stripe.Charges(), []int64{900})
}

func TestClosingStopsTheChargeAndInvoicesOutliveTheSpace(t *testing.T) {
	s := open(t)
	s.buy()
	human, code := s.closingCode()
	human.Refused(tools.InvalidCode, "close_space", Args{"confirmation_code": "000000"})
	apptest.Equal(t, "renewing after a wrong code", s.stripe.Renewing(), 1)
	closed := apptest.Call[api.CloseSpaceResult](human, "close_space", code)
	apptest.Equal(t, "removes", closed.Removes, api.Removes{Inboxes: 1, Subscription: true, InvoicesKept: 1})
	apptest.Equal(t, "renewing once confirmed", s.stripe.Renewing(), 0)
	apptest.Equal(t, "buying meanwhile", s.chooseAs(s.Server.SignIn(s.Agent), "mail-19").Status, http.StatusConflict)

	human.Do("close_space", Args{"cancel": true})
	s.Server.Settle()
	s.is("kept", "paid active")

	s.Server.Must(s.Server.Operator().Close(t.Context(), s.Space, time.Minute))
	mend := s.stripe.Suffer(stripetest.Outage{})
	s.Server.Advance(time.Hour)
	s.Refused(tools.Unauthorized, "billing_status", Args{})
	mend()
	s.Server.Advance(90 * clock.Day)
	apptest.Equal(t, "charges", s.stripe.Charges(), []int64{900})
	_, err := s.Server.DB.SubscriptionGet(t.Context(), s.Space)
	apptest.Equal(t, "erased", store.Missing(err), true)
	kept, err := s.Server.DB.InvoiceListAll(t.Context())
	s.Server.Must(err)
	apptest.Equal(t, "invoices kept", len(kept), 1)
}

func TestKeepingASpaceDoesNotUndoACancellation(t *testing.T) {
	s := open(t)
	s.buy()
	human, code := s.closingCode()
	human.Do("close_space", code)
	human.Do("cancel_subscription", Args{})
	human.Do("close_space", Args{"cancel": true})
	s.Server.Advance(time.Hour)
	s.is("kept", "paid canceled")
}

func TestClosingEndsAnOpenCheckoutAndARenewalAboutToBeCharged(t *testing.T) {
	s := open(t)
	checkout := next(s.choose(s.link(), "mail-9"))
	s.Server.Must(s.Server.Operator().Close(t.Context(), s.Space, time.Hour))
	apptest.Equal(t, "the checkout takes a card", s.stripe.Pay(checkout), false)
	s.Server.Must(s.Server.Operator().Keep(t.Context(), s.Space))

	s.buy()
	s.Server.AdvanceTo(time.Time(s.status().Period.Until).Add(time.Minute))
	human, code := s.closingCode()
	human.Do("close_space", code)
	s.Server.Advance(2 * time.Hour)
	apptest.Equal(t, "charges", s.stripe.Charges(), []int64{900})
}
