package access

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/batch"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// Writing a key's last use on every call would cost more than the call.
const lastUsePrecision = time.Minute

// Authenticator turns keys into callers. It caches nothing, so a revocation holds at once on every node.
type Authenticator struct {
	db      *store.DB
	lookups *batch.Batcher[[]byte, *db.KeyAuthenticateRow]
}

// NewAuthenticator returns an Authenticator.
func NewAuthenticator(database *store.DB) *Authenticator {
	a := &Authenticator{db: database}
	a.lookups = batch.New(1, a.lookUp)
	return a
}

// Authenticate returns the holder of an agent's key, or the refusal unauthorized.
func (a *Authenticator) Authenticate(ctx context.Context, key string) (*Caller, error) {
	found, err := a.lookups.Do(ctx, secret.Hash(key))
	if err != nil {
		return nil, fmt.Errorf("look up key: %w", err)
	}
	if found == nil {
		return nil, refusal.New(tools.Unauthorized)
	}
	return callerOf(found.Space, found.Key), nil
}

func callerOf(space db.Space, key db.Key) *Caller {
	return &Caller{Space: Space{space}, Key: key, Language: space.Language}
}

// touch records that a key is in use.
func touch(ctx context.Context, q store.Session, key db.Key) error {
	if q.Now().Sub(opt.Value(key.LastUsedAt)) < lastUsePrecision {
		return nil
	}
	return q.KeyTouch(ctx, db.KeyTouchParams{ID: key.ID, Now: q.Now()})
}

func (a *Authenticator) lookUp(ctx context.Context, hashes [][]byte) ([]*db.KeyAuthenticateRow, error) {
	rows, err := a.db.KeyAuthenticate(ctx, db.KeyAuthenticateParams{Hashes: hashes, Now: a.db.Now()})
	if err != nil {
		return nil, err
	}
	found := make([]*db.KeyAuthenticateRow, len(hashes))
	for _, row := range rows {
		if err := touch(ctx, a.db.Session, row.Key); err != nil {
			return nil, err
		}
		for i, hash := range hashes {
			if bytes.Equal(hash, row.Key.Hash) {
				found[i] = &row
			}
		}
	}
	return found, nil
}

// Reopen returns the holder of a key as a caller, for a link that acts in its name. The zero key is the operator.
func Reopen(ctx context.Context, q store.Session, spaceID id.Space, key id.Key) (*Caller, error) {
	space, err := OpenSpace(ctx, q, spaceID)
	if err != nil || key.IsZero() {
		return AsOperator(space), err
	}
	row, err := q.KeyGet(ctx, db.KeyGetParams{ID: key, Now: q.Now()})
	if store.Missing(err) {
		return nil, refusal.New(tools.Unauthorized)
	}
	return callerOf(space.Row(), row), err
}

// StillValid refuses a caller whose key was revoked or rotated, or ran out, or who signed out, while its call was waiting.
func (c *Caller) StillValid(ctx context.Context, q store.Session) error {
	if c.Operator {
		return nil
	}
	stored, err := q.KeyGet(ctx, db.KeyGetParams{ID: c.Key.ID, Now: q.Now()})
	if store.Missing(err) || err == nil && c.Key.Kind == api.KeyKindKey && !bytes.Equal(stored.Hash, c.Key.Hash) {
		return refusal.New(tools.Unauthorized)
	}
	if err == nil && c.Key.Kind == kindSession && !bytes.Equal(stored.Hash, c.Key.Hash) { // a browser, rather than what it left running
		_, err = authenticateToken(ctx, q, kindSession, c.Key.Hash)
	}
	return err
}
