package app_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

// startDirect starts a server with no relay, and the MX of example.test.
func startDirect(t *testing.T, options ...mailtest.Option) (srv *apptest.Server, ada apptest.Agent, mx *mailtest.Server) {
	t.Helper()
	mx = mailtest.Start(t, options...)
	srv = apptest.Prepare(t).StartDirect(mx.Addr())
	srv.PublishMX("example.test")
	return srv, srv.Init("ada"), mx
}

func TestDirectMailIsEncryptedOnAReusedConnection(t *testing.T) {
	t.Parallel()
	srv, ada, mx := startDirect(t, mailtest.WithSTARTTLS())
	for _, to := range []string{"bob@example.test", "eve@example.test"} {
		apptest.Equal(t, to, ada.SettledStatus(ada.Send(to).Message.ID), api.MessageStatusDelivered)
	}
	apptest.Equal(t, "connections", mx.Connections(), 1)
	apptest.Equal(t, "TLS", mx.Messages()[1].TLS, true)
	apptest.Equal(t, "greeting", mx.Messages()[1].Helo, "facteur.mail.test")

	srv.DNS.Add("implicit.test. A 127.0.0.1", "null.test. MX 0 .")
	srv.DNS.Break("broken.test")
	for domain, want := range map[string]api.MessageStatus{
		"implicit.test": api.MessageStatusDelivered, "null.test": api.MessageStatusBounced,
		"nowhere.test": api.MessageStatusBounced, "broken.test": api.MessageStatusQueued,
	} {
		apptest.Equal(t, domain, ada.SettledStatus(ada.Send("bob@"+domain).Message.ID), want)
	}
}

func TestEachRecipientHasItsOwnResult(t *testing.T) {
	t.Parallel()
	srv, ada, mx := startDirect(t)
	srv.Vouch("example.test")
	first := apptest.Mail{From: "bob@example.test", To: ada.Inbox.Address, Headers: []string{"Message-ID: <first@example.test>"}}
	srv.Receive(first)
	for _, author := range []string{"gone@example.test", "busy@example.test"} {
		srv.Receive(apptest.Mail{From: author, To: ada.Inbox.Address, Headers: []string{"In-Reply-To: <first@example.test>"}})
	}
	mx.Refuse("gone@example.test", 550, "5.1.1 No such user")
	mx.Refuse("busy@example.test", 451, "4.7.1 Greylisted")
	sent := ada.Reply(ada.Latest().ThreadID, "to", "bob@example.test", "cc", []string{"gone@example.test", "busy@example.test"}).Message
	apptest.Equal(t, "status", ada.SettledStatus(sent.ID), api.MessageStatusDelivered)
	apptest.Equal(t, "blocks", ada.Blocks(), []string{"gone@example.test hard_bounce"})
	apptest.Equal(t, "outcomes", ada.Outcomes(sent.ID), []string{"bob@example.test delivered", "gone@example.test bounced no_such_address", "busy@example.test queued"})

	mx.Accept("busy@example.test")
	srv.Advance(time.Minute)
	var served [][]string
	for _, m := range mx.Messages() {
		served = append(served, m.To)
	}
	apptest.Equal(t, "copies", served, [][]string{{"bob@example.test"}, {"busy@example.test"}})
	apptest.Equal(t, "thread", ada.Thread(sent.ThreadID).Thread.Status != api.ThreadStatusBounced, true)
}

func TestASlowDestinationHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	srv, ada, mx := startDirect(t, mailtest.WithSlowDomain("slow.test"))
	srv.PublishMX("slow.test")
	defer mx.Stall()()
	for i := range 80 { // more than one round of the dispatcher
		ada.Send(fmt.Sprintf("n%d@slow.test", i))
	}
	mx.AwaitStalled(t)
	ada.Send("bob@example.test")
	apptest.Equal(t, "first to arrive", mx.Await(t, func(mailtest.Message) bool { return true }).To, []string{"bob@example.test"})
}

func TestAPrivateMXIsRefusedByDefault(t *testing.T) {
	t.Parallel()
	mx := mailtest.Start(t)
	srv := apptest.Prepare(t).StartDirect(mx.Addr(), "MX_ALLOW=")
	srv.PublishMX("example.test")
	ada := srv.Init("ada")
	apptest.Equal(t, "status", ada.SettledStatus(ada.Send("bob@example.test").Message.ID), api.MessageStatusFailed)
	apptest.Equal(t, "connections", mx.Connections(), 0)
	apptest.Equal(t, "blocks", ada.Blocks(), nil)
}

