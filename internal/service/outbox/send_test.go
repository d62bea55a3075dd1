package outbox_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
)

type Args = apptest.Args

const bob = "bob@outside.test"

func TestMain(m *testing.M) { apptest.Main(m) }

func TestAMessageLeavesAsItWasWritten(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	const metadata, body = `{"n":12345678901234567890,"note":"<é>"}`, "Voilà.\n.\nFrom here = on"
	sent := ada.Send("Bob@Outside.test", "to_name", "Müller, Bob", "subject", "Été ☀", "text", body, "html", "<p>Voilà.</p>",
		"reply_to", "desk@home.test", "metadata", json.RawMessage(metadata))
	left := srv.LastTo("Bob@outside.test")
	apptest.Equal(t, "fields", []any{left.Subject, left.To, left.ReplyTo}, []any{"Été ☀", []string{"bob@outside.test"}, "desk@home.test"})
	apptest.Contains(t, "text", left.Text, body)
	apptest.Contains(t, "html", left.HTML, "<p>Voilà.</p>")
	apptest.Equal(t, "metadata in the mail", bytes.Contains(srv.Relay.Messages()[0].Raw, []byte("1234567890")), false)

	read := ada.Message(sent.Message.ID).Message
	apptest.Equal(t, "as read", []any{read.Status, read.Text, read.Untrusted, read.SentAt != nil}, []any{api.MessageStatusSent, body, false, true})
	apptest.Contains(t, "metadata", string(read.Metadata), `"n":12345678901234567890`)
}

func TestWhatShouldNotBeMailedIsRefused(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	for _, param := range []string{"subject", "text", "html"} {
		ada.Refused(tools.UnresolvedPlaceholder, "send_email", ada.Letter("bob@outside.test", param, "Dear {{name}}"))
		ada.Refused(tools.SecretInMessage, "send_email", ada.Letter("bob@outside.test", param, "Use "+ada.Key))
	}
	ada.Refused(tools.TestRecipientNotAllowed, "send_email", ada.Letter("bob@outside.test", "test", true))
	apptest.Equal(t, "dry run", ada.Send("bob@outside.test", "dry_run", true, "idempotency_key", "k").DryRun, true)
	apptest.Equal(t, "threads and mail", len(ada.Threads())+len(srv.MailTo("bob@outside.test")), 0)
	apptest.Equal(t, "replayed after a dry run", ada.Send("bob@outside.test", "idempotency_key", "k").Replayed, false)
}

func TestOneSendManyTimesAtOnceIsOneMessage(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	nodes := []*apptest.Server{srv, srv.Node()}
	for name, key := range map[string]any{"keyed": "order-1", "keyless": nil} {
		ada, to := srv.Init(name), name+"@outside.test"
		letter := ada.Letter(to, "idempotency_key", key)
		messages, replayed := map[id.Message]bool{}, []bool{}
		for _, result := range apptest.Race(20, func(i int) api.SendResult {
			c := ada.On(nodes[i%2])
			c.MCP = i%4 < 2
			return apptest.Decode[api.SendResult](t, c.Try("send_email", letter))
		}) {
			messages[result.Message.ID], replayed = true, append(replayed, result.Replayed)
		}
		apptest.Equal(t, name+": ids, first calls and mails", []int{len(messages), apptest.CountOf(replayed)[false], len(srv.MailTo(to))}, []int{1, 1, 1})
	}
}

func TestAnIdempotencyKeyHoldsPerSpaceAndTool(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	letter := ada.Letter("bob@outside.test", "metadata", json.RawMessage(`{"a":1,"b":2}`))
	send := func(c apptest.Client, args Args) api.SendResult {
		return apptest.Call[api.SendResult](c, "send_email", args)
	}
	first := send(ada.With("Idempotency-Key", "clé"), letter)
	srv.Advance(30 * clock.Day)

	for how, replay := range map[string]api.SendResult{
		"as an argument":         send(ada.OverMCP(), apptest.With(letter, "idempotency_key", "clé")),
		"against another header": send(ada.With("Idempotency-Key", "other"), apptest.With(letter, "idempotency_key", "clé")),
		"in Latin-1":             send(ada.With("Idempotency-Key", "cl\xe9"), letter), // as Python and Node send a header
		"by another access":      send(ada.Human().Client, apptest.With(letter, "idempotency_key", "clé")),
		"in another order":       send(ada.Client, apptest.With(letter, "idempotency_key", "clé", "metadata", json.RawMessage(`{"b":2, "a":1}`), "html", nil)),
	} {
		apptest.Equal(t, how, []any{replay.Replayed, replay.Message.ID}, []any{true, first.Message.ID})
	}
	ada.Refused(tools.IdempotencyConflict, "send_email", apptest.With(letter, "idempotency_key", "clé", "subject", "Other"))
	apptest.Equal(t, "on another tool", ada.Reply(first.Thread.ID, "idempotency_key", "clé").Replayed, false)
	apptest.Equal(t, "in another space", srv.Init("bea").Send("bob@outside.test", "idempotency_key", "clé").Replayed, false)
	ada.With("Idempotency-Key", "clé").Do("list_threads", Args{})
}

