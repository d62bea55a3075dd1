package credential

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

// Remind mails each human who has drafts or escalated threads that they have not been told of. The mail holds none of
// the agent's words.
func (d SignIn) Remind(ctx context.Context) error {
	now := d.DB.Now()
	window := db.ReminderDueParams{QuietSince: now.Add(-quietDelay), OverdueSince: now.Add(-longestDelay)}
	withDrafts, draftsErr := d.DB.ReminderDue(ctx, window)
	withThreads, threadsErr := d.DB.EscalationRemindersDue(ctx, db.EscalationRemindersDueParams(window))
	return errors.Join(draftsErr, threadsErr, d.remindEach(ctx, withDrafts, d.tellOfDrafts), d.remindEach(ctx, withThreads, d.tellOfEscalations))
}

// remindEach locks each space, so that of two runs at once only the first sends.
func (d SignIn) remindEach(ctx context.Context, spaces []id.Space, tell func(context.Context, *store.Tx, access.Space) error) (err error) {
	for _, spaceID := range spaces {
		err = errors.Join(err, d.DB.InTx(ctx, func(tx *store.Tx) error {
			s, err := access.LockSpace(ctx, tx, spaceID)
			if err != nil {
				return access.IgnoreNotFound(err)
			}
			return tell(ctx, tx, s)
		}))
	}
	return err
}

func (d SignIn) tellOfDrafts(ctx context.Context, tx *store.Tx, s access.Space) error {
	if recent, err := tx.ReminderRecent(ctx, db.ReminderRecentParams{SpaceID: s.ID, Since: tx.Now().Add(-reminderGap)}); err != nil || recent {
		return err
	}
	drafts, err := tx.ReminderRecord(ctx, db.ReminderRecordParams{SpaceID: s.ID, Now: tx.Now()})
	if err == nil && drafts.Untold > 0 {
		notice.Tell(tx, s, "drafts", "waiting", drafts.Waiting, "new", drafts.Untold, "link", d.linkTo("/approvals", s))
	}
	return err
}

func (d SignIn) tellOfEscalations(ctx context.Context, tx *store.Tx, s access.Space) error {
	if recent, err := tx.EscalationRecentlyTold(ctx, db.EscalationRecentlyToldParams{SpaceID: s.ID, Since: tx.Now().Add(-reminderGap)}); err != nil || recent {
		return err
	}
	untold, err := tx.EscalationMarkTold(ctx, db.EscalationMarkToldParams{SpaceID: s.ID, Now: tx.Now()})
	if untold > 0 {
		notice.Tell(tx, s, "escalations", "new", untold, "link", d.linkTo("/", s))
	}
	return err
}

// linkTo returns the address of a space's page, or "" on a server whose mail carries no links.
func (d SignIn) linkTo(page string, s access.Space) string {
	if !d.Config.MailCarriesLinks() {
		return ""
	}
	return d.Config.Link(page + "?space=" + s.ID.String())
}

func pruneReminders(ctx context.Context, q store.Session) error {
	return q.ReminderPrune(ctx, q.Now().Add(-reminderGap))
}
