package backup

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
)

// Whatever the database's own settings, values are written one way, and whole tables can be read for as long as it takes.
const sessionSettings = `
SET enable_seqscan = on; SET statement_timeout = 0; SET lock_timeout = 0; SET idle_in_transaction_session_timeout = 0;
SET datestyle = ISO; SET intervalstyle = postgres; SET bytea_output = hex; SET client_encoding = UTF8`

// tablesOf lists the tables that a backup holds. It leaves out the record of migrations, the state of running nodes,
// and the list of objects, whose content goes back in its tables.
func tablesOf(ctx context.Context, conn db.DBTX) ([]Table, error) {
	rows, _ := conn.Query(ctx, `
		SELECT c.relname::text, array_agg(a.attname::text ORDER BY a.attnum), 0
		FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
		WHERE c.relnamespace = quote_ident(current_schema())::regnamespace AND c.relkind = 'r' AND c.relpersistence = 'p'
		  AND c.relname NOT IN ('goose_db_version', 'objects') AND (NOT starts_with(c.relname, $1) OR c.relname = $2)
		GROUP BY c.relname ORDER BY c.relname`, jobs.TablePrefix, jobs.Table)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Table])
}

func quote(name string) string { return pgx.Identifier{name}.Sanitize() }

// copyStatement returns the COPY of a table, "TO STDOUT" or "FROM STDIN".
func (t Table) copyStatement(direction string) string {
	columns := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		columns[i] = quote(column)
	}
	return fmt.Sprintf("COPY %s (%s) %s", quote(t.Name), strings.Join(columns, ", "), direction)
}

// rowCounter counts the rows that pass, each of which is a line, until its context ends.
type rowCounter struct {
	ctx  context.Context //nolint:containedctx // io.Copy takes none
	to   io.Writer
	rows int64
}

func (c *rowCounter) Write(data []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	c.rows += int64(bytes.Count(data, []byte{'\n'}))
	return c.to.Write(data)
}
