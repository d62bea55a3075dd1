package message_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func TestWorkersNeverClaimTheSameThread(t *testing.T) {
	_, ada := start(t)
	boxes := []apptest.Agent{ada, ada.NewInbox("bea")}
	want := make([]string, 4) // the workers that get nothing
	for i := range 8 {
		want = append(want, fmt.Sprint(i))
		post(boxes[i%2], bob, fmt.Sprint(i), "Help")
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

func TestALeaseThatWasTakenOverCannotAnswer(t *testing.T) {
	srv, ada := start(t)
	post(ada, bob, "oldest", "Help")
	post(ada, bob, "newer", "Help")
	slow := call[api.Lease](ada, "claim_thread", "lease_seconds", 60)
	srv.Clock.Jump(61 * time.Second)
	quick := call[api.Lease](ada, "claim_thread")
	apptest.Equal(t, "both leases", []string{slow.Thread.Subject, quick.Thread.Subject}, []string{"oldest", "oldest"})

	ada.Refused(tools.ClaimLost, "reply_to_thread", Args{"thread_id": slow.Thread.ID, "text": "Late", "claim": slow.Claim})
	answer := Args{"thread_id": quick.Thread.ID, "text": "Here", "claim": quick.Claim}
	ada.Do("reply_to_thread", answer)
	apptest.Equal(t, "a retry is a replay", apptest.Call[api.SendResult](ada, "reply_to_thread", answer).Replayed, true)
	apptest.Equal(t, "answers", len(srv.MailTo(bob)), 1)
	apptest.Equal(t, "next", call[api.Lease](ada, "claim_thread").Thread.Subject, "newer")
}

func TestNoWorkerIsGivenAThreadThatNeedsNoAnswer(t *testing.T) {
	srv, ada := start(t)
	post(ada, "news@outside.test", "automatic", "Away", "Auto-Submitted: auto-replied")
	ada.Send(bob)
	srv.Receive(apptest.Answering(srv.LastTo(bob), "STOP"))
	apptest.Equal(t, "lease", call[api.Lease](ada, "claim_thread"), api.Lease{})
}

func TestAFollowUpEndsTheLeaseSoThatNoAnswerBuriesIt(t *testing.T) {
	_, ada := start(t)
	post(ada, bob, "Order", "Please ship it.", "Message-ID: <order@outside.test>")
	first := call[api.Lease](ada, "claim_thread")
	followUp(ada, "No, cancel it.")

	ada.Refused(tools.ClaimLost, "reply_to_thread", Args{"thread_id": first.Thread.ID, "text": "Shipped.", "claim": first.Claim})
	second := call[api.Lease](ada, "claim_thread")
	apptest.Equal(t, "messages in the thread leased again", second.Thread.MessageCount, 2)
	ada.Reply(second.Thread.ID, "claim", second.Claim)
}

func TestAThreadIsAnsweredOrClosedOnlyAsItWasRead(t *testing.T) {
	_, ada := start(t)
	elsewhere := hear(ada, "Another matter.")
	post(ada, bob, "Order", "Please ship it.", "Message-ID: <order@outside.test>")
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
	restarted := call[api.Arrivals](ada, "wait_for_message")
	apptest.Equal(t, "what a wait without a cursor gives", each(restarted.Messages, func(m api.Message) string { return m.Text }), []string{"Another matter."})
}

func followUp(to apptest.Agent, body string, headers ...string) api.Message {
	to.Server.T.Helper()
	return hear(to, body, append(headers, "In-Reply-To: <order@outside.test>")...)
}
