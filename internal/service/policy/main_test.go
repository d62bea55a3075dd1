package policy_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

// numbered returns the nth of many outside addresses.
func numbered(n int) string { return fmt.Sprintf("person%d@outside.test", n) }

// paris reads a time such as "2027-01-04T10:00" in the zone that a space starts with.
func paris(srv *apptest.Server, typed string) time.Time {
	srv.T.Helper()
	zone, err := clock.Zone("Europe/Paris")
	srv.Must(err)
	at, err := clock.Parse(typed, zone)
	srv.Must(err)
	return at
}

// hearFrom has someone write first to the agent, and returns the thread.
func hearFrom(agent apptest.Agent, from string, headers ...string) id.Thread {
	agent.Server.T.Helper()
	agent.Server.Receive(apptest.Mail{From: from, To: agent.Inbox.Address, Body: "Can you help?", Headers: headers})
	return agent.Threads("inbox_id", agent.Inbox.ID, "limit", 1)[0].ID
}

// answer has someone answer the last mail that left for them.
func answer(srv *apptest.Server, from, body string) {
	srv.T.Helper()
	srv.Receive(apptest.Answering(srv.LastTo(from), body))
}

func statusOf(agent apptest.Agent, message id.Message) api.MessageStatus {
	agent.Server.T.Helper()
	return agent.Message(message).Message.Status
}

// atOnce runs n calls together, and counts their outcomes by refusal code, "" being success.
func atOnce(n int, call func(i int) apptest.Answer) map[tools.Code]int {
	codes := make([]tools.Code, n)
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() { codes[i] = call(i).Code })
	}
	calls.Wait()
	counts := map[tools.Code]int{}
	for _, code := range codes {
		counts[code]++
	}
	return counts
}
