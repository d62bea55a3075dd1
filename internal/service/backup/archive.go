// Package backup writes a whole server to one file, and reads it back. The file is a ZIP archive of each table in the
// text format of COPY, so it needs no program of PostgreSQL's and fits any of its versions. A restored server's queue is
// frozen until the operator releases it.
package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/store"
)

const manifestName = "facteur-backup.json"

// Manifest says what an archive holds.
type Manifest struct {
	Release   string           `json:"release"`
	Schema    store.Version    `json:"schema"`
	TakenAt   time.Time        `json:"taken_at"`
	Mode      string           `json:"mode"`
	KeyCheck  []byte           `json:"key_check"`
	SecretKey string           `json:"secret_key,omitempty"` // only one that the server generated
	Bucket    string           `json:"bucket,omitempty"`     // where the server kept the mail that is now in the archive
	Tables    []Table          `json:"tables"`
	Sequences map[string]int64 `json:"sequences"`
}

// Table is one table of an archive.
type Table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Rows    int64    `json:"rows"`
}

func (t Table) file() string { return "tables/" + t.Name }

// Rows returns how many rows a table has.
func (m Manifest) Rows(table string) int64 { return m.table(table).Rows }

func (m Manifest) table(name string) Table {
	for _, t := range m.Tables {
		if t.Name == name {
			return t
		}
	}
	return Table{}
}

// Archive is a backup that has been found whole.
type Archive struct {
	Manifest
	zip *zip.ReadCloser
}

// Open reads a backup through, and refuses one that is cut, damaged or of a later release. The caller calls Close.
func Open(ctx context.Context, path string) (*Archive, error) {
	reader, err := zip.OpenReader(path)
	if _, unopened := errors.AsType[*fs.PathError](err); unopened {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("%s is cut, damaged or not a backup: %w", path, err)
	}
	a := &Archive{zip: reader}
	switch err = a.check(ctx); {
	case a.Schema.Exceeds(store.Latest()): // whatever else seems wrong with it
		err = fmt.Errorf("%s is the backup of a later release, %s, with schema %s; this one knows up to %s: restore it with that release or a later one",
			path, a.Release, a.Schema, store.Latest())
	case err != nil && ctx.Err() == nil:
		err = fmt.Errorf("%s is damaged or not a backup: %w", path, err)
	}
	if err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

// Close closes the file.
func (a *Archive) Close() { _ = a.zip.Close() } // it was only read

func (a *Archive) check(ctx context.Context) error {
	manifest, err := fs.ReadFile(a.zip, manifestName)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(manifest, &a.Manifest); err != nil {
		return err
	}
	for _, t := range a.Tables {
		if err := a.read(t, func(rows io.Reader) error { return checkRows(ctx, rows, t) }); err != nil {
			return err
		}
	}
	return nil
}

// checkRows reads to the end, where ZIP compares the checksum.
func checkRows(ctx context.Context, rows io.Reader, t Table) error {
	counted := &rowCounter{ctx: ctx, to: io.Discard}
	if _, err := io.Copy(counted, rows); err != nil || counted.rows == t.Rows {
		return err
	}
	return fmt.Errorf("it has %d rows of %d", counted.rows, t.Rows)
}

func (a *Archive) read(t Table, use func(io.Reader) error) error {
	file, err := a.zip.Open(t.file())
	if err == nil {
		err = errors.Join(use(file), file.Close())
	}
	if err != nil {
		return fmt.Errorf("table %s: %w", t.Name, err)
	}
	return nil
}
