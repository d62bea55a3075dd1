//go:build interop

package mcp_test

import (
	"path/filepath"
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func TestTheOfficialClientsRunTheLoopOnEachRevisionAndTransport(t *testing.T) {
	t.Parallel()
	facteur := filepath.Join(t.TempDir(), "facteur")
	run(t, "go", "build", "-o", facteur, "github.com/facteur-mail/facteur/cmd/facteur")
	node(t, "node_modules/.bin/tsc")
	for _, revision := range []string{"2026-07-28", "2025-11-25"} {
		for transport, bridge := range map[string]string{"http": "", "stdio": facteur} {
			t.Run(revision+" over "+transport, func(t *testing.T) {
				t.Parallel()
				srv := apptest.Sandbox(t)
				ada := srv.Init("ada")
				said := node(t, "node_modules/.scripts/agent.mjs", revision, srv.URL, ada.Key, bridge)
				apptest.Contains(t, "the agent", said, "Thank you, I got your message.")
				apptest.Equal(t, "messages of the thread, at least", len(ada.Thread(ada.Threads()[0].ID).Messages) >= 3, true)
			})
		}
	}
}
