// Package policy holds every rule on whether and when a message may leave. It writes nothing. Sending, dry runs,
// approval and departure all ask it, with the inbox locked.
package policy

import (
	"cmp"
	"context"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/mail/pacing"
	"github.com/facteur-mail/facteur/internal/mail/participant"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/inbox"
	"github.com/facteur-mail/facteur/internal/service/space"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// Submission is a message that a caller wants to send.
type Submission struct {
	Caller           *access.Caller
	Box              access.Inbox
	Thread           db.Thread // with no message yet when the submission starts it
	Letter           compose.Letter
	Test             bool
	RequiresApproval bool
	Approved         bool // by a human, with the campaign that it belongs to
}

// Admission is the terms on which a message is accepted.
type Admission struct {
	Lane         pacing.Lane
	ExtraAnswers int      // what its copies add to the day's answers
	Hold         api.Rule // why it starts as a draft, or RuleNone
	Trial        bool     // the trial limits count it
}

// judge is one submission under examination.
type judge struct {
	Submission
	Admission
	tx      *store.Tx
	cfg     *config.Config
	figures pacing.Policy
	people  participant.List
	lanes   map[string]pacing.Lane // of each recipient
}

// Admit accepts a message, or returns the refusal of the first rule that it breaks.
func Admit(ctx context.Context, tx *store.Tx, cfg *config.Config, p Submission) (Admission, error) {
	j := judge{Submission: p, tx: tx, cfg: cfg, figures: space.Pacing(cfg, p.Box.Space), people: thread.People(p.Thread)}
	for _, rule := range []func(context.Context) error{
		j.sender, j.chooseLane, j.testRecipient, j.copies, j.onlyCopied, j.files, j.blocks, j.duplicate, j.backlog, j.keyCap, j.trial,
		j.chooseHold, j.paid,
	} {
		if err := rule(ctx); err != nil {
			return Admission{}, err
		}
	}
	return j.Admission, nil
}

// CheckSender refuses a From address that is not the inbox's.
func CheckSender(box access.Inbox, from string) error {
	if !box.Owns(from) {
		return refusal.Invalid("from_address", "choice", "choices", append([]string{box.Address}, box.Aliases...))
	}
	return nil
}

func (j *judge) sender(ctx context.Context) error {
	if err := CheckSender(j.Box, j.Letter.From.Address); err != nil {
		return err
	}
	lapsed, err := domainLapsed(ctx, j.tx.Session, j.Box, j.Letter.From.Address)
	if lapsed {
		return refusal.New(tools.DomainSuspended, "domain", address.Domain(j.Letter.From.Address))
	}
	return cmp.Or(err, inbox.InGoodStanding(j.Box))
}

func (j *judge) testRecipient(context.Context) error {
	if j.Test && (j.Lane != pacing.Own || j.Box.Owns(j.Letter.To.Address)) {
		return refusal.New(tools.TestRecipientNotAllowed)
	}
	return nil
}

func (j *judge) blocks(ctx context.Context) error {
	return refuseBlocked(ctx, j.tx, j.Box, j.Thread.ID, j.Letter.Recipients())
}

func (j *judge) chooseHold(ctx context.Context) error {
	if j.Hold = api.RuleNone; j.Approved {
		return nil
	}
	looping, loopErr := j.looping(ctx)
	misled, misledErr := j.misled(ctx)
	switch {
	case misled:
		j.Hold = api.RuleFlaggedMail
	case looping:
		j.Hold = api.RuleLoopBreaker
	case j.Box.Space.RequireApproval:
		j.Hold = api.RuleApprovalRequired
	case j.RequiresApproval:
		j.Hold = api.RuleApprovalRequested
	}
	return cmp.Or(loopErr, misledErr)
}
