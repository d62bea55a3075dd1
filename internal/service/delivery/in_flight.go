package delivery

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/notify"
	"github.com/facteur-mail/facteur/internal/service/outbox"
)

// inFlight are this node's attempts in progress.
type inFlight struct {
	ended    chan struct{} // ready when one has ended
	group    sync.WaitGroup
	nextTurn time.Time // only the dispatcher's loop uses this and the next
	locked   lockedInboxes

	mu       sync.Mutex
	tokens   map[string]id.Space
	byDomain map[string]int
}

func newInFlight() *inFlight {
	return &inFlight{ended: make(chan struct{}, 1), locked: lockedInboxes{}, tokens: map[string]id.Space{}, byDomain: map[string]int{}}
}

func (f *inFlight) has(token string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, held := f.tokens[token]
	return held
}

// spaces lists those with a message on its way.
func (f *inFlight) spaces() []id.Space {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.AppendSeq([]id.Space{}, maps.Values(f.tokens))
}

func (f *inFlight) busyDomains() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	busy := []string{}
	for domain, n := range f.byDomain {
		if n >= maxPerDomain {
			busy = append(busy, domain)
		}
	}
	return busy
}

// fit keeps the messages for which there is room.
func (f *inFlight) fit(due []db.OutboxDueRow, inAll, perDomain int) []db.OutboxDueRow {
	f.mu.Lock()
	defer f.mu.Unlock()
	var fitting []db.OutboxDueRow
	added := map[string]int{}
	for _, row := range due {
		domain := address.Domain(row.Recipient)
		if len(f.tokens)+len(fitting) < inAll && f.byDomain[domain]+added[domain] < perDomain {
			added[domain]++
			fitting = append(fitting, row)
		}
	}
	return fitting
}

func (f *inFlight) start(d outbox.Attempt, deliver func(outbox.Attempt)) {
	domain := address.Domain(d.State.Recipient)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.tokens[d.Lease.Token] = d.Lease.Space
	f.byDomain[domain]++
	f.group.Go(func() {
		deliver(d)
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.tokens, d.Lease.Token)
		if f.byDomain[domain]--; f.byDomain[domain] == 0 {
			delete(f.byDomain, domain)
		}
		notify.Nudge(f.ended)
	})
}

func (f *inFlight) wait() { f.group.Wait() }
