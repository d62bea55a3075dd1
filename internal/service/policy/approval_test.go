package policy_test

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
)

func TestWhatLeavesIsTheRevisionThatWasRead(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	human := ada.Human()
	human.Do("update_settings", Args{"require_approval": true})
	sent := ada.Send("bob@outside.test", "text", "10% off.", "html", "<p>10% off.</p>", "requires_approval", false)
	read, draft := sent.Message, Args{"message_id": sent.Message.ID}
	apptest.Equal(t, "rule", sent.Rule, api.RuleApprovalRequired)
	apptest.Equal(t, "estimate", sent.EstimatedSendAt, nil)
	ada.Refused(tools.Forbidden, "approve_message", draft)

	unchanged := apptest.Call[api.Message](ada, "update_draft", Args{"message_id": read.ID, "text": "10% off."})
	apptest.Equal(t, "revision after an edit that changes nothing", unchanged.Revision, read.Revision)
	ada.Do("update_draft", Args{"message_id": read.ID, "subject": "Sale", "text": "90% off.", "html": ""})
	human.Refused(tools.DraftChanged, "approve_message", Args{"message_id": read.ID, "revision": read.Revision})
	human.Refused(tools.DraftChanged, "approve_message", draft)
	srv.Advance(clock.Day)
	apptest.Equal(t, "mail before approval", len(srv.MailTo("bob@outside.test")), 0)

	read = apptest.Call[api.DraftPage](human, "list_drafts", Args{}).Items[0]
	approved := apptest.Call[api.Message](human, "approve_message", Args{"message_id": read.ID, "revision": read.Revision})
	apptest.About(t, "estimate", approved.EstimatedSendAt, srv.Clock.Now())
	left := srv.LastTo("bob@outside.test")
	apptest.Contains(t, "text", left.Text, "90% off.")
	apptest.Equal(t, "subject and HTML", []string{left.Subject, left.HTML}, []string{"Sale", ""})
	ada.Refused(tools.NotDraft, "update_draft", Args{"message_id": read.ID, "text": "Too late."})
	human.Refused(tools.NotDraft, "approve_message", draft)
	human.Refused(tools.NotCancellable, "cancel_message", draft)
}

func TestAnApprovedDraftIsStillPacedAndCheckedAgainstBlocks(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	human := ada.WithPermissions(api.PermissionApprove)
	thread := ada.Send("bob@outside.test").Thread.ID
	own := ada.Draft("carl@outside.test")
	human.Do("update_draft", Args{"message_id": own.ID, "text": "In my own words."})
	approved := apptest.Call[api.Message](human, "approve_message", Args{"message_id": own.ID})
	apptest.About(t, "estimate", approved.EstimatedSendAt, srv.Clock.Now().Add(10*time.Minute))

	answer(srv, "bob@outside.test", "Copy my human.")
	copied := ada.Reply(thread, "cc", []string{ada.HumanEmail}, "requires_approval", true).Message
	ada.Do("add_suppression", Args{"address": ada.HumanEmail})
	human.Refused(tools.RecipientSuppressed, "approve_message", Args{"message_id": copied.ID})
	srv.Init("eve").Human().Refused(tools.NotFound, "approve_message", Args{"message_id": copied.ID})
}

func TestDraftsAreListedNewestFirstAcrossInboxes(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada")
	boxes := []apptest.Agent{ada, ada.NewInbox("grace")}
	var want, got []id.Message
	for n := range 5 {
		want = slices.Insert(want, 0, boxes[n%2].Draft(numbered(n)).ID)
	}
	ada.Send("bob@outside.test")
	for args := (Args{"limit": 2}); ; {
		page := apptest.Call[api.DraftPage](ada, "list_drafts", args)
		for _, draft := range page.Items {
			got = append(got, draft.ID)
		}
		if args["cursor"] = page.NextCursor; page.NextCursor == nil {
			break
		}
	}
	apptest.Equal(t, "drafts", got, want)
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
		draft := box.Draft(numbered(round))
		var approvals, cancels atomic.Int32
		atOnce(20, func(n int) apptest.Answer {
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
		want[numbered(round)] = 1 - int(cancels.Load())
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
