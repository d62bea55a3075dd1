package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/facteur-mail/facteur/internal/platform/fair"
)

const (
	sharePatience = 15 * time.Second // a party whose connections stay busy this long is better told so
	borrowerField = "facteur party"
)

// PoolBudget keeps one party from holding every connection of a pool, as its calls would when they queue behind one lock.
// It is a tracer, because that is the one place where pgxpool shows each connection going out and coming back.
type PoolBudget struct{ connections *fair.Budget[fair.Party] }

// NewPoolBudget returns the tracer for a pool of that size.
func NewPoolBudget(size int32) PoolBudget { return PoolBudget{fair.NewBudget[fair.Party](int(size))} }

// refusedTurn has ended, which makes the pool refuse too.
type refusedTurn struct{ context.Context }

// TraceAcquireStart waits for the turn of the context's party.
func (s PoolBudget) TraceAcquireStart(ctx context.Context, _ *pgxpool.Pool, _ pgxpool.TraceAcquireStartData) context.Context {
	party, counted := fair.PartyOf(ctx)
	if !counted || s.connections.TryTake(party, 1) == nil {
		return ctx
	}
	patience, cancel := context.WithTimeout(ctx, sharePatience)
	defer cancel()
	if s.connections.Take(patience, party, 1) != nil {
		return refusedTurn{patience}
	}
	return ctx
}

// TraceAcquireEnd marks the connection as the party's.
func (s PoolBudget) TraceAcquireEnd(ctx context.Context, _ *pgxpool.Pool, got pgxpool.TraceAcquireEndData) {
	party, counted := fair.PartyOf(ctx)
	if _, refused := ctx.(refusedTurn); refused || !counted {
		return
	}
	if got.Err != nil {
		s.connections.Give(party, 1)
		return
	}
	got.Conn.PgConn().CustomData()[borrowerField] = party
}

// TraceRelease ends the turn.
func (s PoolBudget) TraceRelease(_ *pgxpool.Pool, released pgxpool.TraceReleaseData) {
	marks := released.Conn.PgConn().CustomData()
	if party, counted := marks[borrowerField].(fair.Party); counted {
		delete(marks, borrowerField)
		s.connections.Give(party, 1)
	}
}

// TraceQueryStart does nothing. Every tracer must have it.
func (PoolBudget) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	return ctx
}

// TraceQueryEnd does nothing.
func (PoolBudget) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData) {}
