package main

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

const (
	killEvery      = 1700 * time.Millisecond // on average, the restart included
	killsPerOutage = 11
	outageKinds    = 3
)

// faults breaks things, and counts what it broke.
type faults struct {
	options
	servers *cluster
	world   *outside

	killed, restarts, crashes int
	frozen                    span
}

// run returns once every fault is over, with both nodes and the database up.
func (f *faults) run(ctx context.Context) error {
	defer f.world.misbehave(ctx)()
	group, breaking := errgroup.WithContext(ctx)
	group.Go(func() error { return f.killNodes(breaking) })
	group.Go(func() error { return f.breakDatabase(breaking) })
	if err := group.Wait(); err != nil || f.freeze == 0 {
		return err
	}
	progress("a node is frozen for %s", f.freeze)
	return f.freezeNode(ctx, &f.servers.members[0])
}

// killNodes kills one node at a time, and now and then both.
func (f *faults) killNodes(ctx context.Context) error {
	dice := newDice(f.seed, "kills")
	for last := time.Now(); f.killed < f.kills; {
		if !clock.Sleep(ctx, max(killEvery/4, time.Until(last.Add(killEvery/2+dice.upTo(killEvery))))) {
			return context.Cause(ctx)
		}
		last = time.Now()
		first := dice.IntN(2)
		victims := []*member{&f.servers.members[first]}
		if dice.percent(5) && f.killed+2 <= f.kills {
			victims = append(victims, &f.servers.members[1-first])
		}
		for _, m := range victims {
			f.servers.kill(m)
			f.killed++
		}
		for _, m := range victims {
			if err := f.servers.restart(ctx, m); err != nil {
				return err
			}
		}
	}
	return nil
}

// breakDatabase spreads outages over the time that the kills take, with one of each kind at least.
func (f *faults) breakDatabase(ctx context.Context) error {
	dice, db := newDice(f.seed, "database"), f.servers.database
	outages := max(f.kills/killsPerOutage, outageKinds)
	period, began := time.Duration(f.kills)*killEvery/time.Duration(outages+1), time.Now()
	for n := range outages {
		if !clock.Sleep(ctx, max(period/2, time.Until(began.Add(period*time.Duration(n+1))))) {
			return context.Cause(ctx)
		}
		var err error
		switch n % outageKinds {
		case 0:
			err = db.crash(ctx, syscall.SIGKILL)
			f.crashes++
		case 1:
			err = db.restart(ctx, dice.upTo(period/4))
			f.restarts++
		case 2:
			err = db.crash(ctx, syscall.SIGQUIT) // each backend exits at once too
			f.crashes++
		}
		if err != nil {
			return fmt.Errorf("break PostgreSQL: %w", err)
		}
	}
	return nil
}

// freezeNode stops a node in the middle of a transaction. To the database, it is a machine that has lost its network:
// its connections stay open and say nothing. It then wakes, to find that its leases have gone to the other.
func (f *faults) freezeNode(ctx context.Context, m *member) error {
	const toSettle = 20 * time.Millisecond // for the statements that are under way
	node := m.node.Load()
	err := f.servers.database.connected(ctx, func(conn *pgx.Conn) error {
		return rig.Await(ctx, "a node is caught in a transaction", func() (bool, error) {
			if err := node.Process.Signal(syscall.SIGSTOP); err != nil {
				return false, err
			}
			clock.Sleep(ctx, toSettle)
			caught, err := holdsAnInbox(ctx, conn, m.name)
			if !caught {
				err = errors.Join(err, node.Process.Signal(syscall.SIGCONT))
			}
			return caught, err
		})
	})
	if err != nil {
		return err
	}
	m.node.Store(nil)
	defer m.node.Store(node)
	f.frozen.From = time.Now()
	clock.Sleep(ctx, f.freeze)
	f.frozen.To = time.Now()
	return node.Process.Signal(syscall.SIGCONT)
}

func (f *faults) counts() []count {
	w := f.world
	return []count{
		{"Nodes killed with SIGKILL", f.killed},
		{"PostgreSQL shut down, then started", f.restarts},
		{"PostgreSQL crashed, by SIGKILL or SIGQUIT", f.crashes},
		{"Messages that the relay stalled before their content", int(w.beforeContent.caught.Load())},
		{"Messages that the relay stalled after the final dot", int(w.afterDot.caught.Load())},
		{"Messages that the relay deferred", int(w.deferred.Load())},
		{"Final dots on which the relay hung up", int(w.hungUp.Load())},
		{"DNS queries stalled", int(w.lookups.caught.Load())},
		{"Webhook calls stalled", int(w.hooks.stall.caught.Load())},
		{"Webhook calls answered 500", int(w.hooks.refused.Load())},
	}
}
