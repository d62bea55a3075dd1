package imap_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func TestThereAreThreeFoldersAndNothingCanBeWritten(t *testing.T) {
	t.Parallel()
	human, p := apptest.StartWithPassword(t)
	receive(human, "One", "Hello")
	c := open(human.Server, p, "inbox")
	c.ok(`LIST "" "*"`, `(\HasNoChildren) "/" INBOX`, `\Sent) "/" "Sent"`, `\Drafts) "/" "Drafts"`)
	c.ok(`LSUB "" "%"`, "INBOX", "Sent", "Drafts")
	c.ok(`LIST "" ""`, `(\Noselect) "/" ""`)
	c.ok(`LIST "" "`+strings.Repeat("*%", 2000)+`x"`, "INBOX")
	c.ok(`LIST "" INBOX RETURN (STATUS (MESSAGES UNSEEN UIDNEXT))`, "MESSAGES 1 UIDNEXT 2 UNSEEN 1")
	c.no("STATUS Trash (MESSAGES)", "NONEXISTENT")

	for _, write := range []string{
		`STORE 1 +FLAGS (\Seen)`, `UID STORE 1 +FLAGS (\Deleted)`, "COPY 1 Sent", "MOVE 1 Sent", "EXPUNGE", "UID EXPUNGE 1",
		"CREATE Trash", "DELETE Sent", "RENAME Sent Old", "UNSUBSCRIBE Sent", "APPEND Sent {5+}\r\nHello",
	} {
		apptest.Contains(t, write, c.do(write), "t1 NO")
	}
	c.ok("FETCH 1 BODY[]", "Hello")
	c.ok("FETCH 1 FLAGS", "FLAGS ()")
	apptest.Equal(t, "unread", human.Threads()[0].Unread, true)
	c.ok("CLOSE")
	c.ok("STATUS INBOX (MESSAGES)", "MESSAGES 1")
}

func TestSeenFollowsTheThread(t *testing.T) {
	t.Parallel()
	human, p := apptest.StartWithPassword(t)
	receive(human, "One", "Hello", "Message-ID: <one@example.net>")
	c := open(human.Server, p, "INBOX")
	thread := human.Threads()[0].ID

	human.Do("classify_thread", Args{"thread_id": thread, "read": true})
	c.ok("NOOP", `* 1 FETCH (UID 1 FLAGS (\Seen))`)
	receive(human, "Re: One", "Again", "In-Reply-To: <one@example.net>")
	c.ok("NOOP", "* 2 EXISTS")
	c.ok("FETCH 1:* FLAGS", `UID 1 FLAGS (\Seen)`, "UID 2 FLAGS ()")
	human.Do("classify_thread", Args{"thread_id": thread, "read": false})
	c.ok("NOOP", "* 1 FETCH (UID 1 FLAGS ())")
}

func TestAnIdleClientHearsOfMailFromAnotherNodeAndUIDsOutliveARemoval(t *testing.T) {
	t.Parallel()
	human, p := apptest.StartWithPassword(t)
	srv := human.Server
	node := srv.Node()
	c := open(node, p, "INBOX")
	c.idle()
	for n := 1; n <= 3; n++ {
		receive(human, fmt.Sprint("Number ", n), "Hello")
		c.until(fmt.Sprintf("* %d EXISTS", n))
	}
	c.send("DONE")
	c.until("t1 OK")
	validity := c.ok("STATUS INBOX (UIDVALIDITY)")

	srv.Exec("DELETE FROM threads WHERE subject = 'Number 2'")
	if answer := c.ok("FETCH 1:* ENVELOPE", "* 3 FETCH (UID 3"); strings.Contains(answer, "EXPUNGE") || strings.Contains(answer, "UID 2") {
		t.Errorf("a FETCH by sequence number got %q", answer)
	}
	c.ok("NOOP", "* 2 EXPUNGE")
	receive(human, "Number 4", "Hello")

	node.Stop()
	c.cut()
	c = open(srv, p, "INBOX")
	apptest.Equal(t, "validity", c.ok("STATUS INBOX (UIDVALIDITY)"), validity)
	c.ok("UID SEARCH ALL", "* SEARCH 1 3 4\r\n")
	c.ok("UID FETCH 9:* ENVELOPE", "* 3 FETCH (UID 4", "Number 4")
}

