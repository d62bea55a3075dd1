package closing_test

import "github.com/facteur-mail/facteur/internal/app/apptest"

func furnishCalendar(human apptest.Agent, name string) {
	human.Do("save_calendar_event", Args{"inbox_id": human.Inbox.ID, "summary": name, "start": "2027-01-05T14:00"})
	human.Do("save_calendar_event", Args{
		"inbox_id": human.Inbox.ID, "summary": name, "start": "2027-01-06T14:00", "attendees": []string{"guest@outside.test"}, "requires_approval": true,
	})
}
