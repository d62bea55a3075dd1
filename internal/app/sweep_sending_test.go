package app_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/service/billing/stripetest"
)

// sender is an agent with, for each tool that sends mail, a call that would write to someone who has asked for nothing:
// Dan for the first time, or Carol again.
type sender struct {
	apptest.Agent
	carol id.Thread
	calls map[string]Args
}

// newSender needs a server that neither paces nor sells plans.
func newSender(a apptest.Agent) sender {
	a.Server.T.Helper()
	const carol, dan = "carol@outside.test", "dan@outside.test"
	f := &fixture{Agent: a.Human(), values: Args{}}
	receiveInvitation(f)
	f.Do("delete_thread", Args{"thread_id": f.Latest().ThreadID, "confirm": true}) // or Carol would have asked
	meeting := Args{"inbox_id": a.Inbox.ID, "summary": "Review", "start": "2027-03-01T14:00"}
	planned := apptest.Call[api.CalendarChange](f, "save_calendar_event", apptest.With(meeting, "attendees", []string{carol}))
	a.Server.Settle()
	return sender{f.Agent, planned.Messages[0].ThreadID, map[string]Args{
		"send_email":            a.Letter(dan),
		"reply_to_thread":       {"thread_id": planned.Messages[0].ThreadID, "text": "Any news?"},
		"forward_message":       {"message_id": a.HearFrom("bob@elsewhere.test").ID, "to": dan},
		"save_calendar_event":   apptest.With(meeting, "attendees", []string{dan}),
		"cancel_calendar_event": {"inbox_id": a.Inbox.ID, "uid": planned.Event.UID},
		"respond_to_invitation": {"inbox_id": a.Inbox.ID, "uid": f.values["uid"], "answer": "accepted"},
	}}
}

// allRefuse makes each call, which must be refused and change nothing.
func (s sender) allRefuse(code tools.Code) {
	s.Server.T.Helper()
	s.Server.Settle()
	before := s.JournalHead()
	for tool, args := range s.calls {
		s.Refused(code, tool, args)
	}
	apptest.Equal(s.Server.T, "the journal after "+string(code), s.JournalHead(), before)
}

// restart restarts the senders' server with other settings.
func restart(senders []*sender, settings ...string) {
	senders[0].Server.Stop()
	node := senders[0].Server.Node(settings...)
	for _, s := range senders {
		s.Server = node
	}
}

func TestEveryToolThatSendsKeepsToBlocksCapsAndSuspensions(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada := newSender(srv.Init("ada"))

	capped := ada
	capped.Key = apptest.Call[api.IssuedKey](ada, "create_key", Args{"name": "bot", "daily_cap": 1}).APIKey
	draft := capped.Draft("erin@outside.test")
	capped.allRefuse(tools.KeyDailyCap)

	ada.Do("set_sender_rules", Args{"inbox_id": ada.Inbox.ID, "write_block": []string{"outside.test"}})
	ada.allRefuse(tools.RecipientNotAllowed)
	ada.Refused(tools.RecipientNotAllowed, "approve_message", Args{"message_id": draft.ID, "revision": draft.Revision})

	ada.Do("add_suppression", Args{"address": "@outside.test"})
	ada.allRefuse(tools.RecipientSuppressed)

	ada.Suspend()
	ada.allRefuse(tools.InboxSuspended)
}

func TestNothingIsSentOrNamedOnADomainThatIsNotInOrder(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	alias := func(addr string) Args {
		return Args{"inbox_id": ada.Inbox.ID, "display_name": "Ada", "aliases": []string{addr}}
	}
	ada.Do("add_domain", Args{"domain": "pending.test"})
	ada.Refused(tools.DomainNotVerified, "update_inbox", alias("ada@pending.test"))

	ada.OwnDomain("shop.test")
	sales := newSender(ada.NewInbox("sales"))
	srv.DNS.Remove("shop.test", "MX")
	srv.Advance(24 * time.Hour)
	sales.allRefuse(tools.DomainSuspended)
	ada.Refused(tools.DomainSuspended, "update_inbox", alias("ada@shop.test"))
}

func TestEveryToolThatSendsKeepsToPacing(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada, twice, newcomer := newSender(srv.Init("ada")), newSender(srv.Init("linus")), newSender(srv.SignUp("grace"))
	restart([]*sender{&ada, &twice, &newcomer}, "PACING=careful,warmup=2,backlog=2")

	for n := range 3 {
		newcomer.Send(fmt.Sprintf("person%d@outside.test", n), "send_after", "2027-02-01")
	}
	newcomer.allRefuse(tools.TrialLimit)

	for n := range 4 {
		ada.Draft(fmt.Sprintf("person%d@outside.test", n))
	}
	ada.allRefuse(tools.QueueFull)

	// With no thread left to follow up in, whatever goes to Carol is a first message too.
	twice.Do("delete_thread", Args{"thread_id": twice.carol, "confirm": true})
	delete(twice.calls, "reply_to_thread")
	twice.Draft("carol+news@outside.test")
	twice.Draft("dan+news@outside.test")
	twice.allRefuse(tools.DuplicateRecipient)
}

func TestEveryToolThatSendsNeedsAPlanThenAnOwnDomain(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada, provider := newSender(srv.SignUp("ada")), stripetest.Start(t, srv.Clock.Now)
	restart([]*sender{&ada}, provider.Settings()...)
	ada.allRefuse(tools.PaymentRequired)

	link, err := url.Parse(*apptest.Call[api.SubscribeResult](ada, "subscribe", Args{}).PaymentURL)
	srv.Must(err)
	visitor := ada.Server.Client("")
	provider.Pay(visitor.Post(link.Path, link.Query()).Header.Get("Location"))
	event, signature := provider.Event()
	visitor.With("Stripe-Signature", signature).Fetch(http.MethodPost, "/stripe/events", event)
	ada.allRefuse(tools.OwnDomainRequired)
}

func TestAnAnswerAndAForwardAreHeldToTheirContentAndTheirKey(t *testing.T) {
	t.Parallel()
	ada := newSender(apptest.Start(t, "PACING=off").Init("ada"))
	for _, tool := range []string{"reply_to_thread", "forward_message"} {
		args := apptest.With(ada.calls[tool], "idempotency_key", "once")
		ada.Refused(tools.SecretInMessage, tool, apptest.With(args, "text", ada.Key))
		ada.Do(tool, args)
		ada.Refused(tools.IdempotencyConflict, tool, apptest.With(args, "text", "Something else."))
	}
	ada.Refused(tools.SecretInMessage, "respond_to_invitation", apptest.With(ada.calls["respond_to_invitation"], "comment", ada.Key))
}
