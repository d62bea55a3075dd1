package dav_test

import (
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

// withdraw cancels messages, and lets the calendar notice.
func (p phone) withdraw(messages ...api.Message) {
	p.t.Helper()
	for _, m := range messages {
		p.agent.Do("cancel_message", Args{"message_id": m.ID})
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
	p.mail(carol, "REQUEST", p.lunch("0", tuesday))
	p.withdraw(p.change("respond_to_invitation", "uid", "lunch", "answer", "declined", "requires_approval", true).Messages...)
	apptest.Equal(t, "to answer", p.agenda("awaiting_answer", true), "01-05T14:00 Lunch awaiting")
}

func TestAChangeStandsOnceToldOrBuiltOn(t *testing.T) {
	p := start(t)
	made := p.change("save_calendar_event", "summary", "Review", "start", "2027-01-05T14:00", "attendees", []string{bob, carol}, "requires_approval", true)
	p.agent.Human().Do("approve_message", Args{"message_id": made.Messages[0].ID})
	p.withdraw(made.Messages[1])
	apptest.Equal(t, "with one guest told", p.agenda(), "01-05T14:00 Review")

	moved := p.change("save_calendar_event", "uid", made.Event.UID, "start", "2027-01-05T16:00", "requires_approval", true)
	target, _ := p.only()
	p.expect(204, "PUT", target, event(made.Event.UID, "SUMMARY:Mine", "DTSTART:20270105T160000Z"))
	p.withdraw(moved.Messages...)
	apptest.Equal(t, "after an edit on a device", p.agenda(), "01-05T17:00 Mine")
	apptest.Equal(t, "changes remembered", p.Server.Count("calendar_undos"), 0)
}
