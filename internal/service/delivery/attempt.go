package delivery

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/internal/mail/courier"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/feedback"
	"github.com/facteur-mail/facteur/internal/service/inbound"
	"github.com/facteur-mail/facteur/internal/service/outbox"
)

const settleTimeout = 5 * time.Second

// attempt makes one try at a claimed message and records how it went.
func (d Dispatcher) attempt(ctx context.Context, departure outbox.Departure) {
	claimed, release := d.keepClaim(ctx, departure.Claim)
	defer release()

	envelope, err := d.envelope(claimed, departure)
	var outcomes []courier.Outcome
	if err == nil {
		outcomes = d.route(claimed, envelope)
	} else {
		d.report(claimed, "compose message", err)
		outcomes = courier.All(departure.State.Pending, courier.Deferred, "the server failed")
	}
	// An outcome that is not recorded means a second copy, so an outage of the database is waited out.
	for {
		err := d.settle(ctx, departure.Claim, outcomes, envelope.Raw)
		if d.report(ctx, "record outcome", err); err == nil || !clock.Sleep(ctx, time.Second) {
			return
		}
	}
}

// keepClaim renews a claim until release is called. The context ends if the claim is lost.
func (d Dispatcher) keepClaim(ctx context.Context, claim outbox.Claim) (claimed context.Context, release func()) {
	claimed, release = context.WithCancel(ctx)
	go func() {
		for clock.Sleep(claimed, outbox.Lease/3) {
			if errors.Is(claim.Renew(claimed, d.DB, false), outbox.ErrClaimLost) {
				release()
			}
		}
	}()
	return claimed, release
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
	return outcomes
}

func (d Dispatcher) localOutcome(ctx context.Context, to string, err error) courier.Outcome {
	switch {
	case err == nil:
		return courier.Outcome{Recipient: to, Result: courier.Delivered}
	case errors.Is(err, inbound.ErrUnknown):
		return courier.Outcome{Recipient: to, Result: courier.Dead, Reply: err.Error()}
	case errors.Is(err, inbound.ErrFull), errors.Is(err, outbox.ErrClaimLost):
		return courier.Outcome{Recipient: to, Result: courier.Deferred, Reply: err.Error()}
	}
	d.report(ctx, "deliver to a local inbox", err)
	return courier.Outcome{Recipient: to, Result: courier.Deferred, Reply: "the server failed"}
}

func (d Dispatcher) settle(ctx context.Context, claim outbox.Claim, outcomes []courier.Outcome, raw []byte) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleTimeout)
	defer cancel()
	blocks := slices.ContainsFunc(outcomes, func(o courier.Outcome) bool { return o.Result == courier.Dead })
	return d.withClaim(ctx, claim, blocks, func(tx *store.Tx, box access.Inbox) error {
		m, err := outbox.Settle(ctx, tx, box, claim, outcomes, raw)
		for _, o := range outcomes {
			if err == nil && o.Result == courier.Dead {
				err = feedback.Dead(ctx, tx, box, m, o)
			}
		}
		return err
	})
}
