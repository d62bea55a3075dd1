package account_test

import (
	"fmt"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/space"
)

func update(human apptest.Agent, args Args) api.Settings {
	human.Server.T.Helper()
	return apptest.Call[api.Settings](human, "update_settings", args)
}

func TestSettingsStartCarefulAndChangeAllOrNothing(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).SignUp("ada")
	human, start := ada.Human(), ada.Settings()
	apptest.Equal(t, "window", start.SendWindow.Text, "Mon-Fri 9-18, Europe/Paris, holidays off")
	apptest.Equal(t, "figures", []int{start.SpacingMinutes, start.DedupDays, start.Limits.DailyMax}, []int{10, 30, 20})
	apptest.Equal(t, "warm-up", start.Limits.WarmupSteps, []int{5, 10, 15, 20})

	ada.Refused(tools.Forbidden, "update_settings", Args{"require_approval": false})
	for _, bad := range [][2]any{
		{"weekdays", "5-9"},
		{"weekdays", "18-9"},
		{"saturday", "9-23"},
		{"sunday", "open"},
		{"spacing_minutes", 9},
		{"spacing_minutes", 241},
		{"dedup_days", 29},
		{"no_send_days", []string{"2027-02-30"}},
		{"timezone", "Mars/Olympus"},
		{"holiday_country", "XX"},
		{"postal_address", "two\nlines"},
	} {
		param := bad[0].(string)
		apptest.Contains(t, "message", human.Refused(tools.InvalidArgument, "update_settings", Args{"name": "Other", param: bad[1]}).Message, param)
	}
	human.Refused(tools.SecretInMessage, "update_settings", Args{"postal_address": ada.Key})
	apptest.Equal(t, "settings after refusals", ada.Settings(), start)

	changes := Args{"weekdays": "14-18, 8-12", "no_send_days": []string{"2027-02-02", "2027-02-01", "2027-02-02"}, "dedup_days": 30}
	changed := update(human, changes)
	apptest.Equal(t, "changed", changed.Changed, []string{"weekdays", "no_send_days"})
	apptest.Equal(t, "weekdays", ada.Settings().SendWindow.Weekdays, "8-12,14-18")
	apptest.Equal(t, "days off", changed.SendWindow.NoSendDays, []string{"2027-02-01", "2027-02-02"})
	apptest.Equal(t, "changed by a repeat", update(human, changes).Changed, []string{})
	apptest.Equal(t, "journal", ada.Journal(Args{})[0].Text, "Settings changed: weekdays, no_send_days")
}

func TestTheHumanIsToldOfEachLoosenedGuardAndOfNoTightenedOne(t *testing.T) {
	t.Parallel()
	human := apptest.Start(t).Init("ada").Human()
	for n, c := range []struct {
		param        string
		tight, loose any
	}{
		{"require_approval", true, false},
		{"spacing_minutes", 60, 10},
		{"dedup_days", 90, 30},
		{"weekdays", "10-12", "9-18"},
		{"skip_holidays", true, false},
		{"no_send_days", []string{"2027-02-01"}, []string{}},
	} {
		update(human, Args{c.param: c.tight})
		apptest.Equal(t, "notices after tightening "+c.param, len(human.Told("loosened")), n)
		update(human, Args{c.param: c.loose})
		apptest.Equal(t, "notices after loosening "+c.param, len(human.Told("loosened")), n+1)
	}
}

