package policy

import (
	"cmp"
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// Blocks returns the entries of the block list that apply to each recipient who has any.
func Blocks(ctx context.Context, q store.Session, space access.Space, recipients []string) (map[string][]db.Suppression, error) {
	var targets []string
	for _, recipient := range recipients {
		targets = append(targets, blockTargets(recipient)...)
	}
	slices.Sort(targets)
	entries, err := q.SuppressionMatch(ctx, db.SuppressionMatchParams{SpaceID: space.ID, Targets: slices.Compact(targets), Now: q.Now()})
	if len(entries) == 0 {
		return nil, err
	}
	byTarget, blocks := map[string][]db.Suppression{}, map[string][]db.Suppression{}
	for _, entry := range entries {
		byTarget[entry.Value] = append(byTarget[entry.Value], entry)
	}
	for _, recipient := range recipients {
		for _, target := range blockTargets(recipient) {
			if found := byTarget[target]; found != nil {
				blocks[recipient] = append(blocks[recipient], found...)
			}
		}
	}
	return blocks, err
}

func blockTargets(recipient string) []string {
	return []string{recipient, address.Untagged(recipient), address.Domain(recipient)}
}

// Blocked returns the refusal for each recipient that may not be written to in a thread, or in a new one.
func Blocked(ctx context.Context, q store.Session, box access.Inbox, threadID id.Thread, recipients []string) (map[string]*refusal.Error, error) {
	blocked := map[string]*refusal.Error{}
	for _, recipient := range recipients {
		if !mayWriteTo(box, recipient) {
			blocked[recipient] = refusal.New(tools.RecipientNotAllowed, "address", recipient)
		}
	}
	blocks, err := Blocks(ctx, q, box.Space, recipients)
	if err != nil || len(blocks) == 0 {
		return blocked, err
	}
	conversation, err := q.ThreadGet(ctx, threadID)
	people := thread.People(conversation)
	for recipient, entries := range blocks {
		p := people.Find(recipient)
		for _, entry := range entries {
			wroteSince := p != nil && recipient == p.Address && opt.Value(p.ProvenAt).After(entry.CreatedAt)
			if entry.Reason != api.SuppressionReasonUnsubscribe || !wroteSince {
				blocked[recipient] = refusal.New(tools.RecipientSuppressed, "address", recipient, "reason", entry.Reason)
			}
		}
	}
	return blocked, store.IgnoreMissing(err) // a thread is stored with its first message
}

func refuseBlocked(ctx context.Context, tx *store.Tx, box access.Inbox, threadID id.Thread, recipients []string) error {
	blocked, err := Blocked(ctx, tx.Session, box, threadID, recipients)
	return cmp.Or(firstRefusal(recipients, blocked), err)
}

func firstRefusal(recipients []string, refusals map[string]*refusal.Error) error {
	for _, recipient := range recipients {
		if refused, found := refusals[recipient]; found {
			return refused
		}
	}
	return nil
}
