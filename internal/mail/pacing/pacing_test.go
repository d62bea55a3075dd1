package pacing_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/mail/pacing"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
)

// Between them, these change their clocks at night, at midnight in both directions, by half an hour, and never.
var zones = []string{
	"Europe/Paris", "America/New_York", "America/Santiago", "America/Havana", "Asia/Beirut", "Africa/Cairo", "Atlantic/Azores",
	"Australia/Lord_Howe", "Asia/Kathmandu",
}

// The public holidays of 2027, the year of every scene.
var knownHolidays = map[string][]string{
	"":   {},
	"FR": {"2027-01-01", "2027-03-29", "2027-05-01", "2027-05-06", "2027-05-08", "2027-05-17", "2027-07-14", "2027-08-15", "2027-11-01", "2027-11-11", "2027-12-25"},
}

func zone(t rapid.TB, name string) *time.Location {
	zone, err := clock.Zone(name)
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

func hours(t rapid.TB, schedule string) pacing.Hours {
	hours, err := pacing.ParseHours(schedule)
	if err != nil {
		t.Fatalf("%q: %v", schedule, err)
	}
	return hours
}

// scene is a queue that starts to drain shortly before the clocks change.
type scene struct {
	pacing.Policy
	start time.Time
	queue []pacing.Waiting
}

func drawScene(t *rapid.T) scene {
	s := scene{Policy: pacing.Policy{Pacing: config.Careful()}}
	s.Warmup = slices.Sorted(slices.Values(rapid.SliceOfN(rapid.IntRange(1, 5), 1, 3).Draw(t, "warmup")))
	s.StepDays, s.Answers = rapid.IntRange(1, 3).Draw(t, "step"), rapid.IntRange(1, 4).Draw(t, "answers")
	s.SpacingMinutes = rapid.SampledFrom([]int{0, 10, 45, 240}).Draw(t, "spacing")

	schedules := []string{"9-18", "6-22", "8-12,14-18", "21-22", "closed"}
	s.Window = pacing.Window{
		Zone:           zone(t, rapid.SampledFrom(zones).Draw(t, "zone")),
		Weekdays:       hours(t, rapid.SampledFrom(schedules[:4]).Draw(t, "weekdays")),
		Saturday:       hours(t, rapid.SampledFrom(schedules).Draw(t, "saturday")),
		Sunday:         hours(t, rapid.SampledFrom(schedules).Draw(t, "sunday")),
		HolidayCountry: rapid.SampledFrom([]string{"", "FR"}).Draw(t, "country"),
	}
	s.start = time.Date(2027, rapid.SampledFrom([]time.Month{time.February, time.July}).Draw(t, "season"), 1, 0, 0, 0, 0, s.Window.Zone)
	if _, change := s.start.ZoneBounds(); change.Year() == 2027 {
		s.start = change
	}
	s.start = s.start.Add(-time.Duration(rapid.IntRange(0, 3*24*4).Draw(t, "quarters before")) * 15 * time.Minute)
	for _, day := range rapid.SliceOfN(rapid.IntRange(0, 6), 0, 2).Draw(t, "days off") {
		s.Window.DaysOff = append(s.Window.DaysOff, s.day(s.start.AddDate(0, 0, day)))
	}

	lanes := rapid.SampledFrom([]pacing.Lane{pacing.Cold, pacing.Answer}).Draw(t, "lane").Rivals()
	s.queue = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) pacing.Waiting {
		w := pacing.Waiting{Lane: rapid.SampledFrom(lanes).Draw(t, "lane")}
		if rapid.Bool().Draw(t, "scheduled") {
			w.NotBefore = s.start.Add(time.Duration(rapid.IntRange(0, 4*24*4).Draw(t, "quarters after")) * 15 * time.Minute)
		}
		return w
	}), 1, 14).Draw(t, "queue")
	return s
}

func (s scene) day(t time.Time) string { return t.In(s.Window.Zone).Format(time.DateOnly) }

// allows states the rules afresh, from the list of past departures, which are all rivals of w.
func (s scene) allows(w pacing.Waiting, at time.Time, past []time.Time) bool {
	today, limit := 0, s.Warmup[0]
	for _, left := range past {
		if s.day(left) == s.day(at) {
			today++
		}
	}
	if at.Before(w.NotBefore) {
		return false
	}
	if w.Lane == pacing.Answer {
		return today < s.Answers
	}
	if len(past) > 0 {
		first, _ := time.Parse(time.DateOnly, s.day(past[0]))
		current, _ := time.Parse(time.DateOnly, s.day(at))
		limit = s.Warmup[min(int(current.Sub(first)/clock.Day)/s.StepDays, len(s.Warmup)-1)]
		if at.Sub(past[len(past)-1]).Minutes() < float64(s.SpacingMinutes) {
			return false
		}
	}
	return today < limit && (w.Lane == pacing.Unproven || s.open(at))
}

func (s scene) open(at time.Time) bool {
	w, local := s.Window, at.In(s.Window.Zone)
	week := []pacing.Hours{w.Sunday, w.Weekdays, w.Weekdays, w.Weekdays, w.Weekdays, w.Weekdays, w.Saturday}
	return week[local.Weekday()]>>local.Hour()&1 == 1 &&
		!slices.Contains(w.DaysOff, s.day(at)) && !slices.Contains(knownHolidays[w.HolidayCountry], s.day(at))
}

