package outbox

import (
	"context"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/courier"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const (
	firstRetry   = 5 * time.Second // then twice as long each time
	longestRetry = time.Hour
	retrySpan    = 3 * clock.Day
)

// The status codes of a message that did not arrive.
const (
	codeDeadAddress = "no_such_address"
	codeRefused     = "refused"
	codeExpired     = "retries_exhausted"
)

// Settle ends a lease with the outcomes of its attempt, and returns the message's new state. raw is what was sent.
// If the lease was lost it changes nothing, and returns ErrLeaseLost.
func Settle(ctx context.Context, tx *store.Tx, box access.Inbox, lease Lease, outcomes []courier.Outcome, raw []byte) (db.Outbox, error) {
	m, _, err := release(ctx, tx, lease, false)
	if err != nil {
		return m, err
	}
	if slices.ContainsFunc(outcomes, mayHaveLeft) {
		relayIDs := make([]string, len(outcomes))
		for i, o := range outcomes {
			relayIDs[i] = o.QueueID
		}
		if err := thread.Left(ctx, tx, m, raw, relayIDs); err != nil {
			return m, err
		}
	}
	err = conclude(ctx, tx, box, &m, outcomes)
	return m, err
}

// TakeOver ends the lease of a node that has stopped renewing it, and queues the message again.
func TakeOver(ctx context.Context, tx *store.Tx, box access.Inbox, lease Lease) error {
	m, finalDot, err := release(ctx, tx, lease, true)
	if err != nil {
		return err
	}
	outcomes := make([]courier.Outcome, len(m.Pending))
	for i, recipient := range m.Pending {
		outcomes[i] = courier.Outcome{Recipient: recipient, Result: courier.Deferred, Reply: "the node that was sending it stopped"}
		if finalDot {
			outcomes[i].Result = courier.Unknown
		}
	}
	tx.Signal(Topic)
	return conclude(ctx, tx, box, &m, outcomes)
}

func release(ctx context.Context, tx *store.Tx, lease Lease, onlyLapsed bool) (m db.Outbox, finalDot bool, err error) {
	finalDot, err = tx.LeaseRelease(ctx, db.LeaseReleaseParams{MessageID: lease.Message, Token: lease.Token, OnlyLapsed: onlyLapsed})
	if store.Missing(err) {
		return m, false, ErrLeaseLost
	}
	if err != nil {
		return m, false, err
	}
	m, err = tx.OutboxGet(ctx, lease.Message)
	return m, finalDot, err
}

func mayHaveLeft(o courier.Outcome) bool {
	return o.Result == courier.Accepted || o.Result == courier.Delivered || o.Result == courier.Unknown
}

// verdict is what a result means for a recipient. A status of "" means another attempt.
type verdict struct {
	kind   journal.Kind
	status api.MessageStatus
	code   string
}

var verdicts = map[courier.Result]verdict{
	courier.Accepted:  {journal.MessageSent, api.MessageStatusSent, ""},
	courier.Delivered: {journal.MessageDelivered, api.MessageStatusDelivered, ""},
	courier.Dead:      {journal.MessageBounced, api.MessageStatusBounced, codeDeadAddress},
	courier.Refused:   {journal.MessageFailed, api.MessageStatusFailed, codeRefused},
	courier.Deferred:  {kind: journal.MessageDeferred},
	courier.Unknown:   {kind: journal.MessageUnknown},
}

// conclude applies outcomes.
func conclude(ctx context.Context, tx *store.Tx, box access.Inbox, m *db.Outbox, outcomes []courier.Outcome) error {
	now := tx.Now()
	record := func(kind journal.Kind, o courier.Outcome) {
		journal.Record(tx, box.Space, access.Server(), journal.OfOutgoing(kind, *m).To(o.Recipient).Saying(o.Reply))
	}
	return change(ctx, tx, m, func() {
		for _, o := range outcomes {
			if !slices.Contains(m.Pending, o.Recipient) { // its report came faster than this
				continue
			}
			v := verdicts[o.Result]
			if o.Result == courier.Delivered { // whoever listens for "sent" hears of it on every route
				record(journal.MessageSent, o)
			}
			record(v.kind, o)
			if v.status == "" && now.Sub(*m.DepartedAt) >= retrySpan {
				v = verdict{journal.MessageFailed, api.MessageStatusFailed, codeExpired}
				record(v.kind, o)
			}
			m.Out = m.Out || mayHaveLeft(o)
			v.apply(m, o.Recipient, now)
		}
		if len(m.Pending) > 0 {
			requeue(m, now.Add(min(firstRetry<<min(m.Attempts-1, 16), longestRetry)))
		}
	})
}

func (v verdict) apply(m *db.Outbox, recipient string, now time.Time) {
	if v.status == "" {
		return
	}
	if setOutcome(m, recipient, v.status, v.code); recipient == m.Recipient && v.code == "" {
		m.SentAt = &now
	}
}

// Returned records that a message which had left came back from a recipient, as Dead or Refused.
func Returned(ctx context.Context, tx *store.Tx, box access.Inbox, m *db.Outbox, o courier.Outcome) error {
	v := verdicts[o.Result]
	journal.Record(tx, box.Space, access.Server(), journal.OfOutgoing(v.kind, *m).To(o.Recipient).Saying(o.Reply))
	return change(ctx, tx, m, func() {
		m.Out = true
		if outcomeOf(*m, o.Recipient).Status != api.MessageStatusBounced {
			v.apply(m, o.Recipient, tx.Now())
		}
	})
}
