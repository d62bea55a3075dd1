package pacing

import (
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
)

// Waiting is a message in an inbox's queue.
type Waiting struct {
	Lane         Lane
	NotBefore    time.Time
	ExtraAnswers int // what its copies add to the day's answers
}

// Plan returns when queue[target] leaves if nothing changes. The queue holds its Rivals, oldest first. It plays the
// departures out as the sender will: whichever can leave first goes first, and the older of two that can leave together.
func (p Policy) Plan(h History, queue []Waiting, target int, now time.Time) Slot {
	queue = slices.Clone(queue)
	for slot := (Slot{now, api.RuleNone}); ; {
		next, own := p.firstToLeave(h, queue, slot.At)
		if own.At.IsZero() {
			return own
		}
		if slot = own.behind(slot); next == target {
			return slot
		}
		h = p.After(h, queue[next], slot.At)
		copy(queue[1:], queue[:next]) // closes the gap from the front, which is where it nearly always is
		if queue = queue[1:]; next < target {
			target--
		}
	}
}

// behind gives a slot the rule of the departure before it, when that is what it really waits for: tomorrow's second
// message is held by today's quota, not by the spacing.
func (s Slot) behind(previous Slot) Slot {
	if s.Rule == api.RuleNone || s.Rule == api.RuleSpacing && (previous.Rule == api.RuleDailyQuota || previous.Rule == api.RuleWindow) {
		s.Rule = previous.Rule
	}
	return s
}

// firstToLeave returns a slot with no time if the window holds the whole queue for ever.
func (p Policy) firstToLeave(h History, queue []Waiting, now time.Time) (first int, earliest Slot) {
	freest := queue[0].Lane
	if freest.Paced() {
		freest = Unproven
	}
	soonest := p.Next(h, freest, time.Time{}, now).At
	seen := map[Lane]time.Time{} // a later message with no earlier NotBefore cannot overtake one of its lane
	for i, w := range queue {
		if bound, met := seen[w.Lane]; met && !w.NotBefore.Before(bound) {
			continue
		}
		seen[w.Lane] = w.NotBefore
		slot := p.Next(h, w.Lane, w.NotBefore, now)
		if earliest.At.IsZero() || !slot.At.IsZero() && slot.At.Before(earliest.At) {
			first, earliest = i, slot
		}
		if slot.At.Equal(soonest) {
			break
		}
	}
	return first, earliest
}
