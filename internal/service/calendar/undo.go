package calendar

import (
	"context"
	"errors"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
)

// keepUndo remembers what a saved change has replaced, for as long as its mail can be cancelled.
func (c *change) keepUndo(ctx context.Context, former Object) error {
	if len(c.posted) == 0 {
		return nil
	}
	return c.tx.CalendarUndoInsert(ctx, db.CalendarUndoInsertParams{
		InboxID: c.box.ID, UID: c.UID, Former: former.Content, Etag: c.stored.Etag, MessageIDs: c.posted,
	})
}

// UndoWithdrawn takes back, latest first, the changes whose mail was all cancelled, so that the calendar shows what the
// others were told. An event that has changed in another way since is left as it is.
func (t Tools) UndoWithdrawn(ctx context.Context) error {
	for {
		decided, err := t.DB.CalendarUndoDecided(ctx)
		for _, row := range decided {
			err = errors.Join(err, t.DB.InTx(ctx, func(tx *store.Tx) error { return settle(ctx, tx, row) }))
		}
		if err != nil || len(decided) == 0 {
			return err
		}
	}
}

func settle(ctx context.Context, tx *store.Tx, decided db.CalendarUndoDecidedRow) error {
	box, lockErr := access.LockInbox(ctx, tx, decided.InboxID)
	if access.IgnoreNotFound(lockErr) != nil {
		return lockErr
	}
	undo, err := tx.CalendarUndoTake(ctx, decided.ID)
	if err != nil || lockErr != nil || !decided.Withdrawn {
		return store.IgnoreMissing(err) // another node has settled it
	}
	calendar := calendarOf(box)
	event, err := calendar.Find(ctx, tx.Session, undo.UID)
	if err != nil || event.Etag != undo.Etag {
		return err
	}
	if undo.Former == nil {
		journal.Record(tx, box.Space, access.Server(), journal.OfInbox(journal.CalendarCancelled, box))
		return calendar.Delete(ctx, tx, event)
	}
	if _, err = calendar.Put(ctx, tx, event, undo.Former); errors.Is(err, ErrFull) {
		return nil
	}
	journal.Record(tx, box.Space, access.Server(), journal.OfInbox(journal.CalendarSaved, box))
	return err
}
