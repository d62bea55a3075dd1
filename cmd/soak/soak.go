package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
)

// soak does the whole run in dir, and returns what there is to audit.
func soak(ctx context.Context, o options, dir string) (r *record, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	world, err := startOutside(ctx, o.seed)
	if err != nil {
		return nil, err
	}
	defer world.stop()
	servers, err := startCluster(ctx, dir, rig.Site{Binary: o.binary, Domain: domain, DNS: world.dns.Addr, Relay: world.relay.Addr})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, servers.stop()) }()
	l := &load{client: &client{servers: servers}, seed: o.seed}
	if err := l.foundSpaces(ctx, world.hooks, o.kills/killsPerBurst+1); err != nil {
		return nil, fmt.Errorf("make the spaces: %w", err)
	}
	readers := l.startReaders(ctx)

	progress("%d kills under load", o.kills)
	f := &faults{options: o, servers: servers, world: world}
	over := make(chan struct{})
	var loading sync.WaitGroup
	loading.Go(func() { l.run(ctx, o.rate, over) })
	err = f.run(ctx)
	close(over)
	calm := time.Now()
	if err != nil {
		cancel()
	}
	if loading.Wait(); err != nil {
		return nil, err
	}

	progress("the queues drain")
	r = &record{Letters: l.letters, Pauses: l.pauses, Freeze: f.frozen}
	if err := l.drain(ctx, r, world.hooks); err != nil {
		return nil, fmt.Errorf("drain: %w", err)
	}
	r.Drain = time.Since(calm)
	progress("the audit")
	if err := l.readMail(ctx, r); err != nil {
		return nil, fmt.Errorf("read the mail: %w", err)
	}
	r.Readings, r.Relayed, r.Hooked = readers(), world.relayed(), world.hooks.received()
	r.Faults, r.Calls, r.Retries = f.counts(), l.calls.Load(), l.retries.Load()
	r.Surprises = slices.Concat(l.surprises, servers.crashes())
	return r, nil
}

func progress(format string, args ...any) {
	fmt.Fprintln(os.Stderr, time.Now().Format(time.TimeOnly), fmt.Sprintf(format, args...))
}
