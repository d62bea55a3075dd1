package backup_test

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/postgres/pgtest"
	"github.com/facteur-mail/facteur/internal/service/backup"
)

const releasedBackup = "testdata/0.1.0.zip"

// released is today's server on the backup that release 0.1.0 wrote, with what its clients kept from then.
type released struct {
	srv        *apptest.Server
	ada, human apptest.Agent

	Now           time.Time `json:"now"`
	SecretKey     string    `json:"secret_key"`
	Zone          string    `json:"zone"`
	AgentKey      string    `json:"agent_key"`
	HumanKey      string    `json:"human_key"`
	OtherSpaceKey string    `json:"other_space_key"`
	HumanEmail    string    `json:"human_email"`
	IMAPPassword  string    `json:"imap_password"`
	DAVPassword   string    `json:"dav_password"`
	OAuthClient   string    `json:"oauth_client"`
	RefreshToken  string    `json:"oauth_refresh_token"`
	SessionCookie string    `json:"session_cookie"`

	Space    id.Space             `json:"space"`
	Inbox    id.Inbox             `json:"inbox"`
	Audience id.Audience          `json:"audience"`
	Campaign id.Campaign          `json:"campaign"`
	Threads  map[string]id.Thread `json:"threads"`
	Messages map[string]struct {
		ID                  id.Message
		Thread              id.Thread
		From, Subject, Text string
		Status              api.MessageStatus
		RawSHA256           string `json:"raw_sha256"` // of incoming mail
	} `json:"messages"`

	UnsubscribeLinks  map[string]string `json:"unsubscribe_links"` // by recipient
	ListCursor        string            `json:"list_cursor"`
	ThreadAfterCursor id.Thread         `json:"thread_after_list_cursor"`
	EventCursor       string            `json:"event_cursor"`
	IdempotentCalls   []struct {
		Tool      string
		Arguments Args
		Message   id.Message
	} `json:"idempotent_calls"`
}

// startReleased restores the backup and starts a server on it, with its queue frozen.
func startReleased(t *testing.T) released {
	t.Helper()
	srv := apptest.Prepare(t)
	r := released{srv: srv}
	kept, err := os.ReadFile("testdata/0.1.0.json")
	srv.Must(err)
	srv.Must(json.Unmarshal(kept, &r))

	srv.DatabaseURL = pgtest.Empty(t)
	settings := []string{"DATABASE_URL=" + srv.DatabaseURL, "SECRET_KEY=" + r.SecretKey}
	srv.Must(restore(srv, releasedBackup, settings...))
	srv.Clock.Jump(r.Now.Sub(srv.Clock.Now()))
	srv.DNS.Add(r.Zone)
	srv.Vouch("outside.test")
	srv.Start(settings...)
	t.Cleanup(func() { // a restore leaves a gap in each journal, which the closing checks would take for a fault
		_, err := srv.DB.Pool.Exec(context.WithoutCancel(t.Context()), "DELETE FROM events WHERE position < 1e9")
		srv.Must(err)
	})

	r.ada = apptest.Agent{Client: srv.Client(r.AgentKey), Space: r.Space, Inbox: api.Inbox{ID: r.Inbox}, HumanEmail: r.HumanEmail}
	r.ada.Inbox = r.ada.InboxNow()
	r.human = r.ada
	r.human.Key = r.HumanKey
	return r
}

func digest(raw []byte) string { return fmt.Sprintf("%x", sha256.Sum256(raw)) }

func TestTheReleasedBackupHasARowInEveryTable(t *testing.T) {
	t.Parallel()
	archive, err := backup.Open(t.Context(), releasedBackup)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	apptest.Equal(t, "release, schema and tables", []any{archive.Release, archive.Schema.Facteur, len(archive.Tables)}, []any{"0.1.0", 26, 58})
	for _, table := range archive.Tables {
		if table.Rows == 0 {
			t.Errorf("%s has no row", table.Name)
		}
	}
}

func TestReleasedMailIsReadThroughTheTools(t *testing.T) {
	t.Parallel()
	r := startReleased(t)
	for name, was := range r.Messages {
		now := r.ada.Message(was.ID).Message
		apptest.Equal(t, name, []any{now.ThreadID, now.From, now.Subject, now.Text, now.Status}, []any{was.Thread, was.From, was.Subject, was.Text, was.Status})
		apptest.Equal(t, name+" is in its thread", slices.ContainsFunc(r.ada.Thread(was.Thread).Messages, func(m api.Message) bool { return m.ID == was.ID }), true)
		if was.RawSHA256 != "" {
			apptest.Equal(t, "source of "+name, digest([]byte(r.ada.Source(was.ID))), was.RawSHA256)
		}
	}
	listed := r.ada.Threads()
	for name, thread := range r.Threads {
		apptest.Equal(t, name+" is listed", slices.ContainsFunc(listed, func(l api.Thread) bool { return l.ID == thread }), true)
	}
	for name, want := range map[string]string{"with_file": "oak: 900 a cubic metre", "draft_with_file": "desks: 40"} {
		apptest.Equal(t, "file of "+name, r.ada.File(r.ada.Message(r.Messages[name].ID).Message), want)
	}
	apptest.Equal(t, "blocks", r.ada.Blocks(), []string{
		"hugo@outside.test hard_bounce", "frank@outside.test hard_bounce", "clara@outside.test unsubscribe", "sam@outside.test unsubscribe", "competitor@outside.test manual",
	})
}

