package signin

import (
	"context"
	"errors"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/notice"
)

const (
	quietDelay   = 5 * time.Minute  // for the agent to finish its batch, and a human who is there to act
	longestDelay = 30 * time.Minute // for an agent that never pauses
	reminderGap  = time.Hour
)

// Remind mails each human who has drafts that they have not been told of. The mail holds none of the agent's words.
func (d Desk) Remind(ctx context.Context) error {
	now := d.DB.Now()
	due, err := d.DB.ReminderDue(ctx, db.ReminderDueParams{QuietSince: now.Add(-quietDelay), OverdueSince: now.Add(-longestDelay)})
	for _, spaceID := range due {
		err = errors.Join(err, d.DB.InTx(ctx, func(tx *store.Tx) error { return d.remind(ctx, tx, spaceID) }))
	}
	return err
}

// remind locks the space, so that of two runs at once only the first sends.
func (d Desk) remind(ctx context.Context, tx *store.Tx, spaceID id.Space) error {
	s, err := access.LockSpace(ctx, tx, spaceID)
	if err != nil {
		return access.IgnoreNotFound(err)
	}
	if recent, err := tx.ReminderRecent(ctx, db.ReminderRecentParams{SpaceID: s.ID, Since: tx.Now().Add(-reminderGap)}); err != nil || recent {
		return err
	}
	drafts, err := tx.ReminderRecord(ctx, db.ReminderRecordParams{SpaceID: s.ID, Now: tx.Now()})
	if err != nil || drafts.Untold == 0 {
		return err
	}
	var link string
	if d.Config.MailCarriesLinks() {
		link = d.Config.Link("/approvals?space=" + s.ID.String())
	}
	notice.Tell(tx, s, "drafts", "waiting", drafts.Waiting, "new", drafts.Untold, "link", link)
	return nil
}

func pruneReminders(ctx context.Context, q store.Session) error {
	return q.ReminderPrune(ctx, q.Now().Add(-reminderGap))
}
