// Package pgtest gives each test a real, migrated PostgreSQL database of its own.
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/facteur-mail/facteur/internal/platform/postgres"
)

const (
	template = "migrated"
	timeout  = time.Minute // far above any statement here, even on a busy machine
)

// server is set once by Main, before any test runs: TestMain has no other way to hand it over.
var server *postgres.Server

// Main runs the tests beside a throw-away cluster and returns their exit code. It has migrate prepare the
// database that Database copies.
//
//	func TestMain(m *testing.M) { os.Exit(pgtest.Main(m, store.Migrate)) }
func Main(m *testing.M, migrate func(ctx context.Context, url string) error) int {
	code, err := run(context.Background(), m, migrate)
	if err != nil {
		fmt.Fprintln(os.Stderr, "pgtest:", err)
		return 1
	}
	return code
}

func run(ctx context.Context, m *testing.M, migrate func(context.Context, string) error) (code int, err error) {
	dir, remove, err := scratchDir(ctx)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, remove()) }()

	if err := copyOrCreate(ctx, dir, migrate); err != nil {
		return 0, err
	}
	if err := start(ctx, dir); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()
	return m.Run(), nil
}

func start(ctx context.Context, dir string) (err error) {
	server, err = postgres.Start(ctx, dir, slog.New(slog.DiscardHandler),
		"fsync=off", "full_page_writes=off", "max_connections=400", "max_wal_size=128MB",
		"shared_buffers=64MB") // each DROP DATABASE scans them all
	return err
}

// copyOrCreate puts a migrated cluster into dir. The packages of one run can name a new folder in $PGTEST_CLUSTERS: the
// first leaves its cluster there, under the name of its migrate function, and the later ones copy it.
func copyOrCreate(ctx context.Context, dir string, migrate func(context.Context, string) error) error {
	clusters := os.Getenv("PGTEST_CLUSTERS")
	if clusters == "" {
		return create(ctx, dir, migrate)
	}
	data := filepath.Join(dir, "data")
	kept := filepath.Join(clusters, filepath.Base(runtime.FuncForPC(reflect.ValueOf(migrate).Pointer()).Name()))
	if _, err := os.Stat(kept); err == nil { //nolint:gosec // whoever runs the tests names the folder
		return copyTree(ctx, kept, data)
	}
	draft := filepath.Join(clusters, rand.Text()) // renamed once it is whole
	if err := create(ctx, dir, migrate); err != nil {
		return err
	}
	if err := copyTree(ctx, data, draft); err != nil {
		return err
	}
	if err := os.Rename(draft, kept); !errors.Is(err, fs.ErrExist) { //nolint:gosec // as above
		return err
	}
	return nil // another package was faster
}

func create(ctx context.Context, dir string, migrate func(context.Context, string) error) (err error) {
	if err := start(ctx, dir); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()
	if err := server.EnsureDatabase(ctx, template); err != nil {
		return err
	}
	if err := migrate(ctx, server.URL(template)); err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	return shut(template) // a database in use cannot be copied
}

// copyTree keeps owners and modes, which PostgreSQL checks.
func copyTree(ctx context.Context, from, to string) error {
	if said, err := exec.CommandContext(ctx, "cp", "-Rp", from, to).CombinedOutput(); err != nil { //nolint:gosec // our own folders
		return fmt.Errorf("copy the cluster: %w: %s", err, said)
	}
	return nil
}

// memoryDir returns a folder in memory, where databases are copied faster, or "" if there is none with room.
func memoryDir() string {
	const dir, room = "/dev/shm", 4 << 30 // several clusters at once; a container often has only 64 MB
	var stat syscall.Statfs_t
	if syscall.Statfs(dir, &stat) != nil || stat.Bavail*uint64(stat.Bsize) < room {
		return ""
	}
	return dir
}

// scratchDir returns a folder that goes away even if a panic, a time-out or Ctrl-C skips the call to remove:
// a shell waits for the end of its input, which comes when this process dies.
func scratchDir(ctx context.Context) (dir string, remove func() error, err error) {
	if dir, err = os.MkdirTemp(memoryDir(), "facteur-pgtest-"); err != nil {
		return "", nil, err
	}
	const script = `read -r _; rm -rf -- "$1" || { sleep 5; rm -rf -- "$1"; }`   // the server may still be writing
	janitor := exec.CommandContext(ctx, "/bin/sh", "-c", script, "janitor", dir) //nolint:gosec // a fixed script
	janitor.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := janitor.StdinPipe()
	if err == nil {
		err = janitor.Start()
	}
	if err != nil {
		return "", nil, errors.Join(err, os.Remove(dir))
	}
	return dir, func() error { return errors.Join(input.Close(), janitor.Wait()) }, nil
}

// Database returns the URL of a fresh copy of the migrated database, which is dropped when the test ends.
func Database(t testing.TB) (url string) {
	t.Helper()
	return copyOf(t, template)
}

// Empty is Database, but before any migration.
func Empty(t testing.TB) (url string) {
	t.Helper()
	return copyOf(t, "template0")
}

func copyOf(t testing.TB, original string) (url string) {
	t.Helper()
	if server == nil {
		t.Fatal("pgtest: TestMain must call pgtest.Main")
	}
	name := "test_" + rand.Text()
	must(t, execute("CREATE DATABASE "+quote(name)+" TEMPLATE "+original+" STRATEGY FILE_COPY")) // cheaper than through the log
	t.Cleanup(func() { must(t, execute("DROP DATABASE "+quote(name)+" WITH (FORCE)")) })
	return server.URL(name)
}

// Outage cuts the connections to one database, and refuses new ones until end is called or the test ends.
func Outage(t testing.TB, url string) (end func()) {
	t.Helper()
	config, err := pgx.ParseConfig(url)
	must(t, err)
	must(t, shut(config.Database))
	end = sync.OnceFunc(func() { must(t, execute("ALTER DATABASE "+quote(config.Database)+" ALLOW_CONNECTIONS true")) })
	t.Cleanup(end)
	return end
}

// shut refuses new connections to a database, and returns once the present ones are gone.
func shut(name string) error {
	if err := execute("ALTER DATABASE " + quote(name) + " ALLOW_CONNECTIONS false"); err != nil {
		return err
	}
	return withConn(func(ctx context.Context, conn *pgx.Conn) error {
		for {
			cut, err := conn.Exec(ctx, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1", name)
			if err != nil || cut.RowsAffected() == 0 {
				return err
			}
		}
	})
}

func execute(statement string) error {
	return withConn(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, statement)
		return err
	})
}

// withConn has its own context because a test's is already cancelled during clean-up.
func withConn(use func(context.Context, *pgx.Conn) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	conn, err := pgx.Connect(ctx, server.URL("postgres"))
	if err != nil {
		return err
	}
	return errors.Join(use(ctx, conn), conn.Close(ctx))
}

func quote(name string) string { return pgx.Identifier{name}.Sanitize() }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal("pgtest:", err)
	}
}
