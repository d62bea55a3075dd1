package calendar

import (
	"context"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/mail/ical"
	"github.com/facteur-mail/facteur/internal/mail/pacing"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/space"
)

const searchedDays = 14

// timetable counts, for each minute of a window, how many more things begin than end in it. Its size is the window's,
// however many occurrences there are.
type timetable struct {
	origin time.Time
	deltas []int
}

func newTimetable(w window) timetable {
	origin := w.from.Add(time.Minute - 1).Truncate(time.Minute)
	return timetable{origin, make([]int, max(w.to.Sub(origin), 0)/time.Minute+1)}
}

// block takes every minute that a span touches.
func (t timetable) block(start, end time.Time) {
	index := func(at time.Time) int { return min(max(int(at.Sub(t.origin)/time.Minute), 0), len(t.deltas)-1) }
	if end.After(start) {
		t.deltas[index(start)]++
		t.deltas[index(end.Add(time.Minute-1))]--
	}
}

// free yields the stretches that nothing takes.
func (t timetable) free(yield func(start, end time.Time) bool) {
	at := func(minute int) time.Time { return t.origin.Add(time.Duration(minute) * time.Minute) }
	taken, since := 0, 0
	for minute, delta := range t.deltas {
		if taken += delta; taken == 0 && minute < len(t.deltas)-1 {
			continue
		}
		if minute > since && !yield(at(since), at(minute)) {
			return
		}
		since = minute + 1
	}
}

// blockOutside takes the hours that are not working hours.
func (t timetable) blockOutside(w window, hours pacing.Window) {
	for day := clock.Midnight(w.from, 0, hours.Zone); day.Before(w.to); day = clock.Midnight(day, 1, hours.Zone) {
		open := hours.HoursOn(day)
		at := func(hour int) time.Time {
			return time.Date(day.Year(), day.Month(), day.Day(), hour, 0, 0, 0, hours.Zone)
		}
		for hour := range 24 {
			if open&(1<<hour) == 0 {
				t.block(at(hour), at(hour+1))
			}
		}
	}
}

// FindFreeTime implements find_free_time.
func (t Tools) FindFreeTime(ctx context.Context, req api.FindFreeTimeRequestObject) (api.FindFreeTimeResponseObject, error) {
	args := req.Body
	w, err := t.openWindow(ctx, args.InboxID, args.From, args.To, searchedDays)
	if err != nil {
		return nil, err
	}
	hours := space.Window(w.box.Space)
	if args.Hours != nil {
		daily, err := pacing.ParseHours(*args.Hours)
		if err != nil {
			return nil, refusal.Invalid("hours", "schedule")
		}
		hours = pacing.Window{Zone: hours.Zone, Weekdays: daily, Saturday: daily, Sunday: daily}
	}
	table := newTimetable(w)
	table.blockOutside(w, hours)
	result := api.FindFreeTime200JSONResponse{Slots: []api.FreeSlot{}}
	result.Truncated, err = t.scan(ctx, w, func(e *entry) bool {
		for o := range e.occurrences(w, e.takesTime) {
			table.block(o.Start, o.End)
		}
		return true
	})
	for start, end := range table.free {
		if end.Sub(start) < time.Duration(*args.DurationMinutes)*time.Minute {
			continue
		}
		if len(result.Slots) == *args.Limit {
			result.Truncated = true
			break
		}
		result.Slots = append(result.Slots, api.FreeSlot{Start: w.box.Space.Instant(start), End: w.box.Space.Instant(end)})
	}
	return result, err
}

// takesTime is false for an invitation that awaits an answer, or a stranger could fill the calendar.
func (e *entry) takesTime(event *ical.Component) bool {
	if invitee := ical.Invitee(event, e.box.Owns); invitee != nil && slices.Contains([]string{ical.NeedsAction, "DECLINED"}, invitee.Answer()) {
		return false
	}
	return !ical.Cancelled(event) && event.Get("TRANSP").Word() != "TRANSPARENT"
}
