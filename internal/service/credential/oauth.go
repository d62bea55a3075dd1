package credential

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/netguard"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/notice"
)

// Clients connect afresh without revoking, so past the bound the longest idle connection makes room.
const maxConnections = 20

// OAuth makes and ends connections.
type OAuth struct {
	DB     *store.DB
	Config *config.Config
	Web    *netguard.HTTPClient // fetches what clients publish about themselves
}

// Consent records that a signed-in human lets a client in, and returns the authorization code.
func (d OAuth) Consent(ctx context.Context, human *access.Caller, client OAuthClient, redirect Redirect, challenge string) (string, error) {
	return store.Result(ctx, d.DB, func(tx *store.Tx) (string, error) {
		s, err := access.LockSpace(ctx, tx, human.Space.ID)
		if err != nil {
			return "", err
		}
		if err := human.StillValid(ctx, tx.Session); err != nil { // the space may just have changed hands
			return "", err
		}
		return access.RecordConsent(ctx, tx, s, db.Consent{ClientID: client.ID, ClientName: client.Name, RedirectUri: redirect.URI, Challenge: challenge})
	})
}

// Exchange spends an authorization code on a new connection. OAuth 2.1 lets redirectURI be empty. A second use that
// is otherwise right ends that connection (RFC 6749 §4.1.2).
func (d OAuth) Exchange(ctx context.Context, clientID, code, verifier, redirectURI string) (access.Tokens, error) {
	return d.grant(ctx, clientID, func(tx *store.Tx) (none access.Tokens, err error) {
		s, consent, err := access.LockConsent(ctx, tx, code)
		if err != nil {
			return none, err
		}
		proof := base64.RawURLEncoding.EncodeToString(secret.Hash(verifier)) // RFC 7636 §4.6
		if consent.ClientID != clientID || consent.Challenge != proof || cmp.Or(redirectURI, consent.RedirectUri) != consent.RedirectUri {
			return none, NewOAuthError(InvalidGrant, "client_id, code_verifier or redirect_uri is not that of the code")
		}
		if consent.KeyID.IsZero() {
			return d.connect(ctx, tx, s, consent)
		}
		key, err := tx.KeyGet(ctx, db.KeyGetParams{ID: consent.KeyID, Now: tx.Now()})
		if err != nil {
			return none, access.OrNotFound(err)
		}
		return none, cutOff(ctx, tx, s, key)
	})
}

// Refresh trades a refresh token for new tokens. One that was already traded ends its connection, since either its
// holder or the holder of the new one is a thief (RFC 9700 §4.14.2).
func (d OAuth) Refresh(ctx context.Context, clientID, token string) (access.Tokens, error) {
	return d.grant(ctx, clientID, func(tx *store.Tx) (none access.Tokens, err error) {
		connection, current, err := access.LockRefreshToken(ctx, tx, d.Config.Keys, clientID, token)
		if err != nil {
			return none, err
		}
		if !current {
			return none, cutOff(ctx, tx, connection.Space, connection.Key)
		}
		return access.RenewConnection(ctx, tx, d.Config.Keys, connection.Key, clientID)
	})
}

// grant runs work, which refuses with not_found, or with no tokens and no error when what it has done must stand.
func (d OAuth) grant(ctx context.Context, clientID string, work func(*store.Tx) (access.Tokens, error)) (access.Tokens, error) {
	tokens, err := store.Result(ctx, d.DB, func(tx *store.Tx) (access.Tokens, error) {
		tokens, err := work(tx)
		if err != nil {
			return access.Tokens{}, err
		}
		return tokens, tx.ClientTouch(ctx, db.ClientTouchParams{ID: clientID, Now: tx.Now()})
	})
	if access.IgnoreNotFound(err) == nil && tokens.Access == "" {
		return tokens, NewOAuthError(InvalidGrant, "the grant is unknown, used, expired or revoked")
	}
	return tokens, err
}

