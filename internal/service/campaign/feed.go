package campaign

import (
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/outbox"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/space"
)

// How many of a campaign's messages wait in the outbox at once. Under pacing it is few, so that they fill neither
// the backlog nor the queue ahead of a reply.
const (
	pacedWindow   = 2
	unpacedWindow = 50
)

// topUp fills the campaign's window, unless its inbox may not send.
func (r *run) topUp(ctx context.Context, outstanding int) error {
	rule, err := policy.Halted(ctx, r.tx.Session, r.cfg, r.box, db.Outbox{Sender: r.sender(r.box)})
	if err != nil || rule != api.RuleNone {
		r.StatusReason = string(rule)
		return err
	}
	window := pacedWindow
	if space.PacingFloor(r.cfg, r.box.Space).Off {
		window = unpacedWindow
	}
	if outstanding > window/2 { // writing several at a time shares the cost
		return nil
	}
	if r.allowance, err = policy.CampaignAllowance(ctx, r.tx.Session, r.caller); err != nil {
		return err
	}
	return r.feed(ctx, window-outstanding)
}

// feed writes up to room messages. Later steps come first, so that their delays hold however long the audience is.
func (r *run) feed(ctx context.Context, room int) error {
	for step := len(r.steps) - 1; step >= 0 && room > 0; step-- {
		due, err := r.tx.RecipientDue(ctx, db.RecipientDueParams{CampaignID: r.ID, StepsDone: step, Now: r.tx.Now(), PageSize: room})
		if err != nil {
			return err
		}
		wrote := 0
		for _, recipient := range due {
			if err := r.write(ctx, &recipient); err != nil {
				return r.waitOn(err)
			}
			if recipient.State == inOutbox {
				wrote++
			}
			if err := r.update(ctx, recipient); err != nil {
				return err
			}
		}
		if wrote == 0 && len(due) == room { // none will leave and prompt the next advance
			r.tx.Enqueue(jobs.Campaign{SpaceID: r.SpaceID, CampaignID: r.ID})
			return nil
		}
		room -= wrote
	}
	return nil
}

// write puts a recipient's next step in the outbox, or ends their sequence. A refusal that it returns is not about them.
func (r *run) write(ctx context.Context, recipient *db.CampaignRecipient) error {
	if recipient.StepsDone > 0 {
		if ended, err := r.endIfUnwanted(ctx, recipient); err != nil || ended {
			return err
		}
	}
	if r.allowance <= 0 {
		return refusal.New(tools.KeyDailyCap)
	}
	p, err := readPerson(recipient.Email, recipient.Name, recipient.Fields)
	if err != nil {
		return err
	}
	step := r.steps[recipient.StepsDone]
	variant := variantOf(step, p.email)
	letter := p.letter(step.Variants[variant])
	letter.From.Address, letter.ReplyTo = r.FromAddress, r.ReplyTo
	m, err := outbox.Submit(ctx, r.tx, r.cfg, r.caller, "campaign", outbox.Request{
		Inbox: r.InboxID, Thread: recipient.ThreadID, Letter: letter, Campaign: r.ID, Approved: r.Approved,
	})
	if refused, ok := refusal.From(err); ok && slices.Contains(personal, refused.Code) {
		recipient.State = skipped
		return nil
	}
	if err != nil {
		return err
	}
	r.allowance--
	recipient.State, recipient.StepsDone, recipient.ThreadID, recipient.MessageID = inOutbox, recipient.StepsDone+1, m.ThreadID, m.MessageID
	return r.tx.SendInsert(ctx, db.SendInsertParams{CampaignID: r.ID, Email: p.email, Step: recipient.StepsDone, Variant: variant + 1, MessageID: m.MessageID})
}

func (r *run) endIfUnwanted(ctx context.Context, recipient *db.CampaignRecipient) (bool, error) {
	ended, err := policy.SequenceEnded(ctx, r.tx.Session, recipient.ThreadID)
	if ended {
		recipient.State = finished
	}
	return ended, err
}

// personal are the refusals that concern one recipient. Any other holds the whole campaign until it lifts.
var personal = []tools.Code{tools.RecipientSuppressed, tools.RecipientNotAllowed, tools.DuplicateRecipient, tools.SecretInMessage}

func (r *run) waitOn(err error) error {
	refused, ok := refusal.From(err)
	if !ok {
		return err
	}
	r.StatusReason = string(refused.Code)
	return nil
}
