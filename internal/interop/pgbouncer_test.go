//go:build interop

package interop_test

import (
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

// startPgBouncer returns the setting that leads a server to its database through a pooler.
func startPgBouncer(t *testing.T, srv *apptest.Server, settings string) string {
	t.Helper()
	target, err := pgx.ParseConfig(srv.DatabaseURL)
	must(t, err)
	dir, addr := openDir(t), apptest.FreeAddr(t)
	write(t, dir+"/ini", fmt.Sprintf(`[databases]
pooled = host=%s port=%d dbname=%s user=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = any
default_pool_size = 40
%s
`, target.Host, target.Port, target.Database, target.User, portOf(addr), settings))
	serve(t, command(t, peer(t, "pgbouncer/usr/sbin/pgbouncer"), "--user=postgres", dir+"/ini"), dir, addr)
	return "DATABASE_URL=postgres://facteur@" + addr + "/pooled?sslmode=disable"
}

func TestPgBouncerIsRefusedUnlessItKeepsSessions(t *testing.T) {
	t.Parallel()
	srv := apptest.Prepare(t)
	for _, settings := range []string{"pool_mode = transaction", "pool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 5", "pool_mode = statement"} {
		apptest.Contains(t, settings, srv.RefusesToStart(startPgBouncer(t, srv, settings)), "put the pooler in session mode")
	}
	ada := srv.Start(startPgBouncer(t, srv, "pool_mode = session")).Init("ada")
	apptest.Equal(t, "status", ada.SettledStatus(ada.Send("bob@outside.test").Message.ID), api.MessageStatusSent)
}