// drain lets the queue go as the sender does: the message that Next gives the earliest time leaves, the older first.
// It returns the queue's indexes and their times, in the order of departure.
func (s scene) drain() (order []int, times []time.Time) {
	var history pacing.History
	for now := s.start; len(order) < len(s.queue); {
		first, at := -1, time.Time{}
		for i, w := range s.queue {
			if slot := s.Next(history, w.Lane, w.NotBefore, now); !slices.Contains(order, i) && (first < 0 || slot.At.Before(at)) {
				first, at = i, slot.At
			}
		}
		history, now = s.After(history, s.queue[first], at), at
		order, times = append(order, first), append(times, at)
	}
	return order, times
}

func TestEveryDepartureIsAllowedAndNoneCouldBeSooner(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := drawScene(t)
		order, times := s.drain()
		now := s.start
		for n, at := range times {
			w := s.queue[order[n]]
			if !s.allows(w, at, times[:n]) {
				t.Fatalf("departure %d, at %v, breaks a rule; before it: %v", n, at, times[:n])
			}
			for ; now.Before(at); now = now.Add(5 * time.Minute) { // every figure of a scene is a multiple of this
				if s.allows(w, now, times[:n]) {
					t.Fatalf("departure %d, at %v, could have been at %v", n, at, now)
				}
			}
		}
	})
}

func TestThePlanIsWhatHappens(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := drawScene(t)
		order, times := s.drain()
		for n, at := range times {
			slot := s.Plan(pacing.History{}, s.queue, order[n], s.start)
			if !slot.At.Equal(at) || (slot.Rule == api.RuleNone) != at.Equal(s.start) {
				t.Fatalf("message %d left at %v; the plan said %v, because of %s", order[n], at, slot.At, slot.Rule)
			}
		}
	})
}

func office(t rapid.TB) pacing.Policy {
	return pacing.Policy{Pacing: config.Careful(), Window: pacing.Window{Zone: zone(t, "Europe/Paris"), Weekdays: hours(t, "9-18")}}
}

func TestThePlanNamesTheRuleThatHoldsTheQueue(t *testing.T) {
	t.Parallel()
	p := office(t)
	p.Warmup, p.Answers = []int{2}, 1
	monday := time.Date(2027, time.January, 4, 10, 0, 0, 0, p.Window.Zone)
	for _, c := range []struct {
		lane pacing.Lane
		now  time.Time
		want []api.Rule
	}{
		{pacing.Cold, monday, []api.Rule{api.RuleNone, api.RuleSpacing, api.RuleDailyQuota, api.RuleDailyQuota}},
		{pacing.Cold, monday.AddDate(0, 0, -1), []api.Rule{api.RuleWindow, api.RuleWindow, api.RuleDailyQuota}},
		{pacing.Answer, monday, []api.Rule{api.RuleNone, api.RuleAnswerCap, api.RuleAnswerCap}},
		{pacing.Own, monday, []api.Rule{api.RuleNone, api.RuleNone, api.RuleNone}},
	} {
		queue := slices.Repeat([]pacing.Waiting{{Lane: c.lane}}, len(c.want))
		for i, want := range c.want {
			if got := p.Plan(pacing.History{}, queue, i, c.now).Rule; got != want {
				t.Errorf("%s message %d on a %s: got %s, want %s", c.lane, i, c.now.Weekday(), got, want)
			}
		}
	}
}

func TestAWindowThatNeverOpensHoldsOnlyColdMail(t *testing.T) {
	t.Parallel()
	p, now := office(t), time.Date(2027, time.January, 4, 10, 0, 0, 0, time.UTC)
	p.Window.Weekdays = 0
	queue := []pacing.Waiting{{Lane: pacing.Cold}, {Lane: pacing.Unproven}}
	for i, want := range []pacing.Slot{{Rule: api.RuleWindow}, {At: now, Rule: api.RuleNone}} {
		if got := p.Plan(pacing.History{}, queue, i, now); got != want {
			t.Errorf("%s: got %v, want %v", queue[i].Lane, got, want)
		}
	}
}

func TestAHolidayClosesItsDateAndTheDayOnWhichItIsObserved(t *testing.T) {
	t.Parallel()
	all := hours(t, "6-22")
	w := pacing.Window{Zone: zone(t, "America/New_York"), Weekdays: all, Saturday: all, Sunday: all, HolidayCountry: "US"}
	sunday := time.Date(2027, time.July, 4, 12, 0, 0, 0, w.Zone)
	if got, want := w.Next(sunday), time.Date(2027, time.July, 6, 6, 0, 0, 0, w.Zone); !got.Equal(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzParseHours(f *testing.F) {
	for _, seed := range []string{"9-18", "8-12, 14-18", "Closed", "6-22", "5-9", "9-23", "18-9", "9", "", "9-12,", "9-12,11-14"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, schedule string) {
		parsed, err := pacing.ParseHours(schedule)
		if err == nil && (parsed&^hours(t, "6-22") != 0 || hours(t, parsed.String()) != parsed) {
			t.Errorf("%q is read as %b, and written as %s", schedule, parsed, parsed)
		}
	})
}

func BenchmarkPlan(b *testing.B) {
	p, now := office(b), time.Date(2027, time.January, 4, 10, 0, 0, 0, time.UTC)
	p.Window.HolidayCountry = "FR"
	for _, size := range []int{200, 10_000} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			p.Warmup, p.SpacingMinutes = []int{size / p.Backlog}, 0
			queue := slices.Repeat([]pacing.Waiting{{Lane: pacing.Cold}}, size)
			for b.Loop() {
				p.Plan(pacing.History{}, queue, size-1, now)
			}
		})
	}
}
