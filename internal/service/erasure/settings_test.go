package erasure_test

import (
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

func update(human apptest.Agent, args Args) api.Settings {
	human.Server.T.Helper()
	return apptest.Call[api.Settings](human, "update_settings", args)
}

func settingsOf(agent apptest.Agent) api.Settings {
	agent.Server.T.Helper()
	return apptest.Call[api.Settings](agent, "get_settings", Args{})
}

func TestSettingsStartCarefulAndChangeAllOrNothing(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).SignUp("ada")
	human, start := ada.Human(), settingsOf(ada)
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
	apptest.Equal(t, "settings after refusals", settingsOf(ada), start)

	changes := Args{"weekdays": "14-18, 8-12", "no_send_days": []string{"2027-02-02", "2027-02-01", "2027-02-02"}, "dedup_days": 30}
	changed := update(human, changes)
	apptest.Equal(t, "changed", changed.Changed, []string{"weekdays", "no_send_days"})
	apptest.Equal(t, "weekdays", settingsOf(ada).SendWindow.Weekdays, "8-12,14-18")
	apptest.Equal(t, "days off", changed.SendWindow.NoSendDays, []string{"2027-02-01", "2027-02-02"})
	apptest.Equal(t, "changed by a repeat", update(human, changes).Changed, []string{})
	apptest.Equal(t, "journal", journal(ada, Args{})[0].Text, "Settings changed: weekdays, no_send_days")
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
	srv := apptest.Start(t, "PACING=off")
	ada := srv.Init("ada")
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
