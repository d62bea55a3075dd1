package credential

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/notice"
	"github.com/facteur-mail/facteur/internal/service/space"
)

const maxKeys = 20

// Each new secret mails the human.
var issues = limit.Acts{Act: "issue key", Count: 50, Per: clock.Day}

// ListKeys implements list_keys.
func (t Tools) ListKeys(ctx context.Context, _ api.ListKeysRequestObject) (api.ListKeysResponseObject, error) {
	caller := access.From(ctx)
	live, err := list(ctx, t.DB.Session, caller)
	if err != nil {
		return nil, err
	}
	items, err := views(ctx, t.DB.Session, caller, live...)
	return api.ListKeys200JSONResponse{Items: items}, err
}

// CreateKey implements create_key.
func (t Tools) CreateKey(ctx context.Context, req api.CreateKeyRequestObject) (api.CreateKeyResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	grant := access.Grant{Name: args.Name, InboxIDs: opt.Value(args.InboxIds), DailyCap: args.DailyCap}
	for _, permission := range *args.Permissions {
		grant.Permissions = append(grant.Permissions, api.Permission(permission))
	}
	var err error
	if grant.ExpiresAt, err = t.readExpiry(caller, args.ExpiresAt); err != nil {
		return nil, err
	}
	issued, err := t.Issue(ctx, caller, grant)
	return api.CreateKey200JSONResponse(issued), err
}

// Issue creates a key in the caller's space, and tells the human.
func (t Tools) Issue(ctx context.Context, caller *access.Caller, grant access.Grant) (api.IssuedKey, error) {
	grant.Name, grant.Permissions = strings.TrimSpace(grant.Name), opt.Distinct(grant.Permissions)
	if grant.Name == "" { // the journal and the notices know an access by its name
		return api.IssuedKey{}, refusal.Invalid("name", "blank")
	}
	return store.Result(ctx, t.DB, func(tx *store.Tx) (api.IssuedKey, error) {
		live, err := lockAndList(ctx, tx, caller)
		if err != nil {
			return api.IssuedKey{}, err
		}
		if len(access.OfKind(live, api.KeyKindKey)) >= maxKeys {
			return api.IssuedKey{}, refusal.New(tools.KeyLimit, "limit", maxKeys)
		}
		if access.NameTaken(live, grant.Name) {
			return api.IssuedKey{}, refusal.New(tools.KeyNameTaken, "name", grant.Name)
		}
		if err := checkScope(ctx, tx.Session, caller, grant.InboxIDs); err != nil {
			return api.IssuedKey{}, err
		}
		key, token, err := access.IssueKey(ctx, tx, caller.Space, grant)
		if err != nil {
			return api.IssuedKey{}, err
		}
		return t.announce(ctx, tx, caller, journal.KeyCreated, key, token)
	})
}

// RotateKey implements rotate_key.
func (t Tools) RotateKey(ctx context.Context, req api.RotateKeyRequestObject) (api.RotateKeyResponseObject, error) {
	caller := access.From(ctx)
	expiry, err := t.readExpiry(caller, req.Body.ExpiresAt)
	if err != nil {
		return nil, err
	}
	issued, err := store.Result(ctx, t.DB, func(tx *store.Tx) (api.IssuedKey, error) {
		key, err := lockKey(ctx, tx, caller, req.Body.KeyID)
		if err != nil {
			return api.IssuedKey{}, err
		}
		// Or one access could act as another, and approve what a guard holds against it.
		if key.Kind != api.KeyKindKey || slices.Contains(key.Permissions, api.PermissionApprove) && key.ID != caller.Key.ID {
			return api.IssuedKey{}, refusal.New(tools.Forbidden).Worded("rotation")
		}
		key.ExpiresAt = cmp.Or(expiry, key.ExpiresAt)
		token, err := access.RotateKey(ctx, tx, &key)
		if err != nil {
			return api.IssuedKey{}, err
		}
		return t.announce(ctx, tx, caller, journal.KeyRotated, key, token)
	})
	return api.RotateKey200JSONResponse(issued), err
}

