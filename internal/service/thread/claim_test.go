package thread_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func claim(agent apptest.Agent, args ...any) api.Lease {
	agent.Server.T.Helper()
	return apptest.Ask[api.Lease](agent, "claim_thread", args...)
}

func TestWorkersNeverClaimTheSameThread(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	boxes := []apptest.Agent{ada, ada.NewInbox("bea")}
	want := make([]string, 4) // the workers that get nothing
	for i := range 8 {
		want = append(want, fmt.Sprint(i))
		boxes[i%2].Deliver(bob, fmt.Sprint(i), "Help")
	}
	got := make([]string, len(want))
	var workers sync.WaitGroup
	for i := range got {
		workers.Go(func() {
			if lease := apptest.Decode[api.Lease](t, ada.Try("claim_thread", Args{})); lease.Thread != nil {
				got[i] = lease.Thread.Subject
			}
		})
	}
	workers.Wait()
	apptest.Equal(t, "claimed", slices.Sorted(slices.Values(got)), want)
}

func TestAClaimThatWasTakenOverCannotAnswer(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	ada.Deliver(bob, "oldest", "Help")
	ada.Deliver(bob, "newer", "Help")
	slow := claim(ada, "lease_seconds", 60)
	srv.Clock.Jump(61 * time.Second)
	quick := claim(ada)
	apptest.Equal(t, "both claims", []string{slow.Thread.Subject, quick.Thread.Subject}, []string{"oldest", "oldest"})

	ada.Refused(tools.ClaimLost, "reply_to_thread", Args{"thread_id": slow.Thread.ID, "text": "Late", "claim": slow.Claim})
	answer := Args{"thread_id": quick.Thread.ID, "text": "Here", "claim": quick.Claim}
	ada.Do("reply_to_thread", answer)
	apptest.Equal(t, "a retry is a replay", apptest.Call[api.SendResult](ada, "reply_to_thread", answer).Replayed, true)
	apptest.Equal(t, "answers", len(srv.MailTo(bob)), 1)
	apptest.Equal(t, "next", claim(ada).Thread.Subject, "newer")
}

func TestNoWorkerIsGivenAThreadThatNeedsNoAnswer(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	ada.Deliver("news@outside.test", "automatic", "Away", "Auto-Submitted: auto-replied")
	ada.Send(bob)
	srv.Receive(apptest.Answering(srv.LastTo(bob), "STOP"))
	apptest.Equal(t, "claim", claim(ada), api.Lease{})
}

func TestAFollowUpEndsTheClaimSoThatNoAnswerBuriesIt(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	ada.Deliver(bob, "Order", "Please ship it.", "Message-ID: <order@outside.test>")
	first := claim(ada)
	followUp(ada, "No, cancel it.")

	ada.Refused(tools.ClaimLost, "reply_to_thread", Args{"thread_id": first.Thread.ID, "text": "Shipped.", "claim": first.Claim})
	second := claim(ada)
	apptest.Equal(t, "messages in the thread claimed again", second.Thread.MessageCount, 2)
	ada.Reply(second.Thread.ID, "claim", second.Claim)
}

func TestAThreadIsAnsweredOrClosedOnlyAsItWasRead(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	elsewhere := ada.HearBob("Another matter.")
	ada.Deliver(bob, "Order", "Please ship it.", "Message-ID: <order@outside.test>")
	order := ada.Latest()
	change := followUp(ada, "No, cancel it.")
	answer := func(read api.Message, text string) Args {
		return Args{"thread_id": order.ThreadID, "last_message_id": read.ID, "text": text, "requires_approval": true}
	}

	ada.Refused(tools.InvalidArgument, "reply_to_thread", answer(elsewhere, "Shipped."))
	ada.Refused(tools.ThreadChanged, "reply_to_thread", answer(order, "Shipped."))
	ada.Refused(tools.ThreadChanged, "close_thread", Args{"thread_id": order.ThreadID, "last_message_id": order.ID})

	followUp(ada, "I am away.", "Auto-Submitted: auto-replied")
	draft := apptest.Call[api.SendResult](ada, "reply_to_thread", answer(change, "Cancelled.")).Message
	apptest.Equal(t, "a retry is a replay", apptest.Call[api.SendResult](ada, "reply_to_thread", answer(change, "Cancelled.")).Replayed, true)
	ada.Refused(tools.ThreadChanged, "reply_to_thread", answer(change, "It is cancelled."))

	ada.Do("cancel_message", Args{"message_id": draft.ID})
	ada.Do("close_thread", Args{"thread_id": order.ThreadID, "last_message_id": change.ID})
	restarted := apptest.Ask[api.Arrivals](ada, "wait_for_message")
	apptest.Equal(t, "what a wait without a cursor gives", apptest.Each(restarted.Messages, func(m api.Message) string { return m.Text }), []string{"Another matter."})
}

func followUp(to apptest.Agent, body string, headers ...string) api.Message {
	to.Server.T.Helper()
	return to.HearBob(body, append(headers, "In-Reply-To: <order@outside.test>")...)
}

