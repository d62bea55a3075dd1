package outbox_test

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

func TestMailHeldUpByAStalledRelayCanStillBeStopped(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{"cancel_message", "delete_inbox"} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			srv := apptest.Start(t, "PACING=off")
			ada, release := srv.Init("ada"), srv.Relay.Stall()
			sent := ada.Send("bob@outside.test").Message
			srv.Relay.AwaitStalled(t)
			apptest.Equal(t, "status", ada.StatusAndCode(sent.ID), "sending")
			ada.Do(tool, map[string]Args{"cancel_message": {"message_id": sent.ID}, "delete_inbox": ada.Deletion()}[tool])
			release()
			srv.Stop() // which waits for the attempt to end
			apptest.Equal(t, "mails", len(srv.Relay.Messages()), 0)
		})
	}
}

func TestOnlyMailThatHasNotLeftCanBeCancelled(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	received, sent := ada.HearFrom("bob@outside.test"), ada.Send("carol@outside.test").Message
	queued := ada.Reply(received.ThreadID, "send_after", "2027-01-04T12:00")
	apptest.Equal(t, "departure", queued.EstimatedSendAt.String(), "2027-01-04T12:00:00+01:00")
	cancelled := apptest.Call[api.Message](ada, "cancel_message", Args{"message_id": queued.Message.ID, "reason": "Wrong price"})
	apptest.Equal(t, "status", cancelled.Status, api.MessageStatusCancelled)
	apptest.Equal(t, "reason", *ada.Message(cancelled.ID).Events[1].Detail, "Wrong price")
	apptest.Equal(t, "unanswered again", ada.Thread(received.ThreadID).Thread.Unanswered, true)
	srv.Advance(clock.Day)
	apptest.Equal(t, "mails", len(srv.MailTo("bob@outside.test")), 0)
	for _, m := range []api.Message{cancelled, sent, received} {
		ada.Refused(tools.NotCancellable, "cancel_message", Args{"message_id": m.ID})
	}
}

func TestRacingApprovalsCancelsAndDeletesNeverSendTwiceOrAfterACancel(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	nodes, human := []*apptest.Server{srv, srv.Node()}, srv.Init("ada").Human()
	mixes := [][]string{
		{"approve_message"},
		{"approve_message", "cancel_message"},
		{"approve_message", "cancel_message", "delete_inbox"},
		{"approve_message", "approve_message", "approve_message", "approve_message", "delete_inbox"},
	}
	want := map[string]int{}
	for round := range 20 {
		box, mix := human.NewInbox(fmt.Sprint("box", round)), mixes[round%len(mixes)]
		draft := box.Draft(apptest.Numbered(round))
		var approvals, cancels atomic.Int32
		apptest.AtOnce(20, func(n int) apptest.Answer {
			tool, args := mix[(n+round/len(mixes))%len(mix)], Args{"message_id": draft.ID}
			if tool == "delete_inbox" {
				args = Args{"inbox_id": box.Inbox.ID, "confirm": true}
			}
			answer := human.On(nodes[n%2]).Try(tool, args)
			switch {
			case answer.Code != "":
			case tool == "approve_message":
				approvals.Add(1)
			case tool == "cancel_message":
				cancels.Add(1)
			default:
				cancels.Add(int32(apptest.Decode[api.DeleteInboxResult](t, answer).CancelledMessages))
			}
			return answer
		})
		if approvals.Load() > 1 || cancels.Load() > 1 || approvals.Load()+cancels.Load() == 0 {
			t.Errorf("round %d: %d approvals and %d cancels succeeded", round, approvals.Load(), cancels.Load())
		}
		want[apptest.Numbered(round)] = 1 - int(cancels.Load())
	}
	srv.Advance(time.Hour)
	for to, count := range want {
		apptest.Equal(t, "mail to "+to, len(srv.MailTo(to)), count)
	}
}

func TestACancelWinsUntilTheFinalDot(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	human := srv.Init("ada").Human()
	draft := Args{"message_id": human.Draft("bob@outside.test").ID}
	release := srv.Relay.Stall()
	defer release()
	human.Do("approve_message", draft)
	srv.Relay.AwaitStalled(t)
	human.Do("cancel_message", draft)
	release()
	srv.Stop() // waits for the attempt
	apptest.Equal(t, "mail", len(srv.Relay.Messages()), 0)
}

func TestASecondAttemptOnItsWayIsStoppedLikeAFirst(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{"add_suppression", "delete_inbox"} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			srv, ada := apptest.StartWithAda(t)
			srv.Relay.HangUpAfterDot(1)
			ada.Send("bob@outside.test")
			srv.Settle()
			release := srv.Relay.Stall()
			defer release()
			srv.Clock.Jump(time.Minute)
			srv.DB.Hub.WakeAll()
			srv.Relay.AwaitStalled(t)
			ada.Do(tool, map[string]Args{"add_suppression": {"address": "bob@outside.test"}, "delete_inbox": ada.Deletion()}[tool])
			release()
			srv.Stop() // which waits for the attempt to end
			apptest.Equal(t, "copies", len(srv.Relay.Messages()), 1)
		})
	}
}

func TestABlockStopsACopyOnItsWayAndSparesTheMainRecipient(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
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
