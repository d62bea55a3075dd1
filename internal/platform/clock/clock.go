// Package clock tells the time, and reads and writes it as the contract does.
package clock

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // a host may have no zone files
)

// Clock is the time that the rules go by. Tests move it.
type Clock interface{ Now() time.Time }

// System is the machine's clock.
type System struct{}

// Now returns the current time.
func (System) Now() time.Time { return time.Now() }

// Day is 24 hours: a span, unlike a day of the calendar.
const Day = 24 * time.Hour

// Instant is a time in a result: whole seconds, with a numeric offset and never a Z.
type Instant time.Time

const (
	instantLayout = "2006-01-02T15:04:05-07:00"
	lastYear      = 9999 // RFC 3339 §5.6
)

func (i Instant) String() string { return time.Time(i).Format(instantLayout) }

// MarshalText writes the wire form.
func (i Instant) MarshalText() ([]byte, error) {
	return time.Time(i).AppendFormat(make([]byte, 0, len(instantLayout)), instantLayout), nil
}

// UnmarshalText reads the wire form.
func (i *Instant) UnmarshalText(text []byte) error { return (*time.Time)(i).UnmarshalText(text) }

// Parse reads an ISO 8601 date or time. One without an offset is in zone.
func Parse(typed string, zone *time.Location) (time.Time, error) {
	typed = strings.Replace(strings.ToUpper(strings.TrimSpace(typed)), " ", "T", 1)
	for _, local := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		for _, offset := range []string{"Z07:00", "Z0700", "Z07", ""} {
			if t, err := time.ParseInLocation(local+offset, typed, zone); err == nil {
				if t.Year() == lastYear { // a way of saying never, which a zone or a send window could push to five digits
					return time.Date(lastYear, time.January, 1, 0, 0, 0, 0, zone), nil
				}
				return t, nil
			}
		}
	}
	return time.Time{}, errors.New("not an ISO 8601 time")
}

// Midnight returns the start of the day that comes days after t's, in zone.
func Midnight(t time.Time, days int, zone *time.Location) time.Time {
	year, month, day := t.In(zone).Date()
	start := time.Date(year, month, day+days, 0, 0, 0, 0, zone)
	if start.Hour() == 23 { // where clocks skip midnight, time.Date falls back into the day before
		return start.Add(time.Hour)
	}
	return start
}

// Sleep waits for d of real time, and reports whether ctx is still alive.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// Later returns the later of two times.
func Later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

var zones sync.Map // by name; loading one reads and parses a file

// Zone returns the time zone of an IANA name.
func Zone(name string) (*time.Location, error) {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" || strings.ContainsAny(name, ".") || strings.Contains(name, "//") {
		return nil, errors.New("not a time zone like Europe/Paris")
	}
	zones.Store(name, zone)
	return zone, nil
}
