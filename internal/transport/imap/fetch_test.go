package imap_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

const nested = `preamble
--a
Content-Type: text/plain; charset=utf-8

Hello
--a
Content-Type: message/rfc822

Subject: Inner
Content-Type: multipart/alternative; boundary=--=_b

----=_b

Plain
----=_b
Content-Type: text/html

<p>Rich</p>
----=_b--
--a
Content-Type: application/pdf
Content-Disposition: attachment; filename="bill.pdf"
Content-Transfer-Encoding: base64

JVBERg==
--a--`

func TestFetchServesTheStoredBytes(t *testing.T) {
	t.Parallel()
	human, p := apptest.StartWithPassword(t)
	raw := string(receive(human, "=?iso-8859-15?q?5_=A4?=", nested, "Content-Type: multipart/mixed;\r\n boundary=a", "Cc: =?koi8-r?q?=F1?= <ya@example.net>"))
	header, body, _ := strings.Cut(raw, "\r\n\r\n")
	c := open(human.Server, p, "INBOX")

	for section, want := range map[string]string{
		"[]": raw, "[HEADER]": header + "\r\n\r\n", "[TEXT]": body, "[]<5.10>": raw[5:15], "[]<9999.10>": "", "[1]<3.99>": "lo",
		"[HEADER.FIELDS (content-type)]": "Content-Type: multipart/mixed;\r\n boundary=a\r\n\r\n",
		"[1]":                            "Hello", "[1.MIME]": "Content-Type: text/plain; charset=utf-8\r\n\r\n", "[3]": "JVBERg==", "[4]": "", "[1.2]": "",
		"[2.HEADER.FIELDS.NOT (Content-Type)]": "Subject: Inner\r\n\r\n", "[2.1]": "Plain", "[2.2]": "<p>Rich</p>",
	} {
		c.ok("FETCH 1 BODY"+section, literal(want)+")")
	}
	c.ok("FETCH 1 (RFC822.SIZE ENVELOPE)", fmt.Sprint("RFC822.SIZE ", len(raw)), "=?utf-8?q?5_=E2=82=AC?=", `(("Bob Marsh" NIL "bob" "example.net"))`, `"ya" "example.net"`)
	c.ok("FETCH 1 BODYSTRUCTURE", `(("text" "plain" ("charset" "utf-8") NIL NIL "7`, `("message" "rfc822"`, `"Inner"`, `"alternative"`,
		`("attachment" ("filename" "bill.pdf"))`, `"mixed" ("boundary" "a")`)
}

func TestBrokenMailIsStillServed(t *testing.T) {
	t.Parallel()
	human, p := apptest.StartWithPassword(t)
	raws := [][]byte{
		receive(human, "No parts", "Only text", "Content-Type: multipart/mixed; boundary=never"),
		receive(human, "Stray line", "Only text", "this is no field"),
		receive(human, "Deep", strings.Repeat("Content-Type: message/rfc822\n\n", 5000)+"Only text", "Content-Type: message/rfc822"),
		receive(human, "Wide", strings.Repeat("--a\n\nOnly text\n", 5000), "Content-Type: multipart/mixed; boundary=a"),
	}
	receive(human, "Careless", "Hello", "Bcc: hidden@example.net")
	c := open(human.Server, p, "INBOX")
	for i, raw := range raws {
		c.ok(fmt.Sprintf("FETCH %d (ENVELOPE BODYSTRUCTURE BODY[])", i+1), `"bob" "example.net"`, `("text" "plain"`, literal(string(raw)))
		c.ok(fmt.Sprintf("FETCH %d BODY[1]", i+1), "Only text")
	}
	if answer := c.ok("FETCH 5 (ENVELOPE BODY[])", "Careless"); strings.Contains(answer, "hidden@") {
		t.Errorf("a blind recipient is shown: %q", answer)
	}
}

func TestAClientThatReadsNothingHoldsNoDatabaseConnection(t *testing.T) {
	t.Parallel()
	human, p := apptest.StartWithPassword(t)
	srv := human.Server
	receive(human, "Large", strings.Repeat(strings.Repeat("x", 70)+"\n", 3000))
	c := open(srv, p, "INBOX")
	c.send("t1 FETCH 1 (" + strings.Repeat("BODY[] ", 500) + "UID)") // more than the sockets hold
	c.until("* 1 FETCH")
	srv.Await("the pool to be free", func() bool { return srv.DB.Pool.Stat().AcquiredConns() == 0 })
}

func TestSearch(t *testing.T) {
	t.Parallel()
	human, p := apptest.StartWithPassword(t)
	srv := human.Server
	receive(human, "Invoice 42", "Please pay the blue door.", "Message-ID: <first@example.net>")
	human.Do("classify_thread", Args{"thread_id": human.Threads()[0].ID, "read": true})
	srv.Clock.Jump(14*time.Hour + 30*time.Minute) // the 5th in Paris, and still the 4th in UTC
	receive(human, "=?utf-8?q?R=C3=A9union?=", "The invoice is late. The door is blue.", "Cc: Carol <carol@example.org>", "Date: 1 Feb 2020 10:00 +0000")
	srv.Receive(apptest.Mail{From: "dan@example.org", To: p.Username, Subject: "100% sure", Body: strings.Repeat("long\n", 500)})
	c := open(srv, p, "INBOX")

	for criteria, want := range map[string]string{
		"ALL": "1 2 3", "2:*": "2 3", "UID 7:*": "3", "3:9,1": "1 3", "SEEN": "1", "UNSEEN": "2 3", "FLAGGED": "", "UNDELETED": "1 2 3", "DRAFT": "",
		"ON 4-Jan-2027": "1", "SINCE 5-Jan-2027": "2 3", "BEFORE 4-Jan-2027": "", "SENTON 1-Feb-2020": "2", "SENTSINCE 2-Feb-2020": "1 3",
		"SUBJECT VOIC": "1", "CHARSET UTF-8 SUBJECT {8+}\r\nRÉUNION": "2", `SUBJECT "%"`: "3", "FROM marsh": "1 2", "FROM example.org": "3",
		"TO ada@": "1 2 3", "CC carol": "2", `HEADER Cc ""`: "2", "HEADER Message-ID <first@example.net>": "1",
		"BODY invoice": "2", "TEXT invoice": "1 2", `BODY "blue door"`: "1", "TEXT nowhere": "", "LARGER 2000": "3", "SMALLER 2000": "1 2",
		"NOT FROM bob": "3", "OR SEEN (FROM dan LARGER 10)": "1 3", "NOT OR 1 CC carol": "3",
	} {
		c.ok("SEARCH "+criteria, strings.TrimSpace("* SEARCH "+want)+"\r\n")
	}
	c.ok("UID SEARCH RETURN (MIN MAX COUNT) UNSEEN", "UID MIN 2 MAX 3 COUNT 2")
	c.no("SEARCH "+strings.Repeat("NOT ", 500)+"ALL", "LIMIT")
}
