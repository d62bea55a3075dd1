package backup_test

import (
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/blob/blobtest"
	"github.com/facteur-mail/facteur/internal/platform/postgres/pgtest"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/service/backup"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

var quiet = slog.New(slog.DiscardHandler)

func backUp(srv *apptest.Server) (path string) {
	srv.T.Helper()
	path = filepath.Join(srv.T.TempDir(), "backup.zip")
	_, err := app.Backup(srv.T.Context(), srv.Settings(), quiet, path)
	srv.Must(err)
	return path
}

func restore(srv *apptest.Server, path string, changes ...string) error {
	_, err := app.Restore(srv.T.Context(), srv.Settings(changes...), quiet, path)
	return err
}

// hostedDatabase returns a database with no table, and a user who only owns it, as a provider would.
func hostedDatabase(srv *apptest.Server) string {
	name := "hosted_" + secret.Random()
	for _, statement := range []string{"CREATE USER " + name, "CREATE DATABASE " + name + " OWNER " + name} {
		srv.Exec(statement)
	}
	u, err := url.Parse(srv.DatabaseURL)
	srv.Must(err)
	query := u.Query()
	query.Set("user", name)
	u.Path, u.RawQuery = "/"+name, query.Encode()
	return u.String()
}

func column(srv *apptest.Server, databaseURL, query string) []string {
	srv.T.Helper()
	conn, err := pgx.Connect(srv.T.Context(), databaseURL)
	srv.Must(err)
	defer conn.Close(srv.T.Context()) //nolint:errcheck // it only read
	rows, _ := conn.Query(srv.T.Context(), query)
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	srv.Must(err)
	return values
}

func TestARestoreHasEveryRowAndEveryRule(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada := srv.SignUp("ada")
	ada.ReceiveFile("a tab\t, a \\N, \\. and é")
	ada.Send(ada.HumanEmail, "attachment_ids", ada.Uploaded("\x00\xff\n\\"), "metadata", Args{"a": "\\\n"})
	ada.Draft("dan@outside.test")
	ada.Campaign(ada.Audience(Args{"email": "eve@outside.test", "name": "Ève"}), apptest.Steps(0))
	ada.Do("add_suppression", Args{"address": "pest@outside.test"})
	ada.Human().Do("save_calendar_event", Args{"inbox_id": ada.Inbox.ID, "summary": "Lunch", "start": "2027-01-05T14:00"})
	srv.Settle()
	target := hostedDatabase(srv)
	srv.Stop()
	srv.Must(restore(srv, backUp(srv), "DATABASE_URL="+target))

	queries := []string{
		`SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace ORDER BY 1`,
		`SELECT tgname || tgenabled::text FROM pg_trigger WHERE NOT tgisinternal ORDER BY 1`,
		`SELECT sequencename || coalesce(last_value, 0) FROM pg_sequences ORDER BY 1`,
	}
	for _, table := range column(srv, target, `SELECT relname::text FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND relpersistence = 'p'
		AND relname NOT IN ('server', 'journal_heads', 'goose_db_version', 'river_migration', 'river_queue', 'river_notification')`) {
		queries = append(queries, "SELECT t::text FROM "+table+" t ORDER BY 1")
	}
	for _, query := range queries {
		apptest.Equal(t, query, column(srv, target, query), column(srv, srv.DatabaseURL, query))
	}
}

func TestABackupIsOfOneMomentBucketIncluded(t *testing.T) {
	t.Parallel()
	bucket := blobtest.Start(t)
	srv := apptest.Start(t, append(bucket.Settings(), "PACING=off")...)
	ada := srv.Init("ada")
	human := ada.Human()
	received := ada.ReceiveFile("theirs")
	sent := ada.Send(ada.HumanEmail, "attachment_ids", ada.Uploaded("ours")).Message
	srv.Move()

	midway, resumed, path := make(chan struct{}), make(chan struct{}), filepath.Join(t.TempDir(), "backup.zip")
	reached, resume := sync.OnceFunc(func() { close(midway) }), sync.OnceFunc(func() { close(resumed) })
	defer resume()
	bucket.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		if r.Method == http.MethodGet && !strings.HasSuffix(r.URL.Path, "/mark") {
			reached()
			<-resumed
		}
		serve(w, r)
	})
	done := make(chan error, 1)
	go func() {
		defer reached()
		_, err := app.Backup(t.Context(), srv.Settings(), quiet, path)
		done <- err
	}()
	<-midway
	for _, m := range []api.Message{received, sent} {
		human.Do("delete_thread", Args{"thread_id": m.ThreadID, "confirm": true})
	}
	ada.ReceiveFile("too late")
	_, err := thread.Mover{DB: srv.DB}.Round(t.Context())
	srv.Must(err)
	resume()
	srv.Must(<-done)
	srv.Move()
	apptest.Equal(t, "objects once the backup is over: the mark, and the late mail", len(bucket.Objects()), 2)

	elsewhere := []string{"DATABASE_URL=" + pgtest.Database(t), "S3_URL=", "S3_ACCESS_KEY=", "S3_SECRET_KEY="}
	srv.Must(restore(srv, path, elsewhere...))
	ada.Client = ada.On(srv.Node(elsewhere...))
	apptest.Equal(t, "threads", len(ada.Threads()), 2)
	apptest.Equal(t, "files, with no bucket", []string{ada.File(received), ada.File(sent)}, []string{"theirs", "ours"})

	bucket.Intercept(blobtest.Down)
	dir := t.TempDir()
	_, err = app.Backup(t.Context(), srv.Settings(), quiet, filepath.Join(dir, "backup.zip"))
	left, _ := os.ReadDir(dir)
	apptest.Equal(t, "with the bucket down, it fails and leaves no file", []bool{err != nil, len(left) == 0}, []bool{true, true})
}

