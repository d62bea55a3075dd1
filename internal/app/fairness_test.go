package app_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

const stuck = `pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`

func TestASpaceStuckBehindALockLeavesConnectionsToTheOthers(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	busy, quiet, pool := srv.Init("busy"), srv.Init("quiet"), int(srv.DB.Pool.Config().MaxConns)
	lock, err := ownConnection(srv).Begin(t.Context())
	srv.Must(err)
	_, err = lock.Exec(t.Context(), `SELECT FROM inboxes WHERE address = $1 FOR UPDATE`, busy.Inbox.Address)
	srv.Must(err)

	var calls sync.WaitGroup
	for i := range 2 * pool {
		calls.Go(func() {
			answer := busy.Try("update_inbox", Args{"inbox_id": busy.Inbox.ID, "display_name": fmt.Sprint("Name ", i)})
			apptest.Equal(t, "refusal", answer.Code, "")
		})
	}
	srv.Await("the calls to queue", func() bool { return srv.Count(stuck) >= pool/2 })
	quiet.Reply(quiet.HearFrom("bob@outside.test").ThreadID)
	srv.LastTo("bob@outside.test")
	apptest.Equal(t, "connections that the busy space holds", srv.Count(stuck), pool/2)
	srv.Must(lock.Rollback(t.Context()))
	calls.Wait()
}

func TestAQuietSpacesMailPassesABusyOnesBacklog(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	busy, quiet, release := srv.Init("busy"), srv.Init("quiet"), srv.Relay.Stall()
	defer release()
	for i := range 80 {
		busy.Send(fmt.Sprint("reader", i, "@outside.test"))
	}
	quiet.Send("bob@outside.test")
	srv.Await("the quiet space's message to set off", func() bool {
		return srv.Count(`claims JOIN outbox USING (message_id) WHERE recipient = 'bob@outside.test'`) == 1
	})
	release()
	srv.Settle()
	apptest.Equal(t, "mails", len(srv.Relay.Messages()), 81)
}

func TestASpaceThatWaitsForItsSigningKeysHoldsUpNoOthersMail(t *testing.T) {
	t.Parallel()
	first := apptest.Start(t, "PACING=off")
	busy, quiet := first.Init("busy"), first.Init("quiet")
	busy.OwnDomain("shop.test")
	first.Stop()
	srv := first.Node() // which has read no keys yet
	busy.Client, quiet.Client = busy.On(srv), quiet.On(srv)
	quiet.Send("bob@outside.test")
	srv.LastTo("bob@outside.test")

	lock, err := ownConnection(srv).Begin(t.Context())
	srv.Must(err)
	_, err = lock.Exec(t.Context(), "LOCK dkim_keys")
	srv.Must(err)
	var call sync.WaitGroup
	call.Go(func() { busy.Try("list_domains", Args{}) })
	srv.Await("the call to wait", func() bool { return srv.Count(stuck) == 1 })
	quiet.Send("carol@outside.test")
	srv.LastTo("carol@outside.test")
	srv.Must(lock.Rollback(t.Context()))
	call.Wait()
}

func TestMailInABacklogKeepsItsPlaceWhenTheSettingsChange(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada, release := srv.Init("ada"), srv.Relay.Stall()
	defer release()
	for i := range 40 {
		ada.Send(fmt.Sprint("reader", i, "@outside.test"))
	}
	ada.Human().Do("update_settings", Args{"postal_address": "1 Main Street"})
	apptest.Equal(t, "some wait", srv.Count("outbox WHERE due_at IS NOT NULL") > 0, true)
	apptest.Equal(t, "sent to the back", srv.Count("outbox WHERE due_at > created_at"), 0)
}
