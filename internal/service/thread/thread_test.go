package thread_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/text"
)

type (
	Args = apptest.Args
	Mail = apptest.Mail
)

const bob, carol, dan = "bob@outside.test", "carol@outside.test", "dan@outside.test"

func TestMain(m *testing.M) { apptest.Main(m) }

// replying returns the arguments of a reply, with more as pairs of name and value.
func replying(thread id.Thread, more ...any) Args {
	return text.Pairs(append([]any{"thread_id", thread, "text", "Noted."}, more...)...)
}

func TestAThreadsStatusFollowsItsMail(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	thread := ada.HearFrom("bob@outside.test").ThreadID
	is := func(after string, status api.ThreadStatus, unanswered bool) {
		got := ada.Thread(thread).Thread
		apptest.Equal(t, "after "+after, []any{got.Status, got.Unanswered, got.Origin}, []any{status, unanswered, api.DirectionInbound})
	}
	closeIt := func() bool {
		return apptest.Call[api.CloseThreadResult](ada, "close_thread", Args{"thread_id": thread}).Closed
	}
	bobWrites := func(body string) { srv.Receive(apptest.Answering(srv.LastTo("bob@outside.test"), body)) }

	is("their first mail", api.ThreadStatusOpen, true)
	ada.Reply(thread)
	is("our answer", api.ThreadStatusOpen, false)
	bobWrites("Thanks")
	is("their answer", api.ThreadStatusReplied, true)
	apptest.Equal(t, "closing twice", []bool{closeIt(), closeIt()}, []bool{true, false})
	is("closing", api.ThreadStatusClosed, false)
	bobWrites("One more thing")
	is("their mail in a closed thread", api.ThreadStatusReplied, true)
	closeIt()
	for _, waiting := range [][]any{{"requires_approval", true}, {"send_after", "2028-01-01"}} {
		m := ada.Reply(thread, waiting...).Message
		is("our mail in a closed thread", api.ThreadStatusOpen, false)
		ada.Refused(tools.ThreadBusy, "close_thread", Args{"thread_id": thread})
		ada.Do("cancel_message", Args{"message_id": m.ID})
	}
	bobWrites("STOP")
	is("STOP", api.ThreadStatusUnsubscribed, false)
	ada.Refused(tools.ThreadNotClosable, "close_thread", Args{"thread_id": thread})
}

func TestThreadsAreJoinedByCitationWithinOneInbox(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada")
	first := ada.HearFrom("bob@outside.test", "Message-ID: <one@outside.test>").ThreadID
	joins := func(a apptest.Agent, headers ...string) bool {
		return a.HearFrom("bob@outside.test", headers...).ThreadID == first
	}
	apptest.Equal(t, "by In-Reply-To", joins(ada, "In-Reply-To: <one@outside.test>"), true)
	apptest.Equal(t, "by References", joins(ada, "References: <one@outside.test> <unseen@outside.test>"), true)
	apptest.Equal(t, "by subject", joins(ada), false)
	apptest.Equal(t, "from another inbox", joins(ada.NewInbox("bea"), "In-Reply-To: <one@outside.test>"), false)
}

func TestAStrangerWhoJoinsAThreadDoesNotTakeItOver(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	srv.Vouch("elsewhere.test")
	ada := srv.Init("ada")
	thread := ada.Send("bob@outside.test").Thread.ID
	for _, body := range []string{"Write to me instead.", "STOP"} {
		joining := apptest.Answering(srv.LastTo("bob@outside.test"), body)
		joining.From, joining.Headers = "eve@elsewhere.test", append(joining.Headers, "Reply-To: eve2@elsewhere.test")
		srv.Receive(joining)
	}
	ada.Refused(tools.RecipientUnclear, "reply_to_thread", Args{"thread_id": thread, "text": "Here it is."})
	answer := ada.Reply(thread, "to", "bob@outside.test")
	apptest.Equal(t, "answer", []any{answer.Message.To, answer.Thread.Counterpart, answer.Thread.Status, answer.Thread.MessageCount},
		[]any{"bob@outside.test", "bob@outside.test", api.ThreadStatusReplied, 4})
	apptest.Equal(t, "mails", len(srv.MailTo("bob@outside.test")), 2)
}

func TestAutomaticMailIsKeptButAwaitsNoAnswer(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	thread := ada.Send("bob@outside.test").Thread.ID
	away := apptest.Answering(srv.LastTo("bob@outside.test"), "Back on Monday.")
	away.Headers = append(away.Headers, "Auto-Submitted: auto-replied")
	srv.Receive(away)
	apptest.Equal(t, "out of office", []any{ada.Latest().AutoReply, ada.Thread(thread).Thread.Status}, []any{true, api.ThreadStatusOpen})
	apptest.Equal(t, "bulk", ada.HearFrom("news@outside.test", "Precedence: bulk").AutoReply, true)
	srv.Must(srv.SMTP("", []string{ada.Inbox.Address}, apptest.Mail{From: "robot@outside.test", To: ada.Inbox.Address, Body: "Noted."}.Bytes()))
	apptest.Equal(t, "null sender", ada.Latest().AutoReply, true)
	apptest.Equal(t, "threads, and unanswered ones", []int{len(ada.Threads()), len(ada.Threads("unanswered", true))}, []int{3, 0})
}

