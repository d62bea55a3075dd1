package webhook_test

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/client"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/service/webhook"
)

type Args = apptest.Args

const bob = "bob@outside.test"

func TestMain(m *testing.M) { apptest.Main(m) }

const allowLoopback = "WEBHOOK_ALLOW=127.0.0.1/32"

// deliveries lists the webhook's deliveries, once the server is idle.
func deliveries(agent apptest.Agent, args ...any) []api.Delivery {
	agent.Server.T.Helper()
	agent.Server.Settle()
	return apptest.Ask[api.DeliveryPage](agent, "list_webhook_deliveries", args...).Items
}

// endpoint is a webhook's receiver. It hangs up after each answer, so that each post looks its name up.
type endpoint struct {
	*httptest.Server
	status atomic.Int32
	mu     sync.Mutex
	posts  []received
}

type received struct {
	header http.Header
	body   []byte
}

func newEndpoint(t *testing.T) *endpoint {
	t.Helper()
	e := &endpoint{}
	e.status.Store(http.StatusNoContent)
	e.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short body fails its signature
		e.mu.Lock()
		defer e.mu.Unlock()
		e.posts = append(e.posts, received{r.Header, body})
		w.Header().Set("Connection", "close")
		w.WriteHeader(int(e.status.Load()))
	}))
	t.Cleanup(e.Close)
	return e
}

// take returns the events posted since the last call, which must be signed with secret.
func (e *endpoint) take(srv *apptest.Server, secret string) []api.Envelope {
	srv.T.Helper()
	srv.Settle()
	verifier, err := standardwebhooks.NewWebhook(secret)
	srv.Must(err)
	e.mu.Lock()
	defer e.mu.Unlock()
	posts := e.posts
	e.posts = nil
	return apptest.Each(posts, func(p received) (event api.Envelope) {
		srv.Must(verifier.Verify(p.body, p.header))
		srv.Must(json.Unmarshal(p.body, &event))
		apptest.Equal(srv.T, "webhook-id", p.header.Get("Webhook-Id"), event.ID.String())
		return event
	})
}

func setWebhook(human apptest.Agent, url string, args ...any) api.SetWebhookResult {
	human.Server.T.Helper()
	return apptest.Ask[api.SetWebhookResult](human, "set_webhook", append(args, "url", url)...)
}

func TestAWebhookGetsTheFeedSignedUntilItIsRemoved(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t, allowLoopback)
	human, hook := ada.Human(), newEndpoint(t)
	hook.Start()
	ada.Deliver(bob, "before", "Hello")
	before := ada.Feed().NextCursor
	set := setWebhook(human, hook.URL+"/private-path")
	got := hook.take(srv, set.Secret)
	ada.Deliver(bob, "after", "Hello")
	got = append(got, hook.take(srv, set.Secret)...)
	apptest.Equal(t, "types", apptest.Types(got), []api.EventType{api.EventTypeMailWebhookTest, api.EventTypeMailThreadReceived})
	apptest.Equal(t, "the feed's envelopes", got, ada.Feed("after", before).Events)
	apptest.Contains(t, "the human's notice", srv.LastTo(ada.HumanEmail).Text, hook.Listener.Addr().String())
	apptest.Lacks(t, "an agent's view", string(ada.Do("get_settings", Args{}).Body)+string(ada.Do("list_events", Args{}).Body), "private-path", set.Secret)

	again := setWebhook(human, hook.URL, "events", []string{"mail.draft.created"})
	apptest.Equal(t, "replaced, with a new secret", []bool{set.Replaced, again.Replaced, again.Secret != set.Secret}, []bool{false, true, true})
	ada.Deliver(bob, "filtered out", "Hello")
	ada.Draft(bob)
	apptest.Equal(t, "filtered", slices.Sorted(slices.Values(apptest.Types(hook.take(srv, again.Secret)))),
		[]api.EventType{api.EventTypeMailDraftCreated, api.EventTypeMailWebhookTest})

	hook.status.Store(http.StatusInternalServerError)
	ada.Draft(bob)
	apptest.Equal(t, "pending", len(deliveries(ada, "status", "pending")), 1)
	apptest.Equal(t, "removed", *apptest.Ask[api.RemoveWebhookResult](human, "remove_webhook").Removed, hook.URL)
	hook.take(srv, again.Secret)
	ada.Draft(bob)
	srv.Advance(time.Hour)
	apptest.Equal(t, "posts and deliveries afterwards", []int{len(hook.take(srv, again.Secret)), len(deliveries(ada))}, []int{0, 0})
	apptest.Equal(t, "removed again", apptest.Ask[api.RemoveWebhookResult](human, "remove_webhook").Removed, nil)
}

