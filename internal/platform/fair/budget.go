// Package fair divides something scarce, such as memory or connections, so that no one user can take it all.
package fair

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// Why a part is refused.
var (
	ErrOverShare = errors.New("the rest is kept for others")
	ErrFull      = errors.New("little is left for anyone")
)

// Budget lends parts of a capacity. An owner gets more only if it then holds no more than was free: alone it reaches
// half, the next one half of the rest, and a newcomer finds room until very many are busy.
type Budget[Owner comparable] struct {
	low int // with less than this free, a refusal is not its owner's doing

	mu      sync.Mutex
	free    int
	used    map[Owner]int
	waiting map[Owner][]*waiter
	arrived uint64
}

type waiter struct {
	amount  int
	rank    uint64 // in order of arrival
	granted chan struct{}
}

// NewBudget returns a Budget of which nothing is lent.
func NewBudget[Owner comparable](capacity int) *Budget[Owner] {
	return &Budget[Owner]{low: capacity / 16, free: capacity, used: map[Owner]int{}, waiting: map[Owner][]*waiter{}}
}

// TryTake lends an amount now, or says why not.
func (s *Budget[Owner]) TryTake(owner Owner, amount int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.fits(owner, amount) && len(s.waiting[owner]) == 0:
		s.lend(owner, amount)
		return nil
	case s.free < max(amount, s.low):
		return ErrFull
	}
	return ErrOverShare
}

// Take waits for an amount until ctx ends. Each owner is served in order, and whoever holds least goes first.
func (s *Budget[Owner]) Take(ctx context.Context, owner Owner, amount int) error {
	w := &waiter{amount: amount, granted: make(chan struct{})}
	s.mu.Lock()
	s.arrived++
	w.rank, s.waiting[owner] = s.arrived, append(s.waiting[owner], w)
	s.serve()
	s.mu.Unlock()

	select {
	case <-w.granted:
		return nil
	case <-ctx.Done():
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	place := slices.Index(s.waiting[owner], w)
	if place < 0 { // granted meanwhile
		return nil
	}
	s.setQueue(owner, slices.Delete(s.waiting[owner], place, place+1))
	s.serve()
	return ctx.Err()
}

// Give returns an amount that was lent.
func (s *Budget[Owner]) Give(owner Owner, amount int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lend(owner, -amount); s.used[owner] == 0 {
		delete(s.used, owner)
	}
	s.serve()
}

func (s *Budget[Owner]) fits(owner Owner, amount int) bool { return s.used[owner]+amount <= s.free }

func (s *Budget[Owner]) lend(owner Owner, amount int) {
	s.used[owner] += amount
	s.free -= amount
}

// serve grants every wait that can be.
func (s *Budget[Owner]) serve() {
	for {
		owner, w := s.next()
		if w == nil {
			return
		}
		s.lend(owner, w.amount)
		s.setQueue(owner, s.waiting[owner][1:])
		close(w.granted)
	}
}

func (s *Budget[Owner]) next() (chosen Owner, first *waiter) {
	for owner, queue := range s.waiting {
		if !s.fits(owner, queue[0].amount) {
			continue
		}
		if more := s.used[owner] - s.used[chosen]; first == nil || more < 0 || more == 0 && queue[0].rank < first.rank {
			chosen, first = owner, queue[0]
		}
	}
	return chosen, first
}

func (s *Budget[Owner]) setQueue(owner Owner, queue []*waiter) {
	if s.waiting[owner] = queue; len(queue) == 0 {
		delete(s.waiting, owner)
	}
}
