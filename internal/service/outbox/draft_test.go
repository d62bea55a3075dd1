package outbox_test

import (
	"slices"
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

	srv.Answer("bob@outside.test", "Copy my human.")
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
		want = slices.Insert(want, 0, boxes[n%2].Draft(apptest.Numbered(n)).ID)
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
