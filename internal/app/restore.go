package app

import (
	"cmp"
	"context"
	"crypto/hmac"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/durable"
	"github.com/facteur-mail/facteur/internal/platform/postgres"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/backup"
)

// Restore fills an empty data folder, or an empty outside database, from a backup of this release or an earlier one.
// If it fails, it can be run again.
func Restore(ctx context.Context, cfg *config.Config, log *slog.Logger, path string) (backup.Manifest, error) {
	archive, err := backup.Open(ctx, path)
	if err != nil {
		return backup.Manifest{}, err
	}
	defer archive.Close()
	r := &restoring{base{Config: cfg, log: log}, archive}
	defer r.Stop()
	return archive.Manifest, r.restore(ctx)
}

type restoring struct {
	base
	archive *backup.Archive
}

func (r *restoring) restore(ctx context.Context) error {
	cfg, fill := r.Config, r.fillFolder
	if r.archive.Mode != cfg.Mode() {
		return fmt.Errorf("this is the backup of a %s server, and the settings make this one %s; use the same settings as serve", r.archive.Mode, cfg.Mode())
	}
	if cfg.DatabaseURL != "" {
		fill = func(ctx context.Context) error { return r.fillDatabase(ctx, cfg.DatabaseURL) }
	} else if err := checkEmptyFolder(cfg.DataDir); err != nil {
		return err
	}
	needsFile, err := r.checkKey()
	if err != nil {
		return err
	}
	if !needsFile {
		return fill(ctx)
	}
	if err := writeKey(cfg, r.archive.SecretKey); err != nil { // first, so that the database is never without it
		return err
	}
	if err := fill(ctx); err != nil {
		return errors.Join(err, os.Remove(keyPath(cfg)))
	}
	return nil
}

// checkKey checks the key that the server would use, and reports whether that is the archive's.
func (r *restoring) checkKey() (needsFile bool, err error) {
	key, err := readKey(r.Config)
	if needsFile = errors.Is(err, fs.ErrNotExist); err != nil && !needsFile {
		return false, err
	}
	keys, err := secret.NewKeyring(cmp.Or(key, r.archive.SecretKey))
	switch {
	case err != nil || hmac.Equal(keyCheck(keys), r.archive.KeyCheck):
		return needsFile, err
	case r.archive.SecretKey == "":
		return false, errors.New("FACTEUR_SECRET_KEY: set it to the former server's, which is not in the backup")
	}
	return false, errors.New("FACTEUR_SECRET_KEY: the backup has its own key; unset this one, or choose a data folder with no " + keyFile)
}

func checkEmptyFolder(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() != "lost+found" { // of a new volume
			return fmt.Errorf("FACTEUR_DATA_DIR: %s is not empty: it holds %s", dir, entry.Name())
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// fillFolder builds the embedded database aside, and gives it its name once it is whole.
func (r *restoring) fillFolder(ctx context.Context) error {
	if err := makeDataDir(r.Config); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(r.Config.DataDir, "unfinished-restore-*")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft) //nolint:errcheck // it has usually been renamed
	embedded, err := r.run(ctx, postgres.Attach, draft)
	if err == nil {
		err = embedded.EnsureDatabase(ctx, r.archive.Mode)
	}
	if err == nil {
		err = r.fillDatabase(ctx, embedded.URL(r.archive.Mode))
	}
	if r.Stop(); err != nil {
		return err
	}
	return durable.Rename(draft, filepath.Join(r.Config.DataDir, postgresFolder))
}

func (r *restoring) fillDatabase(ctx context.Context, url string) error {
	if err := r.dial(ctx, url, clock.System{}); err != nil {
		return err
	}
	return r.archive.Restore(ctx, r.DB, store.NewMigrator(url, r.log))
}
