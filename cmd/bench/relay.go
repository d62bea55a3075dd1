package main

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
	"github.com/facteur-mail/facteur/internal/mail/parse"
)

// relay takes outgoing mail, counts it and keeps none.
type relay struct {
	*rig.Relay
	taken, defective atomic.Int64
	codes            sync.Map // the last that each human was sent
}

func startRelay(ctx context.Context) (r *relay, err error) {
	r = &relay{}
	r.Relay, err = rig.StartRelay(ctx, func(to string) (func([]byte) error, error) {
		return func(content []byte) error {
			r.count(to, content)
			return nil
		}, nil
	})
	return r, err
}

func (r *relay) count(to string, content []byte) {
	switch {
	case strings.HasPrefix(to, "human"): // the server's notices are not part of the load
		if codes := parse.Read(content).Codes; len(codes) > 0 {
			r.codes.Store(to, codes[0])
		}
	case len(content) > bodyBytes && holds(content, "DKIM-Signature:"):
		r.taken.Add(1)
	default:
		r.defective.Add(1)
	}
}

// awaitTotal waits until that many messages have come since the start, each whole and signed, and no more.
func (r *relay) awaitTotal(ctx context.Context, total int64) error {
	return rig.Await(ctx, "the relay has every message", func() (bool, error) {
		taken, defective := r.taken.Load(), r.defective.Load()
		if taken > total || defective > 0 {
			return false, fmt.Errorf("the relay got %d messages for %d sent, and %d unsigned or cut short", taken, total, defective)
		}
		return taken == total, nil
	})
}

// code returns the last code that a human was sent. A tool that sends one answers only once it has left.
func (r *relay) code(human string) any {
	code, _ := r.codes.Load(human)
	return code
}
