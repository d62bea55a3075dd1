package thread

import (
	"cmp"
	"context"
	"errors"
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

var errUndo = errors.New("the change was only made for its effect on the index")

// TendIndex merges new entries into the search index until ctx ends. Without it searches are right but slower, and
// some unlucky message does the merging while it holds its inbox.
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
	err = database.InTx(ctx, func(tx *store.Tx) error {
		_, err := tx.SearchMergeSoFar(ctx)
		return cmp.Or(err, errUndo)
	})
	if errors.Is(err, errUndo) {
		return nil
	}
	return err
}
