package store

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/schema"
)

const (
	// Other nodes' queries queue behind a migration that waits for a table. Autovacuum gives way after a second.
	lockTimeout    = 2 * time.Second
	migrationTries = 30 // two minutes, with the pauses
	turnPoll       = 100 * time.Millisecond
)

// Migrator migrates a database. Nodes that start together take turns.
type Migrator struct {
	URL         string
	Log         *slog.Logger
	Files       fs.FS
	LockTimeout time.Duration // the longest wait for a lock, and the pause before the next try
	Tries       int
}

// NewMigrator returns a migrator with this release's migrations.
func NewMigrator(url string, log *slog.Logger) Migrator {
	return Migrator{URL: url, Log: log, Files: schema.Files, LockTimeout: lockTimeout, Tries: migrationTries}
}

// Migrate brings a database up to date, and logs nothing.
func Migrate(ctx context.Context, url string) error {
	return NewMigrator(url, slog.New(slog.DiscardHandler)).Up(ctx)
}

// Latest returns the version that Up leads to.
func (m Migrator) Latest() Version { return latestOf(m.Files) }

// Up brings the database up to date.
func (m Migrator) Up(ctx context.Context) error { return m.UpTo(ctx, m.Latest()) }

// UpTo applies the migrations up to target that the database lacks. After a failure it can be called again.
func (m Migrator) UpTo(ctx context.Context, target Version) error {
	config, err := parseURL(m.URL)
	if err != nil {
		return err
	}
	if err := requireSessions(ctx, config.ConnConfig); err != nil {
		return err
	}
	config.AfterConnect = m.prepare
	for try := 1; ; try++ {
		err := m.takeTurn(ctx, config, target)
		if !LockedOut(err) {
			return err
		}
		if try >= m.Tries {
			return fmt.Errorf("a long transaction, such as a backup, held up the migration %d times; start again once it has ended: %w", try, err)
		}
		m.Log.WarnContext(ctx, "a migration could not get a lock; trying again", "try", try, "of", m.Tries, "error", err)
		if !clock.Sleep(ctx, m.LockTimeout) {
			return ctx.Err()
		}
	}
}

// prepare lets a migration take as long as it needs, whatever the database's own settings, except to wait for a lock.
func (m Migrator) prepare(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, fmt.Sprintf("SET lock_timeout = %d; SET statement_timeout = 0; SET idle_session_timeout = 0", m.LockTimeout.Milliseconds()))
	return err
}

// takeTurn makes one try under the migration lock. The lock is freed between tries, as what delays an index may be a
// node of release 0.1.0, which waits for the lock inside a statement.
func (m Migrator) takeTurn(ctx context.Context, config *pgxpool.Config, target Version) error {
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return fmt.Errorf("open the database: %w", err)
	}
	defer pool.Close()
	pooled, err := pool.Acquire(ctx)
	if err != nil {
		return fmt.Errorf("connect to the database: %w", err)
	}
	turn := pooled.Hijack()
	defer turn.Close(ctx) //nolint:errcheck // closing is what frees the lock, however it goes
	if err := m.awaitLock(ctx, turn); err != nil {
		return fmt.Errorf("wait for other nodes' migrations: %w", err)
	}

	found, err := VersionOf(ctx, turn)
	switch known := m.Latest(); {
	case err != nil:
		return err
	case found.Exceeds(known):
		return LaterSchemaError{found, known}
	case !target.Exceeds(found):
		return nil
	case found != Version{}:
		m.Log.InfoContext(ctx, "migrating the database", "from", found, "to", target)
	}
	if err := m.migrateSchema(ctx, pool, target.Facteur); err != nil {
		return fmt.Errorf("migrate the schema: %w", err)
	}
	if err := jobs.Migrate(ctx, pool, target.Jobs); err != nil {
		return fmt.Errorf("migrate the job queue: %w", err)
	}
	return nil
}

// awaitLock polls. A statement that waited would hold a snapshot, which the lock's holder would wait for in turn if it
// ran CREATE INDEX CONCURRENTLY.
func (m Migrator) awaitLock(ctx context.Context, conn *pgx.Conn) error {
	const tellAfter = int(time.Second / turnPoll) // every start holds the lock for a moment
	for polls := 0; ; polls++ {
		var got bool
		if err := conn.QueryRow(ctx, "SELECT pg_try_advisory_lock(hashtext('facteur migrations'))").Scan(&got); err != nil || got {
			return err
		}
		if polls == tellAfter {
			m.Log.WarnContext(ctx, "waiting for another node to migrate the database")
		}
		if !clock.Sleep(ctx, turnPoll) {
			return ctx.Err()
		}
	}
}

func (m Migrator) migrateSchema(ctx context.Context, pool *pgxpool.Pool, target int) error {
	provider, err := goose.NewProvider(goose.DialectPostgres, stdlib.OpenDBFromPool(pool), m.Files)
	if err != nil {
		return err
	}
	defer provider.Close() //nolint:errcheck // it only returns connections to the pool
	_, err = provider.UpTo(ctx, int64(target))
	return err
}
