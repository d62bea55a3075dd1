package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
)

const (
	workers        = 16
	webhookQueue   = "webhooks"
	webhookWorkers = 128              // they mostly wait
	webhookTimeout = 15 * time.Second // a POST gets 10 s
	jobTimeout     = 2 * time.Minute
	stopTimeout    = 10 * time.Second
	keepFinished   = 10 * time.Minute // their arguments can hold addresses
)

// Runner works the jobs that were given a handler.
type Runner struct {
	workers  *river.Workers
	periodic []*river.PeriodicJob
	chores   map[string]func(context.Context) error
}

// NewRunner returns a runner with no handler yet.
func NewRunner() *Runner {
	r := &Runner{workers: river.NewWorkers(), chores: map[string]func(context.Context) error{}}
	Handle(r, func(ctx context.Context, chore Chore) error {
		if run, known := r.chores[chore.Name]; known { // during an upgrade, another node may know more
			return run(ctx)
		}
		return nil
	})
	return r
}

// Handle has the runner call work for each job of one kind. An error means another try, later.
func Handle[T river.JobArgs](r *Runner, work func(context.Context, T) error) {
	river.AddWorker(r.workers, &worker[T]{work: work})
}

type worker[T river.JobArgs] struct {
	river.WorkerDefaults[T]
	work func(context.Context, T) error
}

func (w *worker[T]) Work(ctx context.Context, job *river.Job[T]) error { return w.work(ctx, job.Args) }

// Timeout is also how long the job of a dead node waits before another may take it over. River looks every 30 s.
func (*worker[T]) Timeout(job *river.Job[T]) time.Duration {
	if job.Queue == webhookQueue {
		return webhookTimeout
	}
	return jobTimeout
}

// Every has one node call run at start and then at each interval. Runs can overlap, and a failed one is not retried.
func (r *Runner) Every(interval time.Duration, name string, run func(context.Context) error) {
	r.chores[name] = run
	r.periodic = append(r.periodic, river.NewPeriodicJob(
		river.PeriodicInterval(interval),
		func() (river.JobArgs, *river.InsertOpts) { return Chore{name}, &river.InsertOpts{MaxAttempts: 1} },
		&river.PeriodicJobOpts{RunOnStart: true},
	))
}

// RunChores runs every chore now, on this node.
func (r *Runner) RunChores(ctx context.Context) error {
	for name, run := range r.chores {
		if err := run(ctx); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// Start works jobs until stop is called, which gives those in progress a moment to finish.
func (r *Runner) Start(ctx context.Context, pool *pgxpool.Pool, log *slog.Logger) (stop func(), err error) {
	client, err := river.NewClient(riverpgxv5.New(pool), &river.Config{
		Workers:                     r.workers,
		PeriodicJobs:                r.periodic,
		Queues:                      map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: workers}, webhookQueue: {MaxWorkers: webhookWorkers}},
		FetchCooldown:               5 * time.Millisecond,
		JobTimeout:                  webhookTimeout, // the shortest; each worker gives its own
		RescueStuckJobsAfter:        webhookTimeout,
		SoftStopTimeout:             stopTimeout,
		CompletedJobRetentionPeriod: keepFinished,
		ErrorHandler:                failureLog{log},
		Logger:                      slog.New(warnings{log.Handler()}),
	})
	if err == nil {
		err = client.Start(context.WithoutCancel(ctx))
	}
	if err != nil {
		return nil, fmt.Errorf("start the job runner: %w", err)
	}
	return func() { _ = client.Stop(context.WithoutCancel(ctx)) }, nil // it fails only when its context ends
}
