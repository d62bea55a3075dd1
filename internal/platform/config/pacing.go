package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Pacing is the operator's figures on how fast mail may leave.
type Pacing struct {
	Off            bool  // drops window, quota, spacing, backlog, trial, inbox cap and the duplicate rule
	Warmup         []int // the daily quota of each step; the last is daily_max
	StepDays       int
	SpacingMinutes int
	DedupDays      int
	Backlog        int   // drafts and queued mail, as a multiple of daily_max
	Answers        int   // to proven counterparts, per inbox and day
	Trial          []int // distinct recipients in the first hour, day and week
	Inboxes        int   // per space
	ThreadLoop     int   // our messages in one thread in an hour
	ContactLoop    int   // exchanges with one correspondent in an hour
	Calls          int   // of one key in a minute
}

// Careful is the contract's figures.
func Careful() Pacing {
	return Pacing{
		Warmup: []int{5, 10, 15, 20}, StepDays: 7, SpacingMinutes: 10, DedupDays: 30, Backlog: 10,
		Answers: 1000, Trial: []int{3, 5, 10}, Inboxes: 50, ThreadLoop: 20, ContactLoop: 30, Calls: 600,
	}
}

// DailyMax is the quota of a warm inbox.
func (p Pacing) DailyMax() int { return p.Warmup[len(p.Warmup)-1] }

// With applies changes such as "careful,warmup=20/50/100,spacing=2".
func (p Pacing) With(changes string) (Pacing, error) {
	for change := range strings.FieldsFuncSeq(changes, func(r rune) bool { return r == ',' || r == ' ' }) {
		if change == "off" || change == "careful" {
			p.Off = change == "off"
		} else if err := p.set(change); err != nil {
			return p, fmt.Errorf("%q: %w", change, err)
		}
	}
	return p, nil
}

func (p *Pacing) set(change string) error {
	singles := map[string]*int{
		"step_days": &p.StepDays, "spacing": &p.SpacingMinutes, "dedup_days": &p.DedupDays, "backlog": &p.Backlog,
		"answers": &p.Answers, "inboxes": &p.Inboxes, "thread_loop": &p.ThreadLoop, "contact_loop": &p.ContactLoop, "calls": &p.Calls,
	}
	name, value, _ := strings.Cut(change, "=")
	single := singles[name]
	if single == nil && name != "warmup" && name != "trial" {
		return fmt.Errorf("use careful, off, or one of warmup, trial, %s", strings.Join(slices.Sorted(maps.Keys(singles)), ", "))
	}
	least := 1
	if name == "spacing" || name == "dedup_days" {
		least = 0
	}
	figures, err := readFigures(value, least)
	switch {
	case err != nil:
		return err
	case name == "warmup":
		p.Warmup = figures
	case name == "trial" && len(figures) == len(p.Trial):
		p.Trial = figures
	case single != nil && len(figures) == 1:
		*single = figures[0]
	default:
		return errors.New("trial takes three figures, warmup several, and the others one")
	}
	return nil
}

func readFigures(value string, least int) ([]int, error) {
	const most = 100_000 // keeps every product and duration in range
	var figures []int
	for field := range strings.SplitSeq(value, "/") {
		n, err := strconv.Atoi(field)
		if err != nil || n < least || n > most {
			return nil, fmt.Errorf("a figure is a whole number from %d to %d", least, most)
		}
		figures = append(figures, n)
	}
	if !slices.IsSorted(figures) {
		return nil, errors.New("the figures must not go down")
	}
	return figures, nil
}