// RevokeKey implements revoke_key.
func (t Tools) RevokeKey(ctx context.Context, req api.RevokeKeyRequestObject) (api.RevokeKeyResponseObject, error) {
	caller := access.From(ctx)
	if req.Body.KeyID == caller.Key.ID {
		return nil, refusal.New(tools.OwnAccess)
	}
	key, err := store.Result(ctx, t.DB, func(tx *store.Tx) (db.Key, error) {
		key, err := lockKey(ctx, tx, caller, req.Body.KeyID)
		if err != nil {
			return key, err
		}
		journal.Record(tx, caller.Space, caller.Actor(), journal.Entry{Kind: journal.KeyRevoked, Detail: key.Name})
		return key, access.RevokeKey(ctx, tx, key)
	})
	return api.RevokeKey200JSONResponse{Revoked: key.ID, Name: key.Name, Kind: key.Kind}, err
}

func (t Tools) announce(ctx context.Context, tx *store.Tx, caller *access.Caller, kind journal.Kind, key db.Key, token string) (api.IssuedKey, error) {
	if err := space.Throttle(ctx, tx, t.Config, caller, issues); err != nil {
		return api.IssuedKey{}, err
	}
	journal.Record(tx, caller.Space, caller.Actor(), journal.Entry{Kind: kind, Detail: key.Name})
	notice.Tell(tx, caller.Space, string(kind), "name", key.Name, "permissions", key.Permissions, "by", caller.Key.Name)
	shown, err := views(ctx, tx.Session, caller, key)
	if err != nil {
		return api.IssuedKey{}, err
	}
	return api.IssuedKey{APIKey: token, Key: shown[0], MCPURL: t.Config.Link("/mcp")}, nil
}

func (t Tools) readExpiry(caller *access.Caller, typed *string) (*time.Time, error) {
	expiry, err := caller.Space.ReadTime("expires_at", typed)
	if expiry != nil && !expiry.After(t.DB.Now()) {
		return nil, refusal.Invalid("expires_at", "past")
	}
	return expiry, err
}

func checkScope(ctx context.Context, q store.Session, caller *access.Caller, scope []id.Inbox) error {
	boxes, err := caller.OpenInboxes(ctx, q, nil)
	live := access.IDs(access.Live(boxes))
	if err == nil && slices.ContainsFunc(scope, func(inbox id.Inbox) bool { return !slices.Contains(live, inbox) }) {
		return access.NotFound()
	}
	return err
}

func list(ctx context.Context, q store.Session, caller *access.Caller) ([]db.Key, error) {
	return q.KeyList(ctx, db.KeyListParams{SpaceID: caller.Space.ID, Now: q.Now()})
}

func lockAndList(ctx context.Context, tx *store.Tx, caller *access.Caller) ([]db.Key, error) {
	if _, err := access.LockSpace(ctx, tx, caller.Space.ID); err != nil {
		return nil, err
	}
	return list(ctx, tx.Session, caller)
}

func lockKey(ctx context.Context, tx *store.Tx, caller *access.Caller, wanted id.Key) (db.Key, error) {
	live, err := lockAndList(ctx, tx, caller)
	if i := slices.IndexFunc(live, func(key db.Key) bool { return key.ID == wanted }); i >= 0 {
		return live[i], nil
	}
	return db.Key{}, cmp.Or(err, access.NotFound())
}

func views(ctx context.Context, q store.Session, caller *access.Caller, keys ...db.Key) ([]api.Key, error) {
	s := caller.Space
	boxes, err := s.Inboxes(ctx, q)
	items := make([]api.Key, len(keys))
	for i, key := range keys {
		items[i] = api.Key{
			ID: key.ID, Name: key.Name, Kind: key.Kind, Prefix: opt.NonZero(key.Prefix), Permissions: key.Permissions, Inboxes: "all",
			DailyCap: key.DailyCap, Current: key.ID == caller.Key.ID, CreatedAt: s.Instant(key.CreatedAt),
			LastUsedAt: s.InstantOrNil(key.LastUsedAt), ExpiresAt: s.InstantOrNil(key.ExpiresAt),
		}
		if key.Kind == api.KeyKindConnection { // which ends when the human changes
			items[i].HumanEmail = s.MaskedHuman()
		}
		if key.InboxIDs != nil {
			addresses := []string{}
			for _, box := range boxes {
				if slices.Contains(key.InboxIDs, box.ID) {
					addresses = append(addresses, box.Address)
				}
			}
			items[i].Inboxes = addresses
		}
	}
	return items, err
}
