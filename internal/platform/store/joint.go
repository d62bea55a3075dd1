package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
)

// While one of a space's batches waits for the database, another does its work.
const jointWorkers = 2

// Task is one piece of a transaction's work. It changes only its inbox, or what it has locked by name.
type Task struct {
	Inbox id.Inbox
	Work  func(*Tx) error
}

// Together runs tasks so that their statements go in the same round trips. Those of one inbox run one after the other, in order.
func (tx *Tx) Together(ctx context.Context, tasks []Task) error {
	works := make([]func() error, len(tasks))
	for i, task := range tasks {
		works[i] = func() error {
			if err := tx.pipeline.lockstep.own(task.Inbox); err != nil {
				return err
			}
			return task.Work(tx)
		}
	}
	return tx.pipeline.together(ctx, works)
}

// NameLock keeps whoever asks for the same name waiting, until tx or its task ends.
func (tx *Tx) NameLock(ctx context.Context, name string) error {
	if err := tx.pipeline.lockstep.own(name); err != nil {
		return err
	}
	return tx.Queries.NameLock(ctx, name)
}

// HasLocked reports whether InJointTx has taken an inbox's lock already.
func (tx *Tx) HasLocked(inbox id.Inbox) bool { return slices.Contains(tx.locked, inbox) }

type jointTask struct {
	Task
	space     id.Space
	cancelled func() error
}

// InJointTx is InTx for a frequent, brief Task. A space's concurrent calls run in one transaction, so they lock its
// journal and wait for the disk once. A refusal that has written nothing is that call's alone; after any other failure,
// each call is run again by itself. As with InTx, work whose ctx ends before the commit is rolled back.
func (d *DB) InJointTx(ctx context.Context, space id.Space, inbox id.Inbox, work func(*Tx) error) error {
	// work writes to its caller's variables, so the caller stays until it is over.
	own, err := d.joint.Do(context.WithoutCancel(ctx), space, jointTask{Task{inbox, work}, space, ctx.Err})
	return cmp.Or(err, own)
}

// runJointly returns, for each task, the error that is its alone.
func (d *DB) runJointly(ctx context.Context, joined []jointTask) ([]error, error) {
	tasks, inboxes, own := make([]Task, len(joined)), make([]id.Inbox, len(joined)), make([]error, len(joined))
	for i, j := range joined {
		inboxes[i], tasks[i] = j.Inbox, Task{j.Inbox, func(tx *Tx) error {
			if own[i] = j.cancelled(); own[i] != nil {
				return nil //nolint:nilerr // it is that caller's alone
			}
			err := j.Work(tx)
			if _, refused := refusal.From(err); refused && tx.pipeline.lockstep.hasOnlyRead() {
				own[i], err = err, nil
			}
			return err
		}}
	}
	return own, d.InTx(ctx, func(tx *Tx) error {
		// All at once and in order, which keeps the locks from deadlocking. Another space's inbox is not found later.
		err := tx.InboxLockInSpace(ctx, db.InboxLockInSpaceParams{SpaceID: joined[0].space, InboxIDs: inboxes})
		tx.locked = inboxes
		err = cmp.Or(err, tx.Together(ctx, tasks))
		for i, j := range joined {
			if own[i] == nil {
				err = cmp.Or(err, j.cancelled())
			}
		}
		return err
	})
}

// Jointly runs frequent, brief reading outside a transaction. A space's concurrent calls send their queries in the same
// round trips, so a slow one would delay the others. read may be run again, and may not write: nothing would commit it.
func Jointly[T any](ctx context.Context, d *DB, space id.Space, read func(Session) (T, error)) (T, error) {
	var (
		result  T
		readErr error
	)
	_, err := d.reads.Do(ctx, space, func(q Session) { result, readErr = read(q) })
	if err != nil { // read may still be running
		var none T
		return none, err
	}
	return result, readErr
}

func (d *DB) readJointly(ctx context.Context, reads []func(Session)) ([]struct{}, error) {
	conn, err := d.Pool.Acquire(ctx)
	if err != nil {
		return nil, fmt.Errorf("connect to the database: %w", err)
	}
	defer conn.Release()
	p := &pipeline{conn: conn.Conn(), readOnly: true}
	q, works := d.on(p), make([]func() error, len(reads))
	for i, read := range reads {
		works[i] = func() error {
			read(q)
			return nil // a refusal is that caller's alone
		}
	}
	return make([]struct{}, len(reads)), p.together(ctx, works)
}
