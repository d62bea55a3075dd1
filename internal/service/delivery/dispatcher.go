// Package delivery takes due messages out of the outbox and gets them to their recipients or, in a sandbox, to the
// simulated correspondents.
package delivery

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/courier"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/dkim"
	"github.com/facteur-mail/facteur/internal/service/inbound"
	"github.com/facteur-mail/facteur/internal/service/outbox"
)

const (
	maxInFlight  = 256
	maxPerDomain = 16 // so that a slow destination delays only its own mail
	roundSize    = 64
	roundPause   = 2 * time.Millisecond // lets work gather, so that a round's cost is shared
	pollInterval = 5 * time.Second      // in case a signal was lost, and to find dead nodes' leases
	drainTimeout = 10 * time.Second
)

// Dispatcher sends mail. Any number of nodes can run one.
type Dispatcher struct {
	DB      *store.DB
	Config  *config.Config
	Intake  *inbound.Intake
	Keys    *dkim.Keyring
	Outside courier.Courier
	Log     *slog.Logger
}

// Run sends until ctx ends, then gives the attempts in progress a moment to finish.
func (d Dispatcher) Run(ctx context.Context) {
	signalled, unsubscribe := d.DB.Hub.Subscribe(outbox.Topic)
	defer unsubscribe()
	attempts, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	running := newInFlight()

	var upkeep sync.WaitGroup // apart from the loop, since it waits for locks
	defer upkeep.Wait()
	upkeep.Go(func() { d.report(ctx, "look again at waiting mail", d.reconsiderAll(ctx)) })
	upkeep.Go(func() {
		for again := true; again; again = clock.Sleep(ctx, pollInterval) {
			d.report(ctx, "take over lapsed leases", d.takeOverLapsed(ctx, running.has))
		}
	})
	for clock.Sleep(ctx, roundPause) {
		idle, err := d.round(ctx, running, func(attempt outbox.Attempt) { d.deliver(attempts, attempt) })
		if d.report(ctx, "start departures", err); err != nil {
			idle = time.Second
		}
		select {
		case <-signalled:
		case <-running.ended:
		case <-time.After(idle):
		case <-ctx.Done():
		}
	}
	defer time.AfterFunc(drainTimeout, abort).Stop()
	running.wait()
}

// round starts the attempts that are due and have room, and returns how long nothing more needs doing.
func (d Dispatcher) round(ctx context.Context, running *inFlight, deliver func(outbox.Attempt)) (time.Duration, error) {
	now := d.DB.Now()
	due, err := d.nextDue(ctx, running, now)
	if err != nil {
		return 0, err
	}
	if len(due) == 0 {
		idle := pollInterval
		if len(running.locked) > 0 {
			idle = lockedPause
		}
		next, err := d.DB.OutboxNextDue(ctx, now)
		if err != nil {
			return idle, store.IgnoreMissing(err)
		}
		return min(next.Sub(now), idle), nil
	}
	attempts, err := d.depart(ctx, running.locked, due)
	for _, attempt := range attempts {
		running.start(attempt, deliver)
	}
	return 0, err
}

// reconsiderAll is for start-up, when the operator's figures may have changed.
func (d Dispatcher) reconsiderAll(ctx context.Context) error {
	inboxes, err := d.DB.OutboxWaitingInboxes(ctx)
	for chunk := range slices.Chunk(inboxes, roundSize) {
		err = errors.Join(err, d.DB.InTx(ctx, func(tx *store.Tx) error {
			return errors.Join(tx.InboxLock(ctx, chunk), outbox.Reconsider(ctx, tx, chunk...))
		}))
	}
	return err
}

// takeOverLapsed queues again the messages whose node has stopped, except those that ours still holds.
func (d Dispatcher) takeOverLapsed(ctx context.Context, ours func(token string) bool) error {
	lapsed, err := d.DB.LeaseListLapsed(ctx)
	for _, row := range lapsed {
		if ours(row.Token) { // the database was away; we know the outcome and are about to say it
			continue
		}
		lease := outbox.Lease{Message: row.MessageID, Space: row.SpaceID, Inbox: row.InboxID, Token: row.Token}
		err = errors.Join(err, d.withLease(ctx, lease, false, func(tx *store.Tx, box access.Inbox) error {
			return outbox.TakeOver(ctx, tx, box, lease)
		}))
	}
	return err
}

// withLease runs work with a lease's inbox locked; alone is for work that reaches other inboxes. A lease that is lost or
// erased is no error: there is nothing to do.
func (d Dispatcher) withLease(ctx context.Context, lease outbox.Lease, alone bool, work func(*store.Tx, access.Inbox) error) (err error) {
	locked := func(tx *store.Tx) error {
		box, err := access.LockInbox(ctx, tx, lease.Inbox)
		if err != nil {
			return err
		}
		return work(tx, box)
	}
	if alone {
		err = d.DB.InTx(ctx, locked)
	} else {
		err = d.DB.InJointTx(ctx, lease.Space, lease.Inbox, locked)
	}
	if errors.Is(err, outbox.ErrLeaseLost) {
		return nil
	}
	return access.IgnoreNotFound(err)
}

func (d Dispatcher) report(ctx context.Context, step string, err error) {
	if err != nil && ctx.Err() == nil {
		d.Log.ErrorContext(ctx, "delivery step failed", "step", step, "error", err)
	}
}

const (
	turnInterval = 250 * time.Millisecond
	turnCost     = 20 // a turn reads the whole backlog, so turns take at most one part in this many of the time
)

// nextDue returns the due messages for which there is room, oldest first. That order alone would put a quiet space's
// mail behind the whole backlog of a busy one. So while there is a backlog, each space with nothing on its way gets a
// turn at times, in room that is kept for this.
func (d Dispatcher) nextDue(ctx context.Context, running *inFlight, now time.Time) ([]db.OutboxDueRow, error) {
	busy, locked := running.busyDomains(), running.locked.list()
	due, err := d.DB.OutboxDue(ctx, db.OutboxDueParams{Now: now, BusyDomains: busy, LockedInboxes: locked, PageSize: roundSize})
	fitting := running.fit(due, maxInFlight, maxPerDomain)
	backlog := len(busy) > 0 || len(fitting) < len(due) || len(due) == roundSize
	if err != nil || !backlog || time.Now().Before(running.nextTurn) {
		return fitting, err
	}

	start := time.Now()
	firsts, err := d.DB.OutboxDueFirsts(ctx, db.OutboxDueFirstsParams{Now: now, SpaceIDs: running.spaces(), LockedInboxes: locked, PageSize: roundSize})
	running.nextTurn = time.Now().Add(max(turnInterval, turnCost*time.Since(start)))
	due = make([]db.OutboxDueRow, len(firsts))
	for i, row := range firsts {
		due[i] = db.OutboxDueRow(row)
	}
	if turn := running.fit(due, maxInFlight+roundSize, 2*maxPerDomain); len(turn) > 0 {
		return turn, nil
	}
	return fitting, err
}
