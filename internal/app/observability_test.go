package app_test

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/postgres/pgtest"
)

func scrape(srv *apptest.Server) string {
	srv.T.Helper()
	req, err := http.NewRequestWithContext(srv.T.Context(), http.MethodGet, "http://"+srv.MetricsAddr.String()+"/metrics", nil)
	srv.Must(err)
	req.Close = true
	resp, err := http.DefaultTransport.RoundTrip(req)
	srv.Must(err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	srv.Must(err)
	return string(body)
}

func TestMetricsTellWhatANodeDidAndNameNobody(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "METRICS_ADDR=127.0.0.1:0", "PACING=off")
	ada := srv.Init("ada")
	ada.Send("bob@outside.test")
	srv.LastTo("bob@outside.test")
	ada.OverMCP().Do("send_email", ada.Letter("bob@outside.test", "send_after", "2027-01-05T10:00"))
	ada.Refused(tools.UnknownOperation, "made_up", Args{})
	ada.HearFrom("bob@outside.test")
	apptest.Equal(t, "reply", apptest.ReplyCode(srv.SMTP("bob@outside.test", []string{"nobody@" + apptest.Domain}, nil)), 550)

	scraped := scrape(srv)
	apptest.Contains(t, "metrics", scraped,
		`facteur_tool_duration_seconds_count{tool="send_email"} 2`, `facteur_refusals_total{code="unknown_operation"} 1`,
		`facteur_smtp_replies_total{reply="250",step="message"} 1`, `facteur_smtp_replies_total{reply="550",step="recipient"} 1`,
		`facteur_deliveries_total{outcome="accepted"} 1`, `facteur_queue_depth{queue="outbox",state="later"} 1`,
		`facteur_queue_age_seconds{queue="outbox"} 0`+"\n", `facteur_queue_depth{queue="webhooks",state="due"} 0`,
		`facteur_smtp_replies_total{reply="451",step="message"} 0`, `facteur_db_connections{state="busy"}`, "facteur_db_up 1")
	for _, private := range []string{"@", "made_up", "127.0.0.1", ada.Space.String()} {
		apptest.Equal(t, "shows "+private, strings.Contains(scraped, private), false)
	}
	apptest.Equal(t, "on the public listener", ada.Fetch(http.MethodGet, "/metrics", "").Status, http.StatusNotFound)

	lock, err := ownConnection(srv).Begin(t.Context()) // so that the message cannot leave
	srv.Must(err)
	_, err = lock.Exec(t.Context(), `SELECT FROM inboxes FOR UPDATE`)
	srv.Must(err)
	srv.Clock.Jump(24*time.Hour + 100*time.Minute)
	apptest.Equal(t, "100 minutes late", regexp.MustCompile(`age_seconds{queue="outbox"} 6\d\d\d\b`).MatchString(scrape(srv)), true)
	srv.Must(lock.Rollback(t.Context()))
	srv.Settle()

	srv.ExpectFailures()
	end := pgtest.Outage(t, srv.DatabaseURL)
	defer end()
	apptest.Equal(t, "Retry-After", ada.Refused(tools.Unavailable, "inbox_status", Args{}).Header.Get("Retry-After"), "5")
	apptest.Contains(t, "in an outage", scrape(srv), "facteur_db_up 0", `facteur_refusals_total{code="unavailable"} 1`)
}

func TestEveryAnswerHasAnIDOfOurOwn(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada")
	ours, seen := regexp.MustCompile(`^[0-9a-f]{16}$`), map[string]bool{"0123456789abcdef": true}
	for _, path := range []string{"/healthz", "/v1/inbox_status", "/mcp", "/", "/signin", "/dav/", "/nowhere"} {
		id := ada.With("X-Request-Id", "0123456789abcdef").Fetch(http.MethodPost, path, "").Header.Get("X-Request-Id")
		apptest.Equal(t, path+" has a fresh id", ours.MatchString(id) && !seen[id], true)
		seen[id] = true
	}
}

func TestAFailureGivesTheIDUnderWhichTheLogHasItsCause(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	srv.ExpectFailures()
	ada := srv.Init("ada")
	browser := srv.SignIn(ada)
	srv.Exec(`ALTER TABLE threads RENAME TO broken`)
	mail := apptest.Mail{From: "bob@outside.test", To: ada.Inbox.Address, Body: "Hello"}
	overHTTP := ada.Refused(tools.Internal, "list_threads", Args{})
	apptest.Contains(t, "hint", overHTTP.Hint, overHTTP.Header.Get("X-Request-Id"))
	for way, said := range map[string]string{
		"HTTP":          overHTTP.Hint,
		"MCP":           ada.OverMCP().Refused(tools.Internal, "list_threads", Args{}).Hint,
		"the workspace": browser.Fetch(http.MethodGet, "/threads", "").Hint,
		"SMTP":          srv.SMTP(mail.From, []string{mail.To}, mail.Bytes()).Error(),
	} {
		id := regexp.MustCompile(`[0-9a-f]{16}`).FindString(said)
		if id == "" || !regexp.MustCompile(`does not exist.* request=`+id).MatchString(srv.Log()) {
			t.Errorf("%s said %q, which leads to no cause in the log", way, said)
		}
	}
	srv.Exec(`ALTER TABLE broken RENAME TO threads`)
}
