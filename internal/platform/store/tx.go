package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
)

const (
	deadlockDetected = "40P01"
	maxTries         = 3
	rollbackTimeout  = 5 * time.Second
)

// Tx is a transaction. Queries that return nothing (sqlc's :exec) are sent with the next one that does, or with the
// commit, and that is where their errors come out. It is for one goroutine.
type Tx struct {
	Session
	pipeline *pipeline
	locked   []id.Inbox
	jobs     []jobs.Job
	events   map[id.Space][]db.Event
	topics   []string
}

// InTx runs work in a transaction, and returns nil only once it is durable. work is run again after a deadlock,
// so it must have no effect outside the transaction.
func (d *DB) InTx(ctx context.Context, work func(*Tx) error) error {
	for try := 1; ; try++ {
		err := d.try(ctx, work)
		if failure, ok := errors.AsType[*pgconn.PgError](err); !ok || failure.Code != deadlockDetected || try == maxTries {
			return err
		}
	}
}

var errRollBack = errors.New("the transaction is to be rolled back")

// DryRun is InTx, but commits nothing.
func (d *DB) DryRun(ctx context.Context, work func(*Tx) error) error {
	err := d.InTx(ctx, func(tx *Tx) error { return cmp.Or(work(tx), errRollBack) })
	if errors.Is(err, errRollBack) {
		return nil
	}
	return err
}

// Result is InTx for work that returns a value.
func Result[T any](ctx context.Context, d *DB, work func(*Tx) (T, error)) (T, error) {
	var result T
	err := d.InTx(ctx, func(tx *Tx) (err error) {
		result, err = work(tx)
		return err
	})
	return result, err
}

func (d *DB) try(ctx context.Context, work func(*Tx) error) error {
	conn, err := d.Pool.Acquire(ctx)
	if err != nil {
		return fmt.Errorf("connect to the database: %w", err)
	}
	defer conn.Release()
	defer rollBack(ctx, conn.Conn())

	p := &pipeline{conn: conn.Conn()}
	p.queued.Queue("BEGIN")
	tx := &Tx{Session: d.on(p), pipeline: p, events: map[id.Space][]db.Event{}}
	if err := work(tx); err != nil {
		return err
	}
	if err := d.insertJobs(ctx, tx); err != nil {
		return err
	}
	if err := tx.appendEvents(ctx); err != nil {
		return err
	}
	tag, err := p.Exec(ctx, "COMMIT")
	if err != nil {
		return fmt.Errorf("commit: %w", err)
	}
	if tag.String() != "COMMIT" {
		return pgx.ErrTxCommitRollback
	}
	d.Hub.Signal(tx.topics...)
	return nil
}

// rollBack ends a transaction that did not commit. If that fails, the pool drops the connection.
func rollBack(ctx context.Context, conn *pgx.Conn) {
	if conn.PgConn().TxStatus() == 'I' {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rollbackTimeout)
	defer cancel()
	_, _ = conn.Exec(ctx, "ROLLBACK")
}

// Append adds an event to its space's journal, which gives it its position and time at the commit.
func (tx *Tx) Append(e db.Event) {
	tx.pipeline.lockstep.noteWrite()
	tx.events[e.SpaceID] = append(tx.events[e.SpaceID], e)
}

// appendEvents comes last, so that a journal's head is locked briefly, and goes by space, so that heads cannot deadlock.
func (tx *Tx) appendEvents(ctx context.Context) error {
	for _, space := range slices.SortedFunc(maps.Keys(tx.events), id.Space.Compare) {
		all := db.EventAppendParams{SpaceID: space, At: tx.Now()}
		for _, e := range tx.events[space] {
			all.Ids, all.Kinds, all.Details = append(all.Ids, e.ID), append(all.Kinds, e.Kind), append(all.Details, e.Detail)
			all.ActorKinds, all.ActorNames = append(all.ActorKinds, string(e.ActorKind)), append(all.ActorNames, e.ActorName)
			all.ActorIds, all.InboxIDs = append(all.ActorIds, e.ActorID), append(all.InboxIDs, e.InboxID)
			all.ThreadIDs, all.MessageIDs = append(all.ThreadIDs, e.ThreadID), append(all.MessageIDs, e.MessageID)
			all.Contacts, all.Domains = append(all.Contacts, e.Contact), append(all.Domains, e.Domain)
			all.CampaignIds, all.AudienceIds = append(all.CampaignIds, e.CampaignID), append(all.AudienceIds, e.AudienceID)
		}
		if err := tx.EventAppend(ctx, all); err != nil {
			return err
		}
	}
	return nil
}

// LimitLockWait makes tx fail with an error that LockedOut knows, rather than wait longer for any one lock. It is for
// work that serves several inboxes, so that a long lock on one does not stop the others.
func (tx *Tx) LimitLockWait(ctx context.Context, wait time.Duration) error {
	return tx.LockTimeoutSet(ctx, strconv.FormatInt(wait.Milliseconds(), 10))
}

// Signal wakes the topics' subscribers after the commit.
func (tx *Tx) Signal(topics ...string) { tx.topics = append(tx.topics, topics...) }

// Enqueue adds a job, which exists only if the transaction commits.
func (tx *Tx) Enqueue(job jobs.Job) {
	tx.pipeline.lockstep.noteWrite()
	tx.jobs = append(tx.jobs, job)
}

// Enqueue adds a job that goes with no other change.
func (d *DB) Enqueue(ctx context.Context, job jobs.Job) error {
	return d.InTx(ctx, func(tx *Tx) error {
		tx.Enqueue(job)
		return nil
	})
}

func (d *DB) insertJobs(ctx context.Context, tx *Tx) error {
	if len(tx.jobs) == 0 {
		return nil
	}
	if err := tx.pipeline.flush(ctx); err != nil {
		return err
	}
	// River wants a pgx.Tx. Ours has already begun, so the statement that would begin it is empty.
	begun, err := tx.pipeline.conn.BeginTx(ctx, pgx.TxOptions{BeginQuery: ";"})
	if err != nil {
		return err
	}
	for _, job := range tx.jobs {
		if err := d.queue.Insert(ctx, begun, job); err != nil {
			return fmt.Errorf("enqueue %s: %w", job.Kind(), err)
		}
	}
	return nil
}
