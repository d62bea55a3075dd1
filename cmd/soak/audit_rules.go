package main

import (
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
)

// cancelledMailStays covers whatever the API calls cancelled, be it by a block or by a call whose answer was lost.
func (l ledger) cancelledMailStays(v *verdict) {
	for _, m := range l.Letters {
		status, n := l.stored(m).Status, len(l.copies[m.Subject])
		if m.Cancelled || status == api.MessageStatusCancelled {
			v.require(status == api.MessageStatusCancelled && n == 0, "%s (%s) is %q, and the relay has %d copies", m.Subject, m.ID, status, n)
		}
	}
}

func (l ledger) draftsStay(v *verdict) {
	for _, m := range l.Letters {
		if m.Draft && !m.Approved && m.accepted() {
			want, status, n := api.MessageStatusDraft, l.stored(m).Status, len(l.copies[m.Subject])
			if m.CancelAsked {
				want = api.MessageStatusCancelled
			}
			v.require(status == want && n == 0, "%s (%s) is %q, and the relay has %d copies", m.Subject, m.ID, status, n)
		}
	}
}

// blocksHold allows only a copy that was already being handed over, whose final dot may have come before the block.
func (l ledger) blocksHold(v *verdict) {
	for _, m := range l.Letters {
		if !m.Blocked.IsZero() {
			late := slices.ContainsFunc(l.copies[m.Subject], func(c relayed) bool { return c.Invited.After(m.Blocked) })
			v.require(!late, "%s (%s) left after its recipient was blocked", m.Subject, m.ID)
		}
	}
}

// pausesHold counts as cases the sends that a pause had to hold, and any other that left during one.
func (l ledger) pausesHold(v *verdict) {
	for _, m := range l.Letters {
		var held, left bool
		for _, p := range l.Pauses {
			if p.Inbox == m.Sender && m.Receivers == nil {
				held = held || p.holds(m.Accepted)
				left = left || slices.ContainsFunc(l.copies[m.Subject], func(c relayed) bool { return p.holds(c.Invited) })
			}
		}
		if held || left {
			v.require(!left, "%s (%s) left during a pause", m.Subject, m.ID)
		}
	}
}

// quotasHold counts as cases the inboxes that were given more than their quota.
func (l ledger) quotasHold(v *verdict) {
	given, left := map[string]int{}, map[string]int{}
	for _, m := range l.Letters {
		if m.Paced && m.accepted() {
			given[m.Sender]++
			left[m.Sender] += min(len(l.copies[m.Subject]), 1)
		}
	}
	for inbox, n := range given {
		if n > dailyQuota {
			v.require(left[inbox] == dailyQuota, "%s sent %d messages on a quota of %d", inbox, left[inbox], dailyQuota)
		}
	}
}
