package store

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/schema"
)

// Version is the last migration that a database has had: of ours, and of the job queue's.
type Version struct {
	Facteur int `json:"facteur"`
	Jobs    int `json:"jobs"`
}

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Facteur, v.Jobs) }

// Exceeds reports whether v has a migration that other lacks.
func (v Version) Exceeds(other Version) bool { return v.Facteur > other.Facteur || v.Jobs > other.Jobs }

// Latest returns the version that this release works on.
func Latest() Version { return latestOf(schema.Files) }

func latestOf(migrations fs.FS) Version {
	files, _ := fs.Glob(migrations, "*.sql") // the pattern is well formed
	return Version{len(files), jobs.LatestVersion()}
}

// VersionOf returns a database's version, which is zero before its first migration.
func VersionOf(ctx context.Context, conn db.DBTX) (v Version, err error) {
	if v.Facteur, err = lastMigration(ctx, conn, "goose_db_version", "version_id"); err == nil {
		v.Jobs, err = lastMigration(ctx, conn, jobs.MigrationsTable, "version")
	}
	if err != nil {
		return v, fmt.Errorf("read the schema's version: %w", err)
	}
	return v, nil
}

func lastMigration(ctx context.Context, conn db.DBTX, table, column string) (last int, err error) {
	var exists bool
	if err = conn.QueryRow(ctx, "SELECT to_regclass($1) IS NOT NULL", table).Scan(&exists); exists {
		err = conn.QueryRow(ctx, "SELECT coalesce(max("+column+"), 0) FROM "+table).Scan(&last)
	}
	return last, err
}

// LaterSchemaError says that a later release has migrated the database.
type LaterSchemaError struct{ Found, Known Version }

func (e LaterSchemaError) Error() string {
	return fmt.Sprintf("the database has schema %s, written by a later release, and this one knows up to %s: run the later release", e.Found, e.Known)
}
