package delivery

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/facteur-mail/facteur/internal/mail/courier"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/inbound"
	"github.com/facteur-mail/facteur/internal/service/outbox"
	"github.com/facteur-mail/facteur/internal/service/suppression"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const (
	settleTimeout = 5 * time.Second
	copiesAtOnce  = 4 // each is a whole message in memory
)

// deliver makes one try at a leased message and records how it went.
func (d Dispatcher) deliver(ctx context.Context, attempt outbox.Attempt) {
	leased, release := d.keepLease(ctx, attempt.Lease)
	defer release()

	outcomes, raw := d.sendCopies(leased, attempt)
	// An outcome that is not recorded means a second copy, so an outage of the database is waited out.
	for {
		err := d.settle(ctx, attempt.Lease, outcomes, raw)
		if d.report(ctx, "record outcome", err); err == nil || !clock.Sleep(ctx, time.Second) {
			return
		}
	}
}

// sendCopies sends a message to those who have yet to get it. It returns their outcomes, and the first one's copy.
func (d Dispatcher) sendCopies(ctx context.Context, attempt outbox.Attempt) ([]courier.Outcome, []byte) {
	failed := func(recipients []string, err error) []courier.Outcome {
		d.report(ctx, "compose message", err)
		return courier.All(recipients, courier.Deferred, "the server failed")
	}
	letter, err := thread.LetterWithFiles(ctx, d.DB.Session, attempt.State.MessageID)
	if err != nil {
		return failed(attempt.State.Pending, err), nil
	}
	copies, err := d.copiesOf(ctx, attempt)
	if err != nil {
		return failed(attempt.State.Pending, err), nil
	}
	var (
		first    []byte
		sending  errgroup.Group
		outcomes = make([][]courier.Outcome, len(copies))
	)
	sending.SetLimit(copiesAtOnce)
	for i, c := range copies {
		sending.Go(func() error {
			envelope, err := d.envelope(ctx, attempt, letter, c)
			if err != nil {
				outcomes[i] = failed(c.recipients, err)
				return nil
			}
			if outcomes[i] = d.route(ctx, envelope); i == 0 {
				first = envelope.Raw
			}
			return nil
		})
	}
	_ = sending.Wait() // a failure is an outcome
	return slices.Concat(outcomes...), first
}

// keepLease renews a lease until release is called. The context ends if the lease is lost.
func (d Dispatcher) keepLease(ctx context.Context, lease outbox.Lease) (leased context.Context, release func()) {
	leased, release = context.WithCancel(ctx)
	go func() {
		for clock.Sleep(leased, outbox.LeaseSpan/3) {
			if errors.Is(lease.Renew(leased, d.DB, false), outbox.ErrLeaseLost) {
				release()
			}
		}
	}()
	return leased, release
}

// route hands each recipient's copy to a local inbox, or to the outside.
func (d Dispatcher) route(ctx context.Context, e courier.Envelope) []courier.Outcome {
	var (
		outcomes []courier.Outcome
		outside  []string
	)
	for _, to := range e.To {
		recipient, err := d.Intake.Resolve(ctx, to)
		if errors.Is(err, inbound.ErrForeign) || recipient.Lapsed {
			outside = append(outside, to)
			continue
		}
		if err == nil {
			err = e.Confirm(ctx)
		}
		if err == nil {
			err = d.Intake.Receive(ctx, inbound.Arrival{Raw: e.Raw, Recipients: []inbound.Recipient{recipient}, Local: true})
		}
		outcomes = append(outcomes, d.localOutcome(ctx, to, err))
	}
	if e.To = outside; len(outside) > 0 {
		outcomes = append(outcomes, d.Outside.Send(ctx, e)...)
	}
	for i, o := range outcomes {
		outcomes[i].Recipient = address.Written(o.Recipient).Folded()
	}
	return outcomes
}

func (d Dispatcher) localOutcome(ctx context.Context, to string, err error) courier.Outcome {
	switch {
	case err == nil:
		return courier.Outcome{Recipient: to, Result: courier.Delivered}
	case errors.Is(err, inbound.ErrUnknown):
		return courier.Outcome{Recipient: to, Result: courier.Dead, Reply: err.Error()}
	case errors.Is(err, inbound.ErrFull), errors.Is(err, outbox.ErrLeaseLost):
		return courier.Outcome{Recipient: to, Result: courier.Deferred, Reply: err.Error()}
	}
	d.report(ctx, "deliver to a local inbox", err)
	return courier.Outcome{Recipient: to, Result: courier.Deferred, Reply: "the server failed"}
}

func (d Dispatcher) settle(ctx context.Context, lease outbox.Lease, outcomes []courier.Outcome, raw []byte) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleTimeout)
	defer cancel()
	blocks := slices.ContainsFunc(outcomes, func(o courier.Outcome) bool { return o.Result == courier.Dead })
	return d.withLease(ctx, lease, blocks, func(tx *store.Tx, box access.Inbox) error {
		m, err := outbox.Settle(ctx, tx, box, lease, outcomes, raw)
		for _, o := range outcomes {
			if err == nil && o.Result == courier.Dead {
				err = suppression.BlockDead(ctx, tx, box, m, o)
			}
		}
		return err
	})
}