func TestADeliveryIsRetriedForADayAndThenByHand(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t, allowLoopback)
	human, hook := ada.Human(), newEndpoint(t)
	hook.status.Store(http.StatusServiceUnavailable)
	hook.Start()
	secret := setWebhook(human, hook.URL).Secret
	d := deliveries(ada)[0]
	for d.Status == api.DeliveryStatusPending && d.Attempts < 20 {
		attempts := d.Attempts
		srv.AdvanceTo(time.Time(*d.NextAttemptAt).Add(time.Second))
		srv.Await("another attempt", func() bool { d = deliveries(ada)[0]; return d.Attempts > attempts })
	}
	apptest.Equal(t, "given up", []any{d.Status, *d.LastOutcome, len(hook.take(srv, secret))}, []any{api.DeliveryStatusFailed, "HTTP 503", d.Attempts})
	apptest.Equal(t, "whole days of trying", int(srv.Clock.Now().Sub(apptest.Epoch).Hours()/24), 1)

	hook.status.Store(http.StatusOK)
	srv.Init("zoe").Human().Refused(tools.NotFound, "retry_webhook_delivery", Args{"event_id": d.EventID})
	human.Do("retry_webhook_delivery", Args{"event_id": d.EventID})
	apptest.Equal(t, "the same event", hook.take(srv, secret)[0].ID, d.EventID)
	apptest.Equal(t, "status", deliveries(ada)[0].Status, api.DeliveryStatusDelivered)
}

func TestAWebhookCannotBeSetTwiceInARow(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t, allowLoopback, "RATE_LIMITS=on")
	human, hook := ada.Human(), newEndpoint(t)
	hook.Start()
	setWebhook(human, hook.URL)
	human.Refused(tools.WebhookTooSoon, "set_webhook", Args{"url": hook.URL})
	srv.Clock.Jump(11 * time.Second)
	setWebhook(human, hook.URL)
}

// secured starts an endpoint under the name hook.test, and a server that trusts its certificate.
func secured(t *testing.T, settings ...string) (srv *apptest.Server, hook *endpoint, port string) {
	t.Helper()
	t.Parallel()
	srv, hook = apptest.Prepare(t), newEndpoint(t)
	certificate, roots := mailtest.Certificate(t, "hook.test")
	hook.TLS, srv.Options.RootCAs = &tls.Config{Certificates: []tls.Certificate{certificate}}, roots
	hook.StartTLS()
	srv.DNS.Add("hook.test. 0 IN A 127.0.0.1")
	_, port, err := net.SplitHostPort(hook.Listener.Addr().String())
	srv.Must(err)
	return srv.Start(settings...), hook, port
}

func TestAWebhookReachesNoPrivateAddressByLiteralOrName(t *testing.T) {
	srv, hook, port := secured(t)
	human := srv.Init("ada").Human()
	for _, url := range []string{
		"https://127.0.0.1:PORT", "https://LOCALHOST:PORT", "https://[::ffff:127.0.0.1]:PORT", "https://hook.test@127.0.0.1:PORT",
		"http://hook.test:PORT", "ftp://hook.test:PORT", "hook.test:PORT", "https://hook.test:99999",
	} {
		human.Refused(tools.InvalidArgument, "set_webhook", Args{"url": strings.Replace(url, "PORT", port, 1)})
	}
	secret := setWebhook(human, "https://hook.test:"+port).Secret
	apptest.Equal(t, "outcome and posts", []any{*deliveries(human)[0].LastOutcome, len(hook.take(srv, secret))}, []any{"the address is not allowed", 0})
}

