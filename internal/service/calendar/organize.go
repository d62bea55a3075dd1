package calendar

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/ical"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/journal"
)

const (
	firstYear, lastYear = 1900, 2150 // beyond them, a date is a slip of the keyboard
	maxGuests           = 100        // each gets a mail that names them all, and a device can list any number
)

// SaveCalendarEvent implements save_calendar_event.
func (t Tools) SaveCalendarEvent(ctx context.Context, req api.SaveCalendarEventRequestObject) (api.SaveCalendarEventResponseObject, error) {
	args := req.Body
	switch {
	case args.UID == nil && args.Summary == nil:
		return nil, refusal.Invalid("summary", "calendar_new")
	case args.UID == nil && args.Start == nil:
		return nil, refusal.Invalid("start", "calendar_new")
	}
	o := call{"save_calendar_event", args.InboxID, args.UID, args.Revision, args.RequiresApproval}
	result, err := t.carryOut(ctx, o, func(c *change) (ical.Occurrence, error) { return c.revise(ctx, args) })
	return api.SaveCalendarEvent200JSONResponse(result), err
}

func (c *change) revise(ctx context.Context, args *api.SaveCalendarEventArgs) (ical.Occurrence, error) {
	series := c.principal()
	if !organizes(c.box, series) {
		return ical.Occurrence{}, refusal.Invalid("uid", "calendar_not_organizer")
	}
	if ical.Cancelled(series) {
		return ical.Occurrence{}, refusal.Invalid("uid", "calendar_cancelled")
	}
	before, invited := c.Bytes(), c.guests(c.Events()...)
	moved, err := c.reschedule(series, args)
	if err != nil {
		return ical.Occurrence{}, err
	}
	for _, event := range c.Events() {
		describe(event, args)
		c.invite(event, args.Attendees, moved)
	}
	if bytes.Equal(before, c.Bytes()) {
		return c.First(series), nil
	}
	c.stamp()
	c.record(journal.CalendarSaved, "")
	return c.First(series), c.announce(ctx, invited)
}

// reschedule applies the arguments that say when, and reports whether they change anything.
func (c *change) reschedule(series *ical.Component, args *api.SaveCalendarEventArgs) (bool, error) {
	was, wasRule := c.First(series), series.Get("RRULE").Value
	now, err := c.readTimes(was, args)
	if err != nil {
		return false, err
	}
	rule := strings.TrimPrefix(strings.ToUpper(strings.Trim(opt.Or(args.Recurrence, wasRule), "; ")), "RRULE:")
	sameStarts := c.stored.Exists() && now.Start.Equal(was.Start) && now.AllDay == was.AllDay && (args.Recurrence == nil || rule == wasRule)
	if sameStarts && now.End.Equal(was.End) {
		return false, nil
	}
	if !sameStarts { // the exceptions were to other dates
		if rule != "" && ical.CheckRule(rule) != nil {
			return false, refusal.Invalid("recurrence", "calendar_rule")
		}
		c.Drop(func(event *ical.Component) bool { return event != series })
		if series.Remove("RRULE", "RDATE", "EXDATE"); rule != "" {
			series.Set(ical.Prop{Name: "RRULE", Value: rule})
		}
	}
	c.Schedule(series, now.Start, now.End, now.AllDay)
	return true, nil
}

// readTimes returns when an event is to start and end.
func (c *change) readTimes(was ical.Occurrence, args *api.SaveCalendarEventArgs) (ical.Occurrence, error) {
	start, startErr := c.box.Space.ReadTime("start", args.Start)
	end, endErr := c.box.Space.ReadTime("end", args.End)
	if err := cmp.Or(startErr, endErr); err != nil {
		return was, err
	}
	now := was
	if start != nil {
		now.Start, now.AllDay = start.Truncate(time.Second), isDay(*args.Start)
		length := was.End.Sub(was.Start)
		if !c.stored.Exists() || now.AllDay != was.AllDay {
			length = time.Hour
		}
		if now.End = now.Start.Add(length); now.AllDay {
			now.End = clock.Midnight(now.Start, max(1, int(length.Round(clock.Day)/clock.Day)), c.box.Space.Zone())
		}
	}
	if end != nil {
		if now.End = end.Truncate(time.Second); !now.End.After(now.Start) || now.AllDay && !isDay(*args.End) {
			return was, refusal.Invalid("end", "calendar_end")
		}
	}
	if (start != nil || end != nil) && (now.Start.Year() < firstYear || now.End.Year() > lastYear) {
		return was, refusal.Invalid("start", "calendar_year", "min", firstYear, "max", lastYear)
	}
	return now, nil
}

