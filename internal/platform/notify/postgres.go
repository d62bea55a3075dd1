package notify

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/facteur-mail/facteur/internal/platform/clock"
)

const (
	topicsPerPayload = 100                  // a payload holds 8,000 bytes
	sendInterval     = 5 * time.Millisecond // under load, signals are batched
	reconnectDelay   = 250 * time.Millisecond
	quietLimit       = 20 * time.Second // after which we check that the listener is alive
)

// Run carries signals between nodes by LISTEN and NOTIFY until ctx ends. They are sent after their transaction,
// not in it, because PostgreSQL commits the transactions that notify one at a time.
func (h *Hub) Run(ctx context.Context, pool *pgxpool.Pool, log *slog.Logger) {
	var sender sync.WaitGroup
	defer sender.Wait()
	sender.Go(func() {
		for clock.Sleep(ctx, sendInterval) {
			select {
			case <-h.hasUnsent:
				_ = h.Flush(ctx, pool) // an outage also cuts the listeners, and each wakes all its waiters on return
			case <-ctx.Done():
			}
		}
	})
	for ctx.Err() == nil {
		conn, err := pgx.ConnectConfig(ctx, pool.Config().ConnConfig)
		if err == nil {
			err = h.listen(ctx, conn)
			_ = conn.Close(ctx) // it is broken, or we are stopping
			if ctx.Err() == nil {
				log.WarnContext(ctx, "lost the database; reconnecting", "error", err)
				pool.Reset() // what cut this connection has likely cut the others
			}
		}
		clock.Sleep(ctx, reconnectDelay)
	}
}

// Flush sends the signals that other nodes have not been given yet.
func (h *Hub) Flush(ctx context.Context, pool *pgxpool.Pool) error {
	h.mu.Lock()
	topics := slices.Collect(maps.Keys(h.unsent))
	clear(h.unsent)
	h.mu.Unlock()
	for chunk := range slices.Chunk(topics, topicsPerPayload) {
		if _, err := pool.Exec(ctx, "SELECT pg_notify('facteur', $1)", h.node+" "+strings.Join(chunk, " ")); err != nil {
			return fmt.Errorf("notify other nodes: %w", err)
		}
	}
	return nil
}

func (h *Hub) listen(ctx context.Context, conn *pgx.Conn) error {
	if _, err := conn.Exec(ctx, "LISTEN facteur"); err != nil {
		return err
	}
	h.WakeAll()
	for {
		if err := h.receive(ctx, conn); err != nil {
			return err
		}
	}
}

func (h *Hub) receive(ctx context.Context, conn *pgx.Conn) error {
	wait, cancel := context.WithTimeout(ctx, quietLimit)
	defer cancel()
	notification, err := conn.WaitForNotification(wait)
	if errors.Is(err, context.DeadlineExceeded) {
		ping, cancel := context.WithTimeout(ctx, quietLimit)
		defer cancel()
		return conn.Ping(ping)
	}
	if err != nil {
		return err
	}
	if node, topics, _ := strings.Cut(notification.Payload, " "); node != h.node {
		h.mu.Lock()
		defer h.mu.Unlock()
		for topic := range strings.FieldsSeq(topics) {
			h.wake(topic)
		}
	}
	return nil
}