func TestNodesThatLookWhileMailArrivesAgreeOnUIDs(t *testing.T) {
	t.Parallel()
	const senders, each = 3, 8
	human, p := apptest.StartWithPassword(t)
	srv := human.Server
	clients := []*client{open(srv, p, "INBOX"), open(srv.Node(), p, "INBOX")}
	var sending sync.WaitGroup
	for range senders {
		sending.Go(func() {
			for range each {
				mail := apptest.Mail{From: "bob@example.net", To: p.Username}
				apptest.Equal(t, "reply", apptest.ReplyCode(srv.SMTP(mail.From, []string{mail.To}, mail.Bytes())), 250)
			}
		})
	}
	defer sending.Wait()
	var early []string
	srv.Await("all the mail", func() bool {
		for _, c := range clients {
			c.send("t1 UID FETCH 1:* BODY[HEADER.FIELDS (Message-ID)]")
		}
		complete := true
		for _, c := range clients {
			answer := c.until("t1 OK")
			early, complete = append(early, answer), complete && strings.Count(answer, "Message-ID: ") == senders*each
		}
		return complete
	})
	final := early[len(early)-1]
	for _, answer := range early {
		if fetched := answer[:strings.LastIndex(answer, ")\r\n")+1]; !strings.HasPrefix(final, fetched) {
			t.Fatalf("a client saw %q, and later %q", fetched, final)
		}
	}
	clients[0].ok("STATUS INBOX (UIDNEXT)", fmt.Sprint("UIDNEXT ", senders*each+1))
}

func TestADraftIsStableUntilEditedAndMovesToSentWhenItLeaves(t *testing.T) {
	t.Parallel()
	human, p := apptest.StartWithPassword(t)
	srv := human.Server
	human.Do("update_settings", Args{"allow_first_message_extras": true})
	draft := human.Draft("bob@example.net", "text", "First try", "html", "<p>First try</p>", "bcc", []string{"boss@example.net"})
	drafts, sent := open(srv, p, "Drafts"), open(srv, p, "Sent")
	const whole = "UID FETCH 1:* (FLAGS RFC822.SIZE BODY[])"
	first := drafts.ok(whole, `UID 1 FLAGS (\Seen \Draft)`, "First try", "Bcc: boss@example.net")
	apptest.Equal(t, "on another connection", open(srv, p, "Drafts").ok(whole), first)

	human.Do("update_draft", Args{"message_id": draft.ID, "text": "Second try"})
	drafts.ok("NOOP", "* 1 EXPUNGE\r\n* 1 EXISTS")
	drafts.ok(whole, "UID 2", "Second try")
	sent.ok("STATUS Sent (MESSAGES)", "MESSAGES 0")

	human.Do("approve_message", Args{"message_id": draft.ID})
	srv.Settle()
	drafts.ok("NOOP", "* 1 EXPUNGE")
	sent.ok("NOOP", "* 1 EXISTS")
	for _, m := range srv.Relay.Messages() {
		if strings.Contains(string(m.Raw), "Second try") && m.To[0] == "bob@example.net" {
			sent.ok(whole, `FLAGS (\Seen)`, literal(string(m.Raw)))
			return
		}
	}
	t.Error("the draft did not leave")
}

func TestMailBetweenTwoInboxesIsSentByOneAndReceivedByTheOther(t *testing.T) {
	t.Parallel()
	human, p := apptest.StartWithPassword(t)
	other := human.NewInbox("other")
	human.Send(other.Inbox.Address)
	other.Send(human.Inbox.Address)
	other.Send(human.Inbox.Address)
	human.Server.Settle()
	open(human.Server, p, "INBOX").ok(`LIST "" * RETURN (STATUS (MESSAGES))`, "INBOX (MESSAGES 2)", `"Sent" (MESSAGES 1)`, `"Drafts" (MESSAGES 0)`)
}

func TestOpeningAFolderReadsNoBody(t *testing.T) {
	t.Parallel()
	human, p := apptest.StartWithPassword(t)
	srv := human.Server
	receive(human, "One", "Hello")
	srv.Settle()
	tx, err := srv.DB.Pool.Begin(t.Context())
	srv.Must(err)
	defer func() { srv.Must(tx.Rollback(t.Context())) }()
	open(srv, p, "INBOX") // filing names raw_messages, to learn what has left
	_, err = tx.Exec(t.Context(), "LOCK raw_messages, message_bodies")
	srv.Must(err)

	c := open(srv, p, "INBOX")
	c.ok("UID FETCH 1:* (FLAGS INTERNALDATE)", `INTERNALDATE " 4-Jan-2027 10:0`)
	c.ok("UID SEARCH UNSEEN SINCE 1-Jan-2027 FROM bob", "* SEARCH 1")
}
