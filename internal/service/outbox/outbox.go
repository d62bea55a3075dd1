// Package outbox owns the state of outgoing messages, from the call that writes one to its last attempt.
// Its writers need the inbox locked.
//
//	draft ─▶ queued ⇄ sending ─▶ sent, delivered, bounced or failed
//	  └────────┴─▶ cancelled, or rejected by a rule at departure
package outbox

import (
	"context"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// Topic is signalled when a message may have become due.
const Topic = "outbox"

// change stores what edit does to a message. Every change of state goes through it, so the tallies stay true.
func change(ctx context.Context, tx *store.Tx, m *db.Outbox, edit func()) error {
	before, wasPending := m.Status, len(m.Pending) > 0
	edit()
	m.Pending = opt.List(m.Pending)
	err := tx.OutboxUpdate(ctx, db.OutboxUpdateParams{
		MessageID: m.MessageID, Status: m.Status, StatusCode: m.StatusCode, Revision: m.Revision, Editors: m.Editors,
		Pending: m.Pending, DueAt: m.DueAt, Attempts: m.Attempts, Out: m.Out, DepartedAt: m.DepartedAt, SentAt: m.SentAt,
		Outcomes: m.Outcomes,
	})
	if err != nil {
		return err
	}
	if !m.CampaignID.IsZero() && wasPending && len(m.Pending) == 0 { // there is room for its next message
		tx.Enqueue(jobs.Campaign{SpaceID: m.SpaceID, CampaignID: m.CampaignID})
	}
	return tally(ctx, tx, *m, before)
}

func tally(ctx context.Context, tx *store.Tx, m db.Outbox, before api.MessageStatus) error {
	moved := map[api.MessageStatus]int{before: -1}
	moved[m.Status]++
	delta := db.OutboxTallyAddParams{InboxID: m.InboxID, Drafts: moved[api.MessageStatusDraft], Queued: moved[api.MessageStatusQueued]}
	if delta.Drafts == 0 && delta.Queued == 0 {
		return nil
	}
	return tx.OutboxTallyAdd(ctx, delta)
}

// finish gives a last status to every copy that waits: nobody else will get the message.
func finish(ctx context.Context, tx *store.Tx, m *db.Outbox, status api.MessageStatus, code string) error {
	return change(ctx, tx, m, func() {
		for _, recipient := range m.Pending {
			setOutcome(m, recipient, status, code)
		}
	})
}

// withdraw is finish for a message that no longer answers those who have yet to get it.
func withdraw(ctx context.Context, tx *store.Tx, m *db.Outbox, status api.MessageStatus, code string) error {
	recipients := m.Pending
	if err := finish(ctx, tx, m, status, code); err != nil {
		return err
	}
	return thread.Withdrawn(ctx, tx, m.ThreadID, recipients)
}

// Revise gives an edited draft a new revision.
func Revise(ctx context.Context, tx *store.Tx, caller *access.Caller, m *db.Outbox, detail string) error {
	journal.Record(tx, caller.Space, caller.Actor(), journal.OfOutgoing(journal.DraftEdited, *m).Saying(detail))
	return change(ctx, tx, m, func() { m.Revision, m.Editors = newRevision(), opt.Distinct(append(m.Editors, caller.Key.ID)) })
}

// Release queues an approved draft.
func Release(ctx context.Context, tx *store.Tx, caller *access.Caller, m *db.Outbox) error {
	journal.Record(tx, caller.Space, caller.Actor(), journal.OfOutgoing(journal.DraftApproved, *m).Saying(m.Revision))
	tx.Signal(Topic)
	return change(ctx, tx, m, func() { m.Status, m.DueAt = api.MessageStatusQueued, new(tx.Now()) })
}

// Reconsider has the rules look again at the mail that waits in inboxes, after a change of setting or state.
func Reconsider(ctx context.Context, tx *store.Tx, inboxes ...id.Inbox) error {
	tx.Signal(Topic)
	return tx.OutboxReconsider(ctx, db.OutboxReconsiderParams{InboxIDs: inboxes, Now: tx.Now()})
}

// requeue sets the next attempt. A message that may have left stays "sending", so that nobody is told it was cancelled.
func requeue(m *db.Outbox, at time.Time) {
	m.DueAt = &at
	if m.Status == api.MessageStatusSending && !m.Out {
		m.Status = api.MessageStatusQueued
	}
}

func newRevision() string { return secret.Random()[:16] }
