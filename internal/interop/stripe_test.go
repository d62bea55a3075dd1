//go:build interop

package interop_test

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/service/billing"
	"github.com/facteur-mail/facteur/internal/service/billing/stripetest"
)

var objectID = regexp.MustCompile(`[a-z]+_\d+`)

// stripe-mock remembers nothing, so the stand-in answers, and stripe-mock judges a copy of each request.
func TestStripeMockAcceptsEveryKindOfRequest(t *testing.T) {
	t.Parallel()
	srv, mock := apptest.Prepare(t), apptest.FreeAddr(t)
	serve(t, command(t, peer(t, "stripe-mock"), "-http-addr", mock, "-https-addr", apptest.FreeAddr(t)), t.TempDir(), mock)
	judge := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: mock})
	accepted := map[string]bool{}
	provider := stripetest.Start(t, srv.Clock.Now)
	provider.Witness(func(r *http.Request) {
		verdict := httptest.NewRecorder()
		if judge.ServeHTTP(verdict, r); verdict.Code != http.StatusOK {
			t.Errorf("%s %s: %d %s", r.Method, r.URL, verdict.Code, verdict.Body)
		}
		accepted[r.Method+" "+objectID.ReplaceAllString(r.URL.Path, "ID")] = true
	})
	srv.Start(provider.Settings()...)
	ada := srv.SignUp("ada")

	buy := func(code api.PlanCode) string {
		next, err := srv.Billing().Buy(t.Context(), billing.Purchase{Space: ada.Space, Plan: *srv.Config.Plan(code), SignedIn: true, Back: "https://facteur.test/"})
		srv.Must(err)
		return next
	}
	buy(api.PlanCodeMail9)
	provider.Pay(buy(api.PlanCodeMail9))
	buy(api.PlanCodeMail19)
	ada.Human().Do("cancel_subscription", Args{})
	buy(api.PlanCodeMail19)
	provider.Decline(true)
	buy(api.PlanCodeMail49)
	srv.Must(srv.Operator().Close(t.Context(), ada.Space, 0))
	srv.Advance(time.Minute)

	provider.Witness(nil)
	apptest.Equal(t, "requests", slices.Sorted(maps.Keys(accepted)), []string{
		"DELETE /v1/subscriptions/ID", "GET /v1/checkout/sessions", "GET /v1/invoices", "GET /v1/prices", "GET /v1/subscriptions",
		"POST /v1/checkout/sessions", "POST /v1/checkout/sessions/ID/expire", "POST /v1/customers", "POST /v1/invoices/ID/void",
		"POST /v1/prices", "POST /v1/subscriptions/ID",
	})
}
