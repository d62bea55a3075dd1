package outbox

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/pacing"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/space"
)

// LeaseSpan is how long a lease holds without being renewed: the time that a dead node's mail waits for another.
const LeaseSpan = 30 * time.Second

// ErrLeaseLost means that the message was cancelled, recalled or taken over by another node.
var ErrLeaseLost = errors.New("the message is no longer this node's to send")

// Lease is a node's right to make one attempt at a message.
type Lease struct {
	Message id.Message
	Space   id.Space
	Inbox   id.Inbox
	Token   string
}

// Attempt is a message that may leave now.
type Attempt struct {
	Lease Lease
	Box   access.Inbox
	State db.Outbox
}

// Depart checks every rule again for messages that were due. It leases those that may leave now, rejects those that
// never may, and sets when the others are looked at next.
func Depart(ctx context.Context, tx *store.Tx, cfg *config.Config, due []db.OutboxDueRow) ([]Attempt, error) {
	messages, inboxes := make([]id.Message, len(due)), make([]id.Inbox, len(due))
	for i, row := range due {
		messages[i], inboxes[i] = row.MessageID, row.InboxID
	}
	boxes, err := access.LockInboxes(ctx, tx, inboxes...)
	if err != nil {
		return nil, err
	}
	tallies, err := space.Tallies(ctx, tx.Session, inboxes...)
	if err != nil {
		return nil, err
	}
	stillDue, err := tx.OutboxStillDue(ctx, db.OutboxStillDueParams{MessageIDs: messages, Now: tx.Now()})
	if err != nil {
		return nil, err
	}
	var (
		attempts = make([]Attempt, len(stillDue))
		tasks    []store.Task
	)
	for i, m := range stillDue {
		box, found := boxes[m.InboxID]
		if !found { // its space is being erased
			continue
		}
		attempts[i] = Attempt{Box: box, State: m}
		tasks = append(tasks, store.Task{Inbox: box.ID, Work: func(tx *store.Tx) error {
			tally := tallies[box.ID]
			err := attempts[i].examine(ctx, tx, cfg, &tally.History)
			tallies[box.ID] = tally
			return err
		}})
	}
	err = tx.Together(ctx, tasks)
	return slices.DeleteFunc(attempts, func(a Attempt) bool { return a.Lease.Token == "" }), err
}

func (a *Attempt) examine(ctx context.Context, tx *store.Tx, cfg *config.Config, history *pacing.History) error {
	m, now, figures := &a.State, tx.Now(), space.Pacing(cfg, a.Box.Space)
	if a.Box.Deleted() {
		return a.drop(ctx, tx, m.Pending, CodeInboxDeleted)
	}
	if !a.Box.Owns(m.Sender) {
		return a.drop(ctx, tx, m.Pending, codeAliasRemoved)
	}
	payer, err := policy.Payer(ctx, tx.Session, cfg, a.Box, *m)
	if err != nil {
		return err
	}
	if rule, err := policy.HaltedUnder(ctx, tx.Session, payer, a.Box, *m); err != nil || rule != api.RuleNone {
		return cmp.Or(err, change(ctx, tx, m, func() { m.DueAt = nil }))
	}
	if slot := policy.Slot(figures, *history, *m, now); !slot.At.Equal(now) {
		return change(ctx, tx, m, func() { m.DueAt = opt.NonZero(slot.At) })
	}
	if err := a.dropUnwanted(ctx, tx); err != nil || len(m.Pending) == 0 {
		return err
	}
	if room, err := payer.Spend(ctx, tx); err != nil || !room {
		return err // another inbox has just taken the last of the volume; the next look holds this message
	}
	if m.DepartedAt == nil {
		*history, m.DepartedAt = figures.After(*history, pacing.Waiting{Lane: pacing.Lane(m.Lane), ExtraAnswers: m.ExtraAnswers}, now), &now
		if err := saveHistory(ctx, tx, m.InboxID, *history); err != nil {
			return err
		}
		journal.Record(tx, a.Box.Space, access.Server(), journal.OfOutgoing(journal.MessageDeparted, *m).Saying(m.Lane))
	}
	return a.lease(ctx, tx)
}

