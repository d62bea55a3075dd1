package backup

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/hold"
)

// CheckEmpty refuses a database in which any table, ours or not, has a row.
func CheckEmpty(ctx context.Context, conn db.DBTX) error {
	tables, err := tablesOf(ctx, conn)
	for i := 0; i < len(tables) && err == nil; i++ {
		var used bool
		if err = conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM "+quote(tables[i].Name)+")").Scan(&used); used {
			err = fmt.Errorf("FACTEUR_DATABASE_URL: the database is not empty: table %s has rows", tables[i].Name)
		}
	}
	return err
}

// Restore fills a migrated and empty database, and holds its queue, in one transaction.
func (a *Archive) Restore(ctx context.Context, database *store.DB) error {
	return alone(ctx, database, func(conn *pgx.Conn) error {
		return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
			enforce, err := relax(ctx, tx) // which also locks out a server that starts now
			if err != nil {
				return err
			}
			if err := CheckEmpty(ctx, tx); err != nil {
				return err
			}
			if err := a.load(ctx, tx); err != nil {
				return err
			}
			if _, err := tx.Exec(ctx, enforce+"ANALYZE"); err != nil {
				return fmt.Errorf("check the restored rows: %w", err)
			}
			if err := db.New(tx).RestoredStartAfresh(ctx, database.Now().Unix()); err != nil {
				return err
			}
			return hold.Set(ctx, tx, database.Now())
		})
	})
}

// relax turns off triggers, whose work is in the archive, and foreign keys, so that tables can be filled in any order.
// It returns the statements that bring both back, and so check every row. All of it is within an owner's rights.
func relax(ctx context.Context, tx pgx.Tx) (enforce string, err error) {
	rows, _ := tx.Query(ctx, `
		WITH own AS (SELECT oid FROM pg_class WHERE relnamespace = quote_ident(current_schema())::regnamespace AND relkind = 'r')
		SELECT format('ALTER TABLE %s DISABLE TRIGGER USER;', oid::regclass), format('ALTER TABLE %s ENABLE TRIGGER USER;', oid::regclass)
		FROM own
		UNION ALL
		SELECT format('ALTER TABLE %s DROP CONSTRAINT %I;', conrelid::regclass, conname),
		       format('ALTER TABLE %s ADD CONSTRAINT %I %s;', conrelid::regclass, conname, pg_get_constraintdef(oid))
		FROM pg_constraint WHERE contype = 'f' AND conrelid IN (SELECT oid FROM own)`)
	var (
		off, on       string
		allOff, allOn strings.Builder
	)
	_, err = pgx.ForEachRow(rows, []any{&off, &on}, func() error {
		allOff.WriteString(off)
		allOn.WriteString(on)
		return nil
	})
	if err == nil {
		_, err = tx.Exec(ctx, allOff.String()+"LOCK server")
	}
	return allOn.String(), err
}

func (a *Archive) load(ctx context.Context, tx pgx.Tx) error {
	tables, err := tablesOf(ctx, tx)
	if err != nil {
		return err
	}
	for _, wanted := range tables {
		t := a.table(wanted.Name)
		if t.Name == "" {
			return fmt.Errorf("the backup has no table %s", wanted.Name)
		}
		err := a.read(t, func(rows io.Reader) error {
			_, err := tx.Conn().PgConn().CopyFrom(ctx, rows, t.copyStatement("FROM STDIN"))
			return err
		})
		if err != nil {
			return err
		}
	}
	_, err = tx.Exec(ctx, `SELECT setval(to_regclass(quote_ident(key)), value::bigint) FROM json_each_text($1)`, a.Sequences)
	return err
}
