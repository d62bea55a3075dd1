package thread

import (
	"context"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/inbox"
)

// ClaimThread implements claim_thread.
func (t Tools) ClaimThread(ctx context.Context, req api.ClaimThreadRequestObject) (api.ClaimThreadResponseObject, error) {
	caller := access.From(ctx)
	lease, err := store.Result(ctx, t.DB, func(tx *store.Tx) (api.Lease, error) {
		boxes, err := inbox.OpenLive(ctx, tx.Session, caller, req.Body.InboxID)
		if err != nil {
			return api.Lease{}, err
		}
		if err := tx.InboxLock(ctx, access.IDs(boxes)); err != nil {
			return api.Lease{}, err
		}
		free, err := tx.ThreadOldestFree(ctx, db.ThreadOldestFreeParams{InboxIDs: access.IDs(boxes), Now: tx.Now()})
		if err != nil {
			return api.Lease{}, store.IgnoreMissing(err)
		}
		row := db.ThreadLeaseUpsertParams{
			ThreadID: free.Thread.ID, MessageCount: free.Thread.MessageCount, Token: secret.Random()[:16],
			Until: tx.Now().Add(time.Duration(*req.Body.LeaseSeconds) * time.Second),
		}
		lease := api.Lease{Thread: new(View(caller.Space, free.Thread)), Claim: &row.Token, ExpiresAt: caller.Space.InstantOrNil(&row.Until)}
		return lease, tx.ThreadLeaseUpsert(ctx, row)
	})
	return api.ClaimThread200JSONResponse(lease), err
}
