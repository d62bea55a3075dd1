package thread_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
	"github.com/facteur-mail/facteur/internal/platform/blob/blobtest"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

func start(t *testing.T) (apptest.Agent, *blobtest.Server) {
	t.Helper()
	bucket := blobtest.Start(t)
	srv := apptest.Start(t, append(bucket.Settings(), "PACING=off")...)
	t.Cleanup(func() {
		if log := srv.Log(); strings.Contains(log, blobtest.SecretKey) || strings.Contains(log, blobtest.AccessKey) {
			t.Error("the log holds the bucket's key")
		}
	})
	ada := srv.Init("ada")
	ada.Human().Do("update_settings", Args{"allow_first_message_extras": true})
	return ada, bucket
}

func inDatabase(srv *apptest.Server) int {
	return srv.Count("raw_messages") + srv.Count("attachment_contents")
}

func TestEveryReaderGetsMovedContent(t *testing.T) {
	t.Parallel()
	ada, bucket := start(t)
	srv := ada.Server
	received := ada.ReceiveFile("their figures")
	source := ada.Source(received.ID)
	sent := ada.Send("carol@outside.test", "attachment_ids", ada.Uploaded("our figures")).Message
	srv.Move()
	apptest.Equal(t, "in the database, and in the bucket", []int{inDatabase(srv), len(apptest.Stored(bucket))}, []int{0, 3})

	departed := string(srv.Relay.Await(t, func(m mailtest.Message) bool { return m.To[0] == "carol@outside.test" }).Raw)
	apptest.Equal(t, "sources", []string{ada.Source(received.ID), ada.Source(sent.ID)}, []string{source, departed})
	apptest.Equal(t, "files", []string{ada.File(received), ada.File(sent)}, []string{"their figures", "our figures"})
	for folder, want := range map[string]string{"INBOX": source, "Sent": departed} {
		got, _, err := ada.Folder(folder)
		srv.Must(err)
		apptest.Equal(t, folder, got, want)
	}
	apptest.Contains(t, "export", fmt.Sprint(ada.Export()), source, departed)
	ada.Do("forward_message", Args{"message_id": received.ID, "to": "dan@outside.test"})
	apptest.Equal(t, "forwarded", string(srv.LastTo("dan@outside.test").Attachments[0].Content), "their figures")
	ada.Send("eve@outside.test", "attachment_ids", []any{sent.Attachments[0].ID})
	apptest.Equal(t, "sent again", string(srv.LastTo("eve@outside.test").Attachments[0].Content), "our figures")
}

func TestTheFooterOfMovedMailIsStillKnownAsOurs(t *testing.T) {
	t.Parallel()
	ada, bucket := start(t)
	ada.Send("bob@outside.test")
	ours := ada.Server.LastTo("bob@outside.test")
	ada.Server.Move()
	bucket.Intercept(blobtest.Down)
	ada.Server.Receive(apptest.Answering(ours, "Yes.\n\n________________\nFrom: Ada <ada@mail.test>\nSent: Monday, January 4, 2027 10:00\nTo: Bob\nSubject: Hello\n\n"+ours.Text))
	apptest.Equal(t, "the reply's own words", *ada.Latest().NewText, "Yes.")
	apptest.Equal(t, "copies of our text beside the footer", ada.Server.Count("objects WHERE footer LIKE '%Hello%'"), 0)
}

func TestAnOutageStopsOnlyTheReadingOfMovedContent(t *testing.T) {
	t.Parallel()
	ada, bucket := start(t)
	srv := ada.Server
	srv.ExpectFailures()
	old := ada.ReceiveFile("old figures")
	draft := ada.Draft("carol@outside.test", "attachment_ids", ada.Uploaded("drafted figures"))
	forward := Args{"message_id": old.ID, "to": "dan@outside.test", "idempotency_key": "once"}
	ada.Do("forward_message", forward)
	srv.Move()

	bucket.Intercept(blobtest.Down)
	for tool, args := range map[string]Args{
		"get_message":     {"message_id": old.ID, "include": []string{"headers"}},
		"get_attachment":  {"attachment_id": old.Attachments[0].ID},
		"forward_message": {"message_id": old.ID, "to": "eve@outside.test"},
	} {
		apptest.Contains(t, tool, ada.Refused(tools.Unavailable, tool, args).Message, "original messages and files")
	}
	_, _, err := ada.Folder("INBOX")
	apptest.Contains(t, "IMAP", fmt.Sprint(err), "UNAVAILABLE")
	apptest.Contains(t, "text", ada.Message(old.ID).Message.Text, "See the file.")
	ada.Do("forward_message", forward) // a replay

	restarted := ada
	restarted.Client = ada.On(srv.Node())
	fresh := restarted.ReceiveFile("fresh figures")
	ada.Human().Do("approve_message", Args{"message_id": draft.ID, "revision": draft.Revision})
	apptest.Equal(t, "left", string(srv.LastTo("carol@outside.test").Attachments[0].Content), "drafted figures")
	_, _ = thread.Mover{DB: srv.DB}.Round(t.Context()) // it fails, unless the server's own came first
	apptest.Equal(t, "mail that came meanwhile", ada.File(fresh), "fresh figures")

	srv.Clock.Jump(thread.MoveLease)
	bucket.Intercept(nil)
	srv.Await("the mover to catch up", func() bool {
		srv.Clock.Jump(thread.MoveLease) // past an upload that failed at the very end of the outage
		_, err := thread.Mover{DB: srv.DB}.Round(t.Context())
		return err == nil && inDatabase(srv) == 0
	})
	apptest.Equal(t, "files", []string{ada.File(old), ada.File(fresh)}, []string{"old figures", "fresh figures"})
}

