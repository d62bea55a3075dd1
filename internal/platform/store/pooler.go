package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
)

var errSharedSessions = errors.New("FACTEUR_DATABASE_URL leads to a pooler in transaction or statement mode, and Facteur needs " +
	"sessions of its own: connect to PostgreSQL directly, or put the pooler in session mode")

// requireSessions refuses a pooler that shares server connections among its clients. Depending on the order in which it
// reuses them, either two clients get the same server process, or one client gets two.
func requireSessions(ctx context.Context, config *pgx.ConnConfig) error {
	var conns [2]*pgx.Conn
	for i := range conns {
		conn, err := pgx.ConnectConfig(ctx, config)
		if err != nil {
			return fmt.Errorf("connect to the database: %w", err)
		}
		defer conn.Close(ctx) //nolint:errcheck // it wrote nothing
		conns[i] = conn
	}
	var processes [4]int
	for i, conn := range []*pgx.Conn{conns[0], conns[0], conns[1], conns[0]} {
		if err := conn.QueryRow(ctx, "SELECT pg_backend_pid()", pgx.QueryExecModeSimpleProtocol).Scan(&processes[i]); err != nil {
			return fmt.Errorf("connect to the database: %w", err)
		}
	}
	if first := processes[0]; processes[1] != first || processes[2] == first || processes[3] != first {
		return errSharedSessions
	}
	return nil
}
