package outbox

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/policy"
)

// An MCP client whose stream broke repeats its call within this time, and has no idempotency key.
const repeatSpan = 2 * time.Minute

// requestHash identifies a call by its content. The gate has already put the keys of its objects in order.
func requestHash(tool string, args any) ([]byte, error) {
	hash := sha256.New()
	err := json.NewEncoder(hash).Encode([]any{tool, args})
	return hash.Sum(nil), err
}

// findEarlier returns the message that the same call has already made, if it has.
func findEarlier(ctx context.Context, tx *store.Tx, m db.Outbox) (earlier db.Outbox, found bool, err error) {
	if m.IdempotencyKey != nil {
		earlier, err = tx.OutboxFindByKey(ctx, db.OutboxFindByKeyParams{SpaceID: m.SpaceID, Tool: m.Tool, IdempotencyKey: *m.IdempotencyKey})
	} else {
		earlier, err = tx.OutboxFindRepeat(ctx, db.OutboxFindRepeatParams{RequestHash: m.RequestHash, AuthorID: m.AuthorID, Since: tx.Now().Add(-repeatSpan)})
	}
	switch {
	case store.Missing(err):
		return earlier, false, nil
	case err != nil:
		return earlier, false, err
	case !bytes.Equal(earlier.RequestHash, m.RequestHash):
		return earlier, false, refusal.New(tools.IdempotencyConflict)
	case m.IdempotencyKey != nil:
		return earlier, true, nil
	}
	// A second "Yes" after a new question is a new message.
	answered, err := tx.MessageArrivedSince(ctx, db.MessageArrivedSinceParams{ThreadID: earlier.ThreadID, Since: earlier.CreatedAt})
	return earlier, !answered, err
}

// replay describes an earlier message as it is now, with a cursor from before it, since its answer may have come.
func (t Tools) replay(ctx context.Context, tx *store.Tx, p policy.Submission, earlier db.Outbox) (result api.SendResult, err error) {
	if p.Thread, err = tx.ThreadGet(ctx, earlier.ThreadID); err != nil {
		return result, err
	}
	if result, err = t.describe(ctx, tx, p, earlier); err != nil {
		return result, err
	}
	result.Replayed = true
	result.Cursor, err = journal.CursorAt(ctx, tx.Session, p.Box.Space, earlier.ThreadID, earlier.MessageID)
	return result, err
}
