package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/durable"
	"github.com/facteur-mail/facteur/internal/platform/postgres"
	"github.com/facteur-mail/facteur/internal/service/backup"
)

// Backup writes the server to a new, private file, whole or not at all. It works beside a running server or without one.
func Backup(ctx context.Context, cfg *config.Config, log *slog.Logger, path string) (backup.Manifest, error) {
	if _, err := os.Lstat(path); err == nil {
		return backup.Manifest{}, fmt.Errorf("%s exists; a backup replaces nothing", path)
	}
	b := &base{Config: cfg, log: log}
	defer b.Stop()
	if err := b.openAsItIs(ctx); err != nil {
		return backup.Manifest{}, err
	}
	key, err := readKey(cfg)
	if err != nil {
		return backup.Manifest{}, err
	}
	if cfg.SecretKey != "" { // the operator keeps it apart
		key = ""
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".unfinished-*")
	if err != nil {
		return backup.Manifest{}, err
	}
	defer os.Remove(draft.Name()) //nolint:errcheck // it has usually been renamed
	manifest, err := backup.Write(ctx, b.DB, key, draft)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return manifest, err
	}
	return manifest, durable.Rename(draft.Name(), path)
}

// openAsItIs is open, but creates and migrates nothing: wrong settings must not yield the backup of an empty server.
func (b *base) openAsItIs(ctx context.Context) error {
	cfg, url := b.Config, b.Config.DatabaseURL
	noServer := func(cause error) error {
		return fmt.Errorf("no %s server to back up; use the same settings as serve: %w", cfg.Mode(), cause)
	}
	if err := b.useKey(); err != nil {
		return noServer(err)
	}
	if url == "" {
		dir := filepath.Join(cfg.DataDir, postgresFolder)
		if _, err := os.Stat(dir); err != nil {
			return noServer(err)
		}
		embedded, err := b.run(ctx, postgres.Attach, dir)
		if err != nil {
			return err
		}
		url = embedded.URL(cfg.Mode())
	}
	if err := b.dial(ctx, url, clock.System{}); err != nil {
		return err
	}
	server, err := b.DB.ServerGet(ctx)
	if err != nil {
		return noServer(err)
	}
	return b.fit(server, Options{})
}
