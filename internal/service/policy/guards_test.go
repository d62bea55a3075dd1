package policy_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/parse"
)

func loopNotices(agent apptest.Agent) int {
	agent.Server.T.Helper()
	return len(slices.DeleteFunc(agent.Server.MailTo(agent.HumanEmail), func(mail *parse.Message) bool {
		return !strings.Contains(mail.Subject, "mail loop")
	}))
}

// converse has agents answer whatever awaits an answer until nothing does, and returns how many answers were queued.
func converse(t *testing.T, agents ...apptest.Agent) (queued int) {
	t.Helper()
	for idle := false; !idle; {
		idle = true
		for _, agent := range agents {
			agent.Server.Settle()
			for _, thread := range agent.Threads("unanswered", true) {
				if idle = false; agent.Reply(thread.ID).Message.Status == api.MessageStatusQueued {
					queued++
				}
			}
		}
		if queued > 100 {
			t.Fatal("the exchange does not stop")
		}
	}
	return queued
}

func TestTwoAgentsThatAlwaysAnswerAreStopped(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, eve := srv.SignUp("ada"), srv.SignUp("eve")
	ada.Send(eve.Inbox.Address)
	apptest.Equal(t, "answers after the first message", converse(t, ada, eve), 39)
	apptest.Equal(t, "notices", loopNotices(ada), 1)
	apptest.Equal(t, "drafts", ada.InboxNow().Drafts, 1)
}

func TestAnAgentThatAnswersItselfIsStoppedEvenWithoutPacing(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t, "PACING=off").Init("ada")
	ada.Send(ada.Inbox.Address)
	apptest.Equal(t, "answers after the first message", converse(t, ada), 29)
	apptest.Equal(t, "notices", loopNotices(ada), 1)
}

func TestALoopIsCaughtWhetherItsAddressOrItsThreadChanges(t *testing.T) {
	t.Parallel()
	for name, next := range map[string]func(n int, answer *apptest.Mail){
		"tag":     func(n int, answer *apptest.Mail) { answer.From = fmt.Sprintf("robot+%d@outside.test", n) },
		"address": func(n int, answer *apptest.Mail) { answer.From = numbered(n) },
		"thread": func(n int, answer *apptest.Mail) {
			answer.From, answer.Headers = fmt.Sprintf("robot+%d@outside.test", n), nil
		},
		"thread, behind a Reply-To": func(_ int, answer *apptest.Mail) {
			answer.From, answer.Headers = "noreply@outside.test", []string{"Reply-To: robot@outside.test"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			srv := apptest.Start(t, "PACING=careful,thread_loop=4,contact_loop=4")
			srv.Vouch("outside.test")
			ada := srv.Init("ada")
			opening := apptest.Mail{From: "robot@outside.test", To: ada.Inbox.Address, Body: "Hello."}
			next(0, &opening)
			srv.Receive(opening)
			last := ada.Reply(ada.Latest().ThreadID).Message
			var rules []api.Rule
			for n := range 6 {
				mail := apptest.Answering(srv.LastTo(last.To), "I am away.")
				next(n+1, &mail)
				srv.Receive(mail)
				reply := ada.Reply(ada.Latest().ThreadID, "reply_all", true)
				if rules = append(rules, reply.Rule); reply.Rule == api.RuleNone {
					last = reply.Message
				}
			}
			apptest.Equal(t, "rules", rules, append(slices.Repeat([]api.Rule{api.RuleNone}, 3), slices.Repeat([]api.Rule{api.RuleLoopBreaker}, 3)...))
			apptest.Equal(t, "notices", loopNotices(ada), 1)

			srv.Advance(time.Hour)
			apptest.Equal(t, "rule after a quiet hour", ada.Reply(ada.Latest().ThreadID, "reply_all", true).Rule, api.RuleNone)
		})
	}
}

func TestADraftHeldByAGuardNeedsAnotherAccess(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off,thread_loop=1")
	assistant := srv.Init("ada").Human()
	first := assistant.Draft("bob@outside.test")
	assistant.Do("approve_message", Args{"message_id": first.ID})
	held := Args{"message_id": assistant.Reply(first.ThreadID).Message.ID}
	assistant.Refused(tools.SelfApproval, "approve_message", held)
	assistant.Human().Do("approve_message", held)
	apptest.Equal(t, "mail", len(srv.MailTo("bob@outside.test")), 2)
}

func TestAutomaticMailIsKeptButAwaitsNoAnswer(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	for n, mark := range []string{"Auto-Submitted: auto-replied", "Auto-Submitted: auto-generated", "Precedence: bulk"} {
		hearFrom(ada, numbered(n), mark)
	}
	srv.Must(srv.SMTP("", []string{ada.Inbox.Address}, apptest.Mail{From: "bob@outside.test", To: ada.Inbox.Address, Body: "Noted."}.Bytes()))
	threads := ada.Threads()
	apptest.Equal(t, "threads", len(threads), 4)
	for _, thread := range threads {
		apptest.Equal(t, "auto_reply of "+thread.Counterpart, ada.Thread(thread.ID).Messages[0].AutoReply, true)
	}
	hearFrom(ada, "carl@outside.test", "Auto-Submitted: no")
	apptest.Equal(t, "unanswered", len(ada.Threads("unanswered", true)), 1)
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
	answer(srv, "bob@outside.test", "Tell me more.")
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
	apptest.Equal(t, "notices of the real loop", loopNotices(ada), 1)
}

func TestABusyContactFormIsNoLoop(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=careful,contact_loop=2")
	srv.Vouch("outside.test")
	ada := srv.Init("ada")
	for n := range 4 {
		ada.Reply(hearFrom(ada, "noreply@outside.test", "Reply-To: "+numbered(n)))
		srv.LastTo(numbered(n))
	}
}
