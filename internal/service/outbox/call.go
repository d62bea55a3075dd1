package outbox

import (
	"context"
	"encoding/json"
	"unicode/utf8"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/inbox"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const maxMetadata = 8000 // characters

// call is one call of a sending tool.
type call struct {
	tool      string
	inbox     id.Inbox // if the call names it
	args      any      // the call without its idempotency key and dry_run: what makes two calls the same
	key       *string
	dryRun    bool
	sendAfter *string
	metadata  json.RawMessage
	files     []id.Attachment
	// propose locks the inbox and returns the message that the call asks for.
	propose func(*store.Tx) (policy.Submission, error)
	// address completes a reply, and returns whom it left out. A replay skips it: the thread has changed since.
	address func(*store.Tx, *policy.Submission) ([]api.Outcome, error)
}

// send carries out a call. A dry run takes the very same path, and rolls back.
func (t Tools) send(ctx context.Context, c call) (api.SendResult, error) {
	m, err := c.blank(access.From(ctx))
	if err != nil {
		return api.SendResult{}, err
	}
	// Files may be in the bucket, which no transaction waits for. A replay needs none, so a failure is kept until then.
	files, unread := gather(ctx, t.DB.Session, access.From(ctx), c.files)
	var result api.SendResult
	work := func(tx *store.Tx) (err error) {
		result, err = t.sendOnce(ctx, tx, c, m, files, unread)
		result.DryRun = c.dryRun
		return err
	}
	switch {
	case c.dryRun:
		err = t.DB.DryRun(ctx, work)
	case c.inbox.IsZero() || len(c.files) > 0:
		err = t.DB.InTx(ctx, work)
	default:
		err = t.DB.InJointTx(ctx, m.SpaceID, c.inbox, work)
	}
	if store.Violates(err, "outbox_idempotency") { // a send from another inbox took the key meanwhile
		return result, refusal.New(tools.IdempotencyConflict)
	}
	return result, err
}

// blank returns the part of a message's state that the call alone decides.
func (c call) blank(caller *access.Caller) (db.Outbox, error) {
	if utf8.RuneCount(c.metadata) > maxMetadata {
		return db.Outbox{}, refusal.Invalid("metadata", "max_length", "max", maxMetadata)
	}
	sendAfter, err := caller.Space.ReadTime("send_after", c.sendAfter)
	if err != nil {
		return db.Outbox{}, err
	}
	hash, err := requestHash(c.tool, c.args)
	return db.Outbox{
		SpaceID: caller.Space.ID, AuthorID: caller.Key.ID, Capped: caller.Key.DailyCap != nil, Tool: c.tool,
		IdempotencyKey: c.key, RequestHash: hash, SendAfter: sendAfter, Revision: newRevision(), Editors: []id.Key{},
	}, err
}

func (t Tools) sendOnce(ctx context.Context, tx *store.Tx, c call, m db.Outbox, files []compose.File, unread error) (api.SendResult, error) {
	p, err := c.propose(tx)
	if err != nil {
		return api.SendResult{}, err
	}
	earlier, replayed, err := findEarlier(ctx, tx, m)
	if err != nil {
		return api.SendResult{}, err
	}
	if replayed {
		return t.replay(ctx, tx, p, earlier)
	}
	if c.address != nil {
		if m.Outcomes, err = c.address(tx, &p); err != nil {
			return api.SendResult{}, err
		}
	}
	if p.Letter.Files = files; unread != nil {
		return api.SendResult{}, unread
	}
	if m, err = accept(ctx, tx, t.Config, &p, m, c.metadata); err != nil {
		return api.SendResult{}, err
	}
	result, err := t.describe(ctx, tx, p, m)
	if err != nil {
		return api.SendResult{}, err
	}
	result.Cursor, err = journal.Cursor(ctx, tx.Session, p.Box.Space)
	return result, err
}

func (t Tools) describe(ctx context.Context, tx *store.Tx, p policy.Submission, m db.Outbox) (api.SendResult, error) {
	message, err := thread.ReadWhole(ctx, tx.Session, p.Caller, m.MessageID)
	if err != nil {
		return api.SendResult{}, err
	}
	slot, err := policy.Estimate(ctx, tx.Session, t.Config, p.Box, m)
	if err != nil {
		return api.SendResult{}, err
	}
	box, err := inbox.View(ctx, tx.Session, t.Config, p.Caller, p.Box)
	return api.SendResult{
		LeftOut: opt.NonEmpty(leftOut(m, message)),
		Message: message, Thread: thread.View(p.Box.Space, p.Thread), Inbox: box,
		EstimatedSendAt: p.Box.Space.InstantOrNil(&slot.At), Rule: slot.Rule, Explanation: thread.Explain(p.Caller, slot.Rule),
	}, err
}
