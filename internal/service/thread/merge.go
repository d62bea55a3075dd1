package thread

import (
	"context"
	"log/slog"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// Mail comes in a burst when this many messages are indexed between two merges.
const (
	mergeInterval = time.Second
	burst         = 50
)

// TendIndex merges new entries into the search index until ctx ends. Without it searches are right but slower, and
// some unlucky message does the merging while it has its inbox locked.
func TendIndex(ctx context.Context, database *store.DB, log *slog.Logger) {
	for clock.Sleep(ctx, mergeInterval) {
		if err := merge(ctx, database); err != nil && ctx.Err() == nil {
			log.WarnContext(ctx, "could not merge the search index", "error", err)
		}
	}
}

func merge(ctx context.Context, database *store.DB) error {
	bursting, err := database.SearchInBurst(ctx, db.SearchInBurstParams{Burst: burst, Since: database.Now().Add(-mergeInterval)})
	if err != nil {
		return err
	}
	if !bursting {
		return database.SearchMergeAll(ctx)
	}
	return database.DryRun(ctx, func(tx *store.Tx) error { // only its effect on the index is wanted
		_, err := tx.SearchMergeSoFar(ctx)
		return err
	})
}
