// Package apptest starts a whole server for a test, on a database of its own, with a clock that the test moves and
// an outside world on loopback. It checks every answer against the spec.
package apptest

import (
	"errors"
	"maps"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/internal/app"
	"github.com/facteur-mail/facteur/internal/mail/auth"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/dns/dnstest"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/postgres/pgtest"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/dkim"
)

// Domain is the shared domain of a live test server.
const Domain = "mail.test"

// Patience is how long a test waits for something that should happen.
const Patience = 30 * time.Second

// Making RSA keys for every server would take longer than most tests.
var sharedKeys = sync.OnceValues(auth.GenerateKeys)

// Main is the body of TestMain in a package that starts servers.
func Main(m *testing.M) { os.Exit(pgtest.Main(m, store.Migrate)) }

// Server is a node, and the world around it.
type Server struct {
	*app.Server
	T     testing.TB
	URL   string
	Clock *Clock
	Relay *mailtest.Server // nil in a sandbox
	DNS   *dnstest.Server  // nil in a sandbox

	DatabaseURL string
	Options     app.Options
	settings    map[string]string
	log         *testLog
}

// Start starts a live server that sends through srv.Relay, with open sign-up and no rate limits. A setting looks like
// "PACING=off"; "RELAY_URL=" unsets one.
func Start(t testing.TB, settings ...string) *Server {
	t.Helper()
	return Prepare(t).Start(settings...)
}

// Prepare returns a live server that has not started, for a test that must first change its Options or its world.
func Prepare(t testing.TB) *Server {
	t.Helper()
	s := prepare(t)
	s.Relay, s.DNS = mailtest.Start(t), dnstest.Start(t)
	s.set("DOMAIN="+Domain, "PUBLIC_URL=https://facteur."+Domain, "RELAY_URL="+s.Relay.URL(), "DNS="+s.DNS.Addr(), "SIGNUPS=open")
	return s
}

// Sandbox starts a sandbox.
func Sandbox(t testing.TB, settings ...string) *Server {
	t.Helper()
	return prepare(t).Start(settings...)
}

func prepare(t testing.TB) *Server {
	t.Helper()
	s := &Server{T: t, Clock: newClock(), DatabaseURL: pgtest.Database(t), settings: map[string]string{}, log: &testLog{}}
	s.Options.Clock = s.Clock
	s.set("DATABASE_URL="+s.DatabaseURL, "DATA_DIR="+t.TempDir(), "SECRET_KEY="+secret.NewServerKey(),
		"HTTP_ADDR=127.0.0.1:0", "SMTP_ADDR=127.0.0.1:0", "IMAP_ADDR=127.0.0.1:0", "RATE_LIMITS=off", "LANGUAGE=en")
	t.Cleanup(func() { s.log.check(t, s.Relay != nil) })
	return s
}

func (s *Server) set(settings ...string) {
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		s.settings[name] = value
	}
}

// Start starts a prepared server. It stops with the test, after a check of what the database caches.
func (s *Server) Start(settings ...string) *Server {
	s.T.Helper()
	s.set(settings...)
	node, err := app.Start(s.T.Context(), s.Settings(), s.log.logger(), s.Options)
	if err != nil {
		s.T.Fatalf("start the server: %v", err)
	}
	s.Server, s.URL = node, "http://"+node.HTTPAddr.String()
	keys, err := sharedKeys()
	s.Must(errors.Join(err, dkim.Store(s.T.Context(), s.DB.Session, s.Config, id.Domain{}, s.Config.Domain, keys)))
	s.T.Cleanup(func() {
		transport.CloseIdleConnections()
		node.Stop()
		checkConsistency(s.T, s.DatabaseURL)
	})
	return s
}

// Node starts another node on the same database, clock and world. After Stop, it is a restart.
func (s *Server) Node(settings ...string) *Server {
	s.T.Helper()
	node := *s
	node.settings = maps.Clone(s.settings)
	return node.Start(settings...)
}

// Console opens the operator's side.
func (s *Server) Console() *app.Console {
	s.T.Helper()
	cfg := s.Settings()
	cfg.PublicURL = s.Config.PublicURL
	console, err := app.OpenConsole(s.T.Context(), cfg, s.log.logger(), s.Options)
	if err != nil {
		s.T.Fatalf("open the console: %v", err)
	}
	s.T.Cleanup(console.Stop)
	return console
}

// Settings returns the server's settings with changes, for a command or a node that the test runs itself.
func (s *Server) Settings(changes ...string) *config.Config {
	s.T.Helper()
	changed := Server{settings: maps.Clone(s.settings)}
	changed.set(changes...)
	cfg, err := config.Load(func(setting config.Setting) string { return changed.settings[setting.Name] })
	if err != nil {
		s.T.Fatalf("read the settings: %v", err)
	}
	return cfg
}

// RefusesToStart returns why another node does not start with these changes of setting.
func (s *Server) RefusesToStart(changes ...string) string {
	s.T.Helper()
	node, err := app.Start(s.T.Context(), s.Settings(changes...), s.log.logger(), s.Options)
	if err == nil {
		node.Stop()
		s.T.Fatalf("a node started with %v", changes)
	}
	return err.Error()
}
