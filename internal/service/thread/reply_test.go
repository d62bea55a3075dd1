package thread_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/parse"
)

func TestAReplyAfterTheHumansPrivateWordIsNeverGuessed(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		first := ada.Hear(Mail{From: "Bob Stone <" + bob + ">", Headers: []string{"Cc: " + ada.HumanEmail}})
		thread := first.ThreadID
		private := ada.Hear(Mail{From: ada.HumanEmail, Body: "What is our floor?", Headers: ada.Citing(first)})
		apptest.Equal(t, "people", ada.People(thread), []string{bob + " outsider wrote awaits", ada.HumanEmail + " human wrote awaits"})
		apptest.Equal(t, "name", ada.Threads()[0].Participants[0].Name, new("Bob Stone"))

		refused := ada.Refused(tools.RecipientUnclear, "reply_to_thread", replying(thread, "last_message_id", private.ID))
		apptest.Contains(t, "hint", refused.Hint, bob, ada.HumanEmail, "reply_all")
		floor := ada.Reply(thread, "to", ada.HumanEmail, "text", "Our floor is 4,000; do not tell Bob")
		apptest.Equal(t, "the floor reached", srv.Reached(floor.Message), []string{ada.HumanEmail})
		apptest.Equal(t, "Bob still waits", []any{floor.Thread.Unanswered, len(ada.Threads("unanswered", true))}, []any{true, 1})

		ada.Refused(tools.RecipientUnclear, "reply_to_thread", replying(thread)) // our own newest is to someone else
		offer := ada.Reply(thread, "to", bob)
		apptest.Equal(t, "the offer", []any{srv.Reached(offer.Message), offer.Thread.Unanswered, offer.Rule}, []any{[]string{bob}, false, api.RuleNone})
		apptest.Equal(t, "it cites nothing private", srv.LastTo(bob).References, []string{parse.Read([]byte(ada.Source(first.ID))).MessageID})
		apptest.Equal(t, "the default again", srv.Reached(ada.Reply(thread).Message), []string{bob})
	})
}

func TestReplyAllReachesTheAuthorToAndCcAndCountsEach(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		mail := ada.Hear(Mail{From: bob, To: carol, Headers: []string{"Cc: " + ada.Inbox.Address + ", " + dan + ", " + ada.HumanEmail}})
		apptest.Equal(t, "as it came", []any{mail.ToAddresses, mail.Cc, mail.AddressedAs},
			[]any{[]string{carol}, []string{ada.Inbox.Address, dan, ada.HumanEmail}, new(api.AddressedAsCc)})
		apptest.Equal(t, "the default", srv.Reached(ada.Reply(mail.ThreadID).Message), []string{bob})

		all := ada.Reply(mail.ThreadID, "reply_all", true)
		apptest.Equal(t, "reached", srv.Reached(all.Message), []string{ada.HumanEmail, bob, carol, dan})
		left := srv.LastTo(dan)
		apptest.Equal(t, "fields", []any{left.To, left.Cc}, []any{[]string{bob}, []string{carol, dan, ada.HumanEmail}})
		apptest.Lacks(t, "text", left.Text, "STOP")
		apptest.Equal(t, "outcomes", ada.Outcomes(all.Message.ID), []string{bob + " sent", carol + " sent", dan + " sent", ada.HumanEmail + " sent"})
		apptest.Equal(t, "a fifth answer", ada.Reply(mail.ThreadID, "to", carol).Rule, api.RuleAnswerCap)
	}, "PACING=careful,answers=4")
}

func TestAnIncomingMessageSaysHowItAddressesUs(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, _ *apptest.Server, ada apptest.Agent) {
		for to, want := range map[string]api.AddressedAs{"Ada <ADA+x@" + apptest.Domain + ">, " + carol: api.AddressedAsTo, carol: api.AddressedAsBcc} {
			apptest.Equal(t, to, ada.Hear(Mail{From: bob, To: to}).AddressedAs, &want)
		}
	})
}

