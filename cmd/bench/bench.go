package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
)

const patience = rig.Patience

// bench is what the rows share. A row that writes starts a server of its own, so that none inherits another's backlog.
type bench struct {
	options
	dir    string // temporary: holds every server's data
	mail   corpus
	dns    *rig.Resolver
	report report
	stops  []func()

	// Each of these is made on first use, and lasts until close.
	stocked func() (*stock, error)
	mailpit func() (*mailpit, error)
	floor   func() (sample, error)
}

func open(ctx context.Context, o options) (*bench, error) {
	b := &bench{options: o, mail: newCorpus(o.messages), report: report{out: os.Stdout}}
	var err error
	if b.dir, err = rig.PassableDir("", "facteur-bench"); err != nil {
		return nil, err
	}
	if b.dns, err = rig.StartResolver(ctx, func() {}); err != nil {
		return nil, errors.Join(err, b.close())
	}
	b.onClose(b.dns.Stop)

	b.stocked = sync.OnceValues(func() (*stock, error) {
		f, err := b.startFacteur(ctx, 1)
		if err != nil {
			return nil, err
		}
		b.onClose(f.stop)
		return b.fill(ctx, f)
	})
	b.mailpit = sync.OnceValues(func() (*mailpit, error) { return b.startMailpit(ctx) })
	b.floor = sync.OnceValues(func() (sample, error) { return b.measureFloor(ctx) })
	return b, nil
}

func (b *bench) onClose(stop func()) { b.stops = append(b.stops, stop) }

func (b *bench) close() error {
	for _, stop := range slices.Backward(b.stops) {
		stop()
	}
	return os.RemoveAll(b.dir)
}