func isDay(typed string) bool { return len(strings.TrimSpace(typed)) <= len(time.DateOnly) }

func describe(event *ical.Component, args *api.SaveCalendarEventArgs) {
	for _, field := range []struct {
		name  string
		value *string
	}{{"SUMMARY", args.Summary}, {"LOCATION", args.Location}, {"DESCRIPTION", args.Description}} {
		if field.value != nil && *field.value != event.Get(field.name).Text() {
			event.Set(ical.Text(field.name, *field.value))
		}
	}
}

// invite replaces an event's attendees, if a list is given. Once the event has moved, their answers no longer stand.
func (c *change) invite(event *ical.Component, list *[]address.Written, moved bool) {
	if list != nil {
		var spellings address.Spellings
		wanted := opt.Distinct(spellings.FoldAll(*list))
		event.Props = slices.DeleteFunc(event.Props, func(p ical.Prop) bool {
			return p.Name == "ATTENDEE" && !c.box.Owns(p.Address()) && !slices.Contains(wanted, p.Address())
		})
		kept := c.guests(event)
		for _, addr := range wanted {
			if !c.box.Owns(addr) && !slices.Contains(kept, addr) {
				event.Props = append(event.Props, asked(ical.Person("ATTENDEE", spellings.Of(addr))))
			}
		}
	}
	for attendee := range event.All("ATTENDEE") {
		if moved && !c.box.Owns(attendee.Address()) {
			*attendee = asked(*attendee)
		}
	}
	if event.Has("ATTENDEE") && !event.Has("ORGANIZER") {
		event.Set(ical.Person("ORGANIZER", c.box.Address))
	}
}

func asked(attendee ical.Prop) ical.Prop {
	return attendee.With("PARTSTAT", ical.NeedsAction).With("RSVP", "TRUE")
}

// stamp marks every event as a new revision.
func (c *change) stamp() {
	next := 0
	for _, event := range c.Events() {
		if c.stored.Exists() {
			next = max(next, ical.Sequence(event)+1)
		}
	}
	for _, event := range c.Events() {
		event.Set(sequence(next), ical.Time("DTSTAMP", c.tx.Now()))
	}
}

func sequence(n int) ical.Prop { return ical.Prop{Name: "SEQUENCE", Value: strconv.Itoa(n)} }

// announce sends each guest the occurrences that they are invited to, and a cancellation to those who no longer are.
func (c *change) announce(ctx context.Context, invited []string) error {
	events := c.Events()
	guests := c.guests(events...)
	if len(guests) > maxGuests {
		return refusal.Invalid("attendees", "max_items", "max", maxGuests)
	}
	for _, guest := range guests {
		theirs := slices.DeleteFunc(slices.Clone(events), func(event *ical.Component) bool { return ical.Attendee(event, mailbox(guest)) == nil })
		n := c.fromOrganizer("invitation", "REQUEST", theirs...)
		if slices.Contains(invited, guest) {
			n.wording = "update"
		}
		if err := c.post(ctx, n, guest); err != nil {
			return err
		}
	}
	for _, former := range invited {
		if slices.Contains(guests, former) {
			continue
		}
		event := outline(c.principal())
		event.Set(ical.Person("ATTENDEE", former))
		// Taking someone off the list is the way to go on when they can no longer be written to.
		err := c.post(ctx, c.fromOrganizer("cancellation", "CANCEL", event), former)
		if err != nil && !refusal.Is(err, tools.RecipientSuppressed) && !refusal.Is(err, tools.RecipientNotAllowed) {
			return err
		}
	}
	return nil
}

func (c *change) fromOrganizer(wording, method string, events ...*ical.Component) notice {
	for _, event := range events {
		if !event.Has("ORGANIZER") {
			event.Set(ical.Person("ORGANIZER", c.box.Address))
		}
	}
	first := foremost(events)
	return notice{wording: wording, about: c.First(first), from: organizerOf(first), calendar: c.Message(method, c.tx.Now(), events...)}
}

// outline returns as much of an event as a cancellation or an answer repeats.
func outline(event *ical.Component) *ical.Component {
	kept := []string{"UID", "RECURRENCE-ID", "SEQUENCE", "ORGANIZER", "SUMMARY", "DTSTART", "DTEND", "DURATION"}
	return &ical.Component{
		Name:  event.Name,
		Props: slices.DeleteFunc(slices.Clone(event.Props), func(p ical.Prop) bool { return !slices.Contains(kept, p.Name) }),
	}
}