func TestClientsMissNothingThatComesAfterARestore(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	ada.ReceiveFile("before")
	_, validity, err := ada.Folder("INBOX")
	srv.Must(err)
	path, target := backUp(srv), "DATABASE_URL="+pgtest.Database(t)
	ada.ReceiveFile("lost")
	cursor := apptest.Call[api.EventFeed](ada, "event_feed", Args{}).NextCursor

	srv.Must(restore(srv, path, target))
	ada.Client = ada.On(srv.Node(target))
	ada.ReceiveFile("after")
	events := apptest.Call[api.EventFeed](ada, "event_feed", Args{"after": cursor}).Events
	if len(events) != 1 || *events[0].Data.Subject != "after" {
		t.Errorf("after a cursor of the former server: %v", events)
	}
	mail, newValidity, err := ada.Folder("INBOX")
	srv.Must(err)
	apptest.Contains(t, "INBOX", mail, "before", "after")
	apptest.Equal(t, "UIDVALIDITY has grown", newValidity > validity, true)
}

func TestARefusedRestoreChangesNothing(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	srv.Init("ada").ReceiveFile("figures")
	path, target := backUp(srv), hostedDatabase(srv)
	whole, err := os.ReadFile(path)
	srv.Must(err)
	apptest.Contains(t, "over the server", restore(srv, path).Error(), "not empty")
	for setting, want := range map[string]string{"SECRET_KEY=": "not in the backup", "SECRET_KEY=" + secret.NewServerKey(): "FACTEUR_SECRET_KEY"} {
		apptest.Contains(t, "another key", restore(srv, path, "DATABASE_URL="+target, setting).Error(), want)
	}
	apptest.Contains(t, "as a sandbox", restore(srv, path, "DATABASE_URL="+target, "DOMAIN=", "RELAY_URL=", "PUBLIC_URL=").Error(), "live server")

	restoreFrom := func(harmed []byte) string {
		path := filepath.Join(t.TempDir(), "harmed.zip")
		srv.Must(os.WriteFile(path, harmed, 0o600)) //nolint:gosec // the test's own folder
		return restore(srv, path, "DATABASE_URL="+target).Error()
	}
	for _, size := range []int{0, len(whole) / 2, len(whole) - 1} {
		apptest.Contains(t, "cut", restoreFrom(whole[:size]), "cut, damaged or not a backup")
	}
	for _, entry := range []string{"tables/raw_messages", "tables/dkim_keys", "facteur-backup.json"} {
		flipped := []byte(string(whole))
		flipped[strings.Index(string(whole), entry)+100] ^= 1
		apptest.Contains(t, "a bit of "+entry, restoreFrom(flipped), "damaged")
	}
	apptest.Equal(t, "tables made", len(column(srv, target, "SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'")), 0)
}

func TestARestoreThatFailsMidwayCanBeRunAgain(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	srv.Init("ada").ReceiveFile("figures")
	path, target := backUp(srv), pgtest.Database(t)
	column(srv, target, "ALTER TABLE threads ADD CONSTRAINT obstacle CHECK (false)")
	apptest.Contains(t, "failure", restore(srv, path, "DATABASE_URL="+target).Error(), "obstacle")
	column(srv, target, "ALTER TABLE threads DROP CONSTRAINT obstacle")
	srv.Must(restore(srv, path, "DATABASE_URL="+target))

	archive, err := backup.Open(t.Context(), path)
	srv.Must(err)
	defer archive.Close()
	apptest.Equal(t, "a key that was set, in the archive", archive.SecretKey, "")
}

func TestABackupOutlivesADownloadThatBreaksOff(t *testing.T) {
	t.Parallel()
	bucket := blobtest.Start(t)
	srv := apptest.Start(t, bucket.Settings()...)
	srv.Init("ada").ReceiveFile("figures")
	srv.Move()
	var broken atomic.Bool
	bucket.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		if strings.HasSuffix(r.URL.Path, "/mark") || broken.Swap(true) {
			serve(w, r)
			return
		}
		w.Header().Set("Content-Length", "100") // and no body
		w.Header().Set("Last-Modified", time.Now().UTC().Format(http.TimeFormat))
	})
	manifest, err := app.Backup(t.Context(), srv.Settings(), quiet, filepath.Join(t.TempDir(), "backup.zip"))
	srv.Must(err)
	apptest.Equal(t, "a download broke off", broken.Load(), true)
	apptest.Equal(t, "messages in the backup", manifest.Rows("raw_messages"), 1)
}
