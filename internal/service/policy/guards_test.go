package policy_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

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
	apptest.Equal(t, "notices", len(ada.Told("mail loop")), 1)
	apptest.Equal(t, "drafts", ada.InboxNow().Drafts, 1)
}

func TestAnAgentThatAnswersItselfIsStoppedEvenWithoutPacing(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t, "PACING=off").Init("ada")
	ada.Send(ada.Inbox.Address)
	apptest.Equal(t, "answers after the first message", converse(t, ada), 29)
	apptest.Equal(t, "notices", len(ada.Told("mail loop")), 1)
}

func TestALoopIsCaughtWhetherItsAddressOrItsThreadChanges(t *testing.T) {
	t.Parallel()
	for name, next := range map[string]func(n int, answer *apptest.Mail){
		"tag":     func(n int, answer *apptest.Mail) { answer.From = fmt.Sprintf("robot+%d@outside.test", n) },
		"address": func(n int, answer *apptest.Mail) { answer.From = apptest.Numbered(n) },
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
			apptest.Equal(t, "notices", len(ada.Told("mail loop")), 1)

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
		ada.HearFrom(apptest.Numbered(n), mark)
	}
	srv.Must(srv.SMTP("", []string{ada.Inbox.Address}, apptest.Mail{From: "bob@outside.test", To: ada.Inbox.Address, Body: "Noted."}.Bytes()))
	threads := ada.Threads()
	apptest.Equal(t, "threads", len(threads), 4)
	for _, thread := range threads {
		apptest.Equal(t, "auto_reply of "+thread.Counterpart, ada.Thread(thread.ID).Messages[0].AutoReply, true)
	}
	ada.HearFrom("carl@outside.test", "Auto-Submitted: no")
	apptest.Equal(t, "unanswered", len(ada.Threads("unanswered", true)), 1)
}

func TestABusyContactFormIsNoLoop(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=careful,contact_loop=2")
	srv.Vouch("outside.test")
	ada := srv.Init("ada")
	for n := range 4 {
		ada.Reply(ada.HearFrom("noreply@outside.test", "Reply-To: "+apptest.Numbered(n)).ThreadID)
		srv.LastTo(apptest.Numbered(n))
	}
}
