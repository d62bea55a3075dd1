package access

import (
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

type inboxRow = db.Inbox

// Inbox is an inbox that its holder may act on. Only this package makes one.
//
// Whoever changes an inbox, its threads or its messages first gets it from one of the Lock functions. That one
// lock settles every race between senders, readers' marks, arrivals and departures.
type Inbox struct {
	inboxRow
	Space Space
}

// Deleted reports whether the inbox is gone. Its threads are still readable.
func (i Inbox) Deleted() bool { return i.Status == api.InboxStateDeleted }

// Suspended reports whether the breaker or the operator has stopped the inbox.
func (i Inbox) Suspended() bool { return i.Status == api.InboxStateSuspended }

// SendingPaused reports whether a pause stops the inbox's outgoing mail.
func (i Inbox) SendingPaused() bool { return i.Paused || i.Space.Paused }

// Owns reports whether an address, with or without a tag, is the inbox's own or an alias.
func (i Inbox) Owns(addr string) bool {
	addr = address.Untagged(addr)
	return addr == address.Untagged(i.Address) || slices.Contains(i.Aliases, addr)
}

// IDs lists the inboxes' identifiers.
func IDs(boxes []Inbox) []id.Inbox {
	ids := make([]id.Inbox, len(boxes))
	for i, box := range boxes {
		ids[i] = box.ID
	}
	return ids
}

// Live leaves out the deleted inboxes.
func Live(boxes []Inbox) []Inbox { return slices.DeleteFunc(slices.Clone(boxes), Inbox.Deleted) }

// OpenInbox returns one of the caller's inboxes, even a deleted one.
func (c *Caller) OpenInbox(ctx context.Context, q store.Session, inbox id.Inbox) (Inbox, error) {
	row, err := q.InboxGet(ctx, inbox)
	if err == nil && (row.SpaceID != c.Space.ID || !c.Reaches(inbox)) {
		return Inbox{}, NotFound()
	}
	return Inbox{row, c.Space}, OrNotFound(err)
}

// OpenInboxes returns the inbox named, or else all that the caller reaches, oldest first and deleted ones included.
func (c *Caller) OpenInboxes(ctx context.Context, q store.Session, only *id.Inbox) ([]Inbox, error) {
	if only != nil {
		box, err := c.OpenInbox(ctx, q, *only)
		return []Inbox{box}, err
	}
	return c.Space.inboxes(ctx, q, c.Key.InboxIDs)
}

// LockInbox locks one of the caller's inboxes. A deleted one is not found.
func (c *Caller) LockInbox(ctx context.Context, tx *store.Tx, inbox id.Inbox) (Inbox, error) {
	box, err := c.lock(ctx, tx, inbox)
	if err == nil && box.Deleted() {
		return Inbox{}, NotFound()
	}
	return box, err
}

// OpenThread returns one of the caller's threads.
func (c *Caller) OpenThread(ctx context.Context, q store.Session, thread id.Thread) (db.Thread, error) {
	row, err := q.ThreadGet(ctx, thread)
	if err == nil && (row.SpaceID != c.Space.ID || !c.Reaches(row.InboxID)) {
		return db.Thread{}, NotFound()
	}
	return row, OrNotFound(err)
}

// LockThread locks the inbox of one of the caller's threads, even a deleted inbox.
func (c *Caller) LockThread(ctx context.Context, tx *store.Tx, thread id.Thread) (Inbox, db.Thread, error) {
	inbox, err := tx.ThreadInbox(ctx, thread)
	if err != nil {
		return Inbox{}, db.Thread{}, OrNotFound(err)
	}
	box, err := c.lock(ctx, tx, inbox)
	if err != nil {
		return Inbox{}, db.Thread{}, err
	}
	row, err := c.OpenThread(ctx, tx.Session, thread)
	return box, row, err
}

// LockMessage locks the inbox of one of the caller's messages, even a deleted inbox. It returns the message's
// outgoing state, of which an incoming message has only the status "received".
func (c *Caller) LockMessage(ctx context.Context, tx *store.Tx, message id.Message) (Inbox, db.Outbox, error) {
	place, err := tx.MessagePlace(ctx, message)
	if err != nil {
		return Inbox{}, db.Outbox{}, OrNotFound(err)
	}
	box, err := c.lock(ctx, tx, place.InboxID)
	if err != nil {
		return Inbox{}, db.Outbox{}, err
	}
	state, err := tx.OutboxGet(ctx, message)
	if store.Missing(err) {
		return box, db.Outbox{MessageID: message, Status: api.MessageStatusReceived}, nil
	}
	return box, state, err
}

func (c *Caller) lock(ctx context.Context, tx *store.Tx, inbox id.Inbox) (Inbox, error) {
	if !tx.HasLocked(inbox) {
		if err := tx.InboxLockInSpace(ctx, db.InboxLockInSpaceParams{InboxIDs: []id.Inbox{inbox}, SpaceID: c.Space.ID}); err != nil {
			return Inbox{}, err
		}
	}
	return c.OpenInbox(ctx, tx.Session, inbox)
}

// Hosts returns those of the addresses that reach one of the space's inboxes.
func (s Space) Hosts(ctx context.Context, q store.Session, addrs ...string) ([]string, error) {
	mailboxes := make([]string, len(addrs))
	for i, addr := range addrs {
		mailboxes[i] = address.Untagged(addr)
	}
	rows, err := q.AddressResolve(ctx, mailboxes)
	return slices.DeleteFunc(slices.Clone(addrs), func(addr string) bool {
		return !slices.ContainsFunc(rows, func(row db.AddressResolveRow) bool {
			return row.Address == address.Untagged(addr) && row.SpaceID == s.ID
		})
	}), err
}

// Inboxes returns all the space's inboxes, oldest first and deleted ones included.
func (s Space) Inboxes(ctx context.Context, q store.Session) ([]Inbox, error) {
	return s.inboxes(ctx, q, nil)
}

// LockInboxes is Inboxes, with each one locked.
func (s Space) LockInboxes(ctx context.Context, tx *store.Tx) ([]Inbox, error) {
	if err := tx.InboxLockBySpace(ctx, s.ID); err != nil {
		return nil, err
	}
	return s.Inboxes(ctx, tx.Session)
}

func (s Space) inboxes(ctx context.Context, q store.Session, among []id.Inbox) ([]Inbox, error) {
	rows, err := q.InboxList(ctx, db.InboxListParams{SpaceID: s.ID, InboxIDs: among})
	boxes := make([]Inbox, len(rows))
	for i, row := range rows {
		boxes[i] = Inbox{row, s}
	}
	return boxes, err
}

// LockInboxes locks inboxes of any space on the server's own authority, for mail that arrives or leaves.
// Those of a space being erased are left out.
func LockInboxes(ctx context.Context, tx *store.Tx, inboxes ...id.Inbox) (map[id.Inbox]Inbox, error) {
	if err := tx.InboxLock(ctx, inboxes); err != nil {
		return nil, err
	}
	return openInboxes(ctx, tx.Session, inboxes...)
}

func openInboxes(ctx context.Context, q store.Session, inboxes ...id.Inbox) (map[id.Inbox]Inbox, error) {
	rows, err := q.InboxGetMany(ctx, inboxes)
	boxes := make(map[id.Inbox]Inbox, len(rows))
	for _, row := range rows {
		boxes[row.Inbox.ID] = Inbox{row.Inbox, Space{row.Space}}
	}
	return boxes, err
}

// LockInbox is LockInboxes for one. It is not found if its space is being erased.
func LockInbox(ctx context.Context, tx *store.Tx, inbox id.Inbox) (Inbox, error) {
	if !tx.HasLocked(inbox) {
		if err := tx.InboxLock(ctx, []id.Inbox{inbox}); err != nil {
			return Inbox{}, err
		}
	}
	return OpenInbox(ctx, tx.Session, inbox)
}

// OpenInbox is LockInbox without the lock, for reading.
func OpenInbox(ctx context.Context, q store.Session, inbox id.Inbox) (Inbox, error) {
	boxes, err := openInboxes(ctx, q, inbox)
	box, found := boxes[inbox]
	if err == nil && !found {
		return Inbox{}, NotFound()
	}
	return box, err
}
