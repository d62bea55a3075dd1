package message_test

import (
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func TestAnswersTypedIntoUnmarkedHistoryAreKept(t *testing.T) {
	srv, ada := start(t)
	ada.Send(bob, "subject", "Plan", "text", "Which day suits you?\nHow many chairs?")
	sent := srv.LastTo(bob)
	const top = "Hello Ada\n\n________________________________\nFrom: Ada <ada@mail.test>\nSent: Monday, January 4, 2027 10:00\nTo: Bob\nSubject: Plan\n\n"

	srv.Receive(apptest.Answering(sent, top+sent.Text))
	apptest.Equal(t, "untouched history, footer included", *ada.Latest().NewText, "Hello Ada")

	srv.Receive(apptest.Answering(sent, top+"Which day suits you?\nTuesday\nHow many chairs? Twelve\n"))
	apptest.Equal(t, "answers inside", *ada.Latest().NewText, "Hello Ada\n\n> Which day suits you?\nTuesday\nHow many chairs? Twelve")

	srv.Receive(apptest.Answering(sent, top+sent.Text+"\n\nPS: bring cake"))
	apptest.Contains(t, "words underneath", *ada.Latest().NewText, "Hello Ada", "PS: bring cake")
}
