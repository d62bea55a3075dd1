package httpapi

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"sync"

	"github.com/facteur-mail/facteur/internal/platform/fair"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// What the requests in progress on a node may hold. One network can have half of the first, and one space half of the
// second, which is fewer: a busy space leaves room for those behind the same address.
const (
	maxRequests   = 10_000
	callMemory    = 256 << 20
	maxWaits      = 8192 // calls that wait, which then count against neither; one space can have half
	reservedCalls = 256  // past all that, for the calls that stop mail

	callWeight = 32 << 10 // its goroutines and buffers, and a small body
	smallBody  = 4 << 10
	bodyWeight = 4 // a larger body is held as read, as checked, as passed on and as decoded
)

// ServeAs hands a request to next in a caller's name, and counts it against that caller's budget of memory and of the
// database. If there is no room, it returns the refusal instead.
func (e *Edge) ServeAs(caller *access.Caller, next http.Handler, w http.ResponseWriter, r *http.Request) error {
	party := fair.Party{Space: caller.Space.ID}
	if caller.Anonymous() {
		party.Network = limit.Network(caller.Addr)
	}
	if err := e.memory.TryTake(party, callWeight); err != nil {
		return overloaded(err)
	}
	roomOf(r.Context()).party = &party
	r = r.WithContext(fair.For(access.WithCaller(r.Context(), caller), party))
	if r.ContentLength < 0 || r.ContentLength > smallBody {
		body := &weighedBody{ReadCloser: r.Body, memory: e.memory, party: party}
		defer func() { e.memory.Give(party, body.weight) }()
		r.Body = body
	}
	next.ServeHTTP(w, r)
	return nil
}

// room is what one request in progress counts against.
type room struct {
	edge    *Edge
	network netip.Prefix
	refused error // why it may only stop mail

	mu      sync.Mutex // the calls of an MCP batch run at once
	party   *fair.Party
	waiting bool
}

type roomKey struct{}

// roomOf returns nil for a call that no request made.
func roomOf(ctx context.Context) *room {
	r, _ := ctx.Value(roomKey{}).(*room)
	return r
}

// startWaiting moves a request to the budget of those that wait, so that they leave room for those that work.
func (r *room) startWaiting() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.waiting || r.party == nil {
		return nil
	}
	if err := r.edge.waits.TryTake(*r.party, 1); err != nil {
		return overloaded(err)
	}
	r.giveBack()
	r.waiting = true
	return nil
}

func (r *room) release() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.giveBack()
	r.party = nil // a call that outlives its request takes nothing more
}

func (r *room) giveBack() {
	if r.waiting {
		r.edge.waits.Give(*r.party, 1)
		return
	}
	if r.edge.requests.Give(r.network, 1); r.party != nil {
		r.edge.memory.Give(*r.party, callWeight)
	}
}

// overloaded tells a caller who has too much in progress from a node that has.
func overloaded(cause error) error {
	if errors.Is(cause, fair.ErrOverShare) {
		return limit.TooMuchAtOnce()
	}
	return refusal.Unavailable()
}

// weighedBody takes memory as its bytes arrive, so a slow sender holds only what it has sent.
type weighedBody struct {
	io.ReadCloser
	memory *fair.Budget[fair.Party]
	party  fair.Party
	weight int
}

func (b *weighedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if n == 0 {
		return 0, err
	}
	if noRoom := b.memory.TryTake(b.party, n*bodyWeight); noRoom != nil {
		_, _ = io.CopyN(io.Discard, b.ReadCloser, MaxBody) // many clients read no answer until they have sent it all
		return 0, overloaded(noRoom)
	}
	b.weight += n * bodyWeight
	return n, err
}
