package apptest

import (
	"maps"
	"sync"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// With returns args and more, given as pairs of name and value.
func With(args Args, more ...any) Args {
	args = maps.Clone(args)
	maps.Copy(args, text.Pairs(more...))
	return args
}

// Ask is Call with the arguments as pairs of name and value.
func Ask[T any](agent Agent, tool string, args ...any) T {
	agent.Server.T.Helper()
	return Call[T](agent, tool, text.Pairs(args...))
}

// Together makes n calls at once, and returns when all have ended.
func Together(n int, call func(i int)) {
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() { call(i) })
	}
	calls.Wait()
}

// Race is Together for calls that have a result.
func Race[T any](n int, call func(i int) T) []T {
	results := make([]T, n)
	Together(n, func(i int) { results[i] = call(i) })
	return results
}

// AtOnce is Race for tools. It counts their outcomes by refusal code, "" being success.
func AtOnce(n int, call func(i int) Answer) map[tools.Code]int {
	return CountOf(Race(n, func(i int) tools.Code { return call(i).Code }))
}

// CountOf says how many times each value comes.
func CountOf[T comparable](values []T) map[T]int {
	counts := map[T]int{}
	for _, value := range values {
		counts[value]++
	}
	return counts
}

// Each returns one field of every item.
func Each[T, F any](items []T, field func(T) F) []F {
	var fields []F
	for _, item := range items {
		fields = append(fields, field(item))
	}
	return fields
}

// Soon is shorter than the interval at which a wait looks by itself, so only a signal can end it with mail.
const Soon = 9

// Begin starts a call that waits, and returns once the server has begun on it.
func (a Agent) Begin(tool string, args Args) <-chan Answer {
	srv := a.Server
	srv.T.Helper()
	topics := []string{thread.ArrivalTopic(a.Space, id.Inbox{}), journal.Topic(a.Space)}
	answer, before := make(chan Answer, 1), srv.DB.Hub.Subscribers(topics...)
	go func() { answer <- a.Try(tool, args) }()
	srv.Await("the call to wait", func() bool { return srv.DB.Hub.Subscribers(topics...) > before })
	return answer
}

// Allowance makes calls until one is over the rate limit, and counts the others.
func (c Client) Allowance() (calls int) {
	for calls < 1000 && c.Try("get_thread", Args{}).Code != tools.RateLimited {
		calls++
	}
	return calls
}
