package main

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"testing"
	"time"

	gosmtp "github.com/emersion/go-smtp"
	"github.com/jackc/pgx/v5"

	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/postgres"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

func TestANodeStopsOnceALaterReleaseHasMigratedItsDatabase(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	node := m.serve()
	sender, err := gosmtp.Dial(node.smtp)
	m.must(err)
	m.must(sender.Noop()) // it stays connected, and must not keep the node at work

	embedded, err := postgres.Attach(t.Context(), filepath.Join(m.dir, "data", "postgres"), slog.New(slog.DiscardHandler))
	m.must(err)
	conn, err := pgx.Connect(t.Context(), embedded.URL("sandbox"))
	m.must(err)
	_, err = conn.Exec(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES ($1, true)", store.Latest().Facteur+1)
	m.must(err)
	m.must(conn.Close(t.Context()))
	migrated := time.Now()

	m.await("cat log", `level=ERROR msg=stopping reason=".*written by a later release`)
	(&apptest.Server{T: t}).Await("the sender to be cut off", func() bool { return sender.Noop() != nil })
	if took := time.Since(migrated); took > 8*time.Second {
		t.Errorf("the node took mail for another %s", took)
	}
	apptest.Equal(t, "end", fmt.Sprint(node.Wait()), "exit status 1")
	apptest.Equal(t, "left running", m.exits(0, "find data -name postmaster.pid"), "")
	m.prints(1, "facteur serve", "run the later release")
}
