package limit

import (
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/fair"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
)

// SmallRead is the size in bytes up to which stored content is read without a call to AdmitRead.
const SmallRead = 256 << 10

const (
	readMemory   = 256 << 20
	collectAfter = 32 << 20
	readPatience = 20 * time.Second // the official clients give up after 30
)

// Reads bounds the memory that large content takes while it is read and sent.
type Reads struct{ memory *fair.Budget[fair.Party] }

// NewReads returns a budget of which nothing is in use.
func NewReads() Reads { return Reads{fair.NewBudget[fair.Party](readMemory)} }

// reader is one request or command. It reads one large thing at a time, so it counts only the largest.
type reader struct {
	Reads
	mu     sync.Mutex
	party  fair.Party
	weight int
	ended  bool
}

type readerKey struct{}

// Begin returns a context whose large reads count until end is called, which is once the answer has been sent.
func (r Reads) Begin(ctx context.Context) (counted context.Context, end func()) {
	one := &reader{Reads: r}
	return context.WithValue(ctx, readerKey{}, one), func() {
		one.mu.Lock()
		defer one.mu.Unlock()
		one.shrink(0)
		one.ended = true
	}
}

// AdmitRead waits until the context's party has room for a read that takes this many bytes of memory. The server's own
// work is not counted. It must not be called in a transaction.
func AdmitRead(ctx context.Context, weight int) error {
	one, counted := ctx.Value(readerKey{}).(*reader)
	if !counted {
		return nil
	}
	one.mu.Lock()
	defer one.mu.Unlock()
	if weight = min(weight, readMemory/2); weight <= one.weight || one.ended {
		return nil
	}
	one.shrink(0) // two that waited with a part each would deadlock
	one.party, _ = fair.PartyOf(ctx)
	patience, cancel := context.WithTimeout(ctx, readPatience)
	defer cancel()
	if one.memory.Take(patience, one.party, weight) != nil {
		return TooMuchAtOnce()
	}
	one.weight = weight
	return nil
}

// TooMuchAtOnce is the refusal of a caller who has too much in progress.
func TooMuchAtOnce() error {
	return refusal.New(tools.RateLimited).Worded("at_once").After(time.Second)
}

// ShrinkRead gives back what a read needed only for decoding, so that a slow client counts for the bytes that wait for it.
func ShrinkRead(ctx context.Context, weight int) {
	if one, counted := ctx.Value(readerKey{}).(*reader); counted {
		one.mu.Lock()
		defer one.mu.Unlock()
		one.shrink(weight)
	}
}

func (r *reader) shrink(weight int) {
	if r.weight-weight >= collectAfter {
		runtime.GC() // or the next reader's memory comes on top of this one's garbage
	}
	if weight < r.weight {
		r.memory.Give(r.party, r.weight-weight)
		r.weight = weight
	}
}
