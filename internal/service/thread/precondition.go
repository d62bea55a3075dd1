package thread

import (
	"context"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// Precondition is what a caller believes of a thread that it answers, closes or escalates. Each act takes the thread off the
// unanswered ones, so it would bury a message that came while the caller was thinking.
type Precondition struct {
	Claim    *string // from claim_thread; one that has run out holds until another worker takes over
	LastRead *id.Message
}

// Check refuses a precondition that is no longer true. Automatic and cancelled mail do not count against LastRead.
func (p Precondition) Check(ctx context.Context, tx *store.Tx, t db.Thread) error {
	if p.Claim != nil {
		held, err := tx.ThreadClaimExists(ctx, db.ThreadClaimExistsParams{ThreadID: t.ID, MessageCount: t.MessageCount, Token: *p.Claim})
		if err != nil {
			return err
		}
		if !held {
			return refusal.New(tools.ClaimLost)
		}
	}
	if p.LastRead == nil {
		return nil
	}
	followed, err := tx.MessageFollowed(ctx, db.MessageFollowedParams{ID: *p.LastRead, ThreadID: t.ID})
	switch {
	case store.Missing(err):
		return refusal.Invalid("last_message_id", "other_thread")
	case followed:
		return refusal.New(tools.ThreadChanged)
	}
	return err
}
