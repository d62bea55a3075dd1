package app

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/x509"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/postgres"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/backup"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// What the data folder holds.
const (
	keyFile        = "secret.key"
	postgresFolder = "postgres"
)

// Options replace parts of the outside world, for tests. The zero value is the real one.
type Options struct {
	Clock   clock.Clock
	RootCAs *x509.CertPool
	MXPort  int
}

// base is what the server and the operator's commands both stand on.
type base struct {
	Config *config.Config
	DB     *store.DB
	freeze *backup.Freeze
	log    *slog.Logger
	stops  []func() // run last first
}

// startPostgres is postgres.Start for the server, and postgres.Attach for a command that runs beside it.
type startPostgres func(ctx context.Context, dir string, log *slog.Logger) (*postgres.Server, error)

func (b *base) onStop(stop func()) { b.stops = append(b.stops, stop) }

// Stop undoes the start, in reverse order. A second call does nothing.
func (b *base) Stop() {
	for _, stop := range slices.Backward(b.stops) {
		stop()
	}
	b.stops = nil
}

// open readies the secret key and the database.
func (b *base) open(ctx context.Context, opts Options, start startPostgres) (err error) {
	cfg, url := b.Config, b.Config.DatabaseURL
	if url == "" {
		if url, err = b.embed(ctx, start); err != nil {
			return err
		}
	}
	if err := store.NewMigrator(url, b.log).Up(ctx); err != nil {
		return err
	}
	if err := b.dial(ctx, url, cmp.Or[clock.Clock](opts.Clock, clock.System{})); err != nil {
		return err
	}
	if err := b.ensureKey(ctx); err != nil {
		return err
	}
	server, err := b.DB.ServerInit(ctx, db.ServerInitParams{Mode: cfg.Mode(), KeyCheck: keyCheck(cfg.Keys)})
	if err != nil {
		return fmt.Errorf("read the database: %w", err)
	}
	b.freeze = backup.NewFreeze(b.DB, server, b.log)
	return b.fit(server, opts)
}

// embed runs our own PostgreSQL, which keeps one database for each mode.
func (b *base) embed(ctx context.Context, start startPostgres) (url string, err error) {
	if err := makeDataDir(b.Config); err != nil {
		return "", err
	}
	server, err := b.run(ctx, start, filepath.Join(b.Config.DataDir, postgresFolder))
	if err != nil {
		return "", err
	}
	return server.URL(b.Config.Mode()), server.EnsureDatabase(ctx, b.Config.Mode())
}

func (b *base) run(ctx context.Context, start startPostgres, dir string) (*postgres.Server, error) {
	server, err := start(ctx, dir, b.log)
	if err != nil {
		return nil, err
	}
	b.onStop(func() {
		if err := server.Stop(); err != nil {
			b.log.Warn("PostgreSQL did not stop cleanly", "error", err)
		}
	})
	return server, nil
}

func (b *base) dial(ctx context.Context, url string, clk clock.Clock) (err error) {
	if b.DB, err = store.Open(ctx, url, clk, b.log); err == nil {
		b.onStop(b.DB.Close)
	}
	return err
}

// fit refuses a database of the other mode, whose test mail would really leave, or of another key, and opens its bucket.
func (b *base) fit(server db.Server, opts Options) (err error) {
	switch {
	case server.Mode != b.Config.Mode():
		return fmt.Errorf("FACTEUR_DATABASE_URL: this database belongs to a %s server, and the settings make this one %s", server.Mode, b.Config.Mode())
	case !hmac.Equal(server.KeyCheck, keyCheck(b.Config.Keys)):
		return wrongKey(b.Config)
	}
	if b.DB.Bucket, err = thread.OpenBucket(b.Config, server, opts.RootCAs); b.DB.Bucket != nil {
		b.onStop(b.DB.Bucket.Close)
	}
	return err
}

// Others can pass through but not list: as root, PostgreSQL runs as another user.
func makeDataDir(cfg *config.Config) error {
	err := os.MkdirAll(cfg.DataDir, 0o711) //nolint:gosec // see above
	if info, missing := os.Stat(cfg.DataDir); missing == nil && err == nil && os.Geteuid() == 0 {
		err = os.Chmod(cfg.DataDir, info.Mode()|0o011)
	}
	if err != nil {
		return fmt.Errorf("FACTEUR_DATA_DIR: %w", err)
	}
	return nil
}
