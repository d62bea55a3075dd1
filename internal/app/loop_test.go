package app_test

import (
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func TestTheMailLoopRunsOnBothSurfaces(t *testing.T) {
	t.Parallel()
	for name, overMCP := range map[string]bool{"http": false, "mcp": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			srv := apptest.Start(t)
			ada := srv.SignUp("ada")
			ada.MCP = overMCP

			sent := ada.Send("bob@example.net", "subject", "Your order", "text", "It ships today.")
			apptest.Equal(t, "status", sent.Message.Status, api.MessageStatusQueued)
			first := srv.LastTo("bob@example.net")
			apptest.Contains(t, "body", first.Text, "It ships today.", "STOP")

			srv.Receive(apptest.Answering(first, "When does it arrive?"))
			waiting := ada.Threads("unanswered", true)
			if len(waiting) != 1 || waiting[0].ID != sent.Thread.ID || waiting[0].Status != api.ThreadStatusReplied {
				t.Fatalf("unanswered threads: %+v", waiting)
			}
			question := ada.Latest()
			apptest.Equal(t, "question", strings.TrimSpace(question.Text), "When does it arrive?")
			apptest.Equal(t, "untrusted", question.Untrusted, true)

			ada.Reply(sent.Thread.ID, "text", "On Friday.")
			second := srv.LastTo("bob@example.net")
			apptest.Equal(t, "answer", strings.TrimSpace(second.Text), "On Friday.")
			apptest.Equal(t, "subject", second.Subject, "Re: Your order")
			apptest.Equal(t, "first reference", second.References[0], first.MessageID)
			apptest.Equal(t, "unanswered after the reply", len(ada.Threads("unanswered", true)), 0)
			apptest.Equal(t, "log", apptest.Kinds(ada.Message(sent.Message.ID).Events),
				[]string{"message.queued", "message.departed", "message.sent", "message.answered"})
		})
	}
}
