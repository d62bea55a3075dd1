package apptest

import (
	"errors"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// Exec runs a statement that must succeed.
func (s *Server) Exec(sql string, args ...any) {
	s.T.Helper()
	_, err := s.DB.Pool.Exec(s.T.Context(), sql, args...)
	s.Must(err)
}

// JournalHead is the position of the last entry in the agent's journal. Every change to a space moves it.
func (a Agent) JournalHead() (position int) {
	a.Server.Must(a.Server.DB.Pool.QueryRow(a.Server.T.Context(), `SELECT position FROM journal_heads WHERE space_id = $1`, a.Space).Scan(&position))
	return position
}

// Column returns the one column of a query, as text.
func Column(t testing.TB, database *store.DB, query string) []string {
	t.Helper()
	rows, _ := database.Pool.Query(t.Context(), query)
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		t.Fatal(err)
	}
	return values
}

// Dump returns every row of every table in the catalogue, as text, in order. Chores are the server's own.
func Dump(t testing.TB, database *store.DB) map[string][]string {
	t.Helper()
	tables := map[string][]string{}
	for _, table := range Column(t, database, `
		SELECT oid::regclass::text FROM pg_class
		WHERE relkind IN ('r', 'm') AND relnamespace::regnamespace::text NOT IN ('pg_catalog', 'information_schema')`) {
		tables[table] = Column(t, database, `SELECT to_jsonb(t)::text FROM `+table+` t WHERE NOT to_jsonb(t) @> '{"kind": "chore"}' ORDER BY 1`)
	}
	return tables
}

// Count returns the number of rows of a table, which a condition may follow.
func (s *Server) Count(from string) (rows int) {
	s.T.Helper()
	s.Must(s.DB.Pool.QueryRow(s.T.Context(), "SELECT count(*) FROM "+from).Scan(&rows))
	return rows
}

// RowsRead returns how many rows of a table a query goes through, once the planner knows what the table holds.
func (s *Server) RowsRead(table string, query func(*db.Queries) error) int {
	s.T.Helper()
	const soFar = `SELECT idx_tup_fetch + seq_tup_read FROM pg_stat_xact_user_tables WHERE relname = $1`
	var before, after int
	ctx := s.T.Context()
	s.Must(pgx.BeginFunc(ctx, s.DB.Pool, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, "ANALYZE "+table)
		return errors.Join(err, tx.QueryRow(ctx, soFar, table).Scan(&before), query(db.New(tx)), tx.QueryRow(ctx, soFar, table).Scan(&after))
	}))
	return after - before
}