func TestAWebhookFollowsNoRedirect(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t, allowLoopback)
	behind := newEndpoint(t)
	behind.Start()
	front := httptest.NewServer(http.RedirectHandler(behind.URL, http.StatusTemporaryRedirect))
	defer front.Close()
	secret := setWebhook(ada.Human(), front.URL).Secret
	apptest.Equal(t, "outcome and posts", []any{*deliveries(ada)[0].LastOutcome, len(behind.take(srv, secret))}, []any{"HTTP 307", 0})
}

func TestAWebhookDoesNotFollowItsNameToAPrivateAddress(t *testing.T) {
	srv, hook, port := secured(t, allowLoopback)
	record := "A 127.0.0.2"
	private, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.2:"+port)
	if err != nil { // macOS has one loopback address of each family
		record = "AAAA ::1"
		private, err = new(net.ListenConfig).Listen(t.Context(), "tcp", "[::1]:"+port)
	}
	srv.Must(err)
	behind := newEndpoint(t)
	srv.Must(behind.Listener.Close())
	behind.Listener, behind.TLS = private, hook.TLS
	behind.StartTLS()

	ada := srv.Init("ada")
	secret := setWebhook(ada.Human(), "https://hook.test:"+port).Secret
	apptest.Equal(t, "posts to the allowed address", len(hook.take(srv, secret)), 1)
	srv.DNS.Remove("hook.test", "A")
	srv.DNS.Add("hook.test. 0 IN " + record)
	ada.Draft(bob)
	apptest.Equal(t, "outcome and posts", []any{*deliveries(ada)[0].LastOutcome, len(behind.take(srv, secret))}, []any{"the address is not allowed", 0})
}

func TestASlowEndpointIsKeptToAPartOfTheWorkers(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		slow, quick := id.New[id.Space](), id.New[id.Space]()
		takes := map[id.Space]time.Duration{slow: 10 * time.Second, quick: time.Second}
		work := webhook.ConfineSlow(func(_ context.Context, job jobs.Webhook) error {
			time.Sleep(takes[job.SpaceID])
			return nil
		})
		check := func(what string, space id.Space, want int32) {
			var (
				burst  sync.WaitGroup
				posted atomic.Int32
			)
			for range 128 {
				burst.Go(func() {
					if work(t.Context(), jobs.Webhook{SpaceID: space}) == nil {
						posted.Add(1)
					}
				})
			}
			if burst.Wait(); posted.Load() != want {
				t.Errorf("%s: %d posts at once, want %d", what, posted.Load(), want)
			}
		}
		check("not yet known to be slow", slow, 128)
		check("known", slow, 32)
		check("another space", quick, 128)
		time.Sleep(time.Minute)
		check("a minute later", slow, 128)
	})
}

func TestTheGoSDKVerifiesADelivery(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "WEBHOOK_ALLOW=127.0.0.1/32")
	ada := srv.Init("ada")
	type delivery struct {
		header http.Header
		body   []byte
	}
	deliveries := make(chan delivery, 1)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short body fails its signature
		select {
		case deliveries <- delivery{r.Header, body}:
		default:
		}
	}))
	t.Cleanup(receiver.Close)
	hook, err := client.New(srv.URL, ada.Human().Key).SetWebhook(t.Context(), client.SetWebhookArgs{URL: receiver.URL})
	srv.Must(err)
	srv.Await("the test event", func() bool { return len(deliveries) > 0 })
	d := <-deliveries

	event, err := client.VerifyWebhook(hook.Secret, d.body, d.header)
	srv.Must(err)
	apptest.Equal(t, "event", []string{string(event.Type), event.Account}, []string{"mail.webhook.test", ada.Space.String()})
	for fault, forged := range map[string]struct {
		secret string
		delivery
	}{
		"another body":   {hook.Secret, delivery{d.header, append(d.body, ' ')}},
		"another secret": {"whsec_YW5vdGhlcg==", d},
		"no secret":      {"", d},
		"no signature":   {hook.Secret, delivery{nil, d.body}},
	} {
		if event, err := client.VerifyWebhook(forged.secret, forged.body, forged.header); event != nil || err == nil {
			t.Errorf("with %s, it gives %v", fault, event)
		}
	}
}
