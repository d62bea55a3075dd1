package campaign_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
)

func TestADelayCountsFromWhenThePreviousStepReallyLeft(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	srv.Relay.Refuse(carl, 451, "4.3.0 Later")
	c := ada.Campaign(ada.Audience(bob, carl), apptest.Steps(1, 2)).Start()
	expect := func(after time.Duration, forBob, forCarl int) {
		t.Helper()
		srv.Advance(after)
		apptest.Equal(t, "steps that Bob and Carl have", []int{len(srv.MailTo(bob)), len(srv.MailTo(carl))}, []int{forBob, forCarl})
	}
	expect(23*time.Hour, 0, 0)
	expect(time.Hour, 1, 0)
	srv.Relay.Accept(carl)
	expect(clock.Day, 1, 1)
	expect(23*time.Hour, 1, 1)
	expect(time.Hour, 2, 1)
	expect(clock.Day, 2, 2)
	isIn(c, api.CampaignStatusCompleted, "")

	mail, sends := srv.MailTo(bob), c.Now().History.Items
	apptest.Equal(t, "In-Reply-To", mail[1].InReplyTo, []string{mail[0].MessageID})
	apptest.Equal(t, "history", []any{len(sends), sends[1].Email, sends[1].Step, sends[1].ThreadID}, []any{4, bob, 2, sends[0].ThreadID})
	apptest.Equal(t, "threads listed before an answer", len(ada.Threads()), 0)
	srv.Receive(apptest.OutOfOffice(srv.LastTo(carl)))
	srv.Receive(apptest.Answering(mail[1], "Yes."))
	threads := ada.Threads()
	apptest.Equal(t, "threads listed after", []any{len(threads), threads[0].ID}, []any{1, sends[0].ThreadID})
}

func TestRecipientsAreFixedAtTheStart(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	audience := ada.Audience(Args{"email": bob, "name": "Bob"}, Args{"email": carl, "name": "Carl"})
	c := ada.Campaign(audience, oneStep(Args{"subject": "{{name}}", "text": "Hello"})).Start("starts_at", "2027-01-05")
	ada.Do("import_contacts", Args{"audience_id": audience, "contacts": []Args{{"email": bob, "name": "Robert"}, {"email": dan, "name": "Dan"}}})
	ada.Do("remove_audience_contact", Args{"audience_id": audience, "email": carl})
	apptest.Equal(t, "the audience's journal", apptest.Kinds(apptest.Call[api.LogPage](ada, "list_events", Args{"audience_id": audience}).Events),
		[]string{"audience.member_removed", "audience.imported", "campaign.started", "campaign.saved", "audience.imported", "audience.saved"})
	ada.Do("delete_audience", Args{"audience_id": audience, "confirm": true})
	srv.Advance(clock.Day)
	apptest.Equal(t, "mail", slices.Concat(subjects(srv, bob), subjects(srv, carl), subjects(srv, dan)), []string{"Bob", "Carl"})
	apptest.Equal(t, "audience", c.Now().Campaign.AudienceID, nil)
	apptest.Equal(t, "contacts", ada.Contacts(), []string{bob, carl, dan})
}

// Each of these ends a sequence, whether its next step is yet to be written or already waits in the outbox.
func TestWhatEndsASequence(t *testing.T) {
	t.Parallel()
	for _, queued := range []bool{false, true} {
		t.Run(fmt.Sprint("queued=", queued), func(t *testing.T) {
			t.Parallel()
			srv, ada := apptest.StartWithAda(t)
			human, sales := ada.Human(), ada.NewInbox("sales")
			type first struct {
				*parse.Message
				sent   mailtest.Message
				thread id.Thread
			}
			endings := map[string]func(first){
				"reply": func(m first) { srv.Receive(apptest.Answering(m.Message, "Yes.")) },
				"reply-to": func(m first) {
					answer := apptest.Answering(m.Message, "Yes.")
					answer.To = m.ReplyTo
					srv.Receive(answer)
				},
				"new-thread":     func(m first) { srv.Receive(apptest.Mail{From: m.To[0], To: ada.Inbox.Address, Body: "Hello."}) },
				"stop":           func(m first) { srv.Receive(apptest.Answering(m.Message, "STOP")) },
				"click":          func(m first) { srv.ClickUnsubscribe(m.Message) },
				"dead":           func(m first) { srv.Bounce(m.sent, "5.1.1") },
				"refused":        func(m first) { srv.Bounce(m.sent, "5.7.1") },
				"blocked":        func(m first) { ada.Do("add_suppression", Args{"address": m.To[0]}) },
				"forgotten":      func(m first) { ada.Do("delete_contact", Args{"email": m.To[0], "confirm": true}) },
				"thread-deleted": func(m first) { human.Do("delete_thread", Args{"thread_id": m.thread, "confirm": true}) },
			}
			members := []any{bob}
			for name := range endings {
				members = append(members, name+"@outside.test")
			}
			c := ada.Campaign(ada.Audience(members...), apptest.Steps(0, 1, 1), "reply_to", sales.Inbox.Address).Start()
			sends := c.Now().History.Items
			if srv.Relay.SetDown(queued); queued {
				srv.Advance(clock.Day)
				apptest.Equal(t, "queued", c.Now().Metrics.Live.Queued, len(members))
			}
			for _, m := range srv.Relay.Messages() {
				if end := endings[address.Local(m.To[0])]; end != nil {
					send := sends[slices.IndexFunc(sends, func(s api.CampaignSend) bool { return s.Email == m.To[0] })]
					end(first{parse.Read(m.Raw), m, send.ThreadID})
				}
			}
			srv.Receive(apptest.OutOfOffice(srv.LastTo(bob)))
			srv.Relay.SetDown(false)
			srv.Advance(clock.Day)
			srv.Advance(clock.Day)

			for name := range endings {
				apptest.Equal(t, name, subjects(srv, name+"@outside.test"), []string{"Step 1"})
			}
			apptest.Equal(t, "after an out-of-office", subjects(srv, bob), []string{"Step 1", "Step 2", "Step 3"})
			isIn(c, api.CampaignStatusCompleted, "")
			metrics := c.Now().Metrics // what was deleted is no longer counted
			apptest.Equal(t, "figures", metrics.Live, api.Figures{Sent: 11, Bounced: 1, Errors: 1, Replies: 2, Unsubscribes: 2})
			apptest.Equal(t, "recipients", metrics.Recipients, api.RecipientFigures{Total: 10, Finished: 9, Skipped: 1})
		})
	}
}

