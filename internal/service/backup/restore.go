package backup

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// Restore fills an empty database at the backup's own schema, freezes its queue, and migrates it from there.
//
// The rows and the freeze commit together. So a failure leaves either no row, or a whole and frozen server that only lacks
// migrations, which a second Restore of the same backup applies.
func (a *Archive) Restore(ctx context.Context, database *store.DB, migrator store.Migrator) error {
	found, err := store.VersionOf(ctx, database.Pool)
	if err != nil {
		return err
	}
	loaded, err := a.isFrozenIn(ctx, database.Pool)
	if err != nil {
		return err
	}
	if unfinished := loaded && migrator.Latest().Exceeds(found); !unfinished {
		if err := checkEmpty(ctx, database.Pool); err != nil { // before a migration changes it
			return err
		}
		if err := migrator.UpTo(ctx, a.Schema); err != nil {
			return err
		}
		if err := a.fill(ctx, database); err != nil {
			return err
		}
	}
	if err := migrator.Up(ctx); err != nil {
		return fmt.Errorf("bring the backup up to date: %w", err)
	}
	return nil
}

// mark names the backup in the database that it has filled. It is a table's comment, which every schema has room for.
func (a *Archive) mark() string {
	return "Restored from the backup of " + a.TakenAt.Format(time.RFC3339Nano)
}

// isFrozenIn reports whether this backup has filled the database, and its queue has not been released.
func (a *Archive) isFrozenIn(ctx context.Context, conn db.DBTX) (frozen bool, err error) {
	var marked bool
	err = conn.QueryRow(ctx, "SELECT obj_description(to_regclass('server'), 'pg_class') IS NOT DISTINCT FROM $1", a.mark()).Scan(&marked)
	if marked {
		err = conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM server WHERE held_since IS NOT NULL)").Scan(&frozen)
	}
	return frozen, err
}

// checkEmpty refuses a database in which any table, ours or not, has a row.
func checkEmpty(ctx context.Context, conn db.DBTX) error {
	tables, err := tablesOf(ctx, conn)
	for i := 0; i < len(tables) && err == nil; i++ {
		var used bool
		if err = conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM "+quote(tables[i].Name)+")").Scan(&used); used {
			err = fmt.Errorf("FACTEUR_DATABASE_URL: the database is not empty: table %s has rows", tables[i].Name)
		}
	}
	return err
}

// checkFit refuses a database that is not empty, or not at the backup's schema.
func (a *Archive) checkFit(ctx context.Context, tx pgx.Tx) error {
	found, err := store.VersionOf(ctx, tx)
	if err != nil {
		return err
	}
	if found != a.Schema {
		return fmt.Errorf("FACTEUR_DATABASE_URL: the database has the tables of schema %s, and the backup needs %s: use a new database", found, a.Schema)
	}
	return checkEmpty(ctx, tx)
}

// fill loads the rows and freezes the queue, in one transaction. Its statements must suit the schema of every release.
func (a *Archive) fill(ctx context.Context, database *store.DB) error {
	database.Pool.Reset() // connections learn the schema's types when they are made
	return alone(ctx, database, func(conn *pgx.Conn) error {
		return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
			enforce, err := relax(ctx, tx) // which also locks out a server that starts now
			if err != nil {
				return err
			}
			if err := a.checkFit(ctx, tx); err != nil {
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
			if _, err := tx.Exec(ctx, "COMMENT ON TABLE server IS '"+a.mark()+"'"); err != nil {
				return err
			}
			return FreezeQueue(ctx, tx, database.Now())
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
