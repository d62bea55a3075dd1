package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
)

// A verdict is how one promise held.
type verdict struct {
	promise  string
	checked  int
	breaches []string
}

// require counts one case, and notes it if it breaks the promise.
func (v *verdict) require(held bool, format string, args ...any) {
	if v.checked++; !held {
		v.breaches = append(v.breaches, fmt.Sprintf(format, args...))
	}
}

// ledger is a record, with its messages and copies by subject.
type ledger struct {
	*record
	letters        map[string]*letter
	sent, received map[string][]message
	copies         map[string][]relayed
}

type promise struct {
	text  string
	check func(ledger, *verdict)
}

// audit judges a record. A promise with no case to check is not shown to hold, and so counts as broken.
func audit(r *record) []verdict {
	promises := []promise{
		{"Mail answered 250 is in each of its inboxes once, whole", ledger.mailIsStoredOnce},
		{"A send answered 200 is stored once, whole", ledger.sendsAreStoredOnce},
		{"Nothing else is stored or relayed", ledger.nothingElseExists},
		{"A send that nothing stopped has left", ledger.sendsLeave},
		{"Mail between two spaces arrives once", ledger.localMailArrivesOnce},
		{"A repeat at the relay has the same Message-ID, and a log that says `outcome_unknown`", ledger.repeatsAreOwnedUp},
		{"Cancelled mail never leaves", ledger.cancelledMailStays},
		{"A draft leaves only if approved", ledger.draftsStay},
		{"Nothing leaves for a blocked address", ledger.blocksHold},
		{"Nothing leaves a paused inbox", ledger.pausesHold},
		{"An inbox sends its daily quota, and no more", ledger.quotasHold},
		{"Each message's events are in the feed once, in order", ledger.feedsAreComplete},
		{"A reader who follows the cursor gets the whole feed, in order", ledger.readersMissNothing},
		{"Each event reaches the webhook, signed", ledger.webhookHearsAll},
		{"Each call gets a right answer in the end, and no node crashes", ledger.nothingSurprises},
	}
	if !r.Freeze.From.IsZero() {
		promises = append(promises, promise{"A frozen node does not hold up the other", ledger.serviceOutlastsAFreeze})
	}
	l, verdicts := newLedger(r), make([]verdict, len(promises))
	for i, p := range promises {
		v := &verdicts[i]
		v.promise = p.text
		if p.check(l, v); v.checked == 0 {
			v.breaches = append(v.breaches, "there was nothing to check")
		}
	}
	return verdicts
}

func newLedger(r *record) ledger {
	l := ledger{r, map[string]*letter{}, map[string][]message{}, map[string][]message{}, map[string][]relayed{}}
	for _, m := range r.Letters {
		l.letters[m.Subject] = m
	}
	for _, m := range r.Stored {
		if m.incoming() {
			l.received[m.Subject] = append(l.received[m.Subject], m)
		} else {
			l.sent[m.Subject] = append(l.sent[m.Subject], m)
		}
	}
	for _, c := range r.Relayed {
		l.copies[c.Subject] = append(l.copies[c.Subject], c)
	}
	return l
}

// stored returns a send's message, which is zero if it is missing.
func (l ledger) stored(m *letter) message {
	if found := l.sent[m.Subject]; len(found) > 0 {
		return found[0]
	}
	return message{}
}

// arrivedOnce reports whether a letter's inboxes hold one whole copy each, and no other inbox does.
func (l ledger) arrivedOnce(m *letter) bool {
	var holders []string
	for _, held := range l.received[m.Subject] {
		if !strings.Contains(held.Text, m.Body) {
			return false
		}
		holders = append(holders, held.InboxID)
	}
	return slices.Equal(slices.Sorted(slices.Values(holders)), slices.Sorted(slices.Values(m.Receivers)))
}