func TestARepeatThatIsMeantGoesOut(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	later := []any{"text", "Hello", "send_after", "2027-02-01"}
	ada.Do("cancel_message", Args{"message_id": ada.Send("carol@outside.test", later...).Message.ID})
	apptest.Equal(t, "after a cancellation", ada.Send("carol@outside.test", later...).Replayed, false)

	thread := ada.HearFrom("bob@outside.test").ThreadID
	yes := func(a apptest.Agent) bool { return a.Reply(thread, "text", "Yes").Replayed }
	apptest.Equal(t, "twice", []bool{yes(ada), yes(ada)}, []bool{false, true})
	srv.Receive(apptest.Answering(srv.LastTo("bob@outside.test"), "And in blue?"))
	apptest.Equal(t, "after a new question", yes(ada), false)
	apptest.Equal(t, "by another access", yes(ada.Human()), false)
	srv.Advance(2 * time.Minute)
	apptest.Equal(t, "two minutes on", yes(ada), false)
	apptest.Equal(t, "mails", len(srv.MailTo("bob@outside.test")), 4)
}

func TestAReplyCitesTheWholeChain(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	thread := ada.HearFrom("bob@outside.test", "Message-ID: <One@outside.test>").ThreadID
	ada.Reply(thread)
	second := srv.LastTo("bob@outside.test")
	third := apptest.Answering(second, "And then?")
	third.Headers = append(third.Headers, "Message-ID: <three@outside.test>")
	srv.Receive(third)
	ada.Do("cancel_message", Args{"message_id": ada.Reply(thread, "requires_approval", true).Message.ID}) // which Bob never saw
	ada.Reply(thread)

	fourth := srv.LastTo("bob@outside.test")
	apptest.Equal(t, "In-Reply-To", fourth.Header.Get("In-Reply-To"), "<three@outside.test>")
	apptest.Equal(t, "References", strings.Fields(fourth.Header.Get("References")),
		[]string{"<One@outside.test>", "<" + second.MessageID + ">", "<three@outside.test>"})
	apptest.Equal(t, "subject", fourth.Subject, "Re: A question")
}

func TestAnAnswerFollowsReplyTo(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	answer := ada.Reply(ada.HearFrom("noreply@shop.test", "Reply-To: Carol <carol@outside.test>").ThreadID)
	apptest.Equal(t, "result", []string{answer.Message.To, *answer.Thread.ReplyTo}, []string{"carol@outside.test", "carol@outside.test"})
	apptest.Equal(t, "mails", []int{len(srv.MailTo("carol@outside.test")), len(srv.MailTo("noreply@shop.test"))}, []int{1, 0})
}

func TestWhateverAStrangerWritesTheAnswerIsWellFormed(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	for i, fields := range []string{
		"Subject: =?utf-8?q?a=0D=0ABcc:_eve@outside.test?=",
		"Subject: {{name}} " + strings.Repeat("é", 2000),
		"Message-ID: <é\x01@outside.test>",
		"Message-ID: <" + strings.Repeat("a", 3000) + "@outside.test>",
		"Message-ID: <a@outside.test>\r\nReferences:" + strings.Repeat(" <b@outside.test>\r\n", 500) + " <c d@é>",
		"From: " + strings.Repeat("a", 3000) + " <bob5@outside.test>",
	} {
		bob := fmt.Sprintf("bob%d@outside.test", i)
		if !strings.HasPrefix(fields, "From") {
			fields += "\r\nFrom: " + bob
		}
		srv.Must(srv.SMTP(bob, []string{ada.Inbox.Address}, []byte(fields+"\r\n\r\nHello\r\n")))
		ada.Reply(ada.Latest().ThreadID)
		answer := srv.LastTo(bob)
		apptest.Equal(t, "recipients", append(answer.To, answer.Header["Bcc"]...), []string{bob})
		for line := range strings.Lines(string(srv.Relay.Messages()[i].Raw)) {
			if len(line) > 1000 || strings.ContainsFunc(line, func(r rune) bool { return r > '~' || r < '\t' }) { // RFC 5322 §2.1.1 and §2.2
				t.Errorf("in answer to %.40q: the line %.80q, of %d bytes", fields, line, len(line))
			}
		}
	}
}

