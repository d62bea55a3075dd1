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
)

func arrived(t *testing.T, answer <-chan apptest.Answer) []string {
	t.Helper()
	return apptest.Subjects(apptest.Decode[api.Arrivals](t, <-answer).Messages)
}

func TestAWaitWithoutACursorStartsWithRecentUnreadMail(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	empty := apptest.Ask[api.Arrivals](ada, "wait_for_message", "timeout_seconds", 1)
	apptest.Equal(t, "an empty inbox", len(empty.Messages), 0)

	ada.Deliver(bob, "old", "Hello")
	srv.Clock.Jump(11 * time.Minute)
	ada.Deliver(bob, "read", "Hello")
	ada.Do("classify_thread", Args{"thread_id": ada.Latest().ThreadID, "read": true})
	ada.Deliver(bob, "unread", "Hello")
	first := ada.Look()
	apptest.Equal(t, "without a cursor", apptest.Subjects(first.Messages), []string{"unread"})
	apptest.Equal(t, "from the empty wait's cursor", apptest.Subjects(ada.Look("after", empty.NextCursor).Messages), []string{"old", "read", "unread"})
	apptest.Equal(t, "nothing new", ada.Look("after", first.NextCursor), api.Arrivals{Messages: []api.Message{}, NextCursor: first.NextCursor})
	ada.Refused(tools.InvalidArgument, "wait_for_message", Args{"after": "999999"})
}

func TestCursorsNeitherSkipNorRepeatWhileMailPoursIn(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	boxes, after := []apptest.Agent{ada, ada.NewInbox("bea"), ada.NewInbox("cleo")}, ada.Look().NextCursor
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
		page := apptest.Ask[api.Arrivals](ada, "wait_for_message", "after", after, "timeout_seconds", 1)
		got, after = append(got, apptest.Subjects(page.Messages)...), page.NextCursor
		return len(got) >= len(want)
	})
	senders.Wait()
	apptest.Equal(t, "each once", slices.Sorted(slices.Values(got)), want)
	page := ada.Look("after", origin)
	apptest.Equal(t, "two full pages, read again", apptest.Subjects(append(page.Messages, ada.Look("after", page.NextCursor).Messages...)), got[:40])
}

func TestFiltersAndKeysNarrowAWait(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	bea := ada.NewInbox("bea")
	ada.Deliver("no-reply@mail.shop.test", "Votre CODE d'accès", "Hello")
	bea.Deliver("bob+tag@outside.test", "Lunch", "Hello")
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
		apptest.Equal(t, fmt.Sprint(c.filter, " ", c.value), apptest.Subjects(ada.Look(c.filter, c.value).Messages), c.want)
	}
	onlyBea, _ := bea.Confined()
	apptest.Equal(t, "a confined key", apptest.Subjects(onlyBea.Look().Messages), lunch)
	onlyBea.Refused(tools.NotFound, "wait_for_message", Args{"inbox_id": ada.Inbox.ID})
	apptest.Equal(t, "another space", len(srv.Init("zoe").Look().Messages), 0)
}

func TestASendsCursorCatchesAFastAnswer(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	ada.Deliver(bob, "earlier", "Hello")
	letter := ada.Letter(bob, "idempotency_key", "once")
	sent := apptest.Call[api.SendResult](ada, "send_email", letter)
	srv.Receive(apptest.Answering(srv.LastTo(bob), "Yes"))
	for _, cursor := range []string{sent.Cursor, apptest.Call[api.SendResult](ada, "send_email", letter).Cursor} {
		apptest.Equal(t, "after the send", apptest.Subjects(ada.Look("after", cursor).Messages), []string{"Re: Hello"})
	}
}

func TestAWaitWakesOnAnotherNodeEvenAfterALostListener(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	srv.ExpectFailures() // a lost listener resets the pool
	far := ada
	far.Client = ada.On(srv.Node())
	waiting := far.Begin("wait_for_message", Args{"subject": "first", "timeout_seconds": apptest.Soon})
	ada.Deliver(bob, "first", "Hello")
	apptest.Equal(t, "on another node", arrived(t, waiting), []string{"first"})

	waiting = far.Begin("wait_for_message", Args{"subject": "second", "timeout_seconds": apptest.Soon})
	srv.Await("a listener to cut", func() bool {
		cut, err := srv.DB.Pool.Exec(t.Context(),
			`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query = 'LISTEN facteur'`)
		return err == nil && cut.RowsAffected() > 0
	})
	ada.Deliver(bob, "second", "Hello")
	apptest.Equal(t, "after the loss", arrived(t, waiting), []string{"second"})
}

func TestWaitsHoldNoConnection(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	waits := make([]<-chan apptest.Answer, 2*srv.DB.Pool.Stat().MaxConns())
	for i := range waits {
		waits[i] = ada.Begin("wait_for_message", Args{"timeout_seconds": 55})
	}
	srv.Await("an idle pool", func() bool { return srv.DB.Pool.Stat().AcquiredConns() == 0 })
	ada.Deliver(bob, "for all", "Hello")
	for _, waiting := range waits {
		apptest.Equal(t, "woken", arrived(t, waiting), []string{"for all"})
	}
}

func TestAStoppingNodeEndsItsWaitsWithTheirCursors(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	far := ada
	far.Client = ada.On(srv.Node())
	waiting := far.Begin("wait_for_message", Args{"timeout_seconds": 55})
	far.Server.Stop()
	ended := apptest.Decode[api.Arrivals](t, <-waiting)
	ada.Deliver(bob, "meanwhile", "Hello")
	apptest.Equal(t, "from its cursor", apptest.Subjects(ada.Look("after", ended.NextCursor).Messages), []string{"meanwhile"})
}

func TestAKeyRevokedWhileWaitingGetsNothing(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	worker, key := ada.Confined()
	mail := worker.Begin("wait_for_message", Args{"timeout_seconds": 55})
	events := worker.Begin("event_feed", Args{"timeout_seconds": 55})
	ada.Human().Do("revoke_key", Args{"key_id": key.ID, "confirm": true})
	ada.Deliver(bob, "private", "Hello")
	apptest.Equal(t, "refusals", []tools.Code{(<-mail).Code, (<-events).Code}, []tools.Code{tools.Unauthorized, tools.Unauthorized})
}
