package jobs

import (
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/id"
)

// River's tables. They are not in our schema, so sqlc cannot check the queries below, and no other package has any.
const (
	Table           = "river_job"
	TablePrefix     = "river_" // the others hold only the state of running nodes, and the migrations
	MigrationsTable = "river_migration"
)

// Queue adds jobs.
type Queue struct{ client *river.Client[pgx.Tx] }

// NewQueue returns the queue of a database.
func NewQueue(pool *pgxpool.Pool, log *slog.Logger) (Queue, error) {
	client, err := river.NewClient(riverpgxv5.New(pool), &river.Config{Logger: slog.New(warnings{log.Handler()}), FetchCooldown: time.Millisecond})
	return Queue{client}, err
}

// Job is the arguments of one.
type Job = river.JobArgs

// Insert adds a job, which exists only if tx commits.
func (q Queue) Insert(ctx context.Context, tx pgx.Tx, job Job) error {
	_, err := q.client.InsertTx(ctx, tx, job, nil)
	return err
}

// Snooze is the error with which a worker has its job run again later, using up no attempt.
func Snooze(wait time.Duration) error { return river.JobSnooze(wait) }

// LatestVersion returns River's last migration.
func LatestVersion() int {
	migrator, _ := rivermigrate.New(riverpgxv5.New(nil), nil) // it fails only on a setting
	return len(migrator.AllVersions())
}

// Migrate applies River's migrations up to a version.
func Migrate(ctx context.Context, pool *pgxpool.Pool, target int) error {
	migrator, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, &rivermigrate.MigrateOpts{TargetVersion: target})
	}
	return err
}

// Forget deletes the jobs, past and future, whose arguments name a space.
func Forget(ctx context.Context, conn db.DBTX, space id.Space) error {
	_, err := conn.Exec(ctx, `DELETE FROM river_job WHERE args @> jsonb_build_object('space_id', $1::text)`, space.String())
	return err
}

// LastID returns the id of the newest job, or 0.
func LastID(ctx context.Context, conn db.DBTX) (last int64, err error) {
	err = conn.QueryRow(ctx, "SELECT coalesce(max(id), 0) FROM river_job").Scan(&last)
	return last, err
}

const unsentMail = " FROM river_job WHERE kind IN ($1, $2) AND finalized_at IS NULL AND id <= $3"

// CountMail counts the server's own mail that waits in the jobs up to an id.
func CountMail(ctx context.Context, conn db.DBTX, upTo int64) (count int, err error) {
	err = conn.QueryRow(ctx, "SELECT count(*)"+unsentMail, Notice{}.Kind(), OperatorMail{}.Kind(), upTo).Scan(&count)
	return count, err
}

// DropMail deletes what CountMail counts.
func DropMail(ctx context.Context, conn db.DBTX, upTo int64) (int, error) {
	deleted, err := conn.Exec(ctx, "DELETE"+unsentMail, Notice{}.Kind(), OperatorMail{}.Kind(), upTo)
	return int(deleted.RowsAffected()), err
}

// Backlog is what waits in one queue. Age is how long its oldest due item has been due.
type Backlog struct {
	Queue               string
	Due, Later, Running int64
	Age                 time.Duration
}

// Backlogs returns that of each queue, even an empty one.
func Backlogs(ctx context.Context, conn db.DBTX) ([]Backlog, error) {
	rows, _ := conn.Query(ctx, `
		SELECT q.name,
		       count(*) FILTER (WHERE j.state <> 'running' AND j.scheduled_at <= now()),
		       count(*) FILTER (WHERE j.state <> 'running' AND j.scheduled_at > now()),
		       count(*) FILTER (WHERE j.state = 'running'),
		       now() - least(min(j.scheduled_at) FILTER (WHERE j.state <> 'running'), now())
		FROM river_queue q LEFT JOIN river_job j ON j.queue = q.name AND j.state IN ('available', 'retryable', 'scheduled', 'running')
		GROUP BY q.name`) // its error comes out with the rows
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Backlog])
}
