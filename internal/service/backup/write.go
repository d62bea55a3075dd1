package backup

import (
	"archive/zip"
	"compress/flate"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/jackc/pgx/v5"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/blob"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// Write writes the server as it is at one moment, bucket included, and delays no other work. secretKey, if any, goes
// in the archive.
func Write(ctx context.Context, database *store.DB, secretKey string, w io.Writer) (Manifest, error) {
	m := Manifest{Release: tools.Version, SecretKey: secretKey}
	err := alone(ctx, database, func(conn *pgx.Conn) error {
		// Before the snapshot, so that each object that it names stays until this connection ends.
		if err := db.New(conn).ObjectKeepAll(ctx); err != nil {
			return err
		}
		return pgx.BeginTxFunc(ctx, conn, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
			if err := m.describe(ctx, tx); err != nil {
				return err
			}
			m.TakenAt = database.Now().UTC()
			return m.write(ctx, tx, database.Bucket, w)
		})
	})
	return m, err
}

// alone runs work on a connection of its own, whose settings and locks end with it.
func alone(ctx context.Context, database *store.DB, work func(*pgx.Conn) error) error {
	pooled, err := database.Pool.Acquire(ctx)
	if err != nil {
		return fmt.Errorf("connect to the database: %w", err)
	}
	conn := pooled.Hijack()
	defer conn.Close(ctx) //nolint:errcheck // the work's outcome is already known
	if _, err := conn.Exec(ctx, sessionSettings); err != nil {
		return err
	}
	return work(conn)
}

func (m *Manifest) describe(ctx context.Context, tx pgx.Tx) error {
	server, err := db.New(tx).ServerGet(ctx)
	if err != nil {
		return err
	}
	if m.Mode, m.KeyCheck = server.Mode, server.KeyCheck; server.Bucket != "" {
		m.Bucket = server.Bucket + "/" + server.Folder + "/"
	}
	if m.Schema, err = store.VersionOf(ctx, tx); err != nil {
		return err
	}
	if m.Schema != store.Latest() {
		return errors.New("the database has the schema of another release: back it up with the program that serves it")
	}
	if m.Tables, err = tablesOf(ctx, tx); err != nil {
		return err
	}
	return tx.QueryRow(ctx, `
		SELECT coalesce(json_object_agg(sequencename, last_value), '{}') FROM pg_sequences
		WHERE schemaname = current_schema() AND last_value IS NOT NULL`).Scan(&m.Sequences)
}

func (m *Manifest) write(ctx context.Context, tx pgx.Tx, bucket *blob.Bucket, w io.Writer) error {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	create := func(name string) (io.Writer, error) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: m.TakenAt}
		header.SetMode(0o600) // should someone unpack it
		return archive.CreateHeader(header)
	}
	for i, t := range m.Tables {
		file, err := create(t.file())
		if err == nil {
			m.Tables[i].Rows, err = writeTable(ctx, tx, bucket, t, file)
		}
		if err != nil {
			return fmt.Errorf("table %s: %w", t.Name, err)
		}
	}
	file, err := create(manifestName)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(m), archive.Close())
}

func writeTable(ctx context.Context, tx pgx.Tx, bucket *blob.Bucket, t Table, w io.Writer) (rows int64, err error) {
	counted := &rowCounter{ctx: ctx, to: w}
	if _, err := tx.Conn().PgConn().CopyTo(ctx, counted, t.copyStatement("TO STDOUT")); err != nil {
		return 0, err
	}
	err = thread.CopyMoved(ctx, db.New(tx), bucket, t.Name, counted)
	return counted.rows, err
}
