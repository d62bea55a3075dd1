package app_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// The lock lasts until the test ends it, so a wait behind it shows as a timeout and not as a slow run.
func TestALockedInboxDelaysNoOthersMail(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	sibling, bea := ada.NewInbox("sibling"), srv.Init("bea")
	stuck := ada.Send("stuck@outside.test", "send_after", "2027-01-04T11:00").Message

	lock, err := srv.DB.Pool.Begin(t.Context())
	srv.Must(err)
	defer lock.Rollback(t.Context()) //nolint:errcheck // it has usually ended
	_, err = lock.Exec(t.Context(), "SET LOCAL idle_in_transaction_session_timeout = 0")
	srv.Must(errors.Join(err, db.New(lock).InboxLock(t.Context(), []id.Inbox{ada.Inbox.ID})))
	srv.Clock.Jump(2 * time.Hour)
	srv.DB.Hub.WakeAll()
	waiting := make(chan error, 6)
	for n := range cap(waiting) {
		to := []string{ada.Inbox.Address, bea.Inbox.Address}[:1+n%2]
		go func() {
			waiting <- srv.SMTP("bob@outside.test", to, apptest.Mail{From: "bob@outside.test", To: to[0], Body: "Wait."}.Bytes())
		}()
	}
	srv.Await("something to wait for the lock", func() bool {
		return srv.Count("pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'") > 0
	})

	for _, other := range []apptest.Agent{bea, sibling, bea, sibling} {
		other.Hear(apptest.Mail{From: "carol@outside.test"})
		sent := other.Send("carol@outside.test").Message
		srv.Await("another inbox's mail to leave", func() bool { return other.Message(sent.ID).Message.Status == api.MessageStatusSent })
	}
	apptest.Equal(t, "while locked", []any{len(waiting), ada.Message(stuck.ID).Message.Status}, []any{0, api.MessageStatusQueued})

	srv.Must(lock.Rollback(t.Context()))
	for range cap(waiting) {
		srv.Must(<-waiting)
	}
	apptest.Equal(t, "afterwards", []any{ada.SettledStatus(stuck.ID), len(ada.Threads("inbox_id", ada.Inbox.ID, "folder", "received"))}, []any{api.MessageStatusSent, 6})
}

func TestAMessageThatCannotDepartWaitsAlone(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	srv.ExpectFailures()
	later := func(to string) id.Message { return ada.Send(to, "send_after", "2027-01-04T11:00").Message.ID }
	bad, good := later("bob@outside.test"), later("carol@outside.test")
	srv.Settle()
	srv.Must(srv.DB.LeaseInsert(t.Context(), db.LeaseInsertParams{MessageID: bad, Token: "stray", LeaseSeconds: 3600}))
	srv.Clock.Jump(2 * time.Hour)
	srv.DB.Hub.WakeAll()
	srv.Await("the other message to leave", func() bool { return ada.Message(good).Message.Status == api.MessageStatusSent })
	apptest.Contains(t, "log", srv.Log(), "could not depart", bad.String())

	_, err := srv.DB.LeaseRevoke(t.Context(), bad)
	srv.Must(err)
	srv.Advance(time.Minute)
	apptest.Equal(t, "once the fault is gone", ada.SettledStatus(bad), api.MessageStatusSent)
}

func TestAKeyHasItsOwnRateAndCanStillStopMailPastIt(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		bea, human := srv.Init("bea"), ada.Human()
		srv.Must(srv.Operator().SetPacing(t.Context(), bea.Space, "calls=12"))
		draft := ada.Draft("bob@outside.test")
		spare := apptest.Call[api.IssuedKey](human, "create_key", Args{"name": "spare"})
		srv.Clock.Jump(time.Minute)
		use := func(c apptest.Agent) (calls int, refused apptest.Answer) {
			for ; refused.Code == "" && calls < 100; calls++ {
				refused = c.Try("list_inboxes", Args{})
			}
			return calls - 1, refused
		}
		for want, agents := range map[int][]apptest.Agent{8: {ada, human}, 12: {bea}} {
			for _, agent := range agents {
				calls, refused := use(agent)
				apptest.Equal(t, "calls, and their refusal", []any{calls, refused.Code, refused.Message}, []any{want, tools.RateLimited, "Too many calls."})
				apptest.Equal(t, "it is a tool's result", refused.Status == 0, agent.MCP)
			}
		}
		ada.Do("cancel_message", Args{"message_id": draft.ID})
		ada.Do("pause_inbox", Args{})
		human.Do("revoke_key", Args{"key_id": spare.Key.ID, "confirm": true})
		ada.Refused(tools.RateLimited, "send_email", ada.Letter("bob@outside.test"))
	}, "RATE_LIMITS=on", "PACING=careful,calls=8")
}

func TestIdleWaitsLeaveRoomForOtherCalls(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, waits := srv.Init("ada"), 4096 // all that one space may have
	var calls sync.WaitGroup
	for n := range waits {
		calls.Go(func() { ada.Try("wait_for_message", Args{"timeout_seconds": 55}) })
		if n%256 == 255 { // or the listener's backlog overflows
			srv.Await("the calls to wait", func() bool { return srv.DB.Hub.Subscribers(thread.ArrivalTopic(ada.Space, id.Inbox{})) > n })
		}
	}
	ada.Refused(tools.RateLimited, "wait_for_message", Args{})
	ada.Do("wait_for_message", Args{"timeout_seconds": 0})
	ada.Do("pause_inbox", Args{})
	srv.Stop()
	calls.Wait()
}

func TestADomainThatStallsTheRelayDelaysNoOther(t *testing.T) {
	t.Parallel()
	relay := mailtest.Start(t, mailtest.WithSlowDomain("slow.test"))
	srv, ada := apptest.StartWithAda(t, "RELAY_URL="+relay.URL())
	defer relay.Stall()()
	for n := range 40 {
		ada.Send(fmt.Sprintf("p%d@slow.test", n))
	}
	srv.Await("the domain to have all that it may", func() bool { return relay.Connections() >= 16 })
	for _, sender := range []apptest.Agent{srv.Init("bea"), ada} {
		sent := sender.Send("bob@outside.test").Message
		srv.Await("other mail to leave", func() bool { return sender.Message(sent.ID).Message.Status == api.MessageStatusSent })
	}
}
