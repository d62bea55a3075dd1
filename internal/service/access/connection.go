package access

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// AccessTokenLife is how long a connection's bearer token works.
const AccessTokenLife = time.Hour

const (
	consentLife    = 5 * time.Minute // RFC 6749 §4.1.2 allows ten
	connectionLife = 90 * clock.Day  // from its last refresh
	refreshPrefix  = "sak_"          // a key's, so that no mail leaves with it
)

// Tokens are a connection's secrets, which are kept nowhere.
type Tokens struct{ Access, Refresh string }

// RecordConsent stores what a human has agreed to, and returns its authorization code. space is locked.
func RecordConsent(ctx context.Context, tx *store.Tx, space Space, consent db.Consent) (string, error) {
	code := secret.Random()
	consent.Hash, consent.SpaceID, consent.ExpiresAt = secret.Hash(code), space.ID, tx.Now().Add(consentLife)
	return code, tx.ConsentInsert(ctx, db.ConsentInsertParams(consent))
}

// LockConsent returns the consent of an authorization code with its space locked, or not_found.
func LockConsent(ctx context.Context, tx *store.Tx, code string) (Space, db.Consent, error) {
	query := db.ConsentGetParams{Hash: secret.Hash(code), Now: tx.Now()}
	consent, err := tx.ConsentGet(ctx, query)
	if err != nil {
		return Space{}, consent, OrNotFound(err)
	}
	space, err := LockSpace(ctx, tx, consent.SpaceID)
	if err == nil {
		consent, err = tx.ConsentGet(ctx, query) // as whoever held the lock has left it
	}
	return space, consent, OrNotFound(err)
}

// OpenConnection spends a consent that LockConsent gave.
func OpenConnection(ctx context.Context, tx *store.Tx, keys *secret.Keyring, space Space, consent db.Consent, name string) (*Caller, Tokens, error) {
	key := db.Key{ID: id.New[id.Key](), Kind: api.KeyKindConnection, Name: name}
	refresh := newRefreshToken(tx, keys, &key, consent.ClientID)
	key, err := insertHumanKey(ctx, tx, space, key)
	if err := errors.Join(err, tx.ConsentSpend(ctx, db.ConsentSpendParams{Hash: consent.Hash, KeyID: key.ID})); err != nil {
		return nil, Tokens{}, err
	}
	token, err := issueToken(ctx, tx, key, AccessTokenLife)
	return callerOf(space.Row(), key), Tokens{Access: token, Refresh: refresh}, err
}

// LockRefreshToken returns the connection that a client was once given a refresh token of, with its space locked, or
// not_found. current is false for a token that has been replaced.
func LockRefreshToken(ctx context.Context, tx *store.Tx, keys *secret.Keyring, client, token string) (connection *Caller, current bool, err error) {
	payload, genuine := keys.Verify(refreshPurpose(client), strings.TrimPrefix(token, refreshPrefix))
	if !genuine {
		return nil, false, NotFound()
	}
	query := db.KeyGetParams{ID: id.Key(payload), Now: tx.Now()}
	key, err := tx.KeyGet(ctx, query)
	if err != nil {
		return nil, false, OrNotFound(err)
	}
	space, err := LockSpace(ctx, tx, key.SpaceID)
	if err == nil {
		key, err = tx.KeyGet(ctx, query) // as whoever held the lock has left it
	}
	return callerOf(space.Row(), key), bytes.Equal(key.Hash, secret.Hash(token)), OrNotFound(err)
}

// RenewConnection replaces a connection's refresh token. Its last access token runs its course, for calls on their way.
func RenewConnection(ctx context.Context, tx *store.Tx, keys *secret.Keyring, key db.Key, client string) (Tokens, error) {
	refresh := newRefreshToken(tx, keys, &key, client)
	err := errors.Join(tx.KeyRotate(ctx, db.KeyRotateParams{ID: key.ID, Hash: key.Hash, ExpiresAt: key.ExpiresAt}), tx.AccessTokenKeepLatest(ctx, key.ID))
	if err != nil {
		return Tokens{}, err
	}
	token, err := issueToken(ctx, tx, key, AccessTokenLife)
	return Tokens{Access: token, Refresh: refresh}, err
}

// AuthenticateConnection returns the holder of an access token, or the refusal unauthorized.
func AuthenticateConnection(ctx context.Context, q store.Session, token string) (*Caller, error) {
	return authenticateToken(ctx, q, api.KeyKindConnection, secret.Hash(token))
}

// newRefreshToken is signed, for one client and one connection. So a replaced one is still recognised, however old,
// although only the hash of the latest is stored (RFC 9700 §4.14.2).
func newRefreshToken(tx *store.Tx, keys *secret.Keyring, key *db.Key, client string) string {
	token := refreshPrefix + keys.Sign(refreshPurpose(client), append(key.ID[:], secret.Random()...))
	key.Hash, key.ExpiresAt = secret.Hash(token), new(tx.Now().Add(connectionLife))
	return token
}

func refreshPurpose(client string) string { return "refresh token of " + string(secret.Hash(client)) }
