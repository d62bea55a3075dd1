package message_test

import (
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
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
)

const allowLoopback = "WEBHOOK_ALLOW=127.0.0.1/32"

func feed(agent apptest.Agent, args ...any) api.EventFeed {
	agent.Server.T.Helper()
	return call[api.EventFeed](agent, "event_feed", args...)
}

func typesOf(events []api.Envelope) []api.EventType {
	return each(events, func(e api.Envelope) api.EventType { return e.Type })
}

// deliveries lists the webhook's deliveries, once the server is idle.
func deliveries(agent apptest.Agent, args ...any) []api.Delivery {
	agent.Server.T.Helper()
	agent.Server.Settle()
	return call[api.DeliveryPage](agent, "list_webhook_deliveries", args...).Items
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
	return each(posts, func(p received) (event api.Envelope) {
		srv.Must(verifier.Verify(p.body, p.header))
		srv.Must(json.Unmarshal(p.body, &event))
		apptest.Equal(srv.T, "webhook-id", p.header.Get("Webhook-Id"), event.ID.String())
		return event
	})
}

func setWebhook(human apptest.Agent, url string, args ...any) api.SetWebhookResult {
	human.Server.T.Helper()
	return call[api.SetWebhookResult](human, "set_webhook", append(args, "url", url)...)
}

func TestTheFeedReplaysFiltersAndWaits(t *testing.T) {
	srv, ada := start(t)
	bea := ada.NewInbox("bea")
	sent := ada.Send(bob, "metadata", Args{"order": 7})
	srv.Receive(apptest.Answering(srv.LastTo(bob), "Yes"))
	post(bea, bob, "", "Hello")
	all := feed(ada)
	apptest.Equal(t, "types", typesOf(all.Events), []api.EventType{api.EventTypeMailMessageSent, api.EventTypeMailThreadReplied, api.EventTypeMailThreadReceived})
	apptest.Equal(t, "references", all.Events[0].Subject.Refs, api.EventRefs{InboxID: &ada.Inbox.ID, ThreadID: &sent.Thread.ID, MessageID: &sent.Message.ID})
	first := feed(ada, "limit", 1)
	apptest.Equal(t, "in two pages", append(first.Events, feed(ada, "after", first.NextCursor).Events...), all.Events)
	apptest.Equal(t, "nothing new", feed(ada, "after", all.NextCursor), api.EventFeed{Events: []api.Envelope{}, NextCursor: all.NextCursor})
	apptest.Equal(t, "one type", feed(ada, "types", []string{"mail.thread.replied"}).Events, all.Events[1:2])
	onlyBea, _ := confined(bea)
	apptest.Equal(t, "a confined key", feed(onlyBea).Events, all.Events[2:])
	apptest.Equal(t, "another space", len(feed(srv.Init("zoe")).Events), 0)

	waiting := begin(ada, "event_feed", Args{"after": all.NextCursor, "timeout_seconds": soon})
	ada.Draft(bob)
	apptest.Equal(t, "woken", typesOf(apptest.Decode[api.EventFeed](t, <-waiting).Events), []api.EventType{api.EventTypeMailDraftCreated})
	srv.Advance(30 * 24 * time.Hour)
	apptest.Equal(t, "a month later", feed(ada, "limit", 3).Events, all.Events)
}

func TestAWebhookGetsTheFeedSignedUntilItIsRemoved(t *testing.T) {
	srv, ada := start(t, allowLoopback)
	human, hook := ada.Human(), newEndpoint(t)
	hook.Start()
	post(ada, bob, "before", "Hello")
	before := feed(ada).NextCursor
	set := setWebhook(human, hook.URL+"/private-path")
	got := hook.take(srv, set.Secret)
	post(ada, bob, "after", "Hello")
	got = append(got, hook.take(srv, set.Secret)...)
	apptest.Equal(t, "types", typesOf(got), []api.EventType{api.EventTypeMailWebhookTest, api.EventTypeMailThreadReceived})
	apptest.Equal(t, "the feed's envelopes", got, feed(ada, "after", before).Events)
	apptest.Contains(t, "the human's notice", srv.LastTo(ada.HumanEmail).Text, hook.Listener.Addr().String())
	apptest.Lacks(t, "an agent's view", string(ada.Do("get_settings", Args{}).Body)+string(ada.Do("list_events", Args{}).Body), "private-path", set.Secret)

	again := setWebhook(human, hook.URL, "events", []string{"mail.draft.created"})
	apptest.Equal(t, "replaced, with a new secret", []bool{set.Replaced, again.Replaced, again.Secret != set.Secret}, []bool{false, true, true})
	post(ada, bob, "filtered out", "Hello")
	ada.Draft(bob)
	apptest.Equal(t, "filtered", slices.Sorted(slices.Values(typesOf(hook.take(srv, again.Secret)))),
		[]api.EventType{api.EventTypeMailDraftCreated, api.EventTypeMailWebhookTest})

	hook.status.Store(http.StatusInternalServerError)
	ada.Draft(bob)
	apptest.Equal(t, "pending", len(deliveries(ada, "status", "pending")), 1)
	apptest.Equal(t, "removed", *call[api.RemoveWebhookResult](human, "remove_webhook").Removed, hook.URL)
	hook.take(srv, again.Secret)
	ada.Draft(bob)
	srv.Advance(time.Hour)
	apptest.Equal(t, "posts and deliveries afterwards", []int{len(hook.take(srv, again.Secret)), len(deliveries(ada))}, []int{0, 0})
	apptest.Equal(t, "removed again", call[api.RemoveWebhookResult](human, "remove_webhook").Removed, nil)
}

func TestADeliveryIsRetriedForADayAndThenByHand(t *testing.T) {
	srv, ada := start(t, allowLoopback)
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
	srv, ada := start(t, allowLoopback, "RATE_LIMITS=on")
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
	srv, ada := start(t, allowLoopback)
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
