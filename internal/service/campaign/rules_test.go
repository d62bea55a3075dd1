package campaign_test

import (
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

func TestACampaignIsPacedAndLetsAnswersThrough(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=careful,warmup=4,backlog=1")
	srv.Vouch("proven.test")
	ada := srv.Init("ada")
	c := ada.Campaign(ada.Audience(apptest.Crowd(10)...), apptest.Steps(0, 1))
	preview := c.Preview()
	apptest.Equal(t, "deferred", []any{preview.DeferredCount, preview.Deferred[0].Cause}, []any{6, "daily_quota"})
	c.Start()
	apptest.Equal(t, "mail before the spacing is over", left(srv), 1)

	for _, from := range []string{"eve@proven.test", "eve@unproven.test"} {
		srv.Receive(apptest.Mail{From: from, To: ada.Inbox.Address, Body: "Can you help?"})
		ada.Reply(ada.Threads()[0].ID)
	}
	apptest.Equal(t, "a proven person's answer leaves at once", len(srv.MailTo("eve@proven.test")), 1)
	srv.Live(8 * time.Hour)
	apptest.Equal(t, "the other answer, and the campaign's mail", []int{len(srv.MailTo("eve@unproven.test")), c.Now().Metrics.Live.Sent}, []int{1, 3})
	srv.Live(2 * clock.Day)
	third := c.Now().Metrics
	apptest.Equal(t, "by the third evening", third.Live.Sent, 11)
	apptest.Equal(t, "later steps go ahead of the rest of the audience", third.Variants[1].Figures.Sent > 0 && third.Variants[0].Figures.Sent < 10, true)
}

func TestTheTrialHoldsACampaign(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.SignUp("ada")
	c := ada.Campaign(ada.Audience(apptest.Crowd(6)...), apptest.Steps(0))
	preview := c.Preview()
	apptest.Equal(t, "deferred", []any{preview.DeferredCount, preview.Deferred[0].Cause}, []any{3, "trial_limit"})
	c.Start()
	for range 8 {
		srv.Advance(time.Hour)
	}
	apptest.Equal(t, "mail on the first day", left(srv), 5)
	isIn(c, api.CampaignStatusRunning, "trial_limit")
	srv.Advance(17 * time.Hour)
	isIn(c, api.CampaignStatusCompleted, "")
}

func TestACampaignKeepsUnderItsKeysCapAndLeavesRoomToAnswer(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	bot, _ := ada.Human().IssueKey(Args{"name": "bot", "daily_cap": 10})
	c := bot.Campaign(ada.Audience(apptest.Crowd(12)...), apptest.Steps(0))
	apptest.Equal(t, "deferred", c.Preview().DeferredCount, 3)
	c.Start()
	apptest.Equal(t, "mail on the first day", left(srv), 9)
	isIn(c, api.CampaignStatusRunning, "key_daily_cap")
	srv.Receive(apptest.Answering(srv.LastTo(c.Now().History.Items[0].Email), "Yes."))
	bot.Reply(bot.Threads()[0].ID)

	c.Act("pause")
	c.As(ada).Act("resume")
	apptest.Equal(t, "mail once an uncapped key has resumed it", left(srv), 10)
	srv.Advance(clock.Day)
	isIn(c, api.CampaignStatusCompleted, "")
}

func TestTheBreakerAndAPausedInboxHoldACampaign(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	c := ada.Campaign(ada.Audience(apptest.Crowd(5)...), apptest.Steps(0, 1))
	ada.Do("pause_inbox", Args{"inbox_id": ada.Inbox.ID})
	c.Start()
	isIn(c, api.CampaignStatusRunning, "until a human resumes")
	apptest.Equal(t, "mail while the inbox is paused", left(srv), 0)
	ada.Human().Do("resume_inbox", Args{"inbox_id": ada.Inbox.ID})
	srv.Advance(time.Minute)
	isIn(c, api.CampaignStatusRunning, "")

	for _, m := range srv.Relay.Messages() {
		if m.To[0] >= "person002" {
			srv.Bounce(m, "5.1.1")
		}
	}
	srv.Advance(2 * clock.Day)
	isIn(c, api.CampaignStatusRunning, "suspended")
	apptest.Equal(t, "mail", left(srv), 5)
	apptest.Equal(t, "still waiting", c.Now().Metrics.Recipients.Waiting, 2)
	ada.Refused(tools.InboxSuspended, "campaign_action", ada.Campaign(ada.Audience(bob), apptest.Steps(0)).Starting())
}

func TestUnderApprovalOnlyAHumanStartsAndThatApprovesItsMail(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	human := ada.Human()
	earlier := ada.Campaign(ada.Audience(carl), apptest.Steps(1, 0)).Start()
	human.Do("update_settings", Args{"require_approval": true})
	c := ada.Campaign(ada.Audience(bob), apptest.Steps(0, 1))
	ada.Refused(tools.Forbidden, "campaign_action", c.Starting())
	c.As(human).Start()
	srv.Advance(clock.Day)
	apptest.Equal(t, "mail that the human started", subjects(srv, bob), []string{"Step 1", "Step 2"})

	apptest.Equal(t, "mail that an agent had started", subjects(srv, carl), nil)
	human.Do("approve_message", Args{"message_id": earlier.Now().History.Items[0].MessageID})
	apptest.Equal(t, "once its first draft is approved", subjects(srv, carl), []string{"Step 1"})
}

func TestOnlyAHumanResumesWhatAHumanPaused(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	c := ada.Campaign(ada.Audience(bob), apptest.Steps(1)).Start()
	byHuman := c.As(ada.Human())
	c.Act("pause")
	byHuman.Act("pause") // overrules the agent's
	ada.Refused(tools.CampaignTransition, "campaign_action", c.Args("action", "pause"))
	ada.Refused(tools.Forbidden, "campaign_action", c.Args("action", "resume"))
	isIn(c, api.CampaignStatusPaused, "A human")
	byHuman.Act("resume")
	isIn(c, api.CampaignStatusRunning, "")
}

func TestACampaignPausesWhenItsKeyEnds(t *testing.T) {
	t.Parallel()
	for _, ending := range []string{"revoked", "expired", "expired during a pause"} {
		t.Run(ending, func(t *testing.T) {
			t.Parallel()
			srv, ada := apptest.StartWithAda(t)
			human := ada.Human()
			bot, key := ada.Human().IssueKey(Args{"name": "bot", "expires_at": "2027-01-05"})
			srv.Relay.Refuse(bob, 451, "4.3.0 Later")
			c := bot.Campaign(ada.Audience(bob), apptest.Steps(0)).Start().As(ada)
			srv.Settle()
			reason := "has ended"
			switch ending {
			case "revoked":
				human.Do("revoke_key", Args{"key_id": key.ID, "confirm": true})
				isIn(c, api.CampaignStatusPaused, reason)
			case "expired":
				srv.Clock.Jump(2 * clock.Day)
			default:
				c.Act("pause")
				reason = "An agent"
			}
			srv.Relay.Accept(bob)
			srv.Advance(2 * clock.Day)
			isIn(c, api.CampaignStatusPaused, reason)
			apptest.Equal(t, "mail", left(srv), 0)

			ada.Refused(tools.Forbidden, "campaign_action", c.Args("action", "resume"))
			c.As(human).Act("resume")
			isIn(c, api.CampaignStatusCompleted, "")
			apptest.Equal(t, "mail once a human has resumed it", left(srv), 1)
		})
	}
}
