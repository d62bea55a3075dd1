package operator

import (
	"cmp"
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

const frozenShown = 200

var errNotFrozen = errors.New("the queue is not held")

// FrozenQueue is what waits for the release. Messages and Notices are those from before the freeze: later ones have not left.
type FrozenQueue struct {
	Since                                            time.Time
	Oldest                                           []db.FreezeMessagesRow
	Messages, Campaigns, Notices, Webhooks, Closings int
	lastJob                                          int64
}

// Frozen describes a frozen queue.
func (o Operator) Frozen(ctx context.Context) (frozen FrozenQueue, err error) {
	if frozen, err = o.freeze(ctx); err != nil {
		return frozen, err
	}
	if frozen.Oldest, err = o.DB.FreezeMessages(ctx, db.FreezeMessagesParams{Since: frozen.Since, PageSize: frozenShown}); len(frozen.Oldest) > 0 {
		frozen.Messages = frozen.Oldest[0].Total
	}
	campaigns, campaignErr := o.DB.CampaignListActive(ctx)
	counts, countErr := o.DB.FreezeCounts(ctx, o.DB.Now())
	notices, noticeErr := jobs.CountMail(ctx, o.DB.Pool, frozen.lastJob)
	frozen.Campaigns, frozen.Webhooks, frozen.Closings, frozen.Notices = len(campaigns), counts.Webhooks, counts.Closings, notices
	return frozen, errors.Join(err, campaignErr, countErr, noticeErr)
}

// DropFrozen gives up the mail from before the freeze, and pauses the campaigns, whose next steps may also have left. The
// queue stays frozen. Webhooks are kept, since a receiver knows a repeat by its id.
func (o Operator) DropFrozen(ctx context.Context) (dropped FrozenQueue, err error) {
	if dropped, err = o.freeze(ctx); err != nil {
		return dropped, err
	}
	if dropped.Campaigns, err = o.pauseCampaigns(ctx); err != nil {
		return dropped, err
	}
	inboxes, err := o.DB.FreezeInboxes(ctx, dropped.Since)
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
	dropped.Notices, err = jobs.DropMail(ctx, o.DB.Pool, dropped.lastJob)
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

// Release ends the freeze, on every node.
func (o Operator) Release(ctx context.Context) error {
	released, err := o.DB.FreezeEnd(ctx)
	if err == nil && released == 0 {
		return errNotFrozen
	}
	return err
}

// freeze returns when the queue was frozen, with nothing counted yet.
func (o Operator) freeze(ctx context.Context) (FrozenQueue, error) {
	server, err := o.DB.ServerGet(ctx)
	if err != nil || server.HeldSince == nil {
		return FrozenQueue{}, cmp.Or(err, errNotFrozen)
	}
	return FrozenQueue{Since: *server.HeldSince, lastJob: server.HeldJob}, nil
}