func TestOnlyAnMXsOwnRefusalBlocksForEverySpaceAndFor30Days(t *testing.T) {
	t.Parallel()
	srv, ada, mx := startDirect(t)
	bob := srv.Init("bob")
	mx.Refuse("gone@example.test", 550, "5.1.1 No such user")
	mx.Refuse("picky@example.test", 550, "5.7.1 Rejected as spam")
	apptest.Equal(t, "dead", ada.SettledStatus(ada.Send("gone@example.test").Message.ID), api.MessageStatusBounced)
	apptest.Equal(t, "policy", ada.SettledStatus(ada.Send("picky@example.test").Message.ID), api.MessageStatusFailed)
	ada.SettledStatus(ada.Send("reported@example.test").Message.ID)
	left := mx.Messages()[0]
	report(srv, left.From, bounceOf(left, "reported@example.test", noSuchUser))

	ada.Refused(tools.RecipientSuppressed, "send_email", ada.Letter("reported@example.test"))
	bob.Send("reported@example.test")
	bob.Send("picky@example.test")
	srv.Advance(29 * clock.Day)
	bob.Refused(tools.RecipientSuppressed, "send_email", bob.Letter("gone@example.test"))
	apptest.Equal(t, "what another space lists", bob.Blocks(), nil)
	srv.Advance(clock.Day)
	bob.Send("gone@example.test")
	ada.Refused(tools.RecipientSuppressed, "send_email", ada.Letter("gone@example.test"))
}

func TestARelaysOwnFailureNeverCountsAgainstARecipient(t *testing.T) {
	t.Parallel()
	for name, fail := range map[string]func(relay *mailtest.Server) (url string){
		"bad password": func(relay *mailtest.Server) string { return "smtp://ada:wrong@" + relay.Addr() },
		"no password":  func(relay *mailtest.Server) string { return "smtp://" + relay.Addr() },
		"outage":       func(relay *mailtest.Server) string { relay.SetDown(true); return relay.URL() },
		"no relaying": func(relay *mailtest.Server) string {
			relay.Refuse("bob@example.net", 554, "5.7.1 <bob@example.net>: Relay access denied")
			return relay.URL()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			relay := mailtest.Start(t, mailtest.WithAuth("ada", "right"))
			srv, ada := apptest.StartWithAda(t, "RELAY_URL="+fail(relay))
			sent := ada.Send("bob@example.net")
			apptest.Equal(t, "at first", ada.SettledStatus(sent.Message.ID), api.MessageStatusQueued)
			srv.Advance(3 * clock.Day)
			apptest.Equal(t, "after three days", ada.SettledStatus(sent.Message.ID), api.MessageStatusFailed)
			apptest.Equal(t, "blocks", ada.Blocks(), nil)
			apptest.Equal(t, "bounces", countEvents(ada, "message.bounced"), 0)
		})
	}
}

func TestAThreadHoldsWhenTheRelayNamesItsNewMessageID(t *testing.T) {
	t.Parallel()
	relay := mailtest.Start(t, mailtest.WithQueuePrefix("0102018c-7d3e-4b6a-9f21-5a8e0c7d4b19-"))
	srv, ada := apptest.StartWithAda(t, "RELAY_URL="+relay.URL())
	sent := ada.Send("bob@example.net")
	srv.Settle()
	rewritten := parse.Read(relay.Messages()[0].Raw)
	rewritten.MessageID = relay.Messages()[0].QueueID + "@relay.test"
	srv.Receive(apptest.Answering(rewritten, "Got it."))
	apptest.Equal(t, "thread", ada.Latest().ThreadID, sent.Thread.ID)
	apptest.Equal(t, "status", ada.Thread(sent.Thread.ID).Thread.Status, api.ThreadStatusReplied)
}

func TestANamedRelayIsFoundThroughOurResolverAndMustProveItself(t *testing.T) {
	t.Parallel()
	for name, options := range map[string][]mailtest.Option{"no TLS": nil, "another's certificate": {mailtest.WithSTARTTLS()}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			relay := mailtest.Start(t, append(options, mailtest.WithAuth("ada", "right"))...)
			srv := apptest.Prepare(t)
			srv.DNS.Add("relay.test. A 127.0.0.1")
			srv.Options.RootCAs = relay.RootCAs()
			ada := srv.Start("PACING=off", "RELAY_URL="+strings.Replace(relay.URL(), "127.0.0.1", "relay.test", 1)).Init("ada")
			apptest.Equal(t, "status", ada.SettledStatus(ada.Send("bob@example.net").Message.ID), api.MessageStatusQueued)
			apptest.Equal(t, "connections", relay.Connections(), 1)
			apptest.Equal(t, "messages", len(relay.Messages()), 0)
		})
	}
}
