package access

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// Grant is what a new key may do.
type Grant struct {
	Name        string
	Permissions []api.Permission
	InboxIDs    []id.Inbox // nil: every inbox
	DailyCap    *int
	ExpiresAt   *time.Time
}

// AgentPermissions is all that an agent's key can hold.
func AgentPermissions() []api.Permission {
	return []api.Permission{api.PermissionSend, api.PermissionRead, api.PermissionManageInboxes}
}

// HumanPermissions is every permission.
func HumanPermissions() []api.Permission { return append(AgentPermissions(), api.PermissionApprove) }

// OfKind returns the keys of one kind.
func OfKind(keys []db.Key, kind api.KeyKind) []db.Key {
	return slices.DeleteFunc(slices.Clone(keys), func(key db.Key) bool { return key.Kind != kind })
}

// NameTaken reports whether one of the keys has a name, by which the journal and the notices know it.
func NameTaken(keys []db.Key, name string) bool {
	return slices.ContainsFunc(keys, func(key db.Key) bool { return strings.EqualFold(key.Name, name) })
}

// IssueKey stores a new key and returns it with its secret, which is kept nowhere.
func IssueKey(ctx context.Context, tx *store.Tx, space Space, grant Grant) (db.Key, string, error) {
	key := db.Key{
		ID: id.New[id.Key](), SpaceID: space.ID, Name: grant.Name, Kind: api.KeyKindKey, Permissions: grant.Permissions,
		InboxIDs: grant.InboxIDs, DailyCap: grant.DailyCap, CreatedAt: tx.Now(), ExpiresAt: grant.ExpiresAt,
	}
	token := newSecret(&key)
	return key, token, tx.KeyInsert(ctx, db.KeyInsertParams(key))
}

// RotateKey gives a key a new secret, and stores its expiry as it stands.
func RotateKey(ctx context.Context, tx *store.Tx, key *db.Key) (string, error) {
	token := newSecret(key)
	return token, tx.KeyRotate(ctx, db.KeyRotateParams{ID: key.ID, Hash: key.Hash, Prefix: key.Prefix, ExpiresAt: key.ExpiresAt})
}

// RevokeKey ends a key.
func RevokeKey(ctx context.Context, tx *store.Tx, key db.Key) error { return tx.KeyDelete(ctx, key.ID) }

func newSecret(key *db.Key) string {
	token := secret.NewAPIKey()
	key.Hash, key.Prefix = secret.Hash(token), token[:secret.PrefixLength]
	return token
}
