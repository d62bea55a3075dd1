// Package store opens the database and runs transactions in which rows, journal events and jobs commit together.
package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/batch"
	"github.com/facteur-mail/facteur/internal/platform/blob"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/notify"
)

const (
	poolSize       = 16
	connectTimeout = 5 * time.Second
)

// Session is what the pool and a transaction have in common: the queries, and the time.
type Session struct {
	*db.Queries
	Bucket *blob.Bucket // nil without one, and in a transaction, which must not wait for the network
	clock  clock.Clock
}

// Now returns the time at PostgreSQL's precision, so that it reads back unchanged.
func (s Session) Now() time.Time { return s.clock.Now().Truncate(time.Microsecond) }

// on returns the session with its queries sent through p.
func (s Session) on(p *pipeline) Session {
	s.Queries, s.Bucket = db.New(p), nil
	return s
}

// DB is the database. Each of its queries runs alone; InTx groups them.
type DB struct {
	Session
	Pool  *pgxpool.Pool
	Hub   *notify.Hub
	queue jobs.Queue
	joint *batch.Keyed[id.Space, jointTask, error]
	reads *batch.Keyed[id.Space, func(Session), struct{}]
}

// Open connects to a database that Migrate has prepared.
func Open(ctx context.Context, url string, clk clock.Clock, log *slog.Logger) (*DB, error) {
	config, err := poolConfig(url)
	if err != nil {
		return nil, err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	queue, err := jobs.NewQueue(pool, log)
	if err != nil {
		pool.Close()
		return nil, fmt.Errorf("open the job queue: %w", err)
	}
	d := &DB{Session: Session{Queries: db.New(pool), clock: clk}, Pool: pool, Hub: notify.NewHub(), queue: queue}
	d.joint = batch.NewKeyed[id.Space](jointWorkers, d.runJointly)
	d.reads = batch.NewKeyed[id.Space](jointWorkers, d.readJointly)
	return d, nil
}

// Close passes on the last signals and disconnects.
func (d *DB) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = d.Hub.Flush(ctx, d.Pool) // signals are hints
	d.Pool.Close()
}

func parseURL(url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, errors.New("FACTEUR_DATABASE_URL is not a PostgreSQL URL") // pgx's own error can quote the password
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	return config, nil
}

func poolConfig(url string) (*pgxpool.Config, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = max(config.MaxConns, poolSize)
	}
	config.AfterConnect = prepareConnection
	config.ConnConfig.Tracer = NewPoolBudget(config.MaxConns)
	return config, nil
}

// Every query is written for an index. Planning it once, whatever the tables held at the time, keeps its cost the
// same on the first day and with millions of rows.
const sessionSettings = `
SET plan_cache_mode = force_generic_plan;
SET enable_seqscan = off;
SET random_page_cost = 1.1;
SET jit = off;
SET idle_in_transaction_session_timeout = '10s'; -- or a node that is frozen or cut off keeps its locks for hours
SET gin_pending_list_limit = '48MB'; -- the words that wait to enter the search index; a task merges them well before
SET work_mem = '32MB'; -- to merge them in one pass
SELECT set_config(name, 'lz4', false) FROM pg_settings WHERE name = 'default_toast_compression' AND 'lz4' = ANY (enumvals);
SELECT set_config(name, 'on', false) FROM pg_settings WHERE name = 'synchronous_commit' AND setting = 'off'`

// prepareConnection applies the settings and teaches pgx the identifier types of the schema.
func prepareConnection(ctx context.Context, conn *pgx.Conn) error {
	if _, err := conn.Exec(ctx, sessionSettings); err != nil {
		return fmt.Errorf("configure the connection: %w", err)
	}
	registerIntegers(conn.TypeMap())
	rows, _ := conn.Query(ctx, "SELECT typname, oid, typarray FROM pg_type WHERE typbasetype = 'uuid'::regtype")
	var (
		name          string
		oid, arrayOID uint32
	)
	_, err := pgx.ForEachRow(rows, []any{&name, &oid, &arrayOID}, func() error {
		element := &pgtype.Type{Name: name, OID: oid, Codec: pgtype.UUIDCodec{}}
		conn.TypeMap().RegisterTypes([]*pgtype.Type{
			element, {Name: "_" + name, OID: arrayOID, Codec: &pgtype.ArrayCodec{ElementType: element}},
		})
		return nil
	})
	return err
}

// Missing reports whether a query for one row found none.
func Missing(err error) bool { return errors.Is(err, pgx.ErrNoRows) }

// Violates reports whether err comes from the named constraint or unique index.
func Violates(err error, constraint string) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.ConstraintName == constraint
}

// IgnoreMissing returns err, unless it only says that a query for one row found none.
func IgnoreMissing(err error) error {
	if Missing(err) {
		return nil
	}
	return err
}
