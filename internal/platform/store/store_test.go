package store_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/postgres/pgtest"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m, store.Migrate)) }

func open(t *testing.T, url string) *store.DB {
	t.Helper()
	database, err := store.Open(t.Context(), url, clock.System{}, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(database.Close)
	return database
}

func TestARowItsJobAndItsSignalCommitTogetherOrNotAtAll(t *testing.T) {
	t.Parallel()
	ctx, database := t.Context(), open(t, pgtest.Database(t))
	signalled, unsubscribe := database.Hub.Subscribe("topic")
	defer unsubscribe()
	for _, row := range []struct {
		name string
		last func(*store.Tx) error
		kept int
	}{
		{"the work fails", func(*store.Tx) error { return errors.New("no") }, 0},
		{"a held statement fails", func(tx *store.Tx) error { return tx.InvitationDelete(ctx, "\x00") }, 0},
		{"a failure is ignored", func(tx *store.Tx) error { _, _ = tx.InvitationExists(ctx, "\x00"); return nil }, 0},
		{"all goes well", func(*store.Tx) error { return nil }, 1},
	} {
		err := database.InTx(ctx, func(tx *store.Tx) error {
			tx.Signal("topic")
			tx.Enqueue(jobs.Notice{SpaceID: id.New[id.Space]()})
			return errors.Join(
				tx.InvitationInsert(ctx, db.InvitationInsertParams{Email: "marie@home.test", CreatedAt: tx.Now()}),
				row.last(tx),
			)
		})
		var rows, queued int
		if err := database.Pool.QueryRow(ctx, `SELECT (SELECT count(*) FROM invitations), (SELECT count(*) FROM river_job)`).Scan(&rows, &queued); err != nil {
			t.Fatal(err)
		}
		if (err == nil) != (row.kept == 1) || rows != row.kept || queued != row.kept || len(signalled) != row.kept {
			t.Errorf("%s: error %v, with %d rows, %d jobs and %d signals", row.name, err, rows, queued, len(signalled))
		}
	}
}

func TestTheLoserOfADeadlockRunsAgain(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	ctx, database := t.Context(), open(t, url)
	var bothHoldOne, running sync.WaitGroup
	bothHoldOne.Add(2)
	for _, names := range [][2]string{{"a", "b"}, {"b", "a"}} {
		meet := sync.OnceFunc(func() { bothHoldOne.Done(); bothHoldOne.Wait() })
		running.Go(func() {
			err := database.InTx(ctx, func(tx *store.Tx) error {
				held := tx.NameLock(ctx, names[0])
				_, sent := tx.InvitationExists(ctx, "")
				meet()
				return errors.Join(held, sent, tx.NameLock(ctx, names[1]))
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
}

func TestASignalReachesAnotherNode(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	here, there := open(t, url), open(t, url)
	signalled, unsubscribe := there.Hub.Subscribe("topic")
	defer unsubscribe()
	ctx, stop := context.WithTimeout(t.Context(), 30*time.Second)
	var hubs sync.WaitGroup
	defer hubs.Wait()
	defer stop()
	for _, node := range []*store.DB{here, there} {
		hubs.Go(func() { node.Hub.Run(ctx, node.Pool, slog.New(slog.DiscardHandler)) })
	}
	for _, what := range []string{"the wake-up of a hub that starts to listen", "the signal"} {
		select {
		case <-signalled:
			here.Hub.Signal("topic")
		case <-ctx.Done():
			t.Fatal("never got", what)
		}
	}
}

func TestADatabaseFromALaterReleaseIsRefused(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	if _, err := open(t, url).Pool.Exec(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)`); err != nil {
		t.Fatal(err)
	}
	if err := store.Migrate(t.Context(), url); !strings.Contains(fmt.Sprint(err), "later release") {
		t.Errorf("got %v", err)
	}
}
