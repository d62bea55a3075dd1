package operator_test

import (
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/service/operator"
)

func feed(a apptest.Agent, args Args) (subjects []string, cursor string) {
	args["types"] = []api.EventType{api.EventTypeMailThreadReceived}
	page := apptest.Call[api.EventFeed](a, "event_feed", args)
	for _, event := range page.Events {
		subjects = append(subjects, *event.Data.Subject)
	}
	return subjects, page.NextCursor
}

func TestOldEventsGoAndTheirMailStays(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off", "EVENT_DAYS=40")
	ada, zoe := srv.Init("ada"), srv.Init("zoe")
	zoe.ReceiveFile("hers")
	first := ada.ReceiveFile("first")
	_, oldCursor := feed(ada, Args{})
	ada.ReceiveFile("second")
	sent := ada.Send("carol@outside.test", "subject", "Long ago").Message
	ada.Draft("dan@outside.test", "subject", "Still waiting")

	srv.Advance(39 * clock.Day)
	ada.ReceiveFile("third")
	subjects, _ := feed(ada, Args{})
	apptest.Equal(t, "feed within the retention", subjects, []string{"first", "second", "third"})

	srv.Advance(clock.Day + time.Hour)
	for _, args := range []Args{{}, {"after": oldCursor}} {
		subjects, _ = feed(ada, args)
		apptest.Equal(t, "feed after it", subjects, []string{"third"})
	}
	apptest.Equal(t, "old events, in any space", srv.Count("events WHERE at < '2027-01-10'"), 0)
	apptest.Equal(t, "status", ada.Message(sent.ID).Message.Status, api.MessageStatusSent)
	apptest.Equal(t, "file", ada.File(first), "first")
	for folder, want := range map[string][]string{"INBOX": {"first", "second", "third"}, "Sent": {"Long ago"}, "Drafts": {"Still waiting"}} {
		mail, _, err := ada.Folder(folder)
		srv.Must(err)
		apptest.Contains(t, folder+", which no mail program had opened", mail, want...)
	}

	_, cursor := feed(zoe, Args{})
	zoe.ReceiveFile("later")
	subjects, _ = feed(zoe, Args{"after": cursor})
	apptest.Equal(t, "feed of a journal that was emptied", subjects, []string{"later"})
}

func TestEventsThatAWebhookHasYetToReadAreKept(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	ada.Human().Do("set_webhook", Args{"url": "https://hooks.test/"})
	srv.Settle()
	console := srv.Console()
	srv.Stop()
	_, err := console.Call(t.Context(), ada.Space, "add_suppression", []byte(`{"address": "bob@outside.test"}`))
	srv.Must(err)
	srv.Clock.Jump(100 * clock.Day)
	srv.Must(operator.Pruner{DB: console.DB, Config: console.Config}.Events(t.Context()))
	var contacts []string
	srv.Must(console.DB.Pool.QueryRow(t.Context(), "SELECT array_agg(contact) FROM events").Scan(&contacts))
	apptest.Equal(t, "events left", contacts, []string{"bob@outside.test"})
}

func TestEachThingIsKeptForItsTimeAndNoLonger(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada := srv.SignUp("ada")
	human := ada.Human()
	ada.Uploaded("figures")
	human.Do("set_webhook", Args{"url": "https://hooks.test/"})
	human.Do("set_sender_rules", Args{"inbox_id": ada.Inbox.ID, "hear_block": []string{"pest@outside.test"}})
	for range 60 { // more than a chunk
		srv.Receive(apptest.Mail{From: "pest@outside.test", To: ada.Inbox.Address})
	}
	srv.Receive(apptest.Mail{From: "bob@outside.test", To: "postmaster@" + apptest.Domain})

	for _, due := range []struct {
		days   time.Duration
		tables []string
	}{
		{1, []string{"upload_links", "limited_acts"}},
		{30, []string{"webhook_deliveries"}},
		{31, []string{"codes"}},
		{90, []string{"quarantine", "operator_mail", "storage_tallies WHERE bytes <> 0"}},
	} {
		for _, hours := range []time.Duration{-2, 2} {
			srv.AdvanceTo(apptest.Epoch.Add(due.days*clock.Day + hours*time.Hour))
			for _, table := range due.tables {
				srv.Await(table+" to be gone when due, and not before", func() bool { return (srv.Count(table) == 0) == (hours > 0) })
			}
		}
	}
}