func TestAnAlteredObjectIsNeverServed(t *testing.T) {
	t.Parallel()
	ada, bucket := start(t)
	ada.Server.ExpectFailures()
	received := ada.ReceiveFile("pay 100")
	ada.Server.Move()
	for path, raw := range apptest.Stored(bucket) {
		bucket.Set(path, strings.ReplaceAll(raw, "pay 100", "pay 900"))
	}
	ada.Refused(tools.Unavailable, "get_attachment", Args{"attachment_id": received.Attachments[0].ID})
	apptest.Contains(t, "log", ada.Server.Log(), "not what was stored")
}

func TestDeletionAndErasureReachTheBucket(t *testing.T) {
	t.Parallel()
	ada, bucket := start(t)
	srv := ada.Server
	neighbour := srv.Init("zoe")
	kept := neighbour.ReceiveFile("the neighbour's")
	srv.Move()
	before := apptest.Stored(bucket)

	received := ada.ReceiveFile("theirs")
	sent := ada.Send("carol@outside.test", "attachment_ids", ada.Uploaded("ours")).Message
	srv.Move()
	for _, m := range []api.Message{received, sent} {
		ada.Human().Do("delete_thread", Args{"thread_id": m.ThreadID, "confirm": true})
	}
	srv.Move()
	apptest.Equal(t, "objects after delete_thread", apptest.Stored(bucket), before)
	apptest.Equal(t, "inboxes that use storage", srv.Count("storage_tallies WHERE bytes <> 0 OR file_bytes <> 0"), 1)

	former := ada.NewInbox("former")
	former.ReceiveFile("in a deleted inbox")
	former.Draft("dan@outside.test", "attachment_ids", ada.Uploaded("never sent"))
	ada.Do("delete_inbox", Args{"inbox_id": former.Inbox.ID, "confirm": true})
	srv.Move()
	apptest.Equal(t, "objects before the erasure", len(apptest.Stored(bucket)), len(before)+2)
	srv.Must(srv.Operator().Close(t.Context(), ada.Space, time.Minute))
	srv.Advance(time.Minute)
	srv.Move()
	apptest.Equal(t, "objects after it", apptest.Stored(bucket), before)
	apptest.Equal(t, "rows", srv.Count("objects"), len(before))
	apptest.Equal(t, "the neighbour's file", neighbour.File(kept), "the neighbour's")
}

func TestAServerRefusesAnyBucketButItsOwn(t *testing.T) {
	t.Parallel()
	ada, bucket := start(t)
	srv, url := ada.Server, bucket.Settings()[0]
	received := ada.ReceiveFile("figures")
	srv.Move()
	other := blobtest.Start(t)
	for _, changes := range [][]string{
		{"S3_URL=", "S3_ACCESS_KEY=", "S3_SECRET_KEY="}, other.Settings(), {url + "box"}, {url + "/elsewhere"}, {"S3_ACCESS_KEY=hunter2"},
	} {
		said := srv.RefusesToStart(changes...)
		apptest.Contains(t, fmt.Sprint(changes), said, "FACTEUR_S3_URL", strings.TrimPrefix(url, "S3_URL="))
		apptest.Equal(t, "it quotes the key", strings.Contains(said, "hunter2"), false)
	}
	apptest.Equal(t, "objects put in the other bucket", len(other.Objects()), 0)

	for path, object := range bucket.Objects() {
		other.Set(path, object)
	}
	ada.Client = ada.On(srv.Node(other.Settings()...))
	apptest.Equal(t, "from a copy at another provider", ada.File(received), "figures")
}

func TestOfTwoFirstBucketsOnlyOneIsAdopted(t *testing.T) {
	t.Parallel()
	srv, fast, slow := apptest.Start(t), blobtest.Start(t), blobtest.Start(t)
	reached, release := make(chan struct{}), make(chan struct{})
	hold := sync.OnceFunc(func() { close(reached); <-release })
	slow.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		hold()
		serve(w, r)
	})
	refused := make(chan string)
	go func() {
		defer close(refused)
		refused <- srv.RefusesToStart(slow.Settings()...)
	}()
	<-reached
	srv.Node(fast.Settings()...)
	close(release)
	apptest.Contains(t, "the slower node", <-refused, "do not lead to it")
	apptest.Contains(t, "its next start", srv.RefusesToStart(slow.Settings()...), "do not lead to it")
}
