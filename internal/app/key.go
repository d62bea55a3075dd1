package app

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/secret"
)

// secretKey returns the key that is set, or else the data folder's, which the first start makes.
func secretKey(cfg *config.Config) (string, error) {
	if cfg.SecretKey != "" {
		return cfg.SecretKey, nil
	}
	path := filepath.Join(cfg.DataDir, keyFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := errors.Join(makeDataDir(cfg), writeOnce(path, secret.NewServerKey()+"\n")); err != nil {
			return "", err
		}
	}
	return readKeyFile(cfg)
}

func readKeyFile(cfg *config.Config) (string, error) {
	path := filepath.Join(cfg.DataDir, keyFile)
	stored, err := os.ReadFile(path)
	key := strings.TrimSpace(string(stored))
	if err == nil && len(key) < secret.MinKeyLength {
		err = fmt.Errorf("%s is too short to be a key", path)
	}
	if err != nil {
		return "", fmt.Errorf("FACTEUR_DATA_DIR: %w", err)
	}
	return key, nil
}

// keyCheck tells a secret key from another without giving it away.
func keyCheck(keys *secret.Keyring) []byte { return keys.MAC("key check", "") }

// writeOnce creates a private file whole or not at all, and yields to another process that got there first.
func writeOnce(path, text string) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name()) //nolint:errcheck // a leftover is harmless
	_, err = draft.WriteString(text)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
