package operator

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/folder"
)

// Events cuts the old end off each space's journal. It goes round the spaces from where the last run stopped, and one
// that fails delays no other.
func (p Pruner) Events(ctx context.Context) error {
	before, until := p.DB.Now().Add(-p.Config.EventsKept), time.Now().Add(shift)
	var failures error
	for time.Now().Before(until) {
		spaces, err := p.DB.PruneSpaces(ctx, db.PruneSpacesParams{Before: before, Chunk: chunk})
		if err != nil {
			return errors.Join(failures, err)
		}
		var reached id.Space // none at the end of the round
		for i := 0; i < len(spaces) && (i == 0 || time.Now().Before(until)); i++ {
			reached = spaces[i].ID
			for more := spaces[i].Due; more && time.Now().Before(until); {
				if more, err = p.oldestEvents(ctx, reached, before); err != nil {
					failures = errors.Join(failures, fmt.Errorf("prune the events of %s: %w", reached, err))
				}
			}
		}
		if err := p.DB.PruneGoOnFrom(ctx, reached); err != nil || reached.IsZero() {
			return errors.Join(failures, err)
		}
	}
	return failures
}

// oldestEvents deletes one chunk. Folders learn of mail from the journal, so they read it first.
func (p Pruner) oldestEvents(ctx context.Context, space id.Space, before time.Time) (more bool, err error) {
	inboxes, err := p.DB.PruneEventsNext(ctx, db.PruneEventsNextParams{SpaceID: space, Before: before, Chunk: chunk})
	if err != nil || len(inboxes) == 0 {
		return false, err
	}
	var upTo int64
	for _, row := range inboxes {
		if err := p.file(ctx, row.InboxID); err != nil {
			return false, err
		}
		upTo = max(upTo, row.Position)
	}
	err = p.DB.PruneEvents(ctx, db.PruneEventsParams{SpaceID: space, UpTo: upTo})
	return err == nil, err
}

func (p Pruner) file(ctx context.Context, inbox id.Inbox) error {
	if inbox.IsZero() { // the space's own events
		return nil
	}
	var box access.Inbox
	box.ID = inbox
	for _, name := range []string{folder.Inbox, folder.Sent, folder.Drafts} {
		if _, err := (folder.Folder{DB: p.DB, Box: box, Name: name}).Look(ctx); err != nil {
			return err
		}
	}
	return nil
}
