package journal_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

type Args = apptest.Args

const bob = "bob@outside.test"

func TestMain(m *testing.M) { apptest.Main(m) }

func TestTheJournalSaysWhoDidWhatByDayOrByObject(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	human, draft := ada.Human(), ada.Draft("bob@outside.test")
	srv.AdvanceTo(time.Date(2027, time.January, 4, 23, 30, 0, 0, time.UTC)) // Tuesday in Paris
	human.Do("update_draft", Args{"message_id": draft.ID, "text": "Better."})
	human.Do("approve_message", Args{"message_id": draft.ID})
	ada.Do("add_suppression", Args{"address": "bob@outside.test"})

	today := apptest.Call[api.LogPage](ada, "list_events", Args{})
	apptest.Equal(t, "day", today.Day, new("2027-01-05"))
	apptest.Equal(t, "today", apptest.Kinds(today.Events), []string{"message.cancelled", "suppression.added", "draft.approved", "draft.edited"})
	apptest.Equal(t, "blocker", today.Events[1].Actor, api.Actor{Kind: api.ActorKindAgent, Name: "first agent", You: true})
	apptest.Equal(t, "approver", today.Events[2].Actor.Kind, api.ActorKindHuman)
	apptest.Equal(t, "yesterday", apptest.Kinds(ada.Journal(Args{"day": "2027-01-04"})), []string{"draft.created", "inbox.created", "key.created", "space.created"})
	apptest.Equal(t, "tomorrow", len(ada.Journal(Args{"day": "2027-01-06"})), 0)

	history := []string{"message.cancelled", "draft.approved", "draft.edited", "draft.created"}
	apptest.Equal(t, "by message", apptest.Kinds(ada.Journal(Args{"message_id": draft.ID})), history)
	apptest.Equal(t, "by thread and day", apptest.Kinds(ada.Journal(Args{"thread_id": draft.ThreadID, "day": "2027-01-04"})), history[3:])
	apptest.Equal(t, "by contact", len(ada.Journal(Args{"contact": "BOB@outside.test"})), 5)
	apptest.Equal(t, "by domain", apptest.Kinds(ada.Journal(Args{"domain": apptest.Domain})), append(history, "inbox.created"))

	var paged []string
	for args := (Args{"inbox_id": ada.Inbox.ID, "limit": 2}); ; {
		page := apptest.Call[api.LogPage](ada, "list_events", args)
		paged, args["cursor"] = append(paged, apptest.Kinds(page.Events)...), page.NextCursor
		if page.NextCursor == nil {
			break
		}
	}
	apptest.Equal(t, "by inbox, page by page", paged, append(history, "inbox.created"))

	ada.Refused(tools.InvalidArgument, "list_events", Args{"day": "2027-02-30"})
	ada.Refused(tools.InvalidArgument, "list_events", Args{"cursor": "?"})
	eve := srv.Init("eve")
	eve.Refused(tools.NotFound, "list_events", Args{"message_id": draft.ID})
	apptest.Equal(t, "another space's contact", len(eve.Journal(Args{"contact": "bob@outside.test"})), 0)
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

func TestTheFeedReplaysFiltersAndWaits(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	bea := ada.NewInbox("bea")
	sent := ada.Send(bob, "metadata", Args{"order": 7})
	srv.Receive(apptest.Answering(srv.LastTo(bob), "Yes"))
	bea.Deliver(bob, "", "Hello")
	all := ada.Feed()
	apptest.Equal(t, "types", apptest.Types(all.Events), []api.EventType{api.EventTypeMailMessageSent, api.EventTypeMailThreadReplied, api.EventTypeMailThreadReceived})
	apptest.Equal(t, "references", all.Events[0].Subject.Refs, api.EventRefs{InboxID: &ada.Inbox.ID, ThreadID: &sent.Thread.ID, MessageID: &sent.Message.ID})
	first := ada.Feed("limit", 1)
	apptest.Equal(t, "in two pages", append(first.Events, ada.Feed("after", first.NextCursor).Events...), all.Events)
	apptest.Equal(t, "nothing new", ada.Feed("after", all.NextCursor), api.EventFeed{Events: []api.Envelope{}, NextCursor: all.NextCursor})
	apptest.Equal(t, "one type", ada.Feed("types", []string{"mail.thread.replied"}).Events, all.Events[1:2])
	onlyBea, _ := bea.Confined()
	apptest.Equal(t, "a confined key", onlyBea.Feed().Events, all.Events[2:])
	apptest.Equal(t, "another space", len(srv.Init("zoe").Feed().Events), 0)

	waiting := ada.Begin("event_feed", Args{"after": all.NextCursor, "timeout_seconds": apptest.Soon})
	ada.Draft(bob)
	apptest.Equal(t, "woken", apptest.Types(apptest.Decode[api.EventFeed](t, <-waiting).Events), []api.EventType{api.EventTypeMailDraftCreated})
	srv.Advance(30 * 24 * time.Hour)
	apptest.Equal(t, "a month later", ada.Feed("limit", 3).Events, all.Events)
}
