package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/durable"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// ensureKey is useKey, but makes the key of a new database. One that has served never gets another: it would not fit,
// and its file would pass for the lost one.
func (b *base) ensureKey(ctx context.Context) error {
	if err := b.useKey(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	_, err := b.DB.ServerGet(ctx)
	if store.Missing(err) {
		err = writeKey(b.Config, secret.NewServerKey())
	}
	if err != nil {
		return err
	}
	if err = b.useKey(); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is missing, and this database cannot be used without its key. %s", keyPath(b.Config), keyRemedy)
	}
	return err
}

const keyRemedy = "Copy " + keyFile + " from the first node's data folder, or set FACTEUR_SECRET_KEY to the key that the database " +
	"was first used with. A backup holds a generated key too: it is secret_key, in the archive's facteur-backup.json"

// useKey derives the keyring from the secret key.
func (b *base) useKey() error {
	key, err := readKey(b.Config)
	if err == nil {
		b.Config.Keys, err = secret.NewKeyring(key)
	}
	return err
}

// wrongKey says that the key is not the database's.
func wrongKey(cfg *config.Config) error {
	source := "FACTEUR_SECRET_KEY"
	if cfg.SecretKey == "" {
		source = keyPath(cfg)
	}
	return fmt.Errorf("%s is not this database's key. %s", source, keyRemedy)
}

// keyCheck tells a secret key from another without giving it away.
func keyCheck(keys *secret.Keyring) []byte { return keys.MAC("key check", "") }

func keyPath(cfg *config.Config) string { return filepath.Join(cfg.DataDir, keyFile) }

// readKey returns the key that is set, or else the data folder's. With neither, the error is fs.ErrNotExist.
func readKey(cfg *config.Config) (string, error) {
	if cfg.SecretKey != "" {
		return cfg.SecretKey, nil
	}
	stored, err := os.ReadFile(keyPath(cfg))
	key := strings.TrimSpace(string(stored))
	if err == nil && len(key) < secret.MinKeyLength {
		err = fmt.Errorf("%s is too short to be a key", keyPath(cfg))
	}
	if err != nil {
		return "", fmt.Errorf("FACTEUR_DATA_DIR: %w", err)
	}
	return key, nil
}

// writeKey creates the private file whole or not at all, and yields to another process that got there first.
func writeKey(cfg *config.Config, key string) error {
	if err := makeDataDir(cfg); err != nil {
		return err
	}
	draft, err := os.CreateTemp(cfg.DataDir, ".new-*")
	if err != nil {
		return fmt.Errorf("FACTEUR_DATA_DIR: %w", err)
	}
	defer os.Remove(draft.Name()) //nolint:errcheck // a leftover is harmless
	_, err = draft.WriteString(key + "\n")
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), keyPath(cfg)); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return durable.SyncDir(cfg.DataDir)
}
