package app_test

import (
	"testing"
	"time"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func TestASecondAttemptOnItsWayIsStoppedLikeAFirst(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{"add_suppression", "delete_inbox"} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			srv := apptest.Start(t, "PACING=off")
			ada := srv.Init("ada")
			srv.Relay.HangUpAfterDot(1)
			ada.Send("bob@outside.test")
			srv.Settle()
			release := srv.Relay.Stall()
			defer release()
			srv.Clock.Jump(time.Minute)
			srv.DB.Hub.WakeAll()
			srv.Relay.AwaitStalled(t)
			ada.Do(tool, map[string]Args{"add_suppression": {"address": "bob@outside.test"}, "delete_inbox": deletion(ada)}[tool])
			release()
			srv.Stop() // which waits for the attempt to end
			apptest.Equal(t, "copies", len(srv.Relay.Messages()), 1)
		})
	}
}

func TestABlockStopsACopyOnItsWayAndSparesTheMainRecipient(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada := srv.Init("ada")
	ada.Human().Do("update_settings", Args{"allow_first_message_extras": true})
	srv.Settle()
	release := srv.Relay.Stall()
	defer release()
	ada.Send("bob@outside.test", "cc", []string{"carol@elsewhere.test"})
	srv.Relay.AwaitStalled(t)
	ada.Do("add_suppression", Args{"address": "elsewhere.test"})
	release()
	srv.Settle()
	apptest.Equal(t, "mails", []int{len(srv.MailTo("bob@outside.test")), len(srv.MailTo("carol@elsewhere.test"))}, []int{1, 0})
}