func TestAnEscalatedThreadIsTheHumansUntilTheyGiveItBack(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		const note, instruction = "He wants 20% off.", "Offer 10% at most."
		human := ada.Human()
		first := ada.Hear(Mail{From: bob})
		thread := first.ThreadID
		ada.Refused(tools.ClaimLost, "escalate_thread", Args{"thread_id": thread, "note": note, "claim": "another"})
		ada.Refused(tools.InvalidArgument, "escalate_thread", Args{"thread_id": thread, "note": " "})
		human.Refused(tools.NotEscalated, "return_thread", Args{"thread_id": thread, "instruction": instruction})
		ada.Do("escalate_thread", Args{"thread_id": thread, "note": note, "claim": claim(ada).Claim})

		ada.Hear(Mail{From: bob, Body: "Well?", Headers: ada.Citing(first)})
		ada.Refused(tools.ThreadChanged, "escalate_thread", Args{"thread_id": thread, "note": note, "last_message_id": first.ID})
		apptest.Equal(t, "for agents", []any{claim(ada).Thread == nil, len(ada.Threads("unanswered", true)), ada.Thread(thread).Thread.Unanswered}, []any{true, 0, false})
		holding := ada.Reply(thread, "text", "I am asking.")
		pending := apptest.Call[api.ActivityReport](human, "activity_report", Args{}).Pending
		apptest.Equal(t, "for the human", []any{pending.Replies.Count, pending.Escalations.Count, pending.Escalations.Items[0].Escalation.Note, len(ada.Threads("escalated", true))}, []any{0, 1, note, 1})

		for range 3 {
			srv.Advance(6 * time.Minute)
		}
		told := ada.Told("needs you")
		apptest.Equal(t, "mails to the human", len(told), 1)
		apptest.Lacks(t, "their text", strings.Join(told, ""), note)

		ada.Refused(tools.Forbidden, "return_thread", Args{"thread_id": thread, "instruction": instruction})
		var (
			waiting        sync.WaitGroup
			waited, leased apptest.Answer
		)
		waiting.Go(func() { waited = ada.Try("wait_for_message", Args{"after": holding.Cursor, "timeout_seconds": 20}) })
		waiting.Go(func() { leased = ada.Try("claim_thread", Args{"timeout_seconds": 20}) })
		human.Do("return_thread", Args{"thread_id": thread, "instruction": instruction})
		waiting.Wait()
		apptest.Contains(t, "the wait", string(waited.Body), instruction, thread.String())
		apptest.Contains(t, "the claim", string(leased.Body), thread.String())
		apptest.Contains(t, "after a restart", string(ada.Do("wait_for_message", Args{"timeout_seconds": 0}).Body), instruction)
		apptest.Lacks(t, "a wait for a sender", string(ada.Do("wait_for_message", Args{"timeout_seconds": 0, "from": bob}).Body), instruction)

		read := ada.Thread(thread)
		apptest.Equal(t, "in the thread", []any{(*read.Escalations)[0].Instruction, read.Thread.Unanswered, len(read.Messages)}, []any{new(instruction), true, 3})
		apptest.Equal(t, "the answer", srv.Reached(ada.Reply(thread, "claim", apptest.Decode[api.Lease](t, leased).Claim).Message), []string{bob})
		for _, m := range srv.Relay.Messages() {
			apptest.Lacks(t, "mail", string(m.Raw), "Offer 10", "wants 20")
		}
		feed := apptest.Call[api.EventFeed](ada, "event_feed", Args{"types": []string{"mail.thread.escalated", "mail.thread.returned"}})
		apptest.Equal(t, "events", len(feed.Events), 2)
	})
}

func TestOnlyTheHumanEndsAnEscalation(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, _ *apptest.Server, ada apptest.Agent) {
		human := ada.Human()
		for tool, args := range map[string]Args{"reply_to_thread": {"text": "I will handle it."}, "close_thread": {}} {
			thread := ada.Hear(Mail{From: bob}).ThreadID
			ada.Do("escalate_thread", Args{"thread_id": thread, "note": "Yours."})
			ada.Do("close_thread", Args{"thread_id": thread})
			apptest.Equal(t, "after the agent", ada.Thread(thread).Thread.Escalated, true)
			args["thread_id"] = thread
			human.Do(tool, args)
			read := ada.Thread(thread)
			apptest.Equal(t, "after "+tool, []bool{read.Thread.Escalated, read.Thread.Unanswered, (*read.Escalations)[0].EndedAt != nil}, []bool{false, false, true})
		}
	})
}

func TestAClaimSkipsTheArchiveAndKeepsToItsLabel(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, _ *apptest.Server, ada apptest.Agent) {
		archived, plain, billing := ada.Hear(Mail{From: bob}).ThreadID, ada.Hear(Mail{From: carol}).ThreadID, ada.Hear(Mail{From: dan}).ThreadID
		ada.Do("classify_thread", Args{"thread_id": archived, "archived": true, "labels": []string{"billing"}})
		ada.Do("classify_thread", Args{"thread_id": billing, "labels": []string{"billing"}})
		apptest.Equal(t, "by label", claim(ada, "label", "billing").Thread.ID, billing)
		lease := claim(ada)
		apptest.Equal(t, "the oldest other", lease.Thread.ID, plain)
		apptest.Equal(t, "none, at the timeout", claim(ada, "timeout_seconds", 1).Thread, nil)
		ada.Refused(tools.ClaimLost, "close_thread", Args{"thread_id": billing, "claim": lease.Claim})
		ada.Do("close_thread", Args{"thread_id": plain, "claim": lease.Claim})
	})
}
