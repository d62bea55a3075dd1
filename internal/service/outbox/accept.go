package outbox

import (
	"context"
	"errors"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/notice"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// A loop goes on for as long as its drafts are approved; its human hears of it once a day.
var loopNotices = limit.Acts{Act: "tell of a loop", Count: 1, Per: clock.Day}

// accept stores a message that the rules admit, as a draft or in the queue.
func accept(ctx context.Context, tx *store.Tx, cfg *config.Config, p *policy.Submission, m db.Outbox, metadata []byte) (db.Outbox, error) {
	terms, err := policy.Admit(ctx, tx, cfg, *p)
	if err != nil {
		return m, err
	}
	p.Thread.Hidden = !m.CampaignID.IsZero() && (p.Thread.Hidden || p.Thread.MessageCount == 0)
	written, err := thread.Write(ctx, tx, p.Caller, p.Box, &p.Thread, p.Letter, metadata)
	if err != nil {
		return m, err
	}
	m.MessageID, m.InboxID, m.ThreadID, m.CreatedAt = written.ID, written.InboxID, written.ThreadID, written.CreatedAt
	m.Sender, m.Recipient, m.Pending = written.FromAddress, written.ToAddress, p.Letter.Recipients()
	m.Lane, m.Hold, m.Trial, m.Test, m.ExtraAnswers = string(terms.Lane), terms.Hold, terms.Trial, p.Test, terms.ExtraAnswers

	entry := journal.OfOutgoing(journal.DraftCreated, m).Saying(string(m.Hold))
	if m.Status = api.MessageStatusDraft; m.Hold == api.RuleNone {
		m.Status, m.DueAt, entry = api.MessageStatusQueued, &m.CreatedAt, journal.OfOutgoing(journal.MessageQueued, m)
		tx.Signal(Topic)
	}
	journal.Record(tx, p.Box.Space, p.Caller.Actor(), entry)
	if err := errors.Join(tx.OutboxInsert(ctx, db.OutboxInsertParams(m)), tally(ctx, tx, m, "")); err != nil {
		return m, err
	}
	if m.Hold == api.RuleLoopBreaker {
		return m, tellOfLoop(ctx, tx, cfg, p.Box, p.Thread.Counterpart, m)
	}
	return m, nil
}

func tellOfLoop(ctx context.Context, tx *store.Tx, cfg *config.Config, box access.Inbox, counterpart string, m db.Outbox) error {
	wait, err := loopNotices.Take(ctx, tx, cfg.Keys, box.ID.String()+address.Untagged(counterpart))
	if err != nil || wait > 0 {
		return err
	}
	notice.Tell(tx, box.Space, "loop", "address", box.Address, "contact", m.Recipient, "thread", m.ThreadID)
	return nil
}