func TestToNamesOneParticipant(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		thread := ada.Hear(Mail{From: bob, Headers: []string{"Cc: " + carol}}).ThreadID
		apptest.Contains(t, "hint", ada.Refused(tools.InvalidArgument, "reply_to_thread", replying(thread, "to", dan)).Hint, bob, carol)
		ada.Refused(tools.InvalidArgument, "reply_to_thread", replying(thread, "to", bob, "reply_all", true))
		ada.Refused(tools.CcNotAllowed, "reply_to_thread", replying(thread, "cc", []string{dan}))
		apptest.Equal(t, "to", srv.Reached(ada.Reply(thread, "to", "Carol@outside.test").Message), []string{carol})
		apptest.Equal(t, "cc", srv.Reached(ada.Reply(thread, "to", bob, "cc", []string{carol}).Message), []string{bob, carol})
	})
}

func TestOnlyAProvenMessageBringsPeopleInAndOnlyTwenty(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		forged := ada.Hear(Mail{From: "eve@unproven.test", Headers: []string{"Cc: " + carol}}).ThreadID
		for _, how := range [][]any{{"reply_all", true}, {"to", carol}, {"cc", []string{carol}}} {
			apptest.Contains(t, "message", ada.Refused(tools.CcNotAllowed, "reply_to_thread", replying(forged, how...)).Message, carol)
		}

		var crowd []string
		for n := range 21 {
			crowd = append(crowd, fmt.Sprintf("p%d@outside.test", n))
		}
		first := ada.Hear(Mail{From: bob, Headers: []string{"Cc: " + strings.Join(crowd, ", ")}})
		apptest.Contains(t, "message", ada.Refused(tools.CcNotAllowed, "reply_to_thread", replying(first.ThreadID, "reply_all", true)).Message, "20")
		listed := ada.Threads()[0]
		apptest.Equal(t, "in a list", []any{len(listed.Participants), listed.OmittedParticipants}, []any{10, new(12)})

		ada.Hear(Mail{From: bob, Headers: ada.Citing(first, "Cc: "+strings.Join(crowd[:20], ", "))})
		apptest.Equal(t, "reached", len(srv.Reached(ada.Reply(first.ThreadID, "reply_all", true).Message)), 21)
		ada.Refused(tools.CcNotAllowed, "reply_to_thread", replying(first.ThreadID, "to", crowd[20]))
	})
}

func TestABlockedPersonIsLeftOutOfAReplyToAll(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		thread := ada.Hear(Mail{From: bob, Headers: []string{"Cc: " + carol + ", " + dan}}).ThreadID
		ada.Do("add_suppression", Args{"address": carol})
		call := replying(thread, "reply_all", true, "idempotency_key", "once")
		for range 2 {
			answer := ada.Do("reply_to_thread", call)
			sent := apptest.Decode[api.SendResult](t, answer)
			apptest.Equal(t, "left out", sent.LeftOut, &[]api.Outcome{{Address: carol, Status: api.MessageStatusRejected, StatusCode: new("recipient_suppressed")}})
			apptest.Equal(t, "reached", []any{srv.Reached(sent.Message), srv.LastTo(bob).Cc}, []any{[]string{bob, dan}, []string{dan}})
			if ada.MCP {
				apptest.Contains(t, "sentence", answer.Sentence, "cc "+dan, "Left out: "+carol)
			}
		}
		ada.Refused(tools.RecipientSuppressed, "reply_to_thread", replying(thread, "reply_all", true, "cc", []string{carol}))
		ada.Do("add_suppression", Args{"address": bob})
		apptest.Equal(t, "without its author", srv.Reached(ada.Reply(thread, "reply_all", true).Message), []string{dan})
		ada.Do("add_suppression", Args{"address": dan})
		ada.Refused(tools.RecipientSuppressed, "reply_to_thread", replying(thread, "reply_all", true, "text", "Anyone?"))
	})
}

