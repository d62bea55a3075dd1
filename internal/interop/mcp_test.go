//go:build interop

package interop_test

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func TestTheOfficialClientsRunTheLoopOnEachRevisionAndTransport(t *testing.T) {
	t.Parallel()
	facteur := filepath.Join(t.TempDir(), "facteur")
	run(t, command(t, "go", "build", "-o", facteur, inProject(t, "cmd/facteur")))
	for _, revision := range []string{"2026-07-28", "2025-11-25"} {
		for transport, bridge := range map[string]string{"http": "", "stdio": facteur} {
			t.Run(revision+" over "+transport, func(t *testing.T) {
				t.Parallel()
				srv := apptest.Sandbox(t)
				ada := srv.Init("ada")
				said := run(t, script(t, "agent", revision, srv.URL, ada.Key, bridge))
				apptest.Contains(t, "the agent", said, "Thank you, I got your message.")
				apptest.Equal(t, "messages of the thread, at least", len(ada.Thread(ada.Threads()[0].ID).Messages) >= 3, true)
			})
		}
	}
}

func overMCP[T any](t *testing.T, srv *apptest.Server, key, tool string, args Args) T {
	t.Helper()
	encoded, err := json.Marshal(args)
	must(t, err)
	return apptest.Decode[T](t, apptest.Answer{Body: []byte(run(t, script(t, "call", srv.URL+"/mcp", key, tool, string(encoded))))})
}

func TestTheLoopRunsWithTheOfficialMCPClientAndSwaks(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := overMCP[api.SignUpResult](t, srv, "", "sign_up", Args{"username": "ada", "human_email": "human@home.test"})
	overMCP[any](t, srv, ada.APIKey, "verify", Args{"otp_code": srv.Code("human@home.test")})
	sent := overMCP[api.SendResult](t, srv, ada.APIKey, "send_email", Args{"inbox_id": ada.Inbox.ID, "to": "bob@example.test", "subject": "Order", "text": "It ships."})

	swaks(t, srv.SMTPAddr.String(), "bob@example.test", ada.Inbox.Address,
		"--header", "In-Reply-To: <"+srv.LastTo("bob@example.test").MessageID+">", "--body", "When?")
	read := overMCP[api.GetThreadResult](t, srv, ada.APIKey, "get_thread", Args{"thread_id": sent.Thread.ID})
	apptest.Contains(t, "question", read.Messages[len(read.Messages)-1].Text, "When?")

	overMCP[any](t, srv, ada.APIKey, "reply_to_thread", Args{"thread_id": sent.Thread.ID, "text": "On Friday."})
	apptest.Contains(t, "answer", srv.LastTo("bob@example.test").Text, "On Friday.")
}