func TestAnAnswerOrATakeOverShowsAtOnceInTheMetrics(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	c := ada.Campaign(ada.Audience(bob, carl, dan), apptest.Steps(0, 30), "reply_to", "me@elsewhere.test")
	apptest.Contains(t, "notice", c.Preview().Notice, "me@elsewhere.test", "will not stop")
	ada.Reply(c.Start().Now().History.Items[1].ThreadID, "subject", "By hand")
	srv.Receive(apptest.Answering(srv.LastTo(bob), "Yes."))
	apptest.Equal(t, "recipients", c.Now().Metrics.Recipients, api.RecipientFigures{Total: 3, Finished: 2, Waiting: 1})
	srv.Advance(30 * clock.Day)
	apptest.Equal(t, "mail to Carl", subjects(srv, carl), []string{"Step 1", "By hand"})
}

func TestNobodyGetsAStepTwiceAcrossPausesRestartsAndNodes(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	second, members := srv.Node(), apptest.Crowd(60)
	c := ada.Campaign(ada.Audience(members...), apptest.Steps(0, 0))
	release := srv.Relay.Stall()
	start, codes := c.Starting(), make([]tools.Code, 2)
	var starts sync.WaitGroup
	for i, node := range []*apptest.Server{srv, second} {
		starts.Go(func() { codes[i] = ada.On(node).Try("campaign_action", start).Code })
	}
	starts.Wait()
	apptest.Equal(t, "two starts at once", slices.Sorted(slices.Values(codes)), []tools.Code{"", tools.CampaignTransition})
	srv.Relay.AwaitStalled(t)
	c.Act("pause")
	release()
	srv.Advance(time.Hour)
	apptest.Equal(t, "mail during the pause", left(srv), 0)

	for round := 1; round <= 3; round++ {
		c.Act("resume")
		srv.Await("more mail", func() bool { return len(srv.Relay.Messages()) >= 10*round })
		if round == 2 {
			second.Stop()
			second = second.Node()
		}
		ada.On(second).Try("campaign_action", c.Args("action", "pause"))
		if c.Now().Campaign.Status == api.CampaignStatusCompleted {
			break
		}
	}
	ada.Try("campaign_action", c.Args("action", "resume"))
	srv.Advance(time.Hour)
	isIn(c, api.CampaignStatusCompleted, "")
	got := map[any][]string{}
	for _, m := range srv.Relay.Messages() {
		got[m.To[0]] = append(got[m.To[0]], parse.Read(m.Raw).Subject)
	}
	for _, member := range members {
		apptest.Equal(t, fmt.Sprint("mail to ", member), got[member], []string{"Step 1", "Step 2"})
	}
	rest := apptest.Call[api.SendPage](ada, "campaign_history", c.Args("offset", c.Now().History.NextOffset))
	apptest.Equal(t, "second page of the history", len(rest.Items), 20)
}

func TestStoppingCancelsWhatWaitsAndSoDoesDeletingTheInbox(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	srv.Relay.SetDown(true)
	grace := ada.NewInbox("grace")
	stopped, orphan := ada.Campaign(ada.Audience(bob), apptest.Steps(0)).Start(), grace.Campaign(ada.Audience(carl), apptest.Steps(0)).Start()
	srv.Settle()
	ada.Send(dan)
	stopped.Act("stop")
	ada.Do("delete_inbox", Args{"inbox_id": grace.Inbox.ID, "confirm": true})
	srv.Relay.SetDown(false)
	srv.Advance(time.Hour)
	apptest.Equal(t, "mail, and mail to Dan", []int{left(srv), len(srv.MailTo(dan))}, []int{1, 1})
	apptest.Equal(t, "its message", stopped.Now().History.Items[0].Status, api.MessageStatusCancelled)
	isIn(orphan, api.CampaignStatusStopped, "no longer exists")
}

func TestAStopLeavesNoMessageHeldForEver(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	srv.Relay.HangUpAfterDot(1)
	c := ada.Campaign(ada.Audience(bob), apptest.Steps(0)).Start()
	thread := c.Now().History.Items[0].ThreadID
	c.Act("pause")
	srv.Advance(time.Hour)
	deletion := Args{"thread_id": thread, "confirm": true}
	ada.Refused(tools.Forbidden, "delete_thread", deletion)
	if c.Now().History.Items[0].Status == api.MessageStatusSending { // unless a slow machine let its retry out before the pause
		ada.Human().Refused(tools.ThreadBusy, "delete_thread", deletion)
		c.Act("stop")
	}
	apptest.Equal(t, "its message", c.Now().History.Items[0].Status, api.MessageStatusSent)
	ada.Human().Do("delete_thread", deletion)
	ada.Refused(tools.NotFound, "get_thread", Args{"thread_id": thread})
}
