package operator

import (
	"context"
	"errors"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/campaign"
	"github.com/facteur-mail/facteur/internal/service/outbox"
)

const (
	heldShown = 200
	// The server's own mail that was waiting when the hold began.
	heldNotices = ` FROM river_job WHERE kind IN ($1, $2) AND finalized_at IS NULL AND id <= (SELECT held_job FROM server)`
)

var errNotHeld = errors.New("the queue is not held")

// Held is what waits for the release. Messages and Notices are those from before the hold: later ones have not left.
type Held struct {
	Since                                            time.Time
	Oldest                                           []db.HoldMessagesRow
	Messages, Campaigns, Notices, Webhooks, Closings int
}

// Held describes a held queue.
func (o Operator) Held(ctx context.Context) (held Held, err error) {
	if held.Since, err = o.heldSince(ctx); err != nil {
		return held, err
	}
	if held.Oldest, err = o.DB.HoldMessages(ctx, db.HoldMessagesParams{Since: held.Since, PageSize: heldShown}); len(held.Oldest) > 0 {
		held.Messages = held.Oldest[0].Total
	}
	campaigns, campaignErr := o.DB.CampaignListActive(ctx)
	counts, countErr := o.DB.HoldCounts(ctx, o.DB.Now())
	noticeErr := o.DB.Pool.QueryRow(ctx, "SELECT count(*)"+heldNotices, jobs.Notice{}.Kind(), jobs.OperatorMail{}.Kind()).Scan(&held.Notices)
	held.Campaigns, held.Webhooks, held.Closings = len(campaigns), counts.Webhooks, counts.Closings
	return held, errors.Join(err, campaignErr, countErr, noticeErr)
}

// DropHeld gives up the mail from before the hold, and pauses the campaigns, whose next steps may also have left. The
// queue stays held. Webhooks are kept, since a receiver knows a repeat by its id.
func (o Operator) DropHeld(ctx context.Context) (dropped Held, err error) {
	if dropped.Since, err = o.heldSince(ctx); err != nil {
		return dropped, err
	}
	if dropped.Campaigns, err = o.pauseCampaigns(ctx); err != nil {
		return dropped, err
	}
	inboxes, err := o.DB.HoldInboxes(ctx, dropped.Since)
	if err != nil {
		return dropped, err
	}
	for _, inbox := range inboxes {
		count, err := store.Result(ctx, o.DB, func(tx *store.Tx) (int, error) {
			box, err := access.LockInbox(ctx, tx, inbox)
			if err != nil {
				return 0, access.IgnoreNotFound(err)
			}
			return outbox.Abandon(ctx, tx, box, access.AsOperator(box.Space).Actor(), dropped.Since)
		})
		if dropped.Messages += count; err != nil {
			return dropped, err
		}
	}
	deleted, err := o.DB.Pool.Exec(ctx, "DELETE"+heldNotices, jobs.Notice{}.Kind(), jobs.OperatorMail{}.Kind())
	dropped.Notices = int(deleted.RowsAffected())
	return dropped, err
}

func (o Operator) pauseCampaigns(ctx context.Context) (int, error) {
	active, err := o.DB.CampaignListActive(ctx)
	for i := 0; i < len(active) && err == nil; i++ {
		var caller *access.Caller
		if caller, err = o.In(ctx, active[i].SpaceID); err == nil {
			pause := api.CampaignActionRequestObject{Body: &api.CampaignActionArgs{CampaignID: active[i].ID, Action: api.CampaignActionArgsActionPause}}
			_, err = campaign.Tools{DB: o.DB, Config: o.Config}.CampaignAction(access.WithCaller(ctx, caller), pause)
		}
	}
	return len(active), err
}

// Release ends the hold, on every node.
func (o Operator) Release(ctx context.Context) error {
	released, err := o.DB.HoldRelease(ctx)
	if err == nil && released == 0 {
		return errNotHeld
	}
	return err
}

func (o Operator) heldSince(ctx context.Context) (time.Time, error) {
	server, err := o.DB.ServerGet(ctx)
	if err != nil {
		return time.Time{}, err
	}
	if server.HeldSince == nil {
		return time.Time{}, errNotHeld
	}
	return *server.HeldSince, nil
}
