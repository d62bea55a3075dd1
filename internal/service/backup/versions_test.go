package backup_test

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/postgres/pgtest"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/backup"
	"github.com/facteur-mail/facteur/schema"
)

// nextRelease is a restore of the released backup by a release that has two migrations more than this one.
type nextRelease struct {
	*apptest.Server
	archive  *backup.Archive
	database *store.DB
	migrator store.Migrator
}

func prepareNextRelease(t *testing.T) nextRelease {
	t.Helper()
	n, dir := nextRelease{Server: apptest.Prepare(t)}, t.TempDir()
	n.Must(os.CopyFS(dir, schema.Files))
	for i, migration := range []string{
		`-- +goose Up
		ALTER TABLE server ADD COLUMN motto text; ALTER TABLE messages ADD COLUMN shout text;`,
		`-- +goose NO TRANSACTION
-- +goose Up
-- +goose StatementBegin
		DO $$ DECLARE thread thread_id; BEGIN
			FOR thread IN SELECT id FROM threads LOOP
				UPDATE messages SET shout = upper(subject) WHERE thread_id = thread AND shout IS NULL;
				COMMIT;
			END LOOP;
		END $$;
-- +goose StatementEnd
		DROP INDEX CONCURRENTLY IF EXISTS shouts;
		CREATE INDEX CONCURRENTLY shouts ON messages (shout);`,
	} {
		n.Must(os.WriteFile(filepath.Join(dir, fmt.Sprintf("%03d_next.sql", store.Latest().Facteur+1+i)), []byte(migration), 0o600))
	}
	n.migrator = store.NewMigrator(pgtest.Empty(t), quiet)
	n.migrator.Files = os.DirFS(dir)

	var err error
	n.archive, err = backup.Open(t.Context(), releasedBackup)
	n.Must(err)
	t.Cleanup(n.archive.Close)
	n.database, err = store.Open(t.Context(), n.migrator.URL, clock.System{}, quiet)
	n.Must(err)
	t.Cleanup(n.database.Close)
	return n
}

func (n nextRelease) restore() error { return n.archive.Restore(n.T.Context(), n.database, n.migrator) }

func (n nextRelease) query(query string) []string { return column(n.Server, n.migrator.URL, query) }

func (n nextRelease) checkMigrated() {
	n.T.Helper()
	version, err := store.VersionOf(n.T.Context(), n.database.Pool)
	n.Must(err)
	apptest.Equal(n.T, "version", version, n.migrator.Latest())
	apptest.Equal(n.T, "messages backfilled", len(n.query("SELECT shout FROM messages WHERE shout = upper(subject)")), int(n.archive.Rows("messages")))
	apptest.Equal(n.T, "journals moved on, once", n.query("SELECT DISTINCT (position / 1000000000)::text FROM journal_heads"), []string{"1"})
}

func TestAnEarlierBackupIsLoadedAndThenMigrated(t *testing.T) {
	t.Parallel()
	n := prepareNextRelease(t)
	n.Must(n.restore())
	n.checkMigrated()
	apptest.Contains(t, "a second restore", fmt.Sprint(n.restore()), "not empty")
}

func TestARestoreWhoseMigrationFailsIsFrozenAndCanBeRunAgain(t *testing.T) {
	t.Parallel()
	n := prepareNextRelease(t)
	n.query("CREATE VIEW shouts AS SELECT 1") // in the way of the index
	apptest.Contains(t, "failure", fmt.Sprint(n.restore()), "bring the backup up to date", "shouts")
	apptest.Equal(t, "frozen", n.query("SELECT (held_since IS NOT NULL)::text FROM server"), []string{"true"})
	n.query("DROP VIEW shouts")

	another := *n.archive
	another.TakenAt = another.TakenAt.Add(clock.Day)
	apptest.Contains(t, "another backup", fmt.Sprint(another.Restore(t.Context(), n.database, n.migrator)), "not empty")
	n.Must(n.restore())
	n.checkMigrated()
}

func TestAnEarlierBackupIsNotLoadedIntoLaterTables(t *testing.T) {
	t.Parallel()
	n := prepareNextRelease(t)
	n.Must(n.migrator.Up(t.Context()))
	apptest.Contains(t, "refusal", fmt.Sprint(n.restore()), "use a new database")
	apptest.Equal(t, "spaces", len(n.query("SELECT name FROM spaces")), 0)
}

func TestTheBackupOfALaterReleaseIsRefused(t *testing.T) {
	t.Parallel()
	srv, latest := apptest.Prepare(t), store.Latest()
	for _, later := range []store.Version{{Facteur: latest.Facteur + 1, Jobs: latest.Jobs}, {Facteur: latest.Facteur, Jobs: latest.Jobs + 1}} {
		file, err := os.Create(filepath.Join(t.TempDir(), "later.zip"))
		srv.Must(err)
		archive := zip.NewWriter(file)
		manifest, err := archive.Create("facteur-backup.json")
		srv.Must(err)
		srv.Must(errors.Join(json.NewEncoder(manifest).Encode(backup.Manifest{Release: "99.0.0", Schema: later}), archive.Close(), file.Close()))
		apptest.Contains(t, "refusal", fmt.Sprint(restore(srv, file.Name())), "a later release, 99.0.0", "restore it with that release")
	}
}