// Revoke ends the connection of an access or refresh token. An unknown token is no error (RFC 7009 §2.2).
func (d OAuth) Revoke(ctx context.Context, clientID, token string) error {
	return d.DB.InTx(ctx, func(tx *store.Tx) error {
		connection, err := access.AuthenticateConnection(ctx, tx.Session, token)
		if refusal.Is(err, tools.Unauthorized) {
			connection, _, err = access.LockRefreshToken(ctx, tx, d.Config.Keys, clientID, token)
		} else if err == nil {
			_, err = access.LockSpace(ctx, tx, connection.Space.ID)
		}
		if err != nil {
			return access.IgnoreNotFound(err)
		}
		return disconnect(ctx, tx, connection.Space, connection.Key, connection.Actor())
	})
}

func (d OAuth) connect(ctx context.Context, tx *store.Tx, s access.Space, consent db.Consent) (none access.Tokens, err error) {
	live, err := tx.KeyList(ctx, db.KeyListParams{SpaceID: s.ID, Now: tx.Now()})
	if err != nil {
		return none, err
	}
	if connections := access.OfKind(live, api.KeyKindConnection); len(connections) >= maxConnections {
		idlest := slices.MinFunc(connections, func(a, b db.Key) int { return lastSeen(a).Compare(lastSeen(b)) })
		if err := disconnect(ctx, tx, s, idlest, access.Server()); err != nil {
			return none, err
		}
	}
	name := consent.ClientName
	for n := 2; access.NameTaken(live, name); n++ {
		name = fmt.Sprintf("%s (%d)", consent.ClientName, n)
	}
	connection, tokens, err := access.OpenConnection(ctx, tx, d.Config.Keys, s, consent, name)
	if err != nil {
		return none, err
	}
	journal.Record(tx, s, connection.Actor(), journal.Entry{Kind: journal.ConnectionCreated, Detail: name})
	redirect, _ := parseRedirect(consent.RedirectUri) // which passed before the consent
	notice.Tell(tx, s, "connection.created", "name", name, "destination", redirect.Destination())
	return tokens, nil
}

func lastSeen(key db.Key) time.Time { return opt.Or(key.LastUsedAt, key.CreatedAt) }

func disconnect(ctx context.Context, tx *store.Tx, s access.Space, key db.Key, by access.Actor) error {
	journal.Record(tx, s, by, journal.Entry{Kind: journal.KeyRevoked, Detail: key.Name})
	return access.RevokeKey(ctx, tx, key)
}

// cutOff ends a connection whose single-use secret has been used twice.
func cutOff(ctx context.Context, tx *store.Tx, s access.Space, key db.Key) error {
	if err := disconnect(ctx, tx, s, key, access.Server()); err != nil {
		return err
	}
	notice.Tell(tx, s, "connection.compromised", "name", key.Name)
	return nil
}

// The error codes of RFC 6749 §4.1.2.1 and §5.2, RFC 7591 §3.2.2 and RFC 8707 §2.
const (
	InvalidRequest          = "invalid_request"
	InvalidClient           = "invalid_client"
	InvalidGrant            = "invalid_grant"
	InvalidTarget           = "invalid_target"
	InvalidRedirectURI      = "invalid_redirect_uri"
	InvalidClientMetadata   = "invalid_client_metadata"
	UnsupportedGrantType    = "unsupported_grant_type"
	UnsupportedResponseType = "unsupported_response_type"
	AccessDenied            = "access_denied"
	TemporarilyUnavailable  = "temporarily_unavailable"
)

// OAuthError is a refusal in OAuth's terms. Its description is for a client's developer, and the RFCs keep it to ASCII.
type OAuthError struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

// NewOAuthError returns an OAuthError.
func NewOAuthError(code, description string) error { return &OAuthError{code, description} }

func (e *OAuthError) Error() string { return e.Code + ": " + e.Description }
