// Package suppression owns the list of addresses and domains that a space never writes to, and fills it from
// unsubscribes, bounces and complaints. Too many of those suspend an inbox.
package suppression

import (
	"context"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/notice"
	"github.com/facteur-mail/facteur/internal/service/outbox"
)

// An address that an MX refused may be created again.
const sharedBlockLife = 30 * clock.Day

// Entry is a block to add.
type Entry struct {
	Target string // an address, or a domain without its @
	Reason api.SuppressionReason
	Source string
}

// Block adds an entry to a space's list, and cancels the mail that waits for its target.
func Block(ctx context.Context, tx *store.Tx, space access.Space, by access.Actor, e Entry) (isNew bool, cancelled int, err error) {
	isNew, err = tx.SuppressionUpsert(ctx, db.SuppressionUpsertParams{
		SpaceID: space.ID, Value: e.Target, Reason: e.Reason, Source: e.Source, CreatedAt: tx.Now(),
	})
	if err != nil {
		return false, 0, err
	}
	if isNew {
		journal.Record(tx, space, by, entryAbout(journal.SuppressionAdded, e.Target).Saying(string(e.Reason)))
	}
	boxes, err := space.Inboxes(ctx, tx.Session)
	if err != nil {
		return false, 0, err
	}
	cancelled, err = outbox.Cancel(ctx, tx, space, by, outbox.Waiting{InboxIDs: access.IDs(boxes), Target: e.Target}, outbox.CodeSuppressed)
	if err != nil {
		return false, 0, err
	}
	return isNew, cancelled, outbox.RecallTo(ctx, tx, access.IDs(boxes), e.Target)
}

// BlockEverywhere keeps every space from writing to a dead address for a while.
func BlockEverywhere(ctx context.Context, tx *store.Tx, addr string) error {
	_, err := tx.SuppressionUpsert(ctx, db.SuppressionUpsertParams{
		Value: addr, Reason: api.SuppressionReasonHardBounce, CreatedAt: tx.Now(), ExpiresAt: new(tx.Now().Add(sharedBlockLife)),
	})
	return err
}

// Prune forgets the shared blocks that have run out.
func Prune(ctx context.Context, database *store.DB) error {
	return database.SuppressionPrune(ctx, database.Now())
}

// HumanLifts reports whether a block is the human's to lift: they made it, or we read it from someone's words.
func HumanLifts(reason api.SuppressionReason, source string) bool {
	return reason == api.SuppressionReasonManual || reason == api.SuppressionReasonUnsubscribe && Channel(source) == ByWords
}

// Lift removes the blocks on a target. Only the operator lifts those that the human cannot.
func Lift(ctx context.Context, tx *store.Tx, caller *access.Caller, target string) error {
	entries, err := matching(ctx, tx.Session, caller.Space, target)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		return refusal.New(tools.NotFound).Worded("suppression")
	}
	for _, e := range entries {
		if !HumanLifts(e.Reason, e.Source) && !caller.Operator {
			return refusal.New(tools.SuppressionProtected, "address", target, "reason", e.Reason)
		}
		if err := tx.SuppressionDelete(ctx, e.ID); err != nil {
			return err
		}
		journal.Record(tx, caller.Space, caller.Actor(), entryAbout(journal.SuppressionRemoved, target).Saying(string(e.Reason)))
	}
	notice.Tell(tx, caller.Space, "unblocked", "target", target, "by", caller.Key.Name)
	return nil
}

func matching(ctx context.Context, q store.Session, space access.Space, target string) ([]db.Suppression, error) {
	return q.SuppressionMatch(ctx, db.SuppressionMatchParams{SpaceID: space.ID, Targets: []string{target}, Now: q.Now()})
}

// ReadTarget reads "user@example.com", "@example.com" or "example.com".
func ReadTarget(typed string) (string, error) {
	target, err := address.ParseParty(typed)
	if err != nil {
		return "", refusal.Invalid("address", "target")
	}
	return target, nil
}

func kindOf(target string) api.SuppressionKind {
	if strings.Contains(target, "@") {
		return api.SuppressionKindAddress
	}
	return api.SuppressionKindDomain
}

func entryAbout(kind journal.Kind, target string) journal.Entry {
	if kindOf(target) == api.SuppressionKindAddress {
		return journal.Entry{Kind: kind, Contact: target}
	}
	return journal.Entry{Kind: kind, Domain: target}
}
