package delivery_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/opt"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func TestMailBetweenTwoInboxesNeverLeavesTheServer(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada, bea := srv.Init("ada"), srv.Init("bea")
	sent, lost := ada.Send("Bea+news@mail.test"), ada.Send("nobody@mail.test")
	srv.Settle()
	arrived := bea.Latest()
	apptest.Equal(t, "as it arrived", []any{arrived.From, arrived.Untrusted}, []any{ada.Inbox.Address, true})
	bea.Reply(arrived.ThreadID)
	srv.Settle()
	apptest.Equal(t, "thread", ada.Thread(sent.Thread.ID).Thread.Status, api.ThreadStatusReplied)
	apptest.Equal(t, "statuses", []string{ada.StatusAndCode(sent.Message.ID), ada.StatusAndCode(lost.Message.ID)}, []string{"delivered", "bounced no_such_address"})
	apptest.Equal(t, "relayed", len(srv.Relay.Messages()), 0)
}

func TestATemporaryFailureIsRetriedForThreeDays(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	srv.Relay.Refuse("bob@outside.test", 451, "4.7.1 Greylisted")
	srv.Relay.Refuse("carol@outside.test", 452, "4.2.2 Full")
	srv.Relay.Refuse("dan@outside.test", 554, "5.7.1 Not from you")
	late, never, refused := ada.Send("bob@outside.test").Message, ada.Send("carol@outside.test").Message, ada.Send("dan@outside.test").Message
	srv.Settle()
	apptest.Equal(t, "refused for good", ada.StatusAndCode(refused.ID), "failed refused")
	srv.Await("a retry to be pending", func() bool { return opt.Value(ada.Message(late.ID).Waiting).Reason == api.RuleRetry })

	srv.Relay.Accept("bob@outside.test")
	srv.Advance(3*clock.Day - time.Hour)
	apptest.Equal(t, "within three days", []string{ada.StatusAndCode(late.ID), ada.StatusAndCode(never.ID)}, []string{"sent", "queued"})
	srv.Advance(2 * time.Hour)
	apptest.Equal(t, "after three days", ada.StatusAndCode(never.ID), "failed retries_exhausted")

	srv.Relay.Accept("carol@outside.test")
	ada.Reply(never.ThreadID) // the thread is still usable
	apptest.Equal(t, "mails", []int{len(srv.MailTo("bob@outside.test")), len(srv.MailTo("carol@outside.test"))}, []int{1, 1})
}

func TestAHangUpAfterTheDotIsRetriedAsTheSameMessage(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	srv.Relay.HangUpAfterDot(1)
	sent := ada.Send("bob@outside.test").Message
	srv.Settle()
	ada.Refused(tools.NotCancellable, "cancel_message", Args{"message_id": sent.ID})
	srv.Advance(time.Minute)
	copies := srv.MailTo("bob@outside.test")
	if len(copies) != 2 || copies[0].MessageID != copies[1].MessageID || copies[0].Date != copies[1].Date {
		t.Errorf("want two copies of one message, got %+v", copies)
	}
	apptest.Equal(t, "log", apptest.Kinds(ada.Message(sent.ID).Events), []string{"message.queued", "message.departed", "message.outcome_unknown", "message.sent"})
}

func TestTwoNodesSendEachMessageOnce(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada, nodes := srv.Init("ada"), []*apptest.Server{srv, srv.Node()}
	apptest.Race(60, func(i int) apptest.Answer {
		return ada.On(nodes[i%2]).Try("send_email", ada.Letter(fmt.Sprintf("bob%d@outside.test", i)))
	})
	srv.Settle()
	var recipients []string
	for _, m := range srv.Relay.Messages() {
		recipients = append(recipients, m.To...)
	}
	apptest.Equal(t, "mails and recipients", []int{len(recipients), len(apptest.CountOf(recipients))}, []int{60, 60})
}

func TestAStalledNodeCannotSendWhatAnotherTookOver(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada, release := srv.Init("ada"), srv.Relay.Stall()
	sent := ada.Send("bob@outside.test").Message
	srv.Relay.AwaitStalled(t)
	srv.Exec(`UPDATE claims SET lease_until = now() - interval '1 second'`) // leases run on real time
	other := srv.Node()
	srv.Await("the takeover", func() bool { return slices.Contains(apptest.Kinds(ada.Message(sent.ID).Events), "message.deferred") })
	release()
	srv.Stop()
	other.Advance(time.Minute)
	apptest.Equal(t, "mails", len(other.MailTo("bob@outside.test")), 1)
}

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
	srv.ReceiveReport(left.From, apptest.BounceOf(left, "reported@example.test", apptest.NoSuchUser))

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
			apptest.Equal(t, "bounces", apptest.CountOf(apptest.Kinds(ada.Journal(Args{"limit": 100})))["message.bounced"], 0)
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
