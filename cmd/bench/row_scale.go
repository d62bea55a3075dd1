package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// copyStatements writes, for each table that has rows about messages, a statement that saves them and one that inserts
// their copy number $1. It reads the catalogue, so that it follows the schema. A copy is $1 days older than its original,
// sorts before it, and differs in whatever must be unique.
const copyStatements = `
SELECT format('CREATE TEMPORARY TABLE %I AS SELECT * FROM %I WHERE %I IS NOT NULL', 'saved_' || relname, relname, min(attname) FILTER (WHERE links)),
       format('INSERT INTO %I (%s) SELECT %s FROM %I, (SELECT $1::integer AS nth) AS copy', relname,
              string_agg(quote_ident(attname), ', ' ORDER BY attnum), string_agg(format(copied, attname), ', ' ORDER BY attnum), 'saved_' || relname)
FROM (
    SELECT relname, attname, attnum, typname IN ('message_id', 'thread_id') AS links, CASE
        WHEN typname IN ('message_id', 'thread_id', 'event_id', 'attachment_id')
            THEN $$overlay(%I::text PLACING lpad(to_hex(nth), 8, '0') FROM 1)::uuid$$
        WHEN typname = 'timestamptz' THEN $$%I - nth * interval '1 day'$$
        WHEN is_unique AND typname = 'bytea' THEN $$sha256(%I || int4send(nth))$$
        WHEN is_unique AND typname = 'int8' THEN $$%I - nth * 1000000000::bigint$$
        ELSE '%I' END AS copied
    FROM pg_class c JOIN pg_attribute ON attrelid = c.oid JOIN pg_type t ON t.oid = atttypid,
         LATERAL (SELECT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisunique AND attnum = ANY (indkey)) AS is_unique) AS u
    WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p') AND NOT relispartition
      AND attnum > 0 AND attgenerated = '' AND attidentity = ''
) AS columns
GROUP BY relname HAVING bool_or(links)`

// The large inbox has sent one message for this many received.
const sentShare = 10

func (b *bench) scale(ctx context.Context) error {
	copies := b.grown/b.messages - 1
	if copies < 1 {
		return fmt.Errorf("-scale must be at least %d, twice -messages", 2*b.messages)
	}
	fresh, err := b.tourSmall(ctx)
	if err != nil {
		return err
	}
	f, err := b.startFacteur(ctx, 1, tourSettings...)
	if err != nil {
		return err
	}
	defer f.stop()
	s, err := b.fill(ctx, f)
	if err != nil {
		return err
	}
	o := &outbox{facteur: f, mail: b.mail}
	if err := cmp.Or(o.calls(overHTTP, o.sendEmail).exactly(ctx, b.messages/sentShare), o.drain(ctx)); err != nil {
		return err
	}

	reads := []func(int) call{s.listThreads, s.getMessage, s.inboxStatus}
	small, err := b.atRest(ctx, s, reads)
	if err != nil {
		return err
	}
	if err := s.inDatabase(ctx, func(conn *pgx.Conn) error { return grow(ctx, conn, copies) }); err != nil {
		return fmt.Errorf("grow the inbox: %w", err)
	}
	size := (copies + 1) * b.messages
	large, err := b.atRest(ctx, s, reads)
	if err != nil {
		return err
	}
	for i, nth := range reads {
		l := line{fmt.Sprint(nth(0).tool, ", ", size), millis, fmt.Sprint("the same at ", b.messages), 1.5}
		b.report.print(l, large[i].asTime(), small[i].asTime())
	}
	if err := s.inDatabase(ctx, func(conn *pgx.Conn) error { return b.printSizes(ctx, conn) }); err != nil {
		return err
	}

	neighbour, err := f.node.Found(ctx, "human.next@"+outsideZone, "neighbour")
	if err != nil {
		return err
	}
	beside, err := b.tours(ctx, "beside", f, neighbour)
	if err != nil {
		return err
	}
	within, err := b.tours(ctx, "large", f, f.space)
	if err == nil {
		b.printTours(fresh, beside, within)
	}
	return err
}

// printSizes says what a message takes on disk, with its indexes.
func (b *bench) printSizes(ctx context.Context, conn *pgx.Conn) error {
	var sizes string
	err := conn.QueryRow(ctx, `
		SELECT (SELECT count(*) FROM messages) || ' messages; bytes for each: ' || string_agg(relname || ' ' || bytes, ', ' ORDER BY bytes DESC)
		FROM (SELECT relname, pg_total_relation_size(relid) / (SELECT count(*) FROM messages) AS bytes FROM pg_stat_user_tables) AS tables
		WHERE bytes >= 10`).Scan(&sizes)
	fmt.Fprintln(b.report.out, sizes)
	return err
}

// atRest measures reads once the database has had the upkeep that time would have given it.
func (b *bench) atRest(ctx context.Context, s *stock, reads []func(int) call) ([]sample, error) {
	for _, upkeep := range []string{"VACUUM ANALYZE", "CHECKPOINT"} {
		if err := s.inDatabase(ctx, func(conn *pgx.Conn) error { return execute(ctx, conn, upkeep) }); err != nil {
			return nil, err
		}
	}
	if err := s.drawIDs(ctx); err != nil {
		return nil, err
	}
	var trials []trial
	for _, nth := range reads {
		trials = append(trials, b.throughput(s.server, s.calls(overHTTP, nth)))
	}
	return b.medians(ctx, trials...)
}

func grow(ctx context.Context, conn *pgx.Conn, copies int) error {
	rows, _ := conn.Query(ctx, copyStatements) // its error comes with the rows
	tables, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct{ Save, Copy string }])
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
		for nth := 1; nth <= copies; nth++ {
			if _, err := conn.Exec(ctx, table.Copy, nth); err != nil {
				return fmt.Errorf("%s: %w", table.Copy, err)
			}
		}
	}
	return execute(ctx, conn, fmt.Sprintf("%s; UPDATE thread_tallies SET threads = threads * %d", searchIndex, copies+1))
}
