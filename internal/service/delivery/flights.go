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

// flights are this node's attempts in progress.
type flights struct {
	landed   chan struct{} // ready when one has ended
	group    sync.WaitGroup
	nextTurn time.Time // only the dispatcher's loop uses it

	mu       sync.Mutex
	tokens   map[string]id.Space
	byDomain map[string]int
}

func newFlights() *flights {
	return &flights{landed: make(chan struct{}, 1), tokens: map[string]id.Space{}, byDomain: map[string]int{}}
}

func (f *flights) holds(token string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, held := f.tokens[token]
	return held
}

// spaces lists those with a message on its way.
func (f *flights) spaces() []id.Space {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.AppendSeq([]id.Space{}, maps.Values(f.tokens))
}

func (f *flights) busyDomains() []string {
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
func (f *flights) fit(due []db.OutboxDueRow, inAll, perDomain int) []db.OutboxDueRow {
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

func (f *flights) launch(d outbox.Departure, attempt func(outbox.Departure)) {
	domain := address.Domain(d.State.Recipient)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.tokens[d.Claim.Token] = d.Claim.Space
	f.byDomain[domain]++
	f.group.Go(func() {
		attempt(d)
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.tokens, d.Claim.Token)
		if f.byDomain[domain]--; f.byDomain[domain] == 0 {
			delete(f.byDomain, domain)
		}
		notify.Nudge(f.landed)
	})
}

func (f *flights) wait() { f.group.Wait() }
