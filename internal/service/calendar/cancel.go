package calendar

import (
	"context"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/mail/ical"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/journal"
)

// CancelCalendarEvent implements cancel_calendar_event.
func (t Tools) CancelCalendarEvent(ctx context.Context, req api.CancelCalendarEventRequestObject) (api.CancelCalendarEventResponseObject, error) {
	args := req.Body
	o := call{"cancel_calendar_event", args.InboxID, &args.UID, nil, args.RequiresApproval}
	result, err := t.carryOut(ctx, o, func(c *change) (ical.Occurrence, error) {
		series := c.principal()
		start, err := c.box.Space.ReadTime("occurrence", args.Occurrence)
		switch {
		case err != nil:
			return ical.Occurrence{}, err
		case !organizes(c.box, series):
			return ical.Occurrence{}, refusal.Invalid("uid", "calendar_not_organizer")
		case ical.Cancelled(series):
			return c.First(series), nil
		case start != nil:
			return c.cancelOne(ctx, *start)
		}
		return c.cancelAll(ctx)
	})
	return api.CancelCalendarEvent200JSONResponse(result), err
}

func cancel(event *ical.Component) { event.Set(ical.Text("STATUS", "CANCELLED")) }

// cancelAll leaves the event in the calendar, where the human can see what became of it.
func (c *change) cancelAll(ctx context.Context) (ical.Occurrence, error) {
	c.stamp()
	for _, event := range c.Events() {
		cancel(event)
	}
	series := c.principal()
	return c.First(series), c.callOff(ctx, series, c.guests(c.Events()...))
}

// cancelOne takes one occurrence out of its series. The series keeps its SEQUENCE, so that answers to it still count.
func (c *change) cancelOne(ctx context.Context, start time.Time) (ical.Occurrence, error) {
	for o := range c.Occurrences(start, start.Add(time.Second)) {
		if !o.Start.Equal(start) {
			continue
		}
		event, series := c.Alone(o), c.Series()
		if series == nil || !event.Has("RECURRENCE-ID") {
			return c.cancelAll(ctx)
		}
		c.Drop(func(other *ical.Component) bool { return c.IDOf(other) == o.ID })
		series.Props = append(series.Props, c.Time("EXDATE", o.ID.Time(), c.First(series).AllDay))
		event.Set(sequence(ical.Sequence(event) + 1))
		cancel(event)
		return c.First(event), c.callOff(ctx, event, c.guests(event))
	}
	return ical.Occurrence{}, refusal.Invalid("occurrence", "calendar_occurrence")
}

func (c *change) callOff(ctx context.Context, event *ical.Component, guests []string) error {
	c.record(journal.CalendarCancelled, "")
	for _, guest := range guests {
		told := outline(event)
		told.Set(ical.Person("ATTENDEE", guest))
		cancel(told)
		if err := c.post(ctx, c.fromOrganizer("cancellation", "CANCEL", told), guest); err != nil {
			return err
		}
	}
	return nil
}
