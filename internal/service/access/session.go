package access

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
)

// How long a ticket waits to be spent, and how long the session that it opens lasts.
const (
	TicketLife  = 15 * time.Minute
	SessionLife = 14 * clock.Day
)

// A space's sessions all act as one key of this kind, which no tool lists. It lasts as long as the human is the
// space's, so a campaign does not stop when its author signs out.
const kindSession api.KeyKind = "session"

// IssueTicket returns a secret that opens one session in a space. space is locked.
func IssueTicket(ctx context.Context, tx *store.Tx, space Space) (string, error) {
	ticket := secret.Random()
	return ticket, tx.TicketInsert(ctx, db.TicketInsertParams{Hash: secret.Hash(ticket), SpaceID: space.ID, ExpiresAt: tx.Now().Add(TicketLife)})
}

// TicketSpace returns the space that a ticket would open, or not_found. It spends nothing.
func TicketSpace(ctx context.Context, q store.Session, ticket string) (Space, error) {
	spaceID, err := q.TicketGet(ctx, db.TicketGetParams{Hash: secret.Hash(ticket), Now: q.Now()})
	if err != nil {
		return Space{}, OrNotFound(err)
	}
	return OpenSpace(ctx, q, spaceID)
}

// OpenSession spends a ticket, and returns the human with the secret of their session, or not_found.
func OpenSession(ctx context.Context, tx *store.Tx, ticket string) (*Caller, string, error) {
	space, err := TicketSpace(ctx, tx.Session, ticket)
	if err != nil {
		return nil, "", err
	}
	if space, err = LockSpace(ctx, tx, space.ID); err != nil { // so that DismissHuman finds the ticket or the session
		return nil, "", err
	}
	if spent, err := tx.TicketDelete(ctx, secret.Hash(ticket)); err != nil || spent == 0 {
		return nil, "", cmp.Or(err, NotFound())
	}
	key, err := tx.KeyOfSessions(ctx, space.ID)
	if store.Missing(err) {
		key, err = insertHumanKey(ctx, tx, space, db.Key{
			ID: id.New[id.Key](), Kind: kindSession, Name: text.Say(space.Language, "signin.actor"), Hash: secret.Hash(secret.Random()),
		})
	}
	if err != nil {
		return nil, "", err
	}
	token, err := issueToken(ctx, tx, key, SessionLife)
	return callerOf(space.Row(), key), token, err
}

// AuthenticateSession returns the human whose session has this secret, or the refusal unauthorized. The hash in the
// caller's key is the session's own.
func AuthenticateSession(ctx context.Context, q store.Session, token string) (*Caller, error) {
	human, err := authenticateToken(ctx, q, kindSession, secret.Hash(token))
	if err == nil {
		human.Key.Hash = secret.Hash(token)
	}
	return human, err
}

// CloseSession ends the session that AuthenticateSession found, and no other.
func CloseSession(ctx context.Context, q store.Session, human *Caller) error {
	return q.AccessTokenDelete(ctx, human.Key.Hash)
}

func insertHumanKey(ctx context.Context, tx *store.Tx, space Space, key db.Key) (db.Key, error) {
	key.SpaceID, key.Permissions, key.CreatedAt = space.ID, HumanPermissions(), tx.Now()
	return key, tx.KeyInsert(ctx, db.KeyInsertParams(key))
}

// issueToken returns a secret that stands for a key for a while. It has a key's form, so that no mail leaves with it.
func issueToken(ctx context.Context, tx *store.Tx, key db.Key, life time.Duration) (string, error) {
	token := secret.NewAPIKey()
	return token, tx.AccessTokenInsert(ctx, db.AccessTokenInsertParams{Hash: secret.Hash(token), KeyID: key.ID, ExpiresAt: tx.Now().Add(life)})
}

func authenticateToken(ctx context.Context, q store.Session, kind api.KeyKind, hash []byte) (*Caller, error) {
	found, err := q.AccessTokenAuthenticate(ctx, db.AccessTokenAuthenticateParams{Hash: hash, Kind: kind, Now: q.Now()})
	if store.Missing(err) {
		return nil, refusal.New(tools.Unauthorized)
	}
	if err != nil {
		return nil, err
	}
	return callerOf(found.Space, found.Key), touch(ctx, q, found.Key)
}

// DismissHuman ends all that a space's human has opened, or could still open. space is locked.
func DismissHuman(ctx context.Context, tx *store.Tx, space Space) error {
	return errors.Join(tx.TicketDeleteBySpace(ctx, space.ID), tx.ConsentDeleteBySpace(ctx, space.ID), tx.KeyDeleteHumans(ctx, space.ID))
}

// Prune forgets the tickets, consents, sessions and connections that have run out.
func Prune(ctx context.Context, q store.Session) error {
	return errors.Join(q.TicketPrune(ctx, q.Now()), q.ConsentPrune(ctx, q.Now()), q.AccessTokenPrune(ctx, q.Now()), q.KeyPrune(ctx, q.Now()))
}
