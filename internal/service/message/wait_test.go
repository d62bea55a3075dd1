package message_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// soon is shorter than the interval at which a wait looks by itself, so only a signal can end it with mail.
const soon = 9

// look is a wait that returns at once.
func look(agent apptest.Agent, args ...any) api.Arrivals {
	agent.Server.T.Helper()
	return call[api.Arrivals](agent, "wait_for_message", append(args, "timeout_seconds", 0)...)
}

// begin starts a call that waits, and returns once the server has begun on it.
func begin(agent apptest.Agent, tool string, args Args) <-chan apptest.Answer {
	srv := agent.Server
	srv.T.Helper()
	topics := []string{thread.ArrivalTopic(agent.Space, id.Inbox{}), journal.Topic(agent.Space)}
	answer, before := make(chan apptest.Answer, 1), srv.DB.Hub.Subscribers(topics...)
	go func() { answer <- agent.Try(tool, args) }()
	srv.Await("the call to wait", func() bool { return srv.DB.Hub.Subscribers(topics...) > before })
	return answer
}

func arrived(t *testing.T, answer <-chan apptest.Answer) []string {
	t.Helper()
	return subjects(apptest.Decode[api.Arrivals](t, <-answer).Messages)
}

func TestAWaitWithoutACursorStartsWithRecentUnreadMail(t *testing.T) {
	srv, ada := start(t)
	empty := call[api.Arrivals](ada, "wait_for_message", "timeout_seconds", 1)
	apptest.Equal(t, "an empty inbox", len(empty.Messages), 0)

	post(ada, bob, "old", "Hello")
	srv.Clock.Jump(11 * time.Minute)
	post(ada, bob, "read", "Hello")
	ada.Do("classify_thread", Args{"thread_id": ada.Latest().ThreadID, "read": true})
	post(ada, bob, "unread", "Hello")
	first := look(ada)
	apptest.Equal(t, "without a cursor", subjects(first.Messages), []string{"unread"})
	apptest.Equal(t, "from the empty wait's cursor", subjects(look(ada, "after", empty.NextCursor).Messages), []string{"old", "read", "unread"})
	apptest.Equal(t, "nothing new", look(ada, "after", first.NextCursor), api.Arrivals{Messages: []api.Message{}, NextCursor: first.NextCursor})
	ada.Refused(tools.InvalidArgument, "wait_for_message", Args{"after": "999999"})
}

func TestCursorsNeitherSkipNorRepeatWhileMailPoursIn(t *testing.T) {
	srv, ada := start(t)
	boxes, after := []apptest.Agent{ada, ada.NewInbox("bea"), ada.NewInbox("cleo")}, look(ada).NextCursor
	origin := after
	var want, got []string
	var senders sync.WaitGroup
	for i := range 45 {
		mail := apptest.Mail{From: bob, To: boxes[i%3].Inbox.Address, Subject: fmt.Sprintf("%02d", i)}
		want = append(want, mail.Subject)
		senders.Go(func() {
			apptest.Equal(t, "reply", apptest.ReplyCode(srv.SMTP(bob, []string{mail.To}, mail.Bytes())), 250)
		})
	}
	srv.Await("every message", func() bool {
		page := call[api.Arrivals](ada, "wait_for_message", "after", after, "timeout_seconds", 1)
		got, after = append(got, subjects(page.Messages)...), page.NextCursor
		return len(got) >= len(want)
	})
	senders.Wait()
	apptest.Equal(t, "each once", slices.Sorted(slices.Values(got)), want)
	page := look(ada, "after", origin)
	apptest.Equal(t, "two full pages, read again", subjects(append(page.Messages, look(ada, "after", page.NextCursor).Messages...)), got[:40])
}

