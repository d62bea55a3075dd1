package thread

import (
	"context"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/inbox"
	"github.com/facteur-mail/facteur/internal/service/journal"
)

// ClaimThread implements claim_thread.
func (t Tools) ClaimThread(ctx context.Context, req api.ClaimThreadRequestObject) (api.ClaimThreadResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	var lease api.Lease
	looks := 0
	err := t.DB.Hub.Await(ctx, journal.Topic(caller.Space.ID), time.Duration(*args.TimeoutSeconds)*time.Second, func() (bool, error) {
		boxes, err := inbox.OpenLive(ctx, t.DB.Session, caller, args.InboxID)
		if err != nil {
			return false, err
		}
		wanted := db.ThreadOldestFreeParams{InboxIDs: access.IDs(boxes), Label: opt.Value(args.Label), Now: t.DB.Now()}
		if looks++; looks > 1 { // any event wakes it, so it locks nothing until there is a thread
			if _, err := t.DB.ThreadOldestFree(ctx, wanted); err != nil {
				return false, store.IgnoreMissing(err)
			}
			if err := caller.StillValid(ctx, t.DB.Session); err != nil {
				return false, err
			}
		}
		lease, err = store.Result(ctx, t.DB, func(tx *store.Tx) (api.Lease, error) {
			return claimOldest(ctx, tx, caller.Space, wanted, time.Duration(*args.LeaseSeconds)*time.Second)
		})
		return lease.Thread != nil, err
	})
	return api.ClaimThread200JSONResponse(lease), err
}

func claimOldest(ctx context.Context, tx *store.Tx, space access.Space, wanted db.ThreadOldestFreeParams, span time.Duration) (api.Lease, error) {
	if err := tx.InboxLock(ctx, wanted.InboxIDs); err != nil {
		return api.Lease{}, err
	}
	free, err := tx.ThreadOldestFree(ctx, wanted)
	if err != nil {
		return api.Lease{}, store.IgnoreMissing(err)
	}
	row := db.ThreadClaimUpsertParams{ThreadID: free.Thread.ID, MessageCount: free.Thread.MessageCount, Token: secret.Random()[:16], Until: tx.Now().Add(span)}
	lease := api.Lease{Thread: new(View(space, free.Thread)), Claim: &row.Token, ExpiresAt: space.InstantOrNil(&row.Until)}
	return lease, tx.ThreadClaimUpsert(ctx, row)
}
