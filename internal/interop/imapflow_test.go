//go:build interop

package interop_test

import (
	"encoding/base64"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func TestImapflowReadsIdlesAndLosesAccessAtTheRevocation(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	human := srv.Init("ada").Human()
	p := apptest.Call[api.CreateAppPasswordResult](human, "create_app_password", Args{"inbox_id": human.Inbox.ID, "access": "mail_read"})
	srv.Receive(apptest.Mail{
		From: "bob@example.net", To: p.Username, Subject: "=?utf-8?q?R=C3=A9union?=", Headers: []string{"Content-Type: multipart/mixed; boundary=b"},
		Body: "--b\n\nThe invoice is attached.\n--b\nContent-Type: application/pdf\nContent-Disposition: attachment; filename=bill.pdf\n" +
			"Content-Transfer-Encoding: base64\n\n" + strings.Repeat(base64.StdEncoding.EncodeToString(make([]byte, 57))+"\n", 100) + "--b--",
	})

	reader := script(t, "reader", p.IMAP.Host, strconv.Itoa(p.IMAP.Port), p.Username, p.Password)
	says := listen(t, reader)
	expect := func(wanted ...string) {
		t.Helper()
		for _, want := range wanted {
			apptest.Equal(t, "imapflow", says(), want)
		}
	}

	expect(`folders \Drafts \Inbox \Sent`, "opened 1 true", "message 1 Réunion text/plain application/pdf", "file bill.pdf 5700",
		"found 1", "flagged false", "idling")
	srv.Receive(apptest.Mail{From: "bob@example.net", To: p.Username})
	expect("arrived 2")

	asked := time.Now()
	human.Do("revoke_app_password", Args{"inbox_id": p.InboxID, "app_password_id": p.AppPassword.ID, "confirm": true})
	expect("cut")
	t.Logf("cut %s after the call began", time.Since(asked))
	expect("refused true")
	srv.Must(reader.Wait())
	apptest.Equal(t, "unread threads left", len(human.Threads("unread", true)), 2)
}
