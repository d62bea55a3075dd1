// Package participant keeps track of the people in a thread.
package participant

import (
	"cmp"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/address"
)

// Max is how many people a thread remembers. It is also the most recipients that a server must take (RFC 5321 §4.5.3.1.8).
const Max = 100

// Participant is someone in a thread, other than the inbox. Its JSON form is stored.
type Participant struct {
	Address   string     `json:"address"`
	Name      string     `json:"name,omitempty"`
	ReplyTo   string     `json:"reply_to,omitempty"`
	Written   bool       `json:"written,omitempty"`
	ProvenAt  *time.Time `json:"proven_at,omitempty"` // when they last wrote provably
	Vouched   bool       `json:"vouched,omitempty"`   // someone else's proven message named them
	Addressed bool       `json:"addressed,omitempty"` // we have written to them
	Awaits    bool       `json:"awaits,omitempty"`    // an answer
}

// AnswerAt returns the address that answers to them go to.
func (p Participant) AnswerAt() string { return cmp.Or(p.ReplyTo, p.Address) }

// Is reports whether an address is their own.
func (p Participant) Is(addr string) bool { return alike(addr, p.Address) }

// Has reports whether an address is their own, or their Reply-To.
func (p Participant) Has(addr string) bool { return p.Is(addr) || alike(addr, p.ReplyTo) }

// alike takes name@ for name+tag@, but not one tag for another: a relay gives each person their own.
func alike(a, b string) bool {
	return a != "" && (a == b || a == address.Untagged(b) || b == address.Untagged(a))
}

// List is the people of a thread in order of appearance. The first is its counterpart.
type List []Participant

// Find returns whoever has an address, or nil. An exact match comes first, then their own address, then a Reply-To.
func (l List) Find(addr string) *Participant {
	exactly := func(p Participant, addr string) bool { return addr != "" && p.Address == addr }
	for _, matches := range []func(Participant, string) bool{exactly, Participant.Is, Participant.Has} {
		for i, p := range l {
			if matches(p, addr) {
				return &l[i]
			}
		}
	}
	return nil
}

// Add appends someone, and returns them. A full list first forgets its oldest entry that matters least.
func (l *List) Add(p Participant) *Participant {
	if others := (*l)[1:]; len(*l) >= Max {
		least := slices.Index(others, slices.MinFunc(others, func(a, b Participant) int { return a.weight() - b.weight() }))
		*l = slices.Delete(*l, 1+least, 2+least)
	}
	*l = append(*l, p)
	return &(*l)[len(*l)-1]
}

func (p Participant) weight() int {
	switch {
	case p.Awaits:
		return 2
	case p.Written || p.Addressed:
		return 1
	}
	return 0
}

// Awaiting reports whether anyone awaits an answer.
func (l List) Awaiting() bool {
	return slices.ContainsFunc(l, func(p Participant) bool { return p.Awaits })
}

// Conversing reports whether anyone has written.
func (l List) Conversing() bool {
	return slices.ContainsFunc(l, func(p Participant) bool { return p.Written })
}

// Settle notes that whoever has one of the addresses awaits no answer any more.
func (l List) Settle(addrs ...string) {
	for i := range l {
		l[i].Awaits = l[i].Awaits && !slices.ContainsFunc(addrs, l[i].Has)
	}
}