func TestOnlyAuthorsAndTheSpaceCanBeCopied(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	bea, thread := ada.NewInbox("bea"), ada.Send("bob@outside.test").Thread.ID
	copying := func(cc string) Args { return Args{"thread_id": thread, "text": "Hello", "cc": []string{cc}} }
	ada.Refused(tools.CcNotAllowed, "reply_to_thread", copying(bea.Inbox.Address))
	srv.Receive(apptest.Answering(srv.LastTo("bob@outside.test"), "Hello"))
	ada.Refused(tools.CcNotAllowed, "reply_to_thread", copying("eve@outside.test"))
	ada.Do("reply_to_thread", copying(bea.Inbox.Address))
	apptest.Equal(t, "Cc", srv.LastTo("bob@outside.test").Cc, []string{bea.Inbox.Address})
	apptest.Contains(t, "the copy", bea.Latest().Text, "Hello")
}

func TestARepeatWithoutAKeyIsAReplayForTwoMinutes(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	first := ada.Send(ada.HumanEmail, "text", "Done.")
	again := ada.Send(ada.HumanEmail, "text", "Done.")
	apptest.Equal(t, "replayed, as the same message", again.Replayed && again.Message.ID == first.Message.ID, true)
	srv.Advance(2 * time.Minute)
	ada.Send(ada.HumanEmail, "text", "Done.")
	apptest.Equal(t, "mail", len(srv.MailTo(ada.HumanEmail)), 2)
}

func TestADryRunNamesTheRuleAndChangesNothing(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=careful,thread_loop=1")
	ada := srv.SignUp("ada")
	thread := ada.Send("bob@outside.test").Thread.ID
	srv.Answer("bob@outside.test", "Tell me more.")
	state := func() (all []string) {
		srv.Settle()
		for _, tool := range []string{"list_threads", "list_drafts", "list_events", "list_inboxes"} {
			all = append(all, string(ada.Do(tool, Args{}).Body))
		}
		return append(all, fmt.Sprint(len(srv.Relay.Messages()), apptest.Call[api.InboxStatusResult](ada, "inbox_status", Args{}).Trial.Used))
	}
	before := state()

	letter := ada.Letter("carl@outside.test", "idempotency_key", "once", "dry_run", true)
	dry := apptest.Call[api.SendResult](ada, "send_email", letter)
	apptest.Equal(t, "dry_run", dry.DryRun, true)
	apptest.Equal(t, "rule", dry.Rule, api.RuleSpacing)
	apptest.Equal(t, "rule of a draft", ada.Send("dan@outside.test", "dry_run", true, "requires_approval", true).Rule, api.RuleApprovalRequested)
	apptest.Equal(t, "rule of a reply", ada.Reply(thread, "dry_run", true).Rule, api.RuleLoopBreaker)
	ada.Refused(tools.DuplicateRecipient, "send_email", ada.Letter("bob@outside.test", "dry_run", true))
	ada.Refused(tools.NotFound, "get_message", Args{"message_id": dry.Message.ID})
	apptest.Equal(t, "state", state(), before)

	letter["dry_run"] = false
	sent := apptest.Call[api.SendResult](ada, "send_email", letter)
	apptest.Equal(t, "replayed, dry_run", []bool{sent.Replayed, sent.DryRun}, []bool{false, false})
	apptest.Equal(t, "estimate", sent.EstimatedSendAt, dry.EstimatedSendAt)
	ada.Reply(thread)
	apptest.Equal(t, "notices of the real loop", len(ada.Told("mail loop")), 1)
}