func TestTheRestOfAReleasedSpaceIsReadThroughTheTools(t *testing.T) {
	t.Parallel()
	r := startReleased(t)
	for _, row := range []struct {
		tool string
		args Args
		want string
	}{
		{"get_settings", Args{}, "1 Main Street, Lille"},
		{"list_keys", Args{}, "Night shift"},
		{"list_inboxes", Args{}, "sales@mail.test"},
		{"list_domains", Args{}, "own.test"},
		{"list_drafts", Args{}, "Oak doors"},
		{"search_messages", Args{"query": "lorry"}, "Delivery on Friday"},
		{"get_message", Args{"message_id": r.Messages["cold_sent"].ID}, `"crm":"42"`},
		{"list_events", Args{"thread_id": r.Threads["cold_sent"]}, "message.sent"},
		{"list_quarantine", Args{}, "pest@outside.test"},
		{"list_webhook_deliveries", Args{}, "mail.webhook.test"},
		{"list_app_passwords", Args{"inbox_id": r.Inbox}, "Phone"},
		{"list_calendar_events", Args{"inbox_id": r.Inbox}, "Stocktaking"},
		{"get_contact", Args{"email": "eve@outside.test"}, "Ève"},
		{"get_audience", Args{"audience_id": r.Audience}, "eve@outside.test"},
		{"list_campaign_templates", Args{}, "Spring offer"},
		{"get_campaign", Args{"campaign_id": r.Campaign}, "Winter offer"},
		{"campaign_history", Args{"campaign_id": r.Campaign}, "eve@outside.test"},
	} {
		for _, client := range []apptest.Client{r.human.Client, r.human.OverMCP()} {
			apptest.Contains(t, row.tool, string(client.Do(row.tool, row.args).Body), row.want)
		}
	}
	apptest.Contains(t, "export", fmt.Sprint(r.ada.Export()), "Quote for 40 desks", "Stocktaking")

	other := r.srv.Client(r.OtherSpaceKey)
	apptest.Contains(t, "the other space", string(other.Do("list_inboxes", Args{}).Body), "zoe@mail.test")
	other.Refused(tools.NotFound, "get_thread", Args{"thread_id": r.Threads["group"]})
}

