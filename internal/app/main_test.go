package app_test

import (
	"maps"
	"strings"
	"sync"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/text"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

// within returns the server as a subtest uses it.
func within(t *testing.T, srv *apptest.Server) *apptest.Server {
	t.Helper()
	shared := *srv
	shared.T = t
	return &shared
}

// with returns args and more, given as pairs of name and value.
func with(args Args, more ...any) Args {
	args = maps.Clone(args)
	maps.Copy(args, text.Pairs(more...))
	return args
}

// limitedTo returns an access with every permission that reaches only the agent's current inbox.
func limitedTo(a apptest.Agent) apptest.Agent {
	a = a.Human()
	_, err := a.Server.DB.Pool.Exec(a.Server.T.Context(), `UPDATE keys SET inbox_ids = $1 WHERE hash = $2`, []id.Inbox{a.Inbox.ID}, secret.Hash(a.Key))
	a.Server.Must(err)
	return a
}

// suspend stops the agent's inbox.
func suspend(a apptest.Agent) {
	a.Server.Must(a.Server.Operator().Suspend(a.Server.T.Context(), a.Inbox.Address, "Too many dead addresses."))
}

// journalHead is the position of the last entry in the agent's journal. Every change to a space moves it.
func journalHead(a apptest.Agent) (position int) {
	a.Server.Must(a.Server.DB.Pool.QueryRow(a.Server.T.Context(), `SELECT position FROM journal_heads WHERE space_id = $1`, a.Space).Scan(&position))
	return position
}

// race makes n calls at once.
func race[T any](n int, call func(i int) T) []T {
	results := make([]T, n)
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() { results[i] = call(i) })
	}
	calls.Wait()
	return results
}

// countOf says how many times each value comes.
func countOf[T comparable](values []T) map[T]int {
	counts := map[T]int{}
	for _, value := range values {
		counts[value]++
	}
	return counts
}

// outcomeOf is a message's status and its status code.
func outcomeOf(a apptest.Agent, message id.Message) string {
	m := a.Message(message).Message
	return strings.TrimSpace(string(m.Status) + " " + opt.Value(m.StatusCode))
}

// writeTo delivers a mail from the outside to the agent's inbox, and returns it as the agent reads it.
func writeTo(a apptest.Agent, from string, headers ...string) api.Message {
	a.Server.T.Helper()
	a.Server.Receive(apptest.Mail{From: from, To: a.Inbox.Address, Body: "A word from " + from, Headers: headers})
	return a.Latest()
}
