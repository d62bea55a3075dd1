package store_test

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/facteur-mail/facteur/internal/platform/postgres/pgtest"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// A table, a new column, and then its backfill and its index.
var notes = fstest.MapFS{
	"001_notes.sql": {Data: []byte(`-- +goose Up
CREATE TABLE notes (id integer PRIMARY KEY);
INSERT INTO notes SELECT generate_series(1, 1000);`)},
	"002_twice.sql": {Data: []byte(`-- +goose Up
ALTER TABLE notes ADD COLUMN twice integer;`)},
	"003_backfill.sql": {Data: []byte(`-- +goose NO TRANSACTION
-- +goose Up
-- +goose StatementBegin
DO $$ BEGIN
    FOR batch IN 0..9 LOOP
        UPDATE notes SET twice = 2 * id WHERE (id - 1) / 100 = batch AND twice IS NULL;
        COMMIT;
    END LOOP;
END $$;
-- +goose StatementEnd
DROP INDEX CONCURRENTLY IF EXISTS notes_twice;
CREATE INDEX CONCURRENTLY notes_twice ON notes (twice);`)},
}

// upgrade is a database of notes that has yet to get some of its migrations.
type upgrade struct {
	store.Migrator
	t      *testing.T
	logged logLines
}

type logLines chan string

func (l logLines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func upgradeFrom(t *testing.T, version int) upgrade {
	t.Helper()
	u := upgrade{t: t, logged: make(logLines, 1000)} // more than any test logs
	u.Migrator = store.NewMigrator(pgtest.Empty(t), slog.New(slog.NewTextHandler(u.logged, nil)))
	u.Files = notes
	u.must(u.UpTo(t.Context(), store.Version{Facteur: version, Jobs: 1}))
	u.LockTimeout, u.Tries = 100*time.Millisecond, 300
	return u
}

func (u upgrade) must(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}

// session runs statements on a connection of its own, which stays open.
func (u upgrade) session(statements string) *pgx.Conn {
	u.t.Helper()
	conn, err := pgx.Connect(u.t.Context(), u.URL)
	u.must(err)
	u.t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(u.t.Context())) })
	_, err = conn.Exec(u.t.Context(), statements)
	u.must(err)
	return conn
}

func (u upgrade) startNode() <-chan error {
	done := make(chan error, 1)
	go func() { done <- u.Up(u.t.Context()) }()
	return done
}

func (u upgrade) awaitLog(words string) {
	u.t.Helper()
	for deadline := time.After(30 * time.Second); ; {
		select {
		case line := <-u.logged:
			if strings.Contains(line, words) {
				return
			}
		case <-deadline:
			u.t.Fatalf("never logged %q", words)
		}
	}
}

func (u upgrade) checkDone() {
	u.t.Helper()
	conn := u.session("")
	var filled, valid bool
	u.must(conn.QueryRow(u.t.Context(), `
		SELECT (SELECT count(*) = 1000 FROM notes WHERE twice = 2 * id), indisvalid FROM pg_index WHERE indexrelid = 'notes_twice'::regclass`).Scan(&filled, &valid))
	version, err := store.VersionOf(u.t.Context(), conn)
	u.must(err)
	if !filled || !valid || version != u.Latest() {
		u.t.Errorf("backfilled: %t, valid index: %t, version %s of %s", filled, valid, version, u.Latest())
	}
}

// As a backup does. It holds up a new index, though it locks no table.
const holdASnapshot = "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1"

func TestNodesThatWaitDoNotHoldUpAnIndex(t *testing.T) {
	t.Parallel()
	u := upgradeFrom(t, 1)
	u.LockTimeout, u.Tries = time.Minute, 1 // so that no second try hides a deadlock
	reader := u.session("BEGIN; SELECT FROM notes")
	nodes := []<-chan error{u.startNode(), u.startNode(), u.startNode()}
	u.awaitLog("waiting for another node")
	u.awaitLog("waiting for another node")
	u.must(reader.Close(t.Context()))
	for _, done := range nodes {
		u.must(<-done)
	}
	u.checkDone()
}

func TestAMigrationThatIsHeldUpLetsOthersWorkAndTriesAgain(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]struct {
		from     int
		obstacle string
	}{
		"a column": {1, "BEGIN; SELECT FROM notes"},
		"a batch":  {2, "BEGIN; SELECT FROM notes WHERE id = 500 FOR UPDATE"},
		"an index": {2, holdASnapshot},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := upgradeFrom(t, row.from)
			obstacle := u.session(row.obstacle)
			done := u.startNode()
			u.awaitLog("trying again")
			u.session("SET statement_timeout = '10s'; UPDATE notes SET id = id WHERE id = 1")
			u.must(obstacle.Close(t.Context()))
			u.must(<-done)
			u.checkDone()
		})
	}
}

func TestAMigrationGivesUpInTheEndAndCanBeRunAgain(t *testing.T) {
	t.Parallel()
	u := upgradeFrom(t, 1)
	obstacle := u.session(holdASnapshot)
	hasty := u.Migrator
	hasty.Tries = 3
	if err := hasty.Up(t.Context()); !strings.Contains(fmt.Sprint(err), "held up the migration 3 times") {
		t.Errorf("got %v", err)
	}
	u.must(obstacle.Close(t.Context()))
	u.must(u.Up(t.Context()))
	u.checkDone()
}

func TestANodeOfTheFirstReleaseThatWaitsGetsItsTurn(t *testing.T) {
	t.Parallel()
	u := upgradeFrom(t, 2)
	u.LockTimeout = 500 * time.Millisecond
	obstacle, former := u.session(holdASnapshot), u.session("")
	done := u.startNode()
	u.awaitLog("migrating the database")
	_, err := former.Exec(t.Context(), "SELECT pg_advisory_lock(hashtext('facteur migrations'))")
	u.must(err)
	u.must(former.Close(t.Context()))
	u.must(obstacle.Close(t.Context()))
	u.must(<-done)
	u.checkDone()
}