func TestReleasedAppPasswordsOpenIMAPAndDAV(t *testing.T) {
	t.Parallel()
	r := startReleased(t)
	client, err := imapclient.DialInsecure(r.srv.IMAPAddr.String(), nil)
	r.srv.Must(err)
	defer client.Close() //nolint:errcheck // it only read
	r.srv.Must(client.Login(r.ada.Inbox.Address, r.IMAPPassword).Wait())
	var all strings.Builder
	for _, folder := range []string{"INBOX", "Sent"} {
		_, err := client.Select(folder, nil).Wait()
		r.srv.Must(err)
		whole := &imap.FetchItemBodySection{Peek: true}
		messages, err := client.Fetch(imap.UIDSet{{Start: 1}}, &imap.FetchOptions{BodySection: []*imap.FetchItemBodySection{whole}}).Collect()
		r.srv.Must(err)
		for _, m := range messages {
			all.Write(m.FindBodySection(whole))
		}
	}
	for name, was := range r.Messages {
		if was.Status == api.MessageStatusReceived || was.Status == api.MessageStatusSent {
			apptest.Contains(t, name+" over IMAP", all.String(), was.Subject, strings.SplitN(was.Text, "\n", 2)[0])
		}
	}

	phone := r.srv.Client("").With("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(r.ada.Inbox.Address+":"+r.DAVPassword))).
		With("Content-Type", "application/xml").With("Depth", "1")
	home := "/dav/" + r.Inbox.String()
	const everyEvent = `<calendar-query xmlns="urn:ietf:params:xml:ns:caldav" xmlns:d="DAV:">
		<d:prop><calendar-data/></d:prop><filter><comp-filter name="VCALENDAR"/></filter></calendar-query>`
	apptest.Contains(t, "calendar", string(phone.Fetch("REPORT", home+"/calendar/", everyEvent).Body), "SUMMARY:Stocktaking", "SUMMARY:Workshop visit")
	apptest.Contains(t, "card", string(phone.Fetch(http.MethodGet, home+"/contacts/bob.vcf", "").Body), "FN:Bob Martin")
}

func TestReleasedMailThatWaitedLeavesOnceAfterTheFreeze(t *testing.T) {
	t.Parallel()
	r := startReleased(t)
	r.human.Do("approve_message", Args{"message_id": r.Messages["draft"].ID})
	apptest.Equal(t, "mail that left while frozen", len(r.srv.Relay.Messages()), 0)

	r.srv.Must(r.srv.Operator().Release(t.Context()))
	r.srv.Live(2 * clock.Day)
	for name, to := range map[string]string{"queued_cold": "quentin", "queued_answer": "rita", "in_flight": "ivan", "draft": "denis"} {
		to += "@outside.test"
		apptest.Equal(t, name+": status and copies", []any{r.ada.SettledStatus(r.Messages[name].ID), len(r.srv.MailTo(to))}, []any{api.MessageStatusSent, 1})
		apptest.Contains(t, name, r.srv.LastTo(to).Text, r.Messages[name].Text)
		apptest.Equal(t, name+": signer, under the former records", r.srv.Signature(r.srv.LastRelayed(to).Raw).Domain, apptest.Domain)
	}
	apptest.Equal(t, "what the answer cites", r.srv.LastTo("rita@outside.test").References, []string{"queued_answer_question@outside.test"})
	apptest.Equal(t, "the other draft", r.ada.SettledStatus(r.Messages["draft_with_file"].ID), api.MessageStatusDraft)

	r.srv.Live(7 * clock.Day)
	r.srv.Advance(time.Minute)
	apptest.Equal(t, "the campaign's second step", len(r.srv.MailTo("eve@outside.test")), 1)
}

func TestWhatReleasedClientsKeptStillWorks(t *testing.T) {
	t.Parallel()
	r := startReleased(t)
	page := apptest.Call[api.ThreadPage](r.ada, "list_threads", Args{"limit": 1, "cursor": r.ListCursor})
	apptest.Equal(t, "after the list cursor", page.Items[0].ID, r.ThreadAfterCursor)

	for _, call := range r.IdempotentCalls {
		again := apptest.Call[api.SendResult](r.ada, call.Tool, call.Arguments)
		apptest.Equal(t, call.Tool+" again", []any{again.Replayed, again.Message.ID}, []any{true, call.Message})
	}

	r.srv.Receive(apptest.Mail{From: "dan@outside.test", To: r.ada.Inbox.Address, Subject: "A day later", Headers: []string{"In-Reply-To: <copied@outside.test>"}})
	apptest.Equal(t, "thread of a late reply", r.ada.Latest().ThreadID, r.Threads["copied"])
	var subjects []string
	for _, event := range apptest.Call[api.EventFeed](r.ada, "event_feed", Args{"after": r.EventCursor}).Events {
		subjects = append(subjects, *event.Data.Subject)
	}
	apptest.Equal(t, "after the event cursor", subjects, []string{"Warranty", "A day later"})

	for recipient, link := range r.UnsubscribeLinks {
		apptest.Equal(t, "click of "+recipient, r.srv.Client("").Fetch(http.MethodPost, link, "List-Unsubscribe=One-Click").Status, http.StatusOK)
		apptest.Equal(t, "newest block", r.ada.Blocks()[0], recipient+" unsubscribe")
	}

	assistant := apptest.Assistant{Browser: r.srv.Client("").With("Cookie", r.SessionCookie), ID: r.OAuthClient}
	apptest.Contains(t, "the signed-in browser's page", string(assistant.Browser.Fetch(http.MethodGet, "/approvals", "").Body), "Oak doors")
	grant := assistant.Refresh(r.RefreshToken)
	apptest.Equal(t, "a refresh's error, and whether it gave a token", []any{grant.Error, grant.Access != ""}, []any{"", true})
}

func TestReleasedThreadsKnowTheirPeople(t *testing.T) {
	t.Parallel()
	r := startReleased(t)
	const bob, carol = "bob@outside.test", "carol@outside.test"
	group := r.Threads["group"]
	apptest.Equal(t, "people", r.ada.People(group), []string{bob + " outsider wrote awaits", r.HumanEmail + " human wrote awaits", carol + " outsider"})
	r.ada.Refused(tools.RecipientUnclear, "reply_to_thread", Args{"thread_id": group, "text": "Our floor is 4,000."})
	reply := r.ada.Reply(group, "to", r.HumanEmail, "cc", []string{carol})
	apptest.Equal(t, "a private answer", []any{reply.Rule, reply.Thread.Unanswered}, []any{api.RuleNone, true})

	r.srv.Await("the headers of older mail", func() bool { return r.srv.Count("messages WHERE direction = 'inbound' AND addressed_as = ''") == 0 })
	for name, want := range map[string]api.AddressedAs{"group_from_bob": api.AddressedAsTo, "copied": api.AddressedAsCc, "blind": api.AddressedAsBcc} {
		m := r.ada.Message(r.Messages[name].ID).Message
		source := parse.Read([]byte(r.ada.Source(m.ID)))
		apptest.Equal(t, name, []any{m.AddressedAs, m.ToAddresses, m.Cc}, []any{&want, source.To, opt.List(source.Cc)})
	}

	apptest.Equal(t, "outcomes", *r.ada.Message(r.Messages["cc_bounced_reply"].ID).Recipients, []api.Outcome{
		{Address: "erin@outside.test", Status: api.MessageStatusSent},
		{Address: "frank@outside.test", Status: api.MessageStatusBounced, StatusCode: new("no_such_address")},
	})
	r.human.Refused(tools.SuppressionProtected, "remove_suppression", Args{"address": "clara@outside.test"})
	r.human.Do("remove_suppression", Args{"address": "sam@outside.test"})
}
