package erasure_test

import (
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

// journal returns the entries that list_events gives for filters, newest first.
func journal(agent apptest.Agent, filters Args) []api.LogEntry {
	agent.Server.T.Helper()
	return apptest.Call[api.LogPage](agent, "list_events", filters).Events
}

// lastAct returns the kind of the newest entry, and who made it.
func lastAct(agent apptest.Agent) string {
	agent.Server.T.Helper()
	entry := journal(agent, Args{"limit": 1})[0]
	return entry.Kind + " by " + entry.Actor.Name
}
