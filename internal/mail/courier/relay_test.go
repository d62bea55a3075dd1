package courier_test

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/facteur-mail/facteur/internal/mail/courier"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
)

const (
	raw      = "Subject: Hello\r\n\r\n.A line with a dot\r\n.\r\nBye\r\n"
	hostname = "mail.facteur.test"
	bob      = "bob@example.test"
)

func mailTo(recipients ...string) courier.Envelope {
	return courier.Envelope{From: "ada@facteur.test", To: recipients, Raw: []byte(raw)}
}

func relayAt(t testing.TB, address string, o courier.Options) *courier.Relay {
	t.Helper()
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	o.Hostname = hostname
	relay := courier.NewRelay(u, o)
	t.Cleanup(relay.Close)
	return relay
}

func startRelay(t testing.TB) (*mailtest.Server, *courier.Relay) {
	t.Helper()
	server := mailtest.Start(t)
	return server, relayAt(t, server.URL(), courier.Options{})
}

func expect(t testing.TB, got []courier.Outcome, want ...courier.Result) []courier.Outcome {
	t.Helper()
	if !slices.EqualFunc(got, want, func(o courier.Outcome, r courier.Result) bool { return o.Result == r }) {
		t.Errorf("got %+v, want %v", got, want)
	}
	return got
}

func TestARelayGetsTheMessageIntactOverTLSAfterALogin(t *testing.T) {
	t.Parallel()
	for mechanism, encryption := range map[string]mailtest.Option{"PLAIN": mailtest.WithSTARTTLS(), "LOGIN": mailtest.WithImplicitTLS()} {
		server := mailtest.Start(t, encryption, mailtest.WithAuth("ada@facteur.test", "p@ss/word", mechanism))
		options := courier.Options{RootCAs: server.RootCAs()}
		relay := relayAt(t, server.URL(), options)
		if mechanism == "PLAIN" {
			relay.AsIfRemote(options)
		}
		if err := relay.Check(t.Context()); err != nil {
			t.Fatalf("%s: %v", mechanism, err)
		}
		outcome := expect(t, relay.Send(t.Context(), mailTo(bob)), courier.Accepted)[0]
		got := server.Await(t, func(m mailtest.Message) bool { return m.To[0] == bob })
		if string(got.Raw) != raw || !got.TLS || got.Helo != hostname || got.QueueID != outcome.QueueID || outcome.FromMX {
			t.Errorf("%s: the relay got %+v, and the outcome is %+v", mechanism, got, outcome)
		}
	}
}

func TestNothingGoesToARelayWithoutTrustedTLS(t *testing.T) {
	t.Parallel()
	for name, opts := range map[string][]mailtest.Option{"none": nil, "STARTTLS": {mailtest.WithSTARTTLS()}, "implicit": {mailtest.WithImplicitTLS()}} {
		server := mailtest.Start(t, opts...)
		_, strangers := mailtest.Certificate(t)
		options := courier.Options{RootCAs: strangers}
		relay := relayAt(t, server.URL(), options)
		if name != "implicit" {
			relay.AsIfRemote(options)
		}
		expect(t, relay.Send(t.Context(), mailTo(bob)), courier.Deferred)
		if relay.Check(t.Context()) == nil || len(server.Messages()) != 0 {
			t.Errorf("%s: the relay was trusted", name)
		}
	}
}

func TestABadLoginDefersAndKeepsThePasswordSecret(t *testing.T) {
	t.Parallel()
	server := mailtest.Start(t, mailtest.WithAuth("ada", "right"))
	for _, credentials := range []string{"ada:hunter2@", ""} {
		relay := relayAt(t, "smtp://"+credentials+server.Addr(), courier.Options{})
		if reply := expect(t, relay.Send(t.Context(), mailTo(bob)), courier.Deferred)[0].Reply; strings.Contains(reply, "hunter2") || !strings.Contains(reply, "53") {
			t.Errorf("reply = %q", reply)
		}
	}
}

