package policy

import (
	"context"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/pacing"
	"github.com/facteur-mail/facteur/internal/mail/participant"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/inbox"
	"github.com/facteur-mail/facteur/internal/service/space"
)

// Approvable refuses the approval of a draft. read is the revision that the caller read, if they say.
func Approvable(ctx context.Context, tx *store.Tx, cfg *config.Config, caller *access.Caller, box access.Inbox, m db.Outbox, read *string) error {
	editedByOther := slices.ContainsFunc(m.Editors, func(editor id.Key) bool { return editor != caller.Key.ID })
	if read == nil && editedByOther || read != nil && *read != m.Revision {
		return refusal.New(tools.DraftChanged)
	}
	byGuard := m.Hold != api.RuleApprovalRequested && m.Hold != api.RuleApprovalRequired
	if byGuard && m.AuthorID == caller.Key.ID {
		return refusal.New(tools.SelfApproval)
	}
	if err := inbox.InGoodStanding(box); err != nil {
		return err
	}
	if metered(m) {
		if err := space.RequirePlan(ctx, tx.Session, cfg, box.Space); err != nil {
			return err
		}
	}
	return refuseBlocked(ctx, tx, box, m.ThreadID, m.Pending)
}

// metered reports whether a plan has yet to pay for a message: one to a third party that has never departed.
func metered(m db.Outbox) bool { return pacing.Lane(m.Lane) != pacing.Own && m.DepartedAt == nil }

// Halted returns the rule, if any, that holds a queued message for as long as nobody acts.
func Halted(ctx context.Context, q store.Session, cfg *config.Config, box access.Inbox, m db.Outbox) (api.Rule, error) {
	payer, err := Payer(ctx, q, cfg, box, m)
	if err != nil {
		return api.RuleNone, err
	}
	return HaltedUnder(ctx, q, payer, box, m)
}

// Payer returns the account that a message's departure counts against, which is exempt if the message is not metered.
func Payer(ctx context.Context, q store.Session, cfg *config.Config, box access.Inbox, m db.Outbox) (space.Plan, error) {
	if !metered(m) {
		return space.Plan{Standing: api.StandingExempt}, nil
	}
	return space.PlanOf(ctx, q, cfg, box.Space)
}

// HaltedUnder is Held for a caller who has the message's Payer.
func HaltedUnder(ctx context.Context, q store.Session, payer space.Plan, box access.Inbox, m db.Outbox) (api.Rule, error) {
	lapsed, err := domainLapsed(ctx, q, box, m.Sender)
	switch {
	case box.Suspended():
		return api.RuleSuspended, err
	case box.SendingPaused():
		return api.RulePaused, err
	case lapsed:
		return api.RuleDomainSuspended, err
	case err != nil || payer.Halt() != api.RuleNone || m.CampaignID.IsZero():
		return payer.Halt(), err
	}
	running, err := q.CampaignMaySend(ctx, db.CampaignMaySendParams{ID: m.CampaignID, Now: q.Now()})
	if !running {
		return api.RulePaused, err
	}
	return api.RuleNone, err
}

// domainLapsed reports whether a sender's address is on an own domain whose records are gone.
func domainLapsed(ctx context.Context, q store.Session, box access.Inbox, sender string) (bool, error) {
	name := address.Domain(sender)
	if box.Attached || box.Shared && name == address.Domain(box.Address) {
		return false, nil
	}
	d, err := q.DomainGet(ctx, db.DomainGetParams{SpaceID: box.SpaceID, Name: name})
	return d.Status == api.DomainStatusSuspended, store.IgnoreMissing(err)
}

// Slot returns when a queued message that is not held may leave, if it goes before any other. A retry ignores pacing.
func Slot(figures pacing.Policy, history pacing.History, m db.Outbox, now time.Time) pacing.Slot {
	if m.DepartedAt != nil {
		return pacing.Slot{At: clock.Later(opt.Value(m.DueAt), now), Rule: api.RuleRetry}
	}
	return figures.Next(history, pacing.Lane(m.Lane), opt.Value(m.SendAfter), now)
}

// Estimate returns when a message should leave, given the others in the queue, and why not sooner.
// For one that has left, it is when it did. It needs no lock.
func Estimate(ctx context.Context, q store.Session, cfg *config.Config, box access.Inbox, m db.Outbox) (pacing.Slot, error) {
	if m.Status == api.MessageStatusDraft {
		return pacing.Slot{Rule: m.Hold}, nil
	}
	if m.Status != api.MessageStatusQueued {
		return pacing.Slot{At: opt.Value(m.DepartedAt), Rule: api.RuleNone}, nil
	}
	if rule, err := Halted(ctx, q, cfg, box, m); err != nil || rule != api.RuleNone {
		return pacing.Slot{Rule: rule}, err
	}
	figures, lane, now := space.Pacing(cfg, box.Space), pacing.Lane(m.Lane), q.Now()
	if figures.Off || lane == pacing.Own {
		return Slot(figures, pacing.History{}, m, now), nil
	}
	tallies, err := space.Tallies(ctx, q, box.ID)
	tally := tallies[box.ID]
	alone := Slot(figures, tally.History, m, now)
	roomForAll := lane == pacing.Answer && figures.On(tally.History, now).Answers+tally.Queued*participant.Max <= figures.Answers
	if err != nil || alone.At.IsZero() || m.DepartedAt != nil || roomForAll {
		return alone, err
	}

	var rivals []string
	for _, rival := range lane.Rivals() {
		rivals = append(rivals, string(rival))
	}
	rows, err := q.OutboxQueue(ctx, db.OutboxQueueParams{InboxID: box.ID, Lanes: rivals})
	target := slices.IndexFunc(rows, func(row db.OutboxQueueRow) bool { return row.MessageID == m.MessageID })
	if target < 0 { // it has just left
		return alone, err
	}
	queue := make([]pacing.Waiting, len(rows))
	for i, row := range rows {
		queue[i] = pacing.Waiting{Lane: pacing.Lane(row.Lane), NotBefore: opt.Value(row.SendAfter), ExtraAnswers: row.ExtraAnswers}
	}
	return figures.Plan(tally.History, queue, target, now), nil
}
