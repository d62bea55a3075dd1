package httpapi_test

import (
	"context"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func TestOnlyOurOwnOriginAndHostAreServed(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	for _, c := range []apptest.Client{ada.Client, ada.OverMCP()} {
		c.With("Host", "facteur.mail.test").Do("inbox_status", Args{}) // as a reverse proxy on this machine asks
		c.With("Host", "Facteur.mail.test:443").With("Origin", "https://facteur.mail.test").Do("inbox_status", Args{})
		c.With("Origin", srv.URL).Do("inbox_status", Args{})
		for _, origin := range []string{"null", "http://facteur.mail.test", "https://facteur.mail.test.outside.test", "http://127.0.0.1:1"} {
			c.With("Origin", origin).Refused(tools.OriginRefused, "inbox_status", Args{})
		}
		c.With("Host", "outside.test").Refused(tools.OriginRefused, "inbox_status", Args{})
	}
	apptest.Equal(t, "/healthz under any Host", ada.With("Host", "outside.test").Fetch(http.MethodGet, "/healthz", "").Status, http.StatusOK)
}

func TestABadKeyIsNeverTakenForNoKey(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	key := srv.Init("ada").Key
	for _, header := range []string{"", "Bearer", "Bearer ${FACTEUR_KEY}", "Basic " + key, key, "Bearer " + key + "x"} {
		c := srv.Client("").With("Authorization", header)
		c.Refused(tools.Unauthorized, "sign_up", Args{"username": "bea"})
		apptest.Equal(t, "status over MCP", c.OverMCP().Try("sign_up", Args{"username": "bea"}).Status, http.StatusUnauthorized)
	}
	srv.Client("").With("Authorization", "bearer  "+key).Do("inbox_status", Args{})
}

func TestRequestsAreCountedByAddressAndMinute(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "RATE_LIMITS=on")
	ada, keyless := srv.Init("ada"), srv.Client("")
	srv.Clock.Jump(time.Minute)
	apptest.Equal(t, "without a key", keyless.Allowance(), 60)
	apptest.Equal(t, "with a bad key, after that", srv.Client("sak_unknown").Allowance(), 0)
	apptest.Equal(t, "under an address of the caller's choosing", keyless.With("X-Forwarded-For", "192.0.2.1").Allowance(), 0)
	apptest.Equal(t, "with a key", ada.Allowance(), 600)
	apptest.Equal(t, "over MCP, after that", ada.OverMCP().Allowance(), 0)

	wait, err := strconv.Atoi(keyless.Refused(tools.RateLimited, "sign_up", Args{}).Header.Get("Retry-After"))
	srv.Must(err)
	srv.Clock.Jump(time.Duration(wait) * time.Second)
	apptest.Equal(t, "after Retry-After", keyless.Allowance(), 60)
}

func TestATrustedProxyNamesTheCaller(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "RATE_LIMITS=on", "TRUSTED_PROXIES=127.0.0.1,10.0.0.0/8")
	for _, step := range []struct {
		forwardedFor string
		left         int
	}{
		{"192.0.2.1", 60},
		{"192.0.2.9, 192.0.2.1, 10.0.0.1", 0}, // the first is the caller's own invention
		{"192.0.2.1:51234", 0},                // some proxies add the port
		{"192.0.2.2", 60},
		{"2001:db8::1", 60},
		{"[2001:db8::2]:51234", 0}, // the same subscriber
	} {
		apptest.Equal(t, step.forwardedFor, srv.Client("").With("X-Forwarded-For", step.forwardedFor).Allowance(), step.left)
	}
}

// failing are tools that go wrong in ways that a test cannot time on a whole server.
type failing struct{ api.StrictServerInterface }

func (failing) UpdateSettings(context.Context, api.UpdateSettingsRequestObject) (api.UpdateSettingsResponseObject, error) {
	return nil, access.NotFound()
}

func (failing) GetSettings(context.Context, api.GetSettingsRequestObject) (api.GetSettingsResponseObject, error) {
	panic("the cause")
}

func call(t *testing.T, tool string) (refused *httpapi.Refusal, logged string) {
	t.Helper()
	var log strings.Builder
	gate, err := httpapi.NewGate(failing{}, slog.New(slog.NewTextHandler(&log, nil)))
	if err != nil {
		t.Fatal(err)
	}
	var space access.Space
	space.ID = id.New[id.Space]()
	return gate.Call(access.WithCaller(t.Context(), access.AsOperator(space)), tool, nil).Refusal, log.String()
}

func TestAPanicGoesToTheLogAndNotToTheCaller(t *testing.T) {
	t.Parallel()
	refused, logged := call(t, "get_settings")
	if refused.Error.Code != tools.Internal || strings.Contains(refused.String(), "the cause") || !strings.Contains(logged, "the cause") {
		t.Errorf("the caller got %q, and the log %q", refused, logged)
	}
}

func TestASpaceErasedDuringACallEndsItsKey(t *testing.T) {
	t.Parallel()
	if refused, _ := call(t, "update_settings"); refused.Error.Code != tools.Unauthorized {
		t.Errorf("got %q", refused)
	}
}