func TestARelaysOwnFailureNeverCountsAgainstTheRecipient(t *testing.T) {
	t.Parallel()
	server, relay := startRelay(t)
	for _, c := range []struct {
		code int
		text string
		want courier.Result
	}{
		{550, "5.1.1 No such user", courier.Dead},
		{550, "5.1.1 <relay@example.test>: Recipient address rejected: User unknown in relay recipient table", courier.Dead},
		{552, "5.2.2 Mailbox full", courier.Refused},
		{552, "5.2.2 <sender@example.test>: Mailbox full", courier.Refused},
		{550, "5.7.1 Refused by policy", courier.Refused},
		{450, "4.1.1 No such user", courier.Deferred},
		{452, "4.5.3 Too many recipients", courier.Deferred},
		{552, "Too many recipients", courier.Deferred},
		{554, "5.7.1 Relay access denied", courier.Deferred},
		{550, "relay not permitted", courier.Deferred},
		{550, "5.7.1 Unable to relay", courier.Deferred},
		{550, "5.1.0 Sender address rejected: User unknown", courier.Deferred},
		{554, "Message rejected: Email address is not verified.", courier.Deferred},
		{550, "5.4.5 Daily user sending limit exceeded", courier.Deferred},
	} {
		server.Refuse(bob, c.code, c.text)
		expect(t, relay.Send(t.Context(), mailTo(bob, "eve@example.test")), c.want, courier.Accepted)
	}
	server.Accept(bob)
	server.SetDown(true)
	expect(t, relay.Send(t.Context(), mailTo(bob)), courier.Deferred)
	server.SetDown(false)
	expect(t, relay.Send(t.Context(), mailTo(bob)), courier.Accepted)
}

func TestAReplyIsOneShortCleanLine(t *testing.T) {
	t.Parallel()
	server, relay := startRelay(t)
	server.Refuse(bob, 550, "a\x00b\xff\n"+strings.Repeat("é", 900))
	reply := relay.Send(t.Context(), mailTo(bob))[0].Reply
	if !strings.HasPrefix(reply, "550 a b") || len(reply) > 500 || !utf8.ValidString(reply) || strings.ContainsAny(reply, "\x00\r\n") {
		t.Errorf("reply = %q", reply)
	}
}

func TestAnEndlessReplyIsCutShort(t *testing.T) {
	t.Parallel()
	server, relay := startRelay(t)
	server.Refuse(bob, 550, strings.Repeat(strings.Repeat("no ", 300)+"\n", 1300))
	expect(t, relay.Send(t.Context(), mailTo(bob)), courier.Deferred)
}

func TestALostReplyToTheDotIsUnknownAndNotSentAgain(t *testing.T) {
	t.Parallel()
	server, relay := startRelay(t)
	expect(t, relay.Send(t.Context(), mailTo(bob)), courier.Accepted)
	server.HangUpAfterDot(1)
	expect(t, relay.Send(t.Context(), mailTo(bob)), courier.Unknown)
	if got := len(server.Messages()); got != 2 {
		t.Errorf("the relay got %d messages, want 2", got)
	}
}

func TestAnUnconfirmedMessageNeverArrives(t *testing.T) {
	t.Parallel()
	server, relay := startRelay(t)
	e := mailTo(bob)
	e.Raw = []byte(raw + strings.Repeat("More than a buffer holds.\r\n", 5000))
	e.Confirm = func(context.Context) error { return errors.New("another node took over") }
	expect(t, relay.Send(t.Context(), e), courier.Deferred)
	expect(t, relay.Send(t.Context(), mailTo("eve@example.test")), courier.Accepted)
	if got := server.Messages(); len(got) != 1 || got[0].To[0] == bob {
		t.Errorf("the relay got %d messages, want only the second", len(got))
	}
}

func TestASendEndsWithItsContext(t *testing.T) {
	t.Parallel()
	server, relay := startRelay(t)
	defer server.Stall()()
	ctx, cancel := context.WithCancel(t.Context())
	var sending sync.WaitGroup
	sending.Go(func() { expect(t, relay.Send(ctx, mailTo(bob)), courier.Deferred) })
	server.AwaitStalled(t)
	cancel()
	sending.Wait()
}

func TestConnectionsAreFewReusedAndReplacedWhenStale(t *testing.T) {
	t.Parallel()
	server, relay := startRelay(t)
	var sending sync.WaitGroup
	for range 100 {
		sending.Go(func() { expect(t, relay.Send(t.Context(), mailTo(bob)), courier.Accepted) })
	}
	sending.Wait()
	if got := server.Connections(); got > 20 {
		t.Errorf("%d connections, want at most one space's 20", got)
	}
	server.Disconnect()
	expect(t, relay.Send(t.Context(), mailTo(bob)), courier.Accepted)
	if got := len(server.Messages()); got != 101 {
		t.Errorf("the relay got %d messages, want 101", got)
	}
}

func BenchmarkRelay(b *testing.B) {
	_, relay := startRelay(b)
	e := mailTo(bob)
	e.Raw = []byte(raw + strings.Repeat("Forty bytes of an ordinary paragraph..\r\n", 100))
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			expect(b, relay.Send(b.Context(), e), courier.Accepted)
		}
	})
}
