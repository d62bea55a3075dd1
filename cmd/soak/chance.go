package main

import (
	"context"
	"hash/fnv"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/clock"
)

// dice make the choices of one part of a run, which so do not depend on when the other parts make theirs.
type dice struct{ *rand.Rand }

func newDice(seed uint64, part string) dice {
	hash := fnv.New64a()
	hash.Write([]byte(part))
	return dice{rand.New(rand.NewPCG(seed, hash.Sum64()))} //nolint:gosec // choices to repeat, not secrets
}

func (d dice) percent(chance int) bool { return d.IntN(100) < chance }

func (d dice) upTo(most time.Duration) time.Duration { return time.Duration(d.Int64N(int64(most))) }

func oneOf[T any](d dice, items []T) T { return items[d.IntN(len(items))] }

// A stall is a service that now and then answers nobody for a while.
type stall struct {
	until  atomic.Int64 // in Unix nanoseconds
	caught atomic.Int64
}

// recur stalls for length, about once in each period, until ctx ends.
func (s *stall) recur(ctx context.Context, d dice, length, period time.Duration) {
	defer s.until.Store(0)
	for pause := d.upTo(period / 4); clock.Sleep(ctx, pause); pause = period/2 + d.upTo(period) {
		s.until.Store(time.Now().Add(length).UnixNano())
	}
}

// wait returns when the stall is over, or ctx ends.
func (s *stall) wait(ctx context.Context) {
	if left := time.Until(time.Unix(0, s.until.Load())); left > 0 {
		s.caught.Add(1)
		clock.Sleep(ctx, left)
	}
}
