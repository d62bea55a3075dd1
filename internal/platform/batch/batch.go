// Package batch serves concurrent callers with one round trip to the database.
package batch

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"
)

const (
	maxSize = 64
	timeout = 2 * time.Minute // a batch serves several callers, so it cannot take its deadline from one
)

// Batcher runs, as one batch, the calls that arrived while the previous batch was running. A call that finds it idle
// runs at once. A batch always starts after its calls were made, so nobody gets a stale answer.
type Batcher[In, Out any] struct {
	run func(context.Context, []In) ([]Out, error)

	mu      sync.Mutex
	waiting []call[In, Out]
	idle    int // workers that may still start
}

type call[In, Out any] struct {
	in   In
	done chan<- answer[Out]
}

type answer[Out any] struct {
	out Out
	err error
}

// New returns a Batcher that runs up to workers batches at once. run returns one result for each input, in order.
// When a batch fails its inputs are tried again one by one, so run must be safe to repeat.
func New[In, Out any](workers int, run func(context.Context, []In) ([]Out, error)) *Batcher[In, Out] {
	return &Batcher[In, Out]{run: run, idle: workers}
}

// Do returns the result for in. If ctx ends first, the work may still be done.
func (b *Batcher[In, Out]) Do(ctx context.Context, in In) (Out, error) {
	done := make(chan answer[Out], 1)
	b.mu.Lock()
	b.waiting = append(b.waiting, call[In, Out]{in, done})
	if b.idle > 0 {
		b.idle--
		go b.work()
	}
	b.mu.Unlock()

	select {
	case a := <-done:
		return a.out, a.err
	case <-ctx.Done():
		var none Out
		return none, ctx.Err()
	}
}

// work serves everyone, so it takes nothing from the context of the call that started it: not its budget of the database
// and not its id in the log.
func (b *Batcher[In, Out]) work() {
	for calls := b.take(); len(calls) > 0; calls = b.take() {
		ctx, cancel := context.WithTimeout(context.Background(), timeout)
		b.serve(ctx, calls)
		cancel()
	}
}

// take returns the next batch, or retires the worker if there is none.
func (b *Batcher[In, Out]) take() []call[In, Out] {
	b.mu.Lock()
	defer b.mu.Unlock()
	n := min(len(b.waiting), maxSize)
	calls := b.waiting[:n]
	b.waiting = append([]call[In, Out](nil), b.waiting[n:]...)
	if n == 0 {
		b.idle++
	}
	return calls
}

func (b *Batcher[In, Out]) serve(ctx context.Context, calls []call[In, Out]) {
	ins := make([]In, len(calls))
	for i, c := range calls {
		ins[i] = c.in
	}
	outs, err := b.runSafely(ctx, ins)
	for i, c := range calls {
		switch {
		case err == nil:
			c.done <- answer[Out]{out: outs[i]}
		case len(calls) > 1: // one bad input must not fail its neighbours
			b.serve(ctx, calls[i:i+1])
		default:
			c.done <- answer[Out]{err: err}
		}
	}
}

// runSafely turns a panic into an error. Servers recover their handlers' goroutines, but this one is ours: one message
// could otherwise end the process each time that its sender tried again.
func (b *Batcher[In, Out]) runSafely(ctx context.Context, ins []In) (outs []Out, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return b.run(ctx, ins)
}