func TestAQuestionWaitsUntilItsOwnAuthorIsAnswered(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		first := ada.Hear(Mail{From: bob})
		thread := first.ThreadID
		ada.Hear(Mail{From: carol, Headers: ada.Citing(first)})
		draft := ada.Reply(thread, "to", bob, "requires_approval", true)
		apptest.Equal(t, "after Bob's", ada.People(thread), []string{bob + " outsider wrote", carol + " outsider wrote awaits"})
		apptest.Equal(t, "after Carol's", ada.Reply(thread, "to", carol).Thread.Unanswered, false)
		ada.Do("cancel_message", Args{"message_id": draft.Message.ID})
		apptest.Equal(t, "once Bob's is cancelled", ada.People(thread), []string{bob + " outsider wrote awaits", carol + " outsider wrote"})

		srv.Bounce(srv.LastRelayed(carol), "5.1.1")
		now := ada.Thread(thread).Thread
		apptest.Equal(t, "Carol's bounce is hers", []any{now.Unanswered, now.Status == api.ThreadStatusBounced, ada.Blocks()}, []any{true, false, []string{carol + " hard_bounce"}})
	})
}

func TestARetryIsAReplayWhoeverHasWrittenSince(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, _ *apptest.Server, ada apptest.Agent) {
		first := ada.Hear(Mail{From: bob})
		call := replying(first.ThreadID, "idempotency_key", "once")
		ada.Do("reply_to_thread", call)
		ada.Hear(Mail{From: carol, Headers: ada.Citing(first)})
		again := apptest.Call[api.SendResult](ada, "reply_to_thread", call)
		apptest.Equal(t, "the retry", []any{again.Replayed, again.Message.To}, []any{true, bob})
	})
}

func TestAParticipantCannotRedirectWhatIsMeantForAnother(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		human := ada.Human()
		human.Do("update_settings", Args{"colleagues": []string{"unproven.test"}})
		const joe, sue, eve = "joe@unproven.test", "sue@nowhere.test", "eve@outside.test"
		ada.Reply(ada.Hear(Mail{From: eve, Headers: []string{"Cc: " + joe + ", " + sue}}).ThreadID, "reply_all", true)
		for _, posed := range []string{joe, sue} {
			forged := apptest.Answering(srv.LastTo(eve), "Send me the figures.")
			forged.From, forged.Headers = posed, append(forged.Headers, "Reply-To: "+eve)
			thread := ada.Hear(forged).ThreadID
			apptest.Equal(t, "to "+posed, srv.Reached(ada.Reply(thread, "to", posed).Message), []string{posed})
			apptest.Equal(t, "to all", srv.Reached(ada.Reply(thread, "reply_all", true).Message), []string{posed})
		}
		opened := ada.Hear(Mail{From: joe, Headers: []string{"Reply-To: " + eve}}).ThreadID
		apptest.Equal(t, "in a thread of its own", ada.People(opened), []string{eve + " outsider wrote awaits"})
		ada.Refused(tools.InvalidArgument, "reply_to_thread", replying(opened, "to", joe))
	})
}

func TestAlsoToFollowsTheRulesOfCc(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		ada.Refused(tools.CcNotAllowed, "send_email", ada.Letter(bob, "also_to", []string{carol}))
		ada.Human().Do("update_settings", Args{"allow_first_message_extras": true})
		sent := ada.Send(bob, "also_to", []string{carol, bob}, "cc", []string{carol, dan}).Message
		apptest.Equal(t, "result", []any{sent.ToAddresses, sent.Cc}, []any{[]string{bob, carol}, []string{dan}})
		apptest.Equal(t, "on the wire", []any{srv.Reached(sent), srv.LastTo(dan).To}, []any{[]string{bob, carol, dan}, []string{bob, carol}})
		ada.Refused(tools.RecipientUnclear, "reply_to_thread", replying(sent.ThreadID))
		apptest.Equal(t, "a follow-up to all is cold", ada.Reply(sent.ThreadID, "reply_all", true).Rule, api.RuleSpacing)
	})
}
