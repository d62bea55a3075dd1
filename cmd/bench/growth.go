package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

// A growth multiplies rows in SQL, far sooner than the server could have been given them.
type growth struct {
	about   []string // the id types whose rows are copied
	renamed []string // the other id types that differ from copy to copy
	ageing  time.Duration
}

// copyStatements writes, for each table that has a column of the types $1, a statement that inserts copies of its rows.
// It reads the catalogue, so that it follows the schema. A copy has other ids of the types $2, is $3 older than the
// last, sorts before its original, and differs in whatever must be unique.
const copyStatements = `
SELECT format('INSERT INTO %I (%s) SELECT %s FROM generate_series(1, $1::integer) AS nth, LATERAL (SELECT * FROM %I WHERE nth > 0 OFFSET 0) AS saved',
              relname, string_agg(quote_ident(attname), ', ' ORDER BY attnum),
              string_agg(format(copied, attname, $3::interval), ', ' ORDER BY attnum), 'saved_' || relname),
       format('CREATE TEMPORARY TABLE %I AS SELECT * FROM %I WHERE %s', 'saved_' || relname, relname,
              string_agg(format('%I IS NOT NULL', attname), ' OR ') FILTER (WHERE links))
FROM (
    SELECT relname, attname, attnum, typname = ANY ($1::text[]) AS links, CASE
        WHEN typname = ANY ($2::text[]) THEN $$overlay(%I::text PLACING lpad(to_hex(nth), 8, '0') FROM 1)::uuid$$
        WHEN typname = 'timestamptz' THEN $$%I - nth * %L::interval$$
        WHEN attname = 'address' THEN $$nth || '.' || %I$$
        WHEN is_unique AND typname = 'bytea' THEN $$sha256(%I || int4send(nth))$$
        WHEN is_unique AND typname = 'int8' THEN $$%I - nth * 1000000000::bigint$$
        ELSE '%I' END AS copied
    FROM pg_class c JOIN pg_attribute ON attrelid = c.oid JOIN pg_type t ON t.oid = atttypid,
         LATERAL (SELECT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisunique AND attnum = ANY (indkey)) AS is_unique) AS u
    WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p') AND NOT relispartition
      AND attnum > 0 AND attgenerated = '' AND attidentity = ''
) AS columns
GROUP BY relname HAVING bool_or(links)`

func (g growth) apply(ctx context.Context, conn *pgx.Conn, copies int) error {
	rows, _ := conn.Query(ctx, copyStatements, g.about, slices.Concat(g.about, g.renamed), g.ageing) // its error comes with the rows
	tables, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct{ Copy, Save string }])
	if err != nil {
		return err
	}
	var searchIndex string // building it once is quicker than keeping it
	if err := conn.QueryRow(ctx, "SELECT pg_get_indexdef('search_words'::regclass)").Scan(&searchIndex); err != nil {
		return err
	}
	// As a replica it skips triggers and the checks of foreign keys, so the tables can go in any order.
	err = execute(ctx, conn, "SET session_replication_role = replica; SET maintenance_work_mem = '1GB'; DROP INDEX search_words")
	if err != nil {
		return err
	}
	for _, table := range tables {
		if err := execute(ctx, conn, table.Save); err != nil {
			return err
		}
		if _, err := conn.Exec(ctx, table.Copy, copies); err != nil {
			return fmt.Errorf("%s: %w", table.Copy, err)
		}
	}
	return execute(ctx, conn, searchIndex)
}

// upkeep does what time would have done for the database.
func (f *facteur) upkeep(ctx context.Context) error {
	return f.inDatabase(ctx, func(conn *pgx.Conn) error {
		return cmp.Or(execute(ctx, conn, "VACUUM ANALYZE"), execute(ctx, conn, "CHECKPOINT"))
	})
}

// printSizes says what each table takes on disk, with its indexes, for each row of one of them.
func (b *bench) printSizes(ctx context.Context, conn *pgx.Conn, table string) error {
	var count int
	if err := conn.QueryRow(ctx, "SELECT count(*) FROM "+pgx.Identifier{table}.Sanitize()).Scan(&count); err != nil {
		return err
	}
	var sizes string
	err := conn.QueryRow(ctx, `
		SELECT string_agg(relname || ' ' || bytes, ', ' ORDER BY bytes DESC)
		FROM (SELECT relname, pg_total_relation_size(relid) / $1 AS bytes FROM pg_stat_user_tables) AS tables
		WHERE bytes >= 10`, count).Scan(&sizes)
	fmt.Fprintf(b.report.out, "%d %s; bytes for each: %s\n", count, table, sizes)
	return err
}
