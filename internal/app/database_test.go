package app_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/postgres/pgtest"
	"github.com/facteur-mail/facteur/internal/platform/secret"
)

func TestTheServerOutlivesADatabaseOutage(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	srv.ExpectFailures()
	ada, release := srv.Init("ada"), srv.Relay.Stall()
	onItsWay := ada.Send("bob@outside.test").Message
	srv.Relay.AwaitStalled(t)
	mail := apptest.Mail{From: "carol@outside.test", To: ada.Inbox.Address, Body: "Hello"}
	health := func() int { return ada.Fetch(http.MethodGet, "/healthz", "").Status }

	end := pgtest.Outage(t, srv.DatabaseURL)
	release()
	apptest.Equal(t, "SMTP", apptest.ReplyCode(srv.SMTP(mail.From, []string{mail.To}, mail.Bytes())), 451)
	apptest.Equal(t, "message", ada.Refused(tools.Unavailable, "send_email", ada.Letter("dan@outside.test")).Message, "The server cannot take this call now.")
	ada.OverMCP().Refused(tools.Unavailable, "inbox_status", Args{})
	srv.Client("").Refused(tools.Unavailable, "sign_up", Args{"username": "bea"})
	apptest.Equal(t, "health", health(), http.StatusServiceUnavailable)
	end()

	srv.Await("recovery", func() bool { return health() == http.StatusOK })
	srv.Receive(mail)
	ada.Reply(ada.Latest().ThreadID)
	srv.Advance(time.Minute)
	apptest.Equal(t, "status", outcomeOf(ada, onItsWay.ID), "sent")
	apptest.Equal(t, "mails", []int{len(srv.MailTo("bob@outside.test")), len(srv.MailTo(mail.From)), len(srv.MailTo("dan@outside.test"))}, []int{1, 1, 0})
}

func TestADatabaseRefusesAnotherModeOrKey(t *testing.T) {
	t.Parallel()
	live, sandbox := apptest.Start(t), apptest.Sandbox(t)
	for _, row := range []struct {
		first  *apptest.Server
		change func(*config.Config)
		says   string
	}{
		{live, func(c *config.Config) { c.Live = false }, "belongs to a live server"},
		{sandbox, func(c *config.Config) { c.Live = true }, "belongs to a sandbox server"},
		{live, func(c *config.Config) { c.SecretKey = secret.NewServerKey() }, "FACTEUR_SECRET_KEY"},
	} {
		cfg := *row.first.Config
		row.change(&cfg)
		_, err := app.Start(t.Context(), &cfg, slog.New(slog.DiscardHandler), app.Options{})
		apptest.Contains(t, "error", fmt.Sprint(err), row.says)
	}
}

// A reader whose cursor has passed a position must never find a new entry before it.
func TestTheJournalNeverShowsAGapWhileCommitsRace(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada, nodes := srv.Init("ada"), []*apptest.Server{srv, srv.Node()}
	const writers, each = 6, 15
	var working sync.WaitGroup
	for i := range writers {
		box := ada.NewInbox(fmt.Sprint("box", i)) // so that no inbox's lock puts them in order
		working.Go(func() {
			for range each {
				box.On(nodes[i%2]).Try("send_email", box.Letter("bob@outside.test"))
			}
		})
	}
	defer working.Wait()
	srv.Await("every message to be sent", func() bool {
		var entries, last, sent int
		srv.Must(srv.DB.Pool.QueryRow(t.Context(),
			`SELECT count(*), max(position), count(*) FILTER (WHERE kind = 'message.sent') FROM events`).Scan(&entries, &last, &sent))
		if entries != last {
			t.Fatalf("position %d is visible with only %d entries", last, entries)
		}
		return sent == writers*each
	})
}

func TestANodeWithoutTheKeySaysSoAndMakesNoOther(t *testing.T) {
	t.Parallel()
	first, second := apptest.Start(t, "SECRET_KEY="), t.TempDir()
	path := filepath.Join(second, "secret.key")
	apptest.Contains(t, "error", first.RefusesToStart("DATA_DIR="+second), path+" is missing")
	left, err := os.ReadDir(second)
	first.Must(err)
	apptest.Equal(t, "files left in its folder", len(left), 0)

	first.Must(os.WriteFile(path, []byte(secret.NewServerKey()), 0o600))
	apptest.Contains(t, "error", first.RefusesToStart("DATA_DIR="+second), path+" is not this database's key")
	first.Must(os.Rename(filepath.Join(first.Config.DataDir, "secret.key"), path))
	first.Node("DATA_DIR=" + second)
}