func TestFiltersAndKeysNarrowAWait(t *testing.T) {
	srv, ada := start(t)
	bea := ada.NewInbox("bea")
	post(ada, "no-reply@mail.shop.test", "Votre CODE d'accès", "Hello")
	post(bea, "bob+tag@outside.test", "Lunch", "Hello")
	code, lunch := []string{"Votre CODE d'accès"}, []string{"Lunch"}
	for _, c := range []struct {
		filter string
		value  any
		want   []string
	}{
		{"from", "shop.test", code},
		{"from", "Bob@outside.test", lunch},
		{"from", "hop.test", nil},
		{"subject", "code d'acces", code},
		{"inbox_id", bea.Inbox.ID, lunch},
		{"thread_id", ada.Latest().ThreadID, code},
	} {
		apptest.Equal(t, fmt.Sprint(c.filter, " ", c.value), subjects(look(ada, c.filter, c.value).Messages), c.want)
	}
	onlyBea, _ := confined(bea)
	apptest.Equal(t, "a confined key", subjects(look(onlyBea).Messages), lunch)
	onlyBea.Refused(tools.NotFound, "wait_for_message", Args{"inbox_id": ada.Inbox.ID})
	apptest.Equal(t, "another space", len(look(srv.Init("zoe")).Messages), 0)
}

func TestASendsCursorCatchesAFastAnswer(t *testing.T) {
	srv, ada := start(t)
	post(ada, bob, "earlier", "Hello")
	letter := ada.Letter(bob, "idempotency_key", "once")
	sent := apptest.Call[api.SendResult](ada, "send_email", letter)
	srv.Receive(apptest.Answering(srv.LastTo(bob), "Yes"))
	for _, cursor := range []string{sent.Cursor, apptest.Call[api.SendResult](ada, "send_email", letter).Cursor} {
		apptest.Equal(t, "after the send", subjects(look(ada, "after", cursor).Messages), []string{"Re: Hello"})
	}
}

func TestAWaitWakesOnAnotherNodeEvenAfterALostListener(t *testing.T) {
	srv, ada := start(t)
	srv.ExpectFailures() // a lost listener resets the pool
	far := ada
	far.Client = ada.On(srv.Node())
	waiting := begin(far, "wait_for_message", Args{"subject": "first", "timeout_seconds": soon})
	post(ada, bob, "first", "Hello")
	apptest.Equal(t, "on another node", arrived(t, waiting), []string{"first"})

	waiting = begin(far, "wait_for_message", Args{"subject": "second", "timeout_seconds": soon})
	srv.Await("a listener to cut", func() bool {
		cut, err := srv.DB.Pool.Exec(t.Context(),
			`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query = 'LISTEN facteur'`)
		return err == nil && cut.RowsAffected() > 0
	})
	post(ada, bob, "second", "Hello")
	apptest.Equal(t, "after the loss", arrived(t, waiting), []string{"second"})
}

func TestWaitsHoldNoConnection(t *testing.T) {
	srv, ada := start(t)
	waits := make([]<-chan apptest.Answer, 2*srv.DB.Pool.Stat().MaxConns())
	for i := range waits {
		waits[i] = begin(ada, "wait_for_message", Args{"timeout_seconds": 55})
	}
	srv.Await("an idle pool", func() bool { return srv.DB.Pool.Stat().AcquiredConns() == 0 })
	post(ada, bob, "for all", "Hello")
	for _, waiting := range waits {
		apptest.Equal(t, "woken", arrived(t, waiting), []string{"for all"})
	}
}

func TestAStoppingNodeEndsItsWaitsWithTheirCursors(t *testing.T) {
	srv, ada := start(t)
	far := ada
	far.Client = ada.On(srv.Node())
	waiting := begin(far, "wait_for_message", Args{"timeout_seconds": 55})
	far.Server.Stop()
	ended := apptest.Decode[api.Arrivals](t, <-waiting)
	post(ada, bob, "meanwhile", "Hello")
	apptest.Equal(t, "from its cursor", subjects(look(ada, "after", ended.NextCursor).Messages), []string{"meanwhile"})
}

func TestAKeyRevokedWhileWaitingGetsNothing(t *testing.T) {
	_, ada := start(t)
	worker, key := confined(ada)
	mail := begin(worker, "wait_for_message", Args{"timeout_seconds": 55})
	events := begin(worker, "event_feed", Args{"timeout_seconds": 55})
	ada.Human().Do("revoke_key", Args{"key_id": key.ID, "confirm": true})
	post(ada, bob, "private", "Hello")
	apptest.Equal(t, "refusals", []tools.Code{(<-mail).Code, (<-events).Code}, []tools.Code{tools.Unauthorized, tools.Unauthorized})
}
