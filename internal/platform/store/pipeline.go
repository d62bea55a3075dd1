package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Queued statements are encoded into one buffer when they leave, so their size is bounded.
const maxQueuedBytes = 4 << 20

// pipeline is the connection under a transaction's queries. It queues the statements whose result nobody reads and
// sends them with the next one, which makes a transaction of ten writes cost one round trip.
type pipeline struct {
	conn        *pgx.Conn
	queued      pgx.Batch
	queuedBytes int
	readOnly    bool
	lockstep    *lockstep // while several tasks use the connection
}

// header is the comment with which sqlc starts a query, like "-- name: InboxLock :exec".
func header(sql string) string {
	line, _, _ := strings.Cut(sql, "\n")
	return line
}

var errWrite = errors.New("a statement writes, outside a transaction")

// check notes a statement that may write, which it knows by the upper-case keywords of our queries, or refuses it.
func (p *pipeline) check(sql string) error {
	writes := strings.Contains(sql, "INSERT INTO") || strings.Contains(sql, "DELETE FROM") || strings.Contains(sql, "UPDATE ") && strings.Contains(sql, "SET")
	if !writes {
		return nil
	}
	if p.lockstep.noteWrite(); p.readOnly {
		return errWrite
	}
	return nil
}

func (p *pipeline) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	if strings.HasSuffix(header(sql), ":exec") {
		return pgconn.CommandTag{}, p.queue(ctx, sql, args)
	}
	results, err := p.send(ctx, sql, args)
	if err != nil {
		return pgconn.CommandTag{}, err
	}
	tag, err := results.Exec()
	return tag, cmp.Or(err, results.Close())
}

func (p *pipeline) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	results, err := p.send(ctx, sql, args)
	if err != nil {
		return nil, err
	}
	rows, err := results.Query()
	if err != nil {
		return nil, cmp.Or(err, results.Close())
	}
	return lastRows{rows, results}, nil
}

func (p *pipeline) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return scanFunc(func(dest ...any) error {
		results, err := p.send(ctx, sql, args)
		if err != nil {
			return err
		}
		return cmp.Or(results.QueryRow().Scan(dest...), results.Close())
	})
}

func (p *pipeline) queue(ctx context.Context, sql string, args []any) error {
	if err := p.check(sql); err != nil {
		return err
	}
	p.queued.Queue(sql, args...)
	p.queuedBytes += len(sql)
	for _, arg := range args {
		switch arg := arg.(type) {
		case string:
			p.queuedBytes += len(arg)
		case []byte:
			p.queuedBytes += len(arg)
		}
	}
	if p.queuedBytes > maxQueuedBytes {
		return p.flush(ctx)
	}
	return nil
}

func (p *pipeline) flush(ctx context.Context) error {
	_, err := p.Exec(ctx, "SELECT")
	return err
}

func (p *pipeline) take() pgx.Batch {
	batch := p.queued
	p.queued, p.queuedBytes = pgx.Batch{}, 0
	return batch
}

// send sends what is queued and then one statement, whose result is the next to read.
func (p *pipeline) send(ctx context.Context, sql string, args []any) (pgx.BatchResults, error) {
	if err := p.check(sql); err != nil {
		return nil, err
	}
	if p.lockstep != nil {
		return p.lockstep.await(p.queued.Queue(sql, args...))
	}
	batch := p.take()
	earlier := batch.QueuedQueries
	batch.Queue(sql, args...)
	results := p.conn.SendBatch(ctx, &batch)
	for _, statement := range earlier {
		if _, err := results.Exec(); err != nil {
			_ = results.Close() // it repeats err
			return nil, fmt.Errorf("%s: %w", strings.TrimPrefix(header(statement.SQL), "-- name: "), err)
		}
	}
	return results, nil
}

// lastRows are the rows of a batch's last statement.
type lastRows struct {
	pgx.Rows
	results pgx.BatchResults
}

func (r lastRows) Close() {
	r.Rows.Close()
	_ = r.results.Close() // a broken connection fails the next statement
}

type scanFunc func(dest ...any) error

func (f scanFunc) Scan(dest ...any) error { return f(dest...) }
