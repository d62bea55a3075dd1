package calendar_test

import (
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

type Args = apptest.Args

const bob, carol = "bob@outside.test", "carol@outside.test"

func TestMain(m *testing.M) { apptest.Main(m) }

// phone has what only these tests do with a device.
type phone struct{ apptest.Phone }

func start(t *testing.T) phone {
	t.Helper()
	t.Parallel()
	return phone{apptest.Start(t).Init("ada").Phone()}
}

// only returns the address and the content of the calendar's one object.
func (p phone) only() (target, content string) {
	p.Server.T.Helper()
	target = "calendar/" + p.Sync("calendar/", "", "").Names()
	return target, p.Get(target)
}

func (p phone) change(tool string, pairs ...any) api.CalendarChange {
	p.Server.T.Helper()
	return apptest.Call[api.CalendarChange](p.Agent, tool, p.Args(pairs...))
}

// agenda sums up what the agent sees, in the space's zone.
func (p phone) agenda(pairs ...any) string {
	p.Server.T.Helper()
	var lines []string
	for _, e := range p.List(pairs...).Items {
		line := e.Start.String()[5:16] + " " + e.Summary
		if e.Status == api.CalendarEventStatusCancelled {
			line += " cancelled"
		} else if e.Answer != nil {
			line += " " + string(*e.Answer)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, ", ")
}

func TestTheAgentEditsADevicesEventAndLosesNothing(t *testing.T) {
	p := start(t)
	kept := []string{"X-APPLE-TRAVEL;X-MODE=foot:PT10M", "BEGIN:VALARM", "TRIGGER:-PT5M", "END:VALARM"}
	p.Put("calendar/a", apptest.Event("a", append([]string{"DTSTART;TZID=America/New_York:20270308T090000", "DURATION:PT30M", "RRULE:FREQ=WEEKLY"}, kept...)...))
	p.change("save_calendar_event", "uid", "a", "summary", "Call", "start", "2027-03-08T16:00")
	apptest.Contains(t, "on the phone", p.Get("calendar/a"), append(kept, "DTEND;TZID=America/New_York:20270308T103000", "SEQUENCE:1")...)
	apptest.Equal(t, "across both changes of offset", p.agenda("from", "2027-03-01"), "03-08T16:00 Call, 03-15T15:00 Call, 03-22T15:00 Call, 03-29T16:00 Call")

	p.Agent.Refused(tools.NotFound, "save_calendar_event", p.Args("uid", "b", "summary", "Call"))
	p.Agent.Refused(tools.InvalidArgument, "respond_to_invitation", p.Args("uid", "a", "answer", "accepted"))
	for param, args := range map[string]Args{
		"summary":    p.Args("start", "2027-01-05"),
		"start":      p.Args("uid", "a", "start", "0207-01-05"),
		"end":        p.Args("uid", "a", "end", "2027-03-08T16:00"),
		"recurrence": p.Args("uid", "a", "recurrence", "FREQ=DAILY\nSUMMARY:x"),
	} {
		apptest.Contains(t, "refusal", p.Agent.Refused(tools.InvalidArgument, "save_calendar_event", args).Message, param+" ")
	}
	p.Agent.Refused(tools.InvalidArgument, "list_calendar_events", p.Args("to", "2029-01-01"))
}

func TestFreeTimeIsWhatCommitmentsLeaveOfWorkingHours(t *testing.T) {
	p := start(t)
	p.Put("calendar/daily", apptest.Event("daily", "DTSTART:20260101T090000Z", "DURATION:PT1H", "RRULE:FREQ=DAILY"))
	p.Put("calendar/overlap", apptest.Event("overlap", "DTSTART:20270108T093000Z", "DURATION:PT45M"))
	p.Put("calendar/birthday", apptest.Event("birthday", "DTSTART;VALUE=DATE:20270108", "TRANSP:TRANSPARENT"))
	p.mail(carol, "REQUEST", p.lunch("0", "DTSTART:20270108T110000Z", "DURATION:PT1H"))
	free := func(pairs ...any) (slots []string) {
		for _, slot := range apptest.Call[api.FreeTime](p.Agent, "find_free_time", p.Args(append(pairs, "from", "2027-01-08")...)).Slots {
			slots = append(slots, slot.Start.String()[8:16]+"-"+slot.End.String()[11:16])
		}
		return slots
	}
	apptest.Equal(t, "before an answer", free("to", "2027-01-09", "hours", "9-14"), []string{"08T09:00-10:00", "08T11:15-14:00"})
	p.change("respond_to_invitation", "uid", "lunch", "answer", "accepted")
	apptest.Equal(t, "an hour, once accepted", free("to", "2027-01-08T14:00", "hours", "9-18", "duration_minutes", 60), []string{"08T09:00-10:00", "08T13:00-14:00"})
	apptest.Equal(t, "over a weekend", free("duration_minutes", 240, "limit", 2), []string{"08T13:00-18:00", "11T11:00-18:00"})
}

func TestASeriesTooDenseIsCutAndSaysSo(t *testing.T) {
	p := start(t)
	p.Put("calendar/dense", apptest.Event("dense", "DTSTART:20200101T000000Z", "RRULE:FREQ=SECONDLY"))
	page := p.List("limit", 3)
	apptest.Equal(t, "page", []any{len(page.Items), page.Truncated}, []any{3, true})
	apptest.Equal(t, "a time range", p.Between("20500101T000000Z", "20500101T000001Z"), "dense")
}

// withdraw cancels messages, and lets the calendar notice.
func (p phone) withdraw(messages ...api.Message) {
	p.Server.T.Helper()
	for _, m := range messages {
		p.Agent.Do("cancel_message", Args{"message_id": m.ID})
	}
	p.Server.Advance(time.Minute)
}

func TestAChangeIsUndoneOnceAllItsMailIsCancelled(t *testing.T) {
	p := start(t)
	made := p.change("save_calendar_event", "summary", "Review", "start", "2027-01-05T14:00", "attendees", []string{bob, carol}, "requires_approval", true)
	moved := p.change("save_calendar_event", "uid", made.Event.UID, "start", "2027-01-05T16:00", "requires_approval", true)
	calledOff := p.change("cancel_calendar_event", "uid", made.Event.UID, "requires_approval", true)

	p.withdraw(calledOff.Messages[0])
	apptest.Equal(t, "while one guest may still be told", p.agenda(), "01-05T16:00 Review cancelled")
	p.withdraw(calledOff.Messages[1])
	apptest.Equal(t, "once none will", p.agenda(), "01-05T16:00 Review")
	p.withdraw(made.Messages...)
	apptest.Equal(t, "while a later change waits", p.agenda(), "01-05T16:00 Review")
	p.withdraw(moved.Messages...)
	apptest.Equal(t, "once nobody was ever invited", p.agenda(), "")
}

func TestACancelledAnswerLeavesTheInvitationToAnswer(t *testing.T) {
	p := start(t)
	p.mail(carol, "REQUEST", p.lunch("0", apptest.Tuesday))
	p.withdraw(p.change("respond_to_invitation", "uid", "lunch", "answer", "declined", "requires_approval", true).Messages...)
	apptest.Equal(t, "to answer", p.agenda("awaiting_answer", true), "01-05T14:00 Lunch awaiting")
}

func TestAChangeStandsOnceToldOrBuiltOn(t *testing.T) {
	p := start(t)
	made := p.change("save_calendar_event", "summary", "Review", "start", "2027-01-05T14:00", "attendees", []string{bob, carol}, "requires_approval", true)
	p.Agent.Human().Do("approve_message", Args{"message_id": made.Messages[0].ID})
	p.withdraw(made.Messages[1])
	apptest.Equal(t, "with one guest told", p.agenda(), "01-05T14:00 Review")

	moved := p.change("save_calendar_event", "uid", made.Event.UID, "start", "2027-01-05T16:00", "requires_approval", true)
	target, _ := p.only()
	p.Expect(204, "PUT", target, apptest.Event(made.Event.UID, "SUMMARY:Mine", "DTSTART:20270105T160000Z"))
	p.withdraw(moved.Messages...)
	apptest.Equal(t, "after an edit on a device", p.agenda(), "01-05T17:00 Mine")
	apptest.Equal(t, "changes remembered", p.Server.Count("calendar_undos"), 0)
}

func TestACancellationDoesNotCarryOffASecretThatADeviceWrote(t *testing.T) {
	p := start(t)
	p.Put("calendar/review.ics", apptest.Event("review", "DTSTART:20270105T130000Z", "SUMMARY:Rotate "+p.Agent.Key,
		"ORGANIZER:mailto:"+p.Agent.Inbox.Address, "ATTENDEE:mailto:bob@outside.test"))
	p.Agent.Refused(tools.SecretInMessage, "cancel_calendar_event", p.Args("uid", "review"))
}
