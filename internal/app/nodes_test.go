package app_test

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/postgres/pgtest"
	"github.com/facteur-mail/facteur/internal/platform/secret"
)

func TestTwoNodesShareOneRateLimit(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "RATE_LIMITS=on")
	ada, nodes := srv.Init("ada"), []*apptest.Server{srv, srv.Node()}
	srv.Advance(time.Minute)
	for want, c := range map[int]apptest.Client{60: srv.Client(""), 600: ada.Client} {
		allowed := 0
		for _, n := range apptest.Race(6, func(i int) int { return c.On(nodes[i%2]).Allowance() }) {
			allowed += n
		}
		apptest.Equal(t, "calls allowed", allowed, want)
	}

	const leased = "allowances, generate_series(1, taken)"
	before := srv.Count(leased)
	apptest.Race(20, func(i int) apptest.Answer { return ada.On(nodes[i%2]).Try("get_thread", Args{}) })
	apptest.Equal(t, "leased for calls past the limit", srv.Count(leased), before)
	srv.Advance(time.Minute)
	apptest.Equal(t, "rows a minute later", srv.Count(`allowances`), 0)
}

func TestGuessesAreCountedOneByOneAcrossNodes(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "RATE_LIMITS=on")
	other, guess := srv.Node(), url.Values{"email": {"marie@home.test"}, "code": {"000000"}}
	try := func(node *apptest.Server) int { return node.Client("").Post("/signin/code", guess).Status }
	statuses := []int{try(other)} // which must leave that node holding nothing
	for range 61 {
		statuses = append(statuses, try(srv))
	}
	statuses = append(statuses, try(other))
	apptest.Equal(t, "statuses", apptest.CountOf(statuses), map[int]int{http.StatusBadRequest: 60, http.StatusTooManyRequests: 3})
}

func TestWorkspacePagesHaveARateLimitOfTheirOwn(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "RATE_LIMITS=on")
	ada, nodes := srv.Init("ada"), []*apptest.Server{srv, srv.Node()}
	browser := srv.SignIn(ada).With("Accept", "text/html")
	srv.Clock.Jump(time.Minute)
	for i := range 600 {
		apptest.Equal(t, "status", browser.On(nodes[i%2]).Fetch(http.MethodGet, "/live", "").Status, http.StatusOK)
	}
	page := browser.Fetch(http.MethodGet, "/threads", "")
	apptest.Equal(t, "refused, with a time", []any{page.Status, page.Header.Get("Retry-After") != ""}, []any{http.StatusTooManyRequests, true})
	apptest.Contains(t, "page", string(page.Body), "<html", "Too many calls.")
	ada.Do("inbox_status", Args{})
}

func TestAnUploadOnOneNodeKeepsOutASecondOnAnother(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "TRUSTED_PROXIES=127.0.0.1")
	ada, other := srv.Init("ada"), srv.Node()
	link := func() string {
		return apptest.Call[api.AttachFilesResult](ada, "attach_files", Args{"message_id": ada.Draft(ada.HumanEmail).ID}).UploadURL
	}
	first, second := link(), link()
	target, err := url.Parse(first)
	srv.Must(err)
	body, hangUp := io.Pipe()
	defer hangUp.CloseWithError(io.ErrClosedPipe)
	stalled, err := http.NewRequestWithContext(t.Context(), http.MethodPost, srv.URL+target.Path, body)
	srv.Must(err)
	stalled.Header.Set("Content-Type", "multipart/form-data; boundary=b")
	go func() {
		if resp, err := http.DefaultTransport.RoundTrip(stalled); err == nil {
			resp.Body.Close()
		}
	}()
	const running = `allowances`
	srv.Await("the upload to begin", func() bool { return srv.Count(running) == 2 })

	here, elsewhere := ada.On(other), ada.On(other).With("X-Forwarded-For", "192.0.2.1")
	upload := func(c apptest.Client, link string) tools.Code { return c.Upload(link, "a.txt", "text").Code }
	apptest.Equal(t, "the same address, the same draft, and neither",
		[]tools.Code{upload(here, second), upload(elsewhere, first), upload(elsewhere, second)}, []tools.Code{tools.UploadBusy, tools.UploadBusy, ""})
	hangUp.CloseWithError(io.ErrClosedPipe)
	srv.Await("the upload to end", func() bool { return srv.Count(running) == 0 })
	apptest.Equal(t, "afterwards", upload(here, first), "")
}

func TestADailyCapHoldsAcrossNodes(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada, nodes := srv.Init("ada"), []*apptest.Server{srv, srv.Node()}
	key := apptest.Call[api.IssuedKey](ada.Human(), "create_key", Args{"name": "bot", "daily_cap": 5}).APIKey
	codes := apptest.Race(16, func(i int) tools.Code {
		return nodes[i%2].Client(key).Try("send_email", ada.Letter("bob@outside.test")).Code
	})
	apptest.Equal(t, "outcomes", apptest.CountOf(codes), map[tools.Code]int{"": 5, tools.KeyDailyCap: 11})
	apptest.Equal(t, "mails", len(srv.MailTo("bob@outside.test")), 5)
}

func TestNodesThatStartTogetherOnAnEmptyDatabaseMigrateOnceAndRunAChoreOnce(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "IMAP_ADDR=off")
	srv.Stop()
	_, err := ownConnection(srv).Exec(t.Context(), `DROP SCHEMA public CASCADE; CREATE SCHEMA public`)
	srv.Must(err)

	failures := apptest.Race(3, func(int) string {
		node, err := app.Start(t.Context(), new(*srv.Config), slog.New(slog.DiscardHandler), srv.Options)
		if err == nil {
			t.Cleanup(node.Stop)
		}
		return fmt.Sprint(err)
	})
	apptest.Equal(t, "failures", apptest.CountOf(failures), map[string]int{"<nil>": 3})

	srv = srv.Node()
	const hourly = `river_job WHERE args->>'name' = 'prune'`
	srv.Await("the chore to run", func() bool { return srv.Count(hourly+` AND state = 'completed'`) > 0 })
	srv.Init("ada").Send("bob@outside.test")
	apptest.Equal(t, "mails", len(srv.MailTo("bob@outside.test")), 1)
	apptest.Equal(t, "runs of the chore", srv.Count(hourly), 1)
	apptest.Equal(t, "migrations applied twice", srv.Count("goose_db_version a JOIN goose_db_version b USING (version_id) WHERE a.id < b.id"), 0)
}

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
	apptest.Equal(t, "status", ada.StatusAndCode(onItsWay.ID), "sent")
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