// dropUnwanted takes off the recipients who are blocked, and withdraws a campaign's step from one who has answered.
func (a *Attempt) dropUnwanted(ctx context.Context, tx *store.Tx) error {
	m := &a.State
	if !m.CampaignID.IsZero() && !m.Out {
		ended, err := policy.SequenceEnded(ctx, tx.Session, m.ThreadID)
		if err != nil {
			return err
		}
		if ended {
			journal.Record(tx, a.Box.Space, access.Server(), journal.OfOutgoing(journal.MessageCancelled, *m).Saying(CodeSequenceEnded))
			return withdraw(ctx, tx, m, api.MessageStatusCancelled, CodeSequenceEnded)
		}
	}
	blocked, err := policy.Blocked(ctx, tx.Session, a.Box, m.ThreadID, m.Pending)
	for _, recipient := range slices.Clone(m.Pending) {
		if refused := blocked[recipient]; refused != nil && err == nil && len(m.Pending) > 0 {
			err = a.drop(ctx, tx, []string{recipient}, string(refused.Code))
		}
	}
	return err
}

// drop takes recipients off a message. Without its main recipient, it goes to nobody.
func (a *Attempt) drop(ctx context.Context, tx *store.Tx, recipients []string, code string) error {
	m := &a.State
	for _, recipient := range recipients {
		journal.Record(tx, a.Box.Space, access.Server(), journal.OfOutgoing(journal.MessageRejected, *m).To(recipient).Saying(code))
	}
	if slices.Contains(recipients, m.Recipient) {
		return finish(ctx, tx, m, api.MessageStatusRejected, code)
	}
	return change(ctx, tx, m, func() {
		for _, recipient := range slices.Clone(recipients) {
			setOutcome(m, recipient, api.MessageStatusRejected, code)
		}
		m.DueAt = nil
	})
}

func (a *Attempt) lease(ctx context.Context, tx *store.Tx) error {
	m := &a.State
	a.Lease = Lease{Message: m.MessageID, Space: m.SpaceID, Inbox: m.InboxID, Token: secret.Random()}
	err := tx.LeaseInsert(ctx, db.LeaseInsertParams{MessageID: m.MessageID, Token: a.Lease.Token, LeaseSeconds: int(LeaseSpan.Seconds())})
	if err != nil {
		return err
	}
	return change(ctx, tx, m, func() {
		m.Attempts, m.DueAt = m.Attempts+1, nil
		if m.Status == api.MessageStatusQueued {
			m.Status = api.MessageStatusSending
		}
	})
}

func saveHistory(ctx context.Context, tx *store.Tx, inbox id.Inbox, h pacing.History) error {
	return tx.OutboxTallySetHistory(ctx, db.OutboxTallySetHistoryParams{
		InboxID: inbox, FirstSentAt: opt.NonZero(h.First), LastSentAt: opt.NonZero(h.Last), LastPacedAt: opt.NonZero(h.LastPaced),
		PacedThatDay: h.Paced, AnswersThatDay: h.Answers,
	})
}

// Renew extends the lease, or returns ErrLeaseLost. With finalDot it is the fence: once it has returned nil the
// message can no longer be cancelled, and should this node die, its outcome is unknown.
func (l Lease) Renew(ctx context.Context, database *store.DB, finalDot bool) error {
	held, err := database.LeaseRenew(ctx, db.LeaseRenewParams{
		MessageID: l.Message, Token: l.Token, LeaseSeconds: int(LeaseSpan.Seconds()), FinalDot: finalDot,
	})
	if err == nil && held == 0 {
		return ErrLeaseLost
	}
	return err
}

// Postpone puts off a due message that Depart fails on. It locks nothing else, and so cannot fail the same way.
func Postpone(ctx context.Context, tx *store.Tx, message id.Message, wait time.Duration) error {
	return tx.OutboxPostpone(ctx, db.OutboxPostponeParams{MessageID: message, Until: tx.Now().Add(wait)})
}
