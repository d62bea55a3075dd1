package limit

import (
	"context"
	"maps"
	"net/netip"
	"sync"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

const (
	leaseTimeout = 5 * time.Second

	// What a crowd of strangers can cost each minute. Past the first, the node counts alone; past the second, those
	// whom it does not know yet count as one.
	maxLeases   = 6000
	maxSubjects = 100_000
)

// Requests allows each subject, such as a network or a key, some requests in the minute that its first one starts. It joins no transaction.
type Requests struct {
	Act       string
	PerMinute int
	// Lease is how many a node takes from the shared count at a time. The limit is never passed, but what another node
	// holds unused cannot be had here, so only 1 is exact.
	Lease int
}

// Limiter applies a limit. While the database is away, it counts this node's requests alone.
type Limiter struct {
	Requests
	db *store.DB

	mu      sync.Mutex
	windows map[string]*window
	swept   time.Time
	leases  int // since the sweep
}

// window is one subject's minute, as this node knows it.
type window struct {
	mu           sync.Mutex // held during a lease, so that concurrent requests share it
	ends         time.Time
	used, leased int
	final        bool // there is no more to lease

	lastAsked time.Time // under the Limiter's lock
}

// NewLimiter returns a limiter.
func NewLimiter(database *store.DB, limit Requests) *Limiter {
	return &Limiter{Requests: limit, db: database, windows: map[string]*window{}}
}

// Take counts one request from an address's network.
func (l *Limiter) Take(addr netip.Addr) (wait time.Duration) {
	return l.TakeFor(Network(addr).String(), l.PerMinute)
}

// TakeFor counts one request of a subject that has a figure of its own. Past it, it returns how long to wait, and asks
// nothing more of the database.
func (l *Limiter) TakeFor(subject string, perMinute int) (wait time.Duration) {
	now := l.db.Now()
	subject, w := l.find(subject, now)
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.ends.After(now) {
		w.ends, w.used, w.leased, w.final = now.Add(time.Minute), 0, 0, false
	}
	if w.used == w.leased && !w.final && !l.lease(subject, perMinute, w, now) {
		w.leased, w.final = perMinute, true
	}
	if w.used >= w.leased {
		return w.ends.Sub(now)
	}
	w.used++
	return 0
}

func (l *Limiter) find(subject string, now time.Time) (string, *window) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.Sub(l.swept) > time.Minute {
		maps.DeleteFunc(l.windows, func(_ string, w *window) bool { return now.Sub(w.lastAsked) > time.Minute })
		l.swept, l.leases = now, 0
	}
	if len(l.windows) >= maxSubjects && l.windows[subject] == nil {
		subject = ""
	}
	w := l.windows[subject]
	if w == nil {
		w = &window{}
		l.windows[subject] = w
	}
	w.lastAsked = now
	return subject, w
}

// lease adds to a window what the shared count still allows, and reports whether it could ask.
func (l *Limiter) lease(subject string, perMinute int, w *window, now time.Time) bool {
	l.mu.Lock()
	l.leases++
	crowded := l.leases > maxLeases
	l.mu.Unlock()
	if crowded {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), leaseTimeout) // not a request's: hanging up must not lift the limit
	defer cancel()
	shared, err := l.db.AllowanceTake(ctx, db.AllowanceTakeParams{
		Act: l.Act, Subject: subject, Tokens: l.Lease, Now: now, EndsAt: now.Add(time.Minute),
	})
	if err != nil {
		return false
	}
	excess := max(shared.Taken-perMinute, 0)
	w.ends, w.leased, w.final = shared.EndsAt, w.leased+max(l.Lease-excess, 0), shared.Taken >= perMinute
	return true
}

// Prune forgets the minutes that are over.
func Prune(ctx context.Context, database *store.DB) error {
	return database.AllowancePrune(ctx, database.Now())
}

// Network is what counts as one caller: an IPv4 address, or the /64 that one IPv6 subscriber holds.
func Network(addr netip.Addr) netip.Prefix {
	addr = addr.Unmap()
	return netip.PrefixFrom(addr, min(addr.BitLen(), 64)).Masked()
}
