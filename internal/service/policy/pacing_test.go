package policy_test

import (
	"fmt"
	"net/mail"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

// The month holds the change to summer time, Easter Monday and a day off.
func TestAMonthSendsExactlyWhatTheRulesAllow(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=careful,warmup=2/3/4/5,backlog=20")
	srv.AdvanceTo(paris(srv, "2027-03-10T17:55")) // a Wednesday, with room for one message
	ada := srv.Init("ada")
	ada.Human().Do("update_settings", Args{"no_send_days": []string{"2027-03-19"}})

	want := []time.Time{paris(srv, "2027-03-10T17:55")}
	for _, step := range []struct {
		quota int
		days  string
	}{
		{2, "03-11 03-12 03-15 03-16"},
		{3, "03-17 03-18 03-22 03-23"},
		{4, "03-24 03-25 03-26 03-30"},
		{5, "03-31 04-01 04-02 04-05 04-06 04-07 04-08 04-09"},
	} {
		for day := range strings.FieldsSeq(step.days) {
			for n := range step.quota {
				want = append(want, paris(srv, fmt.Sprintf("2027-%sT09:%d0", day, n)))
			}
		}
	}
	sent := make([]api.SendResult, len(want)+3)
	for n := range sent {
		sent[n] = ada.Send(apptest.Numbered(n))
	}

	srv.Live(paris(srv, "2027-04-10T18:00").Sub(srv.Clock.Now()))
	apptest.Equal(t, "mail that left", len(srv.Relay.Messages()), len(want))
	for n, at := range want {
		left, err := mail.ParseDate(srv.LastTo(apptest.Numbered(n)).Date)
		srv.Must(err)
		apptest.About(t, fmt.Sprint("departure ", n), new(clock.Instant(left)), at)
		apptest.About(t, fmt.Sprint("estimate ", n), sent[n].EstimatedSendAt, left)
	}
	waiting := ada.Message(sent[len(sent)-1].Message.ID).Waiting
	apptest.Equal(t, "why the last waits", waiting.Reason, api.RuleWindow)
	apptest.About(t, "until when", waiting.EarliestSendAt, paris(srv, "2027-04-12T09:20"))
}

func TestLiveDefaultsWarmAnInboxUpWeekByWeek(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	perDay := map[string]int{}
	for n := range 200 {
		perDay[time.Time(*ada.Send(apptest.Numbered(n)).EstimatedSendAt).Format("01-02")]++
	}
	for day, want := range map[string]int{"01-04": 5, "01-08": 5, "01-09": 0, "01-11": 10, "01-18": 15, "01-25": 20} {
		apptest.Equal(t, "planned for "+day, perDay[day], want)
	}
	srv.Settle()
	ada.Send(apptest.Numbered(200)) // the first has left
	ada.Refused(tools.QueueFull, "send_email", ada.Letter(apptest.Numbered(201)))
}

func TestConcurrentSendersOnTwoNodesNeverExceedTheQuota(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=careful,spacing=0")
	nodes := []*apptest.Server{srv, srv.Node()}
	srv.AdvanceTo(paris(srv, "2027-10-30T12:00")) // the next day has 25 hours
	ada := srv.Init("ada")
	ada.Human().Do("update_settings", Args{"saturday": "6-22", "sunday": "6-22"})
	notices := len(srv.MailTo(ada.HumanEmail))

	outcomes := apptest.AtOnce(30, func(n int) apptest.Answer {
		return ada.On(nodes[n%2]).Try("send_email", ada.Letter(apptest.Numbered(n)))
	})
	apptest.Equal(t, "outcomes", outcomes, map[tools.Code]int{"": 30})
	for _, step := range []struct {
		until string
		want  int
	}{{"10-30T23:55", 5}, {"10-31T05:55", 5}, {"10-31T06:05", 10}, {"11-01T23:55", 10}, {"11-02T09:05", 15}} { // 1 November is a holiday
		nodes[1].DB.Hub.WakeAll()
		srv.AdvanceTo(paris(srv, "2027-"+step.until))
		apptest.Equal(t, "mail by "+step.until, len(srv.Relay.Messages())-notices, step.want)
	}
}

func TestANewInboxAnswers300CustomersInADayAndReportsToItsHuman(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	srv.Vouch("outside.test")
	srv.AdvanceTo(paris(srv, "2027-01-09T02:00")) // a Saturday night
	ada := srv.SignUp("ada")
	for n := range 300 {
		if reply := ada.Reply(ada.HearFrom(apptest.Numbered(n)).ThreadID); reply.Rule != api.RuleNone {
			t.Fatalf("answer %d is held by %s", n, reply.Rule)
		}
		srv.Clock.Jump(time.Minute)
	}
	srv.Settle()
	apptest.Equal(t, "answers, and the code", len(srv.Relay.Messages()), 301)

	for range 3 {
		ada.Send(ada.HumanEmail, "subject", "Daily report", "text", "All is well.")
		srv.Advance(clock.Day)
	}
	reports := srv.MailTo(ada.HumanEmail)[1:]
	apptest.Equal(t, "reports", len(reports), 3)
	apptest.Equal(t, "a report, with no footer", strings.TrimSpace(reports[0].Text), "All is well.")
	apptest.Equal(t, "cold mail still has its turn", ada.Send("lead@elsewhere.test", "send_after", "2027-01-12T09:00").Rule, api.RuleSendAfter)
}

func TestEachLaneHasItsOwnRules(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=careful,answers=2")
	srv.Vouch("proven.test")
	srv.AdvanceTo(paris(srv, "2027-01-09T12:00")) // a Saturday
	ada := srv.Init("ada")
	proven, unproven := ada.HearFrom("bob@proven.test").ThreadID, ada.HearFrom("carl@outside.test").ThreadID
	expect := func(what string, sent api.SendResult, rule api.Rule, at string) {
		t.Helper()
		apptest.Equal(t, "rule of "+what, sent.Rule, rule)
		apptest.About(t, "estimate of "+what, sent.EstimatedSendAt, paris(srv, "2027-01-"+at))
		srv.Settle()
	}
	cold := ada.Send("dan@outside.test")
	expect("a first message", cold, api.RuleWindow, "11T09:00")
	expect("a follow-up", ada.Reply(cold.Thread.ID), api.RuleWindow, "11T09:10")
	expect("an unproven answer", ada.Reply(unproven), api.RuleNone, "09T12:00")
	expect("a second one", ada.Reply(unproven), api.RuleSpacing, "09T12:10")
	expect("an answer", ada.Reply(proven), api.RuleNone, "09T12:00")
	expect("a second one", ada.Reply(proven), api.RuleNone, "09T12:00")
	expect("one past the cap", ada.Reply(proven), api.RuleAnswerCap, "10T00:00")
	expect("another past the cap", ada.Reply(proven), api.RuleAnswerCap, "10T00:00")
	expect("mail to the human", ada.Send(ada.HumanEmail), api.RuleNone, "09T12:00")
	expect("scheduled mail", ada.Send("eve@outside.test", "send_after", "2027-01-12T20:00"), api.RuleWindow, "13T09:00")

	srv.Live(13 * time.Hour)
	for addr, want := range map[string]int{"bob@proven.test": 4, "carl@outside.test": 2, "dan@outside.test": 0} {
		apptest.Equal(t, "mail to "+addr, len(srv.MailTo(addr)), want)
	}
}

func TestAChangedSettingMovesQueuedMail(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	srv.AdvanceTo(paris(srv, "2027-01-09T12:00")) // a Saturday
	human := srv.Init("ada").Human()
	human.Send("bob@outside.test")
	second := human.Send("carl@outside.test").Message.ID
	change := func(settings Args) *api.Waiting {
		t.Helper()
		human.Do("update_settings", settings)
		srv.Settle()
		return human.Message(second).Waiting
	}

	apptest.About(t, "with Monday off", change(Args{"no_send_days": []string{"2027-01-11"}}).EarliestSendAt, paris(srv, "2027-01-12T09:10"))
	apptest.About(t, "in New York", change(Args{"timezone": "America/New_York"}).EarliestSendAt, paris(srv, "2027-01-12T15:10"))
	never := change(Args{"weekdays": "closed"})
	apptest.Equal(t, "with no window", never, &api.Waiting{Reason: api.RuleWindow, Explanation: "It waits for the send window to open."})
	apptest.About(t, "with Saturday open", change(Args{"saturday": "6-22", "spacing_minutes": 60}).EarliestSendAt, paris(srv, "2027-01-09T13:00"))
	srv.LastTo("bob@outside.test")

	srv.Advance(20 * time.Minute)
	apptest.Equal(t, "mail within the spacing", len(srv.MailTo("carl@outside.test")), 0)
	apptest.Equal(t, "waiting once the spacing is shorter", change(Args{"spacing_minutes": 10}), nil)
	srv.LastTo("carl@outside.test")
}

func TestARetryIgnoresPacingAndEndsAfterThreeDays(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=careful,warmup=2,spacing=0")
	ada := srv.Init("ada")
	for n := range 2 {
		srv.Relay.Refuse(apptest.Numbered(n), 451, "4.7.1 Try later")
	}
	lucky, unlucky := ada.Send(apptest.Numbered(0)).Message.ID, ada.Send(apptest.Numbered(1)).Message.ID
	srv.Settle()
	apptest.Equal(t, "why it waits", ada.Message(lucky).Waiting.Reason, api.RuleRetry)
	apptest.Equal(t, "rule of a third", ada.Send(apptest.Numbered(2)).Rule, api.RuleDailyQuota)

	srv.Settle()
	srv.Relay.Accept(apptest.Numbered(0))
	srv.Advance(10 * time.Hour) // the window has closed
	apptest.Equal(t, "status", ada.Status(lucky), api.MessageStatusSent)
	srv.Advance(3 * clock.Day)
	apptest.Equal(t, "status code", ada.Message(unlucky).Message.StatusCode, new("retries_exhausted"))
	ada.Send(apptest.Numbered(1)) // a message that failed is no duplicate
}