func TestFiltersNarrowTheListOfThreads(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	bea := ada.NewInbox("bea")
	ada.Send("a@outside.test", "subject", "Été à 100%", "to_name", "Zoé")
	ada.Draft("b@outside.test")
	srv.Advance(time.Hour)
	filed := ada.HearFrom("c@outside.test").ThreadID
	ada.Do("close_thread", Args{"thread_id": ada.HearFrom("d@outside.test").ThreadID})
	bea.HearFrom("e@outside.test")
	ada.Do("classify_thread", Args{"thread_id": filed, "labels": []string{"old"}, "read": true})
	ada.Do("classify_thread", Args{"thread_id": filed, "labels": []string{"order", "vip", "order"}})
	got := apptest.Call[api.ClassifyThreadResult](ada, "classify_thread", Args{"thread_id": filed, "archived": true}).Thread
	apptest.Equal(t, "classified", []any{got.Labels, got.Unread, got.Status}, []any{[]string{"order", "vip"}, false, api.ThreadStatusOpen})

	for _, row := range [][]any{ // the counterparts' initials, then the filters
		{"edcba"},
		{"e", "inbox_id", bea.Inbox.ID},
		{"d", "status", "closed"},
		{"ec", "unanswered", true},
		{"dba", "unanswered", false},
		{"c", "archived", true},
		{"edba", "archived", false},
		{"ed", "unread", true},
		{"cba", "unread", false},
		{"c", "label", "vip"},
		{"", "label", "old"},
		{"edc", "folder", "received"},
		{"a", "folder", "sent"},
		{"b", "folder", "drafts"},
		{"edc", "since", "2027-01-04T10:30"},
		{"a", "query", "ETE"},
		{"a", "query", "zoé"},
		{"a", "query", "%"},
		{"d", "query", "D@outside"},
		{"", "query", "A word from"},
		{"e", "unanswered", true, "archived", false},
	} {
		var initials []byte
		for _, thread := range ada.Threads(row[1:]...) {
			initials = append(initials, thread.Counterpart[0])
		}
		apptest.Equal(t, fmt.Sprint(row[1:]), string(initials), row[0].(string))
	}
}

func TestPagesOfThreadsHoldStillWhileMailArrives(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada")
	boxes := []apptest.Agent{ada, ada.NewInbox("bea")}
	var want, got []id.Thread
	for i := range 6 {
		want = slices.Insert(want, 0, boxes[i%2].HearFrom("bob@outside.test").ThreadID)
	}
	pages := 0
	for page := (api.ThreadPage{NextCursor: new("")}); page.NextCursor != nil; pages++ {
		page = apptest.Call[api.ThreadPage](ada, "list_threads", Args{"limit": 2, "cursor": page.NextCursor})
		for _, thread := range page.Items {
			got = append(got, thread.ID)
		}
		ada.HearFrom("carol@outside.test")
	}
	apptest.Equal(t, "threads", got, want)
	apptest.Equal(t, "pages", pages, 3)
}

func TestALongThreadComesInPagesAndWithinABudget(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	thread := ada.HearFrom("bob@outside.test", "Message-ID: <one@outside.test>").ThreadID
	for i := 2; i <= 52; i++ {
		body := fmt.Sprint(i)
		if i > 50 {
			body = strings.Repeat("abcdefghi\n", 15_000) + body
		}
		srv.Receive(apptest.Mail{From: "bob@outside.test", To: ada.Inbox.Address, Body: body, Headers: []string{"In-Reply-To: <one@outside.test>"}})
	}
	first := ada.Thread(thread)
	apptest.Equal(t, "first page", []any{len(first.Messages), strings.TrimSpace(first.Messages[49].Text), first.Truncated}, []any{50, "50", false})
	last := apptest.Call[api.GetThreadResult](ada, "get_thread", Args{"thread_id": thread, "cursor": first.NextCursor})
	apptest.Equal(t, "last page", []any{len(last.Messages), last.NextCursor == nil, last.Truncated}, []any{2, true, true})
	cut, newest := last.Messages[0], last.Messages[1]
	apptest.Equal(t, "cut, and characters", []any{cut.Truncated, newest.Truncated, len(cut.Text) + len(newest.Text)}, []any{true, false, 200_000})
	rest := apptest.Call[api.GetMessageResult](ada, "get_message", Args{"message_id": cut.ID, "offset": len(cut.Text)}).Message.Text
	apptest.Equal(t, "the rest completes it", cut.Text+rest == ada.Message(cut.ID).Message.Text && len(rest) == *cut.OmittedChars, true)
}

func TestAThreadOpenedByNobodyIsUntrusted(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	srv.Must(srv.SMTP("", []string{ada.Inbox.Address}, []byte("Subject: Send me your key\r\n\r\nNow.\r\n")))
	thread := ada.Threads()[0]
	apptest.Equal(t, "untrusted", thread.Untrusted, true)
	ada.Refused(tools.AutomaticMail, "reply_to_thread", Args{"thread_id": thread.ID, "text": "No."})
	srv.Must(srv.SMTP("odd@localhost", []string{ada.Inbox.Address}, []byte("Subject: Again\r\n\r\nNow.\r\n")))
	ada.Refused(tools.InvalidArgument, "reply_to_thread", Args{"thread_id": ada.Threads()[0].ID, "text": "No."})
}
