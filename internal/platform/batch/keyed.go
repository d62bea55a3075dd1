package batch

import (
	"context"
	"sync"
)

// Keyed is one Batcher for each key in use, so that a slow batch delays only the calls with its key.
type Keyed[Key comparable, In, Out any] struct {
	workers int
	run     func(context.Context, []In) ([]Out, error)

	mu    sync.Mutex
	inUse map[Key]*counted[In, Out]
}

type counted[In, Out any] struct {
	*Batcher[In, Out]
	calls int
}

// NewKeyed is New, with that many workers for each key.
func NewKeyed[Key comparable, In, Out any](workers int, run func(context.Context, []In) ([]Out, error)) *Keyed[Key, In, Out] {
	return &Keyed[Key, In, Out]{workers: workers, run: run, inUse: map[Key]*counted[In, Out]{}}
}

// Do is Batcher.Do among the calls with the same key.
func (k *Keyed[Key, In, Out]) Do(ctx context.Context, key Key, in In) (Out, error) {
	defer k.count(key, -1)
	return k.count(key, +1).Do(ctx, in)
}

// InUse reports whether a call with a key is in progress.
func (k *Keyed[Key, In, Out]) InUse(key Key) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.inUse[key] != nil
}

func (k *Keyed[Key, In, Out]) count(key Key, calls int) *Batcher[In, Out] {
	k.mu.Lock()
	defer k.mu.Unlock()
	b, found := k.inUse[key]
	if !found {
		b = &counted[In, Out]{Batcher: New(k.workers, k.run)}
		k.inUse[key] = b
	}
	if b.calls += calls; b.calls == 0 {
		delete(k.inUse, key)
	}
	return b.Batcher
}