func TestAnyoneWhoSendsCanPauseAndOnlyTheHumanResumes(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	grace, human, one := ada.NewInbox("grace"), ada.Human(), Args{"inbox_id": ada.Inbox.ID}
	pause := func(by apptest.Agent, tool string, args Args) api.PauseResult {
		return apptest.Call[api.PauseResult](by, tool, args)
	}

	apptest.Equal(t, "pause", pause(ada, "pause_inbox", one), api.PauseResult{Paused: true, Changed: true})
	apptest.Equal(t, "repeat", pause(ada, "pause_inbox", one), api.PauseResult{Paused: true})
	apptest.Equal(t, "notices", len(ada.Told("paused")), 1)
	held := ada.Send("bob@outside.test")
	apptest.Equal(t, "rule", held.Rule, api.RulePaused)
	apptest.Equal(t, "estimate", held.EstimatedSendAt, nil)
	grace.Send("carl@outside.test")
	srv.LastTo("carl@outside.test")

	human.Do("pause_inbox", Args{})
	grace.Send("dan@outside.test")
	ada.Refused(tools.Forbidden, "resume_inbox", one)
	apptest.Equal(t, "resume within a paused space", pause(human, "resume_inbox", one), api.PauseResult{Paused: true, SpacePaused: true, Changed: true})
	srv.Receive(apptest.Mail{From: "eve@outside.test", To: ada.Inbox.Address, Body: "A paused inbox receives."})
	srv.Advance(clock.Day)
	apptest.Equal(t, "mail while paused", len(srv.MailTo("bob@outside.test"))+len(srv.MailTo("dan@outside.test")), 0)
	apptest.Equal(t, "why it waits", ada.Message(held.Message.ID).Waiting.Reason, api.RulePaused)

	human.Do("resume_inbox", Args{})
	apptest.Equal(t, "mail once resumed", []int{len(srv.MailTo("bob@outside.test")), len(srv.MailTo("dan@outside.test"))}, []int{1, 1})
	apptest.Equal(t, "notices", len(ada.Told("resumed")), 2)
}

func TestAPauseStopsAMessageThatIsOnItsWay(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	human := srv.Init("ada").Human()
	release := srv.Relay.Stall()
	defer release()
	sent := human.Send("bob@outside.test")
	srv.Relay.AwaitStalled(t)
	human.Do("pause_inbox", Args{})
	release()
	srv.Stop() // waits for the attempt

	human.Client = human.On(srv.Node())
	apptest.Equal(t, "mail while paused", len(human.Server.MailTo("bob@outside.test")), 0)
	apptest.Equal(t, "status", human.Message(sent.Message.ID).Message.Status, api.MessageStatusQueued)
	human.Do("resume_inbox", Args{})
	apptest.Equal(t, "mail once resumed", len(human.Server.MailTo("bob@outside.test")), 1)
}

func TestWhoMayBeListedAsAColleague(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		listing := func(entries ...string) Args { return Args{"colleagues": opt.List(entries)} }
		human := ada.Human()
		apptest.Equal(t, "after admin init", human.Settings().Colleagues, []string{"home.test"})
		ada.Refused(tools.Forbidden, "update_settings", listing("outside.test"))
		human.Refused(tools.PublicMailDomain, "update_settings", listing("gmail.com"))
		human.Refused(tools.InvalidArgument, "update_settings", listing("not a domain"))
		human.Do("update_settings", listing("@Partner.test", "Sue@gmail.com", "partner.test"))
		apptest.Equal(t, "stored, and told", []any{human.Settings().Colleagues, len(ada.Told("was loosened"))}, []any{[]string{"partner.test", "sue@gmail.com"}, 1})
		human.Do("update_settings", listing())
		apptest.Equal(t, "emptied", []any{human.Settings().Colleagues, len(ada.Told("was loosened"))}, []any{[]string{}, 1})

		founded, err := srv.Operator().Found(t.Context(), space.Founding{Name: "sue", Origin: access.SelfHosted, Human: "sue@gmail.com"}, "sue")
		srv.Must(err)
		apptest.Equal(t, "at a public provider", apptest.Agent{Client: srv.Client(founded.AgentKey)}.Settings().Colleagues, []string{})

		eve := srv.SignUp("eve").Human()
		eve.MCP = ada.MCP
		apptest.Equal(t, "after sign_up", eve.Settings().Colleagues, []string{})
		eve.Do("add_domain", Args{"domain": "pending.test"})
		for _, party := range []string{"home.test", "bob@outside.test", "pending.test", "sue@gmail.com", "ada@" + apptest.Domain} {
			eve.Refused(tools.InvalidArgument, "update_settings", listing(party))
		}
		eve.OwnDomain("own.test")
		eve.Do("update_settings", listing(joe, "own.test"))
		eve.Do("remove_domain", Args{"domain": "own.test", "confirm": true})
		apptest.Equal(t, "once the domain is gone", eve.Settings().Colleagues, []string{joe})
	})
}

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
