package workspace_test

import (
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func TestAThreadShowsItsPeopleAndOffersEachReply(t *testing.T) {
	ada, browser := signedIn(t)
	ada.Server.Vouch("outside.test")
	const carol = "carol@outside.test"
	first := ada.Hear(apptest.Mail{From: bob, Headers: []string{"Cc: Carol Ng <" + carol + ">, joe@home.test"}})
	page := open(browser, "/threads?thread_id="+first.ThreadID.String()).
		shows("Carol Ng", "Has not written", "Colleague", "Awaits an answer", "Reply to "+bob, "Reply all goes to: "+bob+", "+carol+", joe@home.test")

	ada.Hear(apptest.Mail{From: carol, Headers: ada.Citing(first)})
	page.try("reply_to_thread", "text", "To everyone", "reply_all", "true", "to", "").shows("Someone has written", "Reply to "+carol)
	page.refresh().do("reply_to_thread", "text", "To Bob", "to", bob)
	apptest.Equal(t, "reached", ada.Server.Reached(ada.Latest()), []string{bob})
}

func TestAnEscalationIsOnTodayAndGoesBackWithAnInstruction(t *testing.T) {
	ada, browser := signedIn(t)
	thread := ada.Hear(apptest.Mail{From: bob}).ThreadID
	ada.Do("escalate_thread", Args{"thread_id": thread, "note": "May I give <b>20%</b>?"})
	open(browser, "/").shows("With you").follow("May I give <b>20%</b>?").
		do("return_thread", "instruction", "Ten at most.").shows("Your instruction", "Ten at most.").lacks("Give the thread back")
	apptest.Equal(t, "instruction", (*ada.Thread(thread).Escalations)[0].Instruction, new("Ten at most."))
}