func (l ledger) mailIsStoredOnce(v *verdict) {
	for _, m := range l.Letters {
		if m.Sender == "" && m.accepted() {
			v.require(l.arrivedOnce(m), "%s: %d copies for %d inboxes, or not the right ones", m.Subject, len(l.received[m.Subject]), len(m.Receivers))
		}
	}
}

func (l ledger) sendsAreStoredOnce(v *verdict) {
	for _, m := range l.Letters {
		if m.Sender != "" && m.accepted() {
			got, n := l.stored(m), len(l.sent[m.Subject])
			v.require(n == 1 && got.ID == m.ID && got.InboxID == m.Sender && got.Text == m.Body, "%s: stored %d times, or not as %s was written", m.Subject, n, m.ID)
		}
	}
}

func (l ledger) nothingElseExists(v *verdict) {
	for _, got := range l.Stored {
		m := l.letters[got.Subject]
		v.require(m != nil && m.accepted() && (!got.incoming() || slices.Contains(m.Receivers, got.InboxID)), "%s is stored as %s, unasked", got.Subject, got.ID)
	}
	for _, c := range l.Relayed {
		m := l.letters[c.Subject]
		v.require(m != nil && m.accepted() && m.To == c.To && m.Receivers == nil && c.Whole, "%q went to %s unasked, unsigned or cut short", c.Subject, c.To)
	}
}

// sendsLeave also holds a status to its word: "sent" means that the relay has the message.
func (l ledger) sendsLeave(v *verdict) {
	for _, m := range l.Letters {
		if m.Sender == "" || !m.accepted() || m.Receivers != nil {
			continue
		}
		status := l.stored(m).Status
		stopped := m.Draft && !m.Approved ||
			m.CancelAsked && status == api.MessageStatusCancelled ||
			!m.Blocked.IsZero() && (status == api.MessageStatusCancelled || status == api.MessageStatusRejected) ||
			m.Paced && status == api.MessageStatusQueued
		if !stopped {
			n := len(l.copies[m.Subject])
			v.require(status == api.MessageStatusSent && n > 0, "%s (%s) is %q, and the relay has %d copies", m.Subject, m.ID, status, n)
		}
	}
}

func (l ledger) localMailArrivesOnce(v *verdict) {
	for _, m := range l.Letters {
		if m.Sender != "" && m.accepted() && m.Receivers != nil {
			status := l.stored(m).Status
			v.require(status == api.MessageStatusDelivered && l.arrivedOnce(m), "%s (%s) is %q, and arrived %d times", m.Subject, m.ID, status, len(l.received[m.Subject]))
		}
	}
}

// repeatsAreOwnedUp wants one mark in the log for each copy that the log does not count as sent.
func (l ledger) repeatsAreOwnedUp(v *verdict) {
	for _, m := range l.Letters {
		got, copies := l.stored(m), l.copies[m.Subject]
		extra := len(copies)
		if got.Status == api.MessageStatusSent {
			extra--
		}
		if extra > 0 {
			same := !slices.ContainsFunc(copies, func(c relayed) bool { return c.MessageID == "" || c.MessageID != copies[0].MessageID })
			v.require(same && extra <= got.Unknown, "%s (%s) is %q: %d copies, %d marks, one Message-ID: %t", m.Subject, m.ID, got.Status, len(copies), got.Unknown, same)
		}
	}
}

func (l ledger) nothingSurprises(v *verdict) { v.checked, v.breaches = int(l.Calls), l.Surprises }

// serviceOutlastsAFreeze gives the calls of the freeze's first quarter until its end.
func (l ledger) serviceOutlastsAFreeze(v *verdict) {
	early := span{l.Freeze.From, l.Freeze.From.Add(l.Freeze.To.Sub(l.Freeze.From) / 4)}
	for _, m := range l.Letters {
		if early.holds(m.Asked) && m.accepted() {
			v.require(l.Freeze.holds(m.Accepted), "%s waited %s, until the node woke", m.Subject, m.Accepted.Sub(m.Asked))
		}
	}
}
