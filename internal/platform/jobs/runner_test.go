package jobs_test

import (
	"context"
	"log/slog"
	"os"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/postgres/pgtest"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m, store.Migrate)) }

func TestADeadNodesWebhookIsTakenOverLongBeforeItsSlowerJobs(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	log := slog.New(slog.DiscardHandler)
	database, err := store.Open(ctx, pgtest.Database(t), clock.System{}, log)
	must(err)
	defer database.Close()
	must(database.Enqueue(ctx, jobs.Chore{}))
	must(database.Enqueue(ctx, jobs.Webhook{}))
	_, err = database.Pool.Exec(ctx, `UPDATE river_job SET state = 'running', attempt = 1, attempted_at = now() - interval '20 seconds'`)
	must(err)

	runner := jobs.NewRunner()
	jobs.Handle(runner, func(context.Context, jobs.Webhook) error { return nil })
	stop, err := runner.Start(ctx, database.Pool, log)
	must(err)
	defer stop()

	for taken := ""; taken != "webhook"; clock.Sleep(ctx, 50*time.Millisecond) {
		must(database.Pool.QueryRow(ctx, `SELECT coalesce(string_agg(kind, ' '), '') FROM river_job WHERE errors IS NOT NULL`).Scan(&taken))
		if taken != "" && taken != "webhook" {
			t.Fatalf("taken over: %s; a chore has two minutes", taken)
		}
	}
}
