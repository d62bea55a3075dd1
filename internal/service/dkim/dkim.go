// Package dkim keeps the signing keys of the shared domain and of the spaces' own, encrypted.
package dkim

import (
	"context"
	"fmt"
	"sync"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/auth"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

const (
	sealPurpose = "DKIM keys"
	cacheSize   = 1000 // domains whose keys stay parsed
)

// Keyring gives out signing keys.
type Keyring struct {
	db  *store.DB
	cfg *config.Config

	making sync.Mutex // the shared domain's keys, which takes a while

	mu     sync.Mutex
	parsed map[id.Domain][]auth.Key // under the zero id, the shared domain's; keys never change under one id
}

// NewKeyring returns a Keyring.
func NewKeyring(database *store.DB, cfg *config.Config) *Keyring {
	return &Keyring{db: database, cfg: cfg, parsed: map[id.Domain][]auth.Key{}}
}

// Sign signs a message for its From domain. Mail from a domain that is not hosted here, which is an attached
// mailbox's, is returned as it is: its provider signs it.
func (k *Keyring) Sign(ctx context.Context, raw []byte, domain string) ([]byte, error) {
	var hosted db.Domain
	if domain != k.cfg.Domain {
		var err error
		if hosted, err = k.db.DomainOwned(ctx, domain); err != nil || hosted.Status == api.DomainStatusPending {
			return raw, store.IgnoreMissing(err)
		}
	}
	keys, err := k.Keys(ctx, hosted.ID)
	if err != nil {
		return nil, err
	}
	return auth.Sign(raw, domain, keys)
}

// Keys returns a domain's keys or, for the zero id, the shared domain's, which the first call makes.
func (k *Keyring) Keys(ctx context.Context, domain id.Domain) ([]auth.Key, error) {
	k.mu.Lock()
	keys, found := k.parsed[domain]
	k.mu.Unlock() // or one space's wait for the database would stop everyone's signing
	if found {
		return keys, nil
	}
	sealed, err := k.sealed(ctx, domain)
	if err != nil {
		return nil, fmt.Errorf("read DKIM keys: %w", err)
	}
	if keys, err = k.open(sealed); err != nil {
		return nil, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.parsed) >= cacheSize {
		clear(k.parsed)
	}
	k.parsed[domain] = keys
	return keys, nil
}

func (k *Keyring) sealed(ctx context.Context, domain id.Domain) ([]byte, error) {
	if !domain.IsZero() {
		return k.db.DKIMKeysOfDomain(ctx, domain)
	}
	k.making.Lock()
	defer k.making.Unlock()
	sealed, err := k.db.DKIMKeysOfServer(ctx, k.cfg.Domain)
	if !store.Missing(err) {
		return sealed, err
	}
	keys, err := auth.GenerateKeys()
	if err != nil {
		return nil, err
	}
	if err := Store(ctx, k.db.Session, k.cfg, domain, k.cfg.Domain, keys); err != nil {
		return nil, err
	}
	return k.db.DKIMKeysOfServer(ctx, k.cfg.Domain) // another node's, if it was first
}

type storedKey struct {
	Selector string `json:"selector"`
	PKCS8    []byte `json:"pkcs8"`
}

// Store keeps a domain's keys, unless it has some.
func Store(ctx context.Context, q store.Session, cfg *config.Config, domain id.Domain, name string, keys []auth.Key) error {
	stored := make([]storedKey, len(keys))
	for i, key := range keys {
		der, err := key.Marshal()
		if err != nil {
			return err
		}
		stored[i] = storedKey{key.Selector, der}
	}
	sealed, err := cfg.Keys.Seal(sealPurpose, stored)
	if err != nil {
		return err
	}
	return q.DKIMKeysInsert(ctx, db.DKIMKeysInsertParams{DomainID: domain, Name: name, Sealed: sealed})
}

func (k *Keyring) open(sealed []byte) ([]auth.Key, error) {
	var stored []storedKey
	err := k.cfg.Keys.Open(sealPurpose, sealed, &stored)
	keys := make([]auth.Key, len(stored))
	for i := 0; i < len(stored) && err == nil; i++ {
		keys[i], err = auth.ParseKey(stored[i].Selector, stored[i].PKCS8)
	}
	return keys, err
}
