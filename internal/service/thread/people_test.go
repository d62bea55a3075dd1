package thread_test

import (
	"testing"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func TestTwoTagsOfOneRelayAreTwoPeople(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		first := ada.Hear(Mail{From: bob, Headers: []string{"Reply-To: reply+AAA@outside.test"}})
		ada.Hear(Mail{From: carol, Headers: ada.Citing(first, "Reply-To: reply+BBB@outside.test")})
		ada.Hear(Mail{From: "chat+dan@outside.test", Headers: ada.Citing(first)})
		ada.Hear(Mail{From: "chat+eve@outside.test", Headers: ada.Citing(first)})
		for _, to := range []string{"reply+BBB@outside.test", "chat+eve@outside.test"} {
			apptest.Equal(t, "reached", srv.Reached(ada.Reply(first.ThreadID, "to", to).Message), []string{to})
		}
		apptest.Equal(t, "people", ada.People(first.ThreadID), []string{
			bob + " outsider wrote awaits", carol + " outsider wrote", "chat+dan@outside.test outsider wrote awaits", "chat+eve@outside.test outsider wrote",
		})
	})
}

func TestAFormThatSendsAsTheHumanIsNotTheHuman(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		form := ada.Hear(Mail{From: ada.HumanEmail, Headers: []string{"Reply-To: " + bob}})
		apptest.Equal(t, "the default", ada.Reply(form.ThreadID, "dry_run", true).Message.To, bob)
		note := ada.Hear(Mail{From: ada.HumanEmail, Body: "Go no lower than 4,000.", Headers: ada.Citing(form)})
		ada.Refused(tools.RecipientUnclear, "reply_to_thread", replying(form.ThreadID, "last_message_id", note.ID))
		apptest.Equal(t, "to the human", srv.Reached(ada.Reply(form.ThreadID, "to", ada.HumanEmail).Message), []string{ada.HumanEmail})
		apptest.Equal(t, "people", ada.People(form.ThreadID), []string{bob + " outsider wrote awaits", ada.HumanEmail + " human wrote"})
	})
}

func TestAReplyToMergesNobody(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		first := ada.Hear(Mail{From: bob, Headers: []string{"Reply-To: " + carol, "Cc: " + carol}})
		ada.Hear(Mail{From: carol, Headers: ada.Citing(first)})
		ada.Hear(Mail{From: dan, Headers: ada.Citing(first, "Reply-To: "+bob)})
		apptest.Equal(t, "to Bob", srv.Reached(ada.Reply(first.ThreadID, "to", bob).Message), []string{bob})
		apptest.Equal(t, "people", ada.People(first.ThreadID), []string{carol + " outsider wrote awaits", bob + " outsider wrote", dan + " outsider wrote awaits"})
	})
}

func TestAListsEchoOfOurReplyAwaitsNothing(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, _ *apptest.Server, ada apptest.Agent) {
		list := []string{"Precedence: list", "List-Post: <mailto:help@outside.test>"}
		first := ada.Hear(Mail{From: bob, To: "help@outside.test", Headers: list})
		ada.Reply(first.ThreadID, "reply_all", true)
		ada.Hear(Mail{From: ada.Inbox.Address, To: bob, Headers: ada.Citing(first, list...)})
		apptest.Equal(t, "people", ada.People(first.ThreadID), []string{bob + " outsider wrote", "help@outside.test outsider"})
	})
}

func TestAReplyToFromASiblingInboxOpensNoWayRoundPacing(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(_ *testing.T, srv *apptest.Server, ada apptest.Agent) {
		const joe, stranger = "joe@home.test", "stranger@far.test"
		ada.NewInbox("bea").Send(ada.Inbox.Address, "reply_to", stranger, "cc", []string{joe})
		srv.Settle()
		ada.Refused(tools.CcNotAllowed, "reply_to_thread", replying(ada.Latest().ThreadID, "to", joe, "cc", []string{stranger}))
	})
}

func TestACancelledDraftPutsItsThreadBackInTheQueue(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, _ *apptest.Server, ada apptest.Agent) {
		human := ada.Human()
		first := ada.Hear(Mail{From: bob})
		thread := first.ThreadID
		cancelled := func(what string, meanwhile func()) {
			draft := ada.Reply(thread, "to", bob, "requires_approval", true).Message
			meanwhile()
			apptest.Equal(t, what+", before", len(ada.Threads("unanswered", true)), 0)
			human.Do("cancel_message", Args{"message_id": draft.ID})
			apptest.Equal(t, what+", after", claim(ada).Thread != nil, true)
		}
		cancelled("archived", func() { ada.Do("classify_thread", Args{"thread_id": thread, "archived": true}) })

		ada.Hear(Mail{From: carol, Body: "+1", Headers: ada.Citing(first)})
		cancelled("closed for Carol", func() { ada.Do("close_thread", Args{"thread_id": thread}) })

		ada.Reply(thread, "to", bob, "text", "I am asking.")
		ada.Do("escalate_thread", Args{"thread_id": thread, "note": "May I?"})
		human.Do("return_thread", Args{"thread_id": thread, "instruction": "Yes."})
		cancelled("returned", func() {})
	})
}
