package erasure_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

func TestTheReportCountsEachDayExactly(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=careful,spacing=0")
	ada := srv.Init("ada")
	srv.Advance(4 * clock.Day) // Friday
	for _, name := range []string{"bob", "carl", "dan"} {
		ada.Send(name + "@outside.test")
	}
	ada.Send(ada.HumanEmail)
	srv.Receive(apptest.Answering(srv.LastTo("bob@outside.test"), "Tell me more."))
	ada.Reply(ada.Latest().ThreadID)
	away := apptest.Answering(srv.LastTo("carl@outside.test"), "I am away.")
	away.Headers = append(away.Headers, "Auto-Submitted: auto-replied")
	srv.Receive(away)

	srv.Advance(clock.Day)
	srv.Receive(apptest.Answering(srv.LastTo("dan@outside.test"), "STOP"))
	ada.Reply(ada.Threads("status", "open")[0].ID, "send_after", "2027-02-01")
	for n := range 6 {
		ada.Draft(fmt.Sprintf("lead%d@outside.test", n))
	}

	week := apptest.Call[api.ActivityReport](ada, "activity_report", Args{"period": "week"})
	apptest.Equal(t, "period", week.Period, api.Period{Kind: api.PeriodKindWeek, From: "2027-01-03", To: "2027-01-09"})
	apptest.Equal(t, "last days", week.ByDay[4:], []api.DayTotals{
		{Date: "2027-01-07", Quota: 5},
		{Date: "2027-01-08", Quota: 5, Sent: 3, Answers: 1, Replies: 1},
		{Date: "2027-01-09", Replies: 1, Unsubscribes: 1},
	})
	apptest.Equal(t, "totals", week.Totals, api.Totals{Quota: 25, Sent: 3, Answers: 1, Replies: 2, Unsubscribes: 1, Queued: 1})
	apptest.Equal(t, "drafts, and those shown", []int{week.Pending.Drafts.Count, len(week.Pending.Drafts.Items)}, []int{6, 5})
	apptest.Equal(t, "newest draft", week.Pending.Drafts.Items[0].To, "lead5@outside.test")
	apptest.Equal(t, "replies", week.Pending.Replies.Count, len(ada.Threads("unanswered", true)))

	today := apptest.Call[api.ActivityReport](ada.WithPermissions(api.PermissionApprove), "activity_report", Args{})
	apptest.Equal(t, "today", today.ByDay, week.ByDay[6:])
	apptest.Equal(t, "replies without read", today.Pending.Replies, nil)
	apptest.Equal(t, "domains without read", today.Pending.Domains, nil)
}

func TestTheJournalSaysWhoDidWhatByDayOrByObject(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	human, draft := ada.Human(), ada.Draft("bob@outside.test")
	srv.AdvanceTo(time.Date(2027, time.January, 4, 23, 30, 0, 0, time.UTC)) // Tuesday in Paris
	human.Do("update_draft", Args{"message_id": draft.ID, "text": "Better."})
	human.Do("approve_message", Args{"message_id": draft.ID})
	ada.Do("add_suppression", Args{"address": "bob@outside.test"})

	today := apptest.Call[api.LogPage](ada, "list_events", Args{})
	apptest.Equal(t, "day", today.Day, new("2027-01-05"))
	apptest.Equal(t, "today", apptest.Kinds(today.Events), []string{"message.cancelled", "suppression.added", "draft.approved", "draft.edited"})
	apptest.Equal(t, "blocker", today.Events[1].Actor, api.Actor{Kind: api.ActorKindAgent, Name: "first agent", You: true})
	apptest.Equal(t, "approver", today.Events[2].Actor.Kind, api.ActorKindHuman)
	apptest.Equal(t, "yesterday", apptest.Kinds(journal(ada, Args{"day": "2027-01-04"})), []string{"draft.created", "inbox.created", "key.created", "space.created"})
	apptest.Equal(t, "tomorrow", len(journal(ada, Args{"day": "2027-01-06"})), 0)

	history := []string{"message.cancelled", "draft.approved", "draft.edited", "draft.created"}
	apptest.Equal(t, "by message", apptest.Kinds(journal(ada, Args{"message_id": draft.ID})), history)
	apptest.Equal(t, "by thread and day", apptest.Kinds(journal(ada, Args{"thread_id": draft.ThreadID, "day": "2027-01-04"})), history[3:])
	apptest.Equal(t, "by contact", len(journal(ada, Args{"contact": "BOB@outside.test"})), 5)
	apptest.Equal(t, "by domain", apptest.Kinds(journal(ada, Args{"domain": apptest.Domain})), append(history, "inbox.created"))

	var paged []string
	for args := (Args{"inbox_id": ada.Inbox.ID, "limit": 2}); ; {
		page := apptest.Call[api.LogPage](ada, "list_events", args)
		paged, args["cursor"] = append(paged, apptest.Kinds(page.Events)...), page.NextCursor
		if page.NextCursor == nil {
			break
		}
	}
	apptest.Equal(t, "by inbox, page by page", paged, append(history, "inbox.created"))

	ada.Refused(tools.InvalidArgument, "list_events", Args{"day": "2027-02-30"})
	ada.Refused(tools.InvalidArgument, "list_events", Args{"cursor": "?"})
	eve := srv.Init("eve")
	eve.Refused(tools.NotFound, "list_events", Args{"message_id": draft.ID})
	apptest.Equal(t, "another space's contact", len(journal(eve, Args{"contact": "bob@outside.test"})), 0)
}
