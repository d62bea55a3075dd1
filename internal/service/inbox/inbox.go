// Package inbox owns the inboxes and their addresses.
package inbox

import (
	"context"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/notice"
	"github.com/facteur-mail/facteur/internal/service/space"
)

// Opening is what a new inbox starts with.
type Opening struct {
	Address, DisplayName string
	Attached             bool // an account at another provider
}

// Create makes an inbox in the caller's space, which is locked or new.
func Create(ctx context.Context, tx *store.Tx, cfg *config.Config, caller *access.Caller, o Opening) (access.Inbox, error) {
	if secret.Spotted(o.Address, o.DisplayName) {
		return access.Inbox{}, refusal.New(tools.SecretInMessage)
	}
	siblings, err := caller.Space.Inboxes(ctx, tx.Session)
	if err != nil {
		return access.Inbox{}, err
	}
	if space.NeedsPlan(cfg, caller.Space) {
		err = space.AdmitInbox(ctx, tx.Session, cfg, caller.Space, siblings)
	} else if most := space.InboxCap(cfg, caller.Space); len(access.Live(siblings)) >= most {
		err = refusal.New(tools.InboxLimit, "limit", most)
	}
	if err != nil {
		return access.Inbox{}, err
	}
	row := db.InboxInsertParams{
		ID: id.New[id.Inbox](), SpaceID: caller.Space.ID, Address: o.Address, DisplayName: o.DisplayName,
		Shared: address.Domain(o.Address) == cfg.Domain, Attached: o.Attached, CreatedAt: tx.Now(),
	}
	if err := tx.InboxInsert(ctx, row); err != nil {
		return access.Inbox{}, err
	}
	box, err := access.LockInbox(ctx, tx, row.ID)
	if err != nil {
		return access.Inbox{}, err
	}
	journal.Record(tx, box.Space, caller.Actor(), journal.OfInbox(journal.InboxCreated, box))
	return box, assign(ctx, tx, cfg, box, "username", o.Address)
}

// Save stores a locked inbox's name, aliases and state.
func Save(ctx context.Context, tx *store.Tx, box access.Inbox) error {
	return tx.InboxUpdate(ctx, db.InboxUpdateParams{
		ID: box.ID, DisplayName: box.DisplayName, Aliases: box.Aliases, Status: box.Status, StatusReason: box.StatusReason,
		StatusChangedAt: box.StatusChangedAt, ReviewRequestedAt: box.ReviewRequestedAt, ReviewNote: box.ReviewNote, Paused: box.Paused,
		HearAllow: box.HearAllow, HearBlock: box.HearBlock, WriteAllow: box.WriteAllow, WriteBlock: box.WriteBlock,
	})
}

// MarkDeleted ends a locked inbox: its addresses take no more mail.
func MarkDeleted(ctx context.Context, tx *store.Tx, box access.Inbox) error {
	box.Status, box.ReviewRequestedAt = api.InboxStateDeleted, nil
	if err := Save(ctx, tx, box); err != nil {
		return err
	}
	return tx.AddressRetire(ctx, db.AddressRetireParams{InboxID: box.ID, Keep: []string{}})
}

// SetSuspension suspends a locked inbox for a reason, or reinstates it when the reason is empty.
func SetSuspension(ctx context.Context, tx *store.Tx, box access.Inbox, by access.Actor, reason string) error {
	box.Status, box.StatusReason, box.StatusChangedAt = api.InboxStateSuspended, reason, new(tx.Now())
	box.ReviewRequestedAt, box.ReviewNote = nil, ""
	entry, topic := journal.OfInbox(journal.InboxSuspended, box).Saying(reason), "inbox_suspended"
	if reason == "" {
		box.Status = api.InboxStateActive
		entry, topic = journal.OfInbox(journal.InboxReinstated, box), "inbox_reinstated"
	}
	journal.Record(tx, box.Space, by, entry)
	notice.Tell(tx, box.Space, topic, "address", box.Address, "reason", reason)
	return Save(ctx, tx, box)
}

// InGoodStanding refuses a suspended inbox.
func InGoodStanding(box access.Inbox) error {
	if box.Suspended() {
		return refusal.New(tools.InboxSuspended, "address", box.Address, "reason", box.StatusReason)
	}
	return nil
}
