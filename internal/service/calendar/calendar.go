// Package calendar stores an inbox's calendar and address book, each object byte for byte, for devices and agents. It
// keeps the calendar in step with invitations, which come and go as ordinary mail (iMIP, RFC 6047). Its writers need
// the inbox locked.
package calendar

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/mail/ical"
	"github.com/facteur-mail/facteur/internal/mail/plaintext"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// How much of an event a result shows, so that none can flood its reader.
const (
	shownDescription = 4000 // characters
	shownLine        = 500
	shownAttendees   = 100
)

// Tools are the calendar's tools.
type Tools struct {
	DB     *store.DB
	Config *config.Config
}

// entry is a stored object, read. Its Calendar is nil if there is none yet.
type entry struct {
	*ical.Calendar
	box    access.Inbox
	stored Object
}

func calendarOf(box access.Inbox) Collection { return Collection{Box: box, Kind: Events} }

func read(box access.Inbox, stored Object) (*entry, error) {
	e := &entry{box: box, stored: stored}
	if !stored.Exists() {
		return e, nil
	}
	var err error
	e.Calendar, err = ical.Read(stored.Content, box.Space.Zone())
	return e, err
}

func find(ctx context.Context, tx *store.Tx, box access.Inbox, uid string) (*entry, error) {
	stored, err := calendarOf(box).Find(ctx, tx.Session, uid)
	if err != nil {
		return nil, err
	}
	return read(box, stored)
}

func (e *entry) save(ctx context.Context, tx *store.Tx) (err error) {
	e.stored, err = calendarOf(e.box).Put(ctx, tx, e.stored, e.Bytes())
	return err
}

func (e *entry) isEvent() bool { return e.Calendar != nil && len(e.Events()) > 0 }

// foremost is the event that speaks for several: the series, or else the first.
func foremost(events []*ical.Component) *ical.Component {
	return events[max(0, slices.IndexFunc(events, func(event *ical.Component) bool { return !event.Has("RECURRENCE-ID") }))]
}

func (e *entry) principal() *ical.Component { return foremost(e.Events()) }

func organizerOf(event *ical.Component) string { return event.Get("ORGANIZER").Address() }

// organizes reports whether an event is the inbox's own.
func organizes(box access.Inbox, event *ical.Component) bool {
	return !event.Has("ORGANIZER") || box.Owns(organizerOf(event))
}

// mailbox returns a test for the addresses that reach the same mailbox as addr.
func mailbox(addr string) func(string) bool {
	return func(other string) bool { return address.SameMailbox(addr, other) }
}

func (e *entry) view(o ical.Occurrence) api.CalendarEvent {
	event, space := o.Event, e.box.Space
	view := api.CalendarEvent{
		UID: e.UID, Revision: e.stored.Etag, Start: space.Instant(o.Start), End: space.Instant(o.End), AllDay: o.AllDay,
		Summary: line(event.Get("SUMMARY").Text()), Location: line(event.Get("LOCATION").Text()),
		Description: fmt.Sprintf("%.*s", shownDescription, event.Get("DESCRIPTION").Text()),
		Recurrence:  opt.NonZero(line(e.principal().Get("RRULE").Value)),
		Status:      api.CalendarEventStatusConfirmed, Organizer: opt.NonZero(organizerOf(event)), Attendees: []api.Attendee{},
		Untrusted: !e.stored.InvitedIn.IsZero() || !organizes(e.box, event),
	}
	switch event.Get("STATUS").Word() {
	case "TENTATIVE":
		view.Status = api.CalendarEventStatusTentative
	case "CANCELLED":
		view.Status = api.CalendarEventStatusCancelled
	}
	for attendee := range event.All("ATTENDEE") {
		if len(view.Attendees) == shownAttendees {
			break
		}
		if addr := attendee.Address(); addr != "" {
			view.Attendees = append(view.Attendees, api.Attendee{Address: addr, Name: opt.NonZero(line(attendee.Param("CN"))), Answer: answerOf(attendee)})
		}
	}
	if invitee := ical.Invitee(event, e.box.Owns); invitee != nil {
		view.Answer = new(answerOf(invitee))
	}
	return view
}

func answerOf(attendee *ical.Prop) api.Answer {
	if answer := attendee.Answer(); answer != ical.NeedsAction {
		return api.Answer(strings.ToLower(answer))
	}
	return api.AnswerAwaiting
}

// line makes one short line of any text.
func line(text string) string { return plaintext.OneLine(fmt.Sprintf("%.*s", shownLine, text)) }
