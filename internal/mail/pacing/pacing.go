// Package pacing says when a message may leave. It is a pure function of policy, history and time, and gives both
// the estimate that a sender is told and the real departure.
package pacing

import (
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
)

// Lane is the set of rules that a message is sent under. It is fixed when the message is written.
type Lane string

// The lanes.
const (
	Cold     Lane = "cold"     // the recipient has not written: window, quota and spacing
	Unproven Lane = "unproven" // someone wrote under their name, but cannot be shown to be them: quota and spacing
	Answer   Lane = "answer"   // they provably wrote or were provably copied, or are colleagues: only a daily cap
	Own      Lane = "own"      // to the space's human or inboxes: nothing
)

// Paced reports whether the quota and the spacing count the lane.
func (l Lane) Paced() bool { return l == Cold || l == Unproven }

// Rivals lists the lanes whose messages can delay one in this lane.
func (l Lane) Rivals() []Lane {
	if l.Paced() {
		return []Lane{Cold, Unproven}
	}
	return []Lane{l}
}

// Policy is one space's figures and window.
type Policy struct {
	config.Pacing
	Window Window
}

// History is what the rules need to know of an inbox's past departures.
type History struct {
	First, Last, LastPaced time.Time
	Paced, Answers         int // on the day of Last
}

// Slot is a departure time and the rule that sets it. At is zero when the message cannot leave at all.
type Slot struct {
	At   time.Time
	Rule api.Rule
}

// Week counts warm-up steps from 1, in calendar days since the first send. It goes on counting once the inbox is warm.
func (p Policy) Week(h History, at time.Time) int {
	if h.First.IsZero() {
		return 1
	}
	span := p.midnight(at, 0).Sub(p.midnight(h.First, 0))
	days := int(span.Round(clock.Day) / clock.Day) // a day of 23 or 25 hours is still one
	return max(days, 0)/p.StepDays + 1
}

// Quota is the number of paced messages that may leave on the day of at.
func (p Policy) Quota(h History, at time.Time) int {
	return p.Warmup[min(p.Week(h, at), len(p.Warmup))-1]
}

// On returns the history with its daily counts as they stand on the day of at.
func (p Policy) On(h History, at time.Time) History {
	if h.Last.Before(p.midnight(at, 0)) {
		h.Paced, h.Answers = 0, 0
	}
	return h
}

// After returns the history once a message has left.
func (p Policy) After(h History, m Waiting, at time.Time) History {
	if m.Lane == Own {
		return h
	}
	h = p.On(h, at)
	h.Last = clock.Later(h.Last, at)
	if h.First.IsZero() {
		h.First = at
	}
	h.Answers += m.ExtraAnswers
	if m.Lane.Paced() {
		h.Paced, h.LastPaced = h.Paced+1, h.Last
	} else {
		h.Answers++
	}
	return h
}

// Next returns the earliest departure of a message that has no other ahead of it.
func (p Policy) Next(h History, lane Lane, notBefore, now time.Time) Slot {
	slot := Slot{now, api.RuleNone}
	delay := func(until time.Time, rule api.Rule) {
		if until.After(slot.At) {
			slot = Slot{until, rule}
		}
	}
	delay(notBefore, api.RuleSendAfter)
	if p.Off {
		return slot
	}
	if lane == Answer && p.On(h, slot.At).Answers >= p.Answers {
		delay(p.midnight(h.Last, 1), api.RuleAnswerCap)
	}
	if lane.Paced() {
		delay(h.LastPaced.Add(time.Duration(p.SpacingMinutes)*time.Minute), api.RuleSpacing)
		if p.On(h, slot.At).Paced >= p.Quota(h, slot.At) {
			delay(p.midnight(h.Last, 1), api.RuleDailyQuota)
		}
	}
	if lane != Cold {
		return slot
	}
	opens := p.Window.Next(slot.At)
	if opens.IsZero() {
		return Slot{Rule: api.RuleWindow}
	}
	if slot.Rule == api.RuleDailyQuota { // the quota, not the night that follows, is why it waits
		return Slot{opens, api.RuleDailyQuota}
	}
	delay(opens, api.RuleWindow)
	return slot
}

func (p Policy) midnight(t time.Time, days int) time.Time {
	return clock.Midnight(t, days, p.Window.Zone)
}
