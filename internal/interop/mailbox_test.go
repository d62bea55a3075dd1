//go:build interop

package interop_test

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

// The mailbox module splits an mbox, and leaves mboxrd's quoting for its user to undo.
const readMbox = `
import email, email.policy, json, mailbox, re, sys
box, found = mailbox.mbox(sys.argv[1], create=False), []
for key in box.keys():
    m = email.message_from_bytes(re.sub(rb"(?m)^>(>*From )", rb"\1", box.get_bytes(key)), policy=email.policy.default)
    text = m.get_body(("plain",)).get_content().replace("\r\n", "\n").strip()
    found.append([box[key].get_from().split()[0], m["subject"], m["x-facteur-status"] or "", text] +
                 [part.get_filename() for part in m.iter_attachments()])
json.dump(found, sys.stdout)
`

func TestPythonReadsEveryMessageOfAnExport(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada := srv.Init("ada")
	own := ada.Inbox.Address
	const lookalikes = "Hello\n\nFrom me@x.test Mon Jan  4 09:00:00 2027\n>From before\n>>From long ago"
	srv.Receive(apptest.Mail{From: "bob@x.test", To: own, Subject: "Separators", Body: lookalikes})
	srv.Receive(apptest.Mail{From: "bob@x.test", To: own, Subject: "Empty"})
	srv.Receive(apptest.Mail{From: "bob@x.test", To: own, Subject: "Latin", Body: "\xe9t\xe9", Headers: []string{"Content-Type: text/plain; charset=latin1"}})
	srv.Must(srv.SMTP("", []string{own}, []byte("Subject: No sender\r\n\r\nWho?\r\n")))
	reply := ada.Reply(ada.Threads()[1].ID, "text", "From Ada, à bientôt.")
	srv.Settle()
	draft := ada.Reply(reply.Message.ThreadID, "text", "From a draft.", "requires_approval", true).Message
	link := apptest.Call[map[string]any](ada, "attach_files", Args{"message_id": draft.ID})["upload_url"].(string)
	ada.Upload(link, "devis é.txt", "Total: 12")

	mbox := filepath.Join(t.TempDir(), "mail.mbox")
	write(t, mbox, ada.Export()["inboxes/1-"+own+"/mail.mbox"])
	var found [][]string
	srv.Must(json.Unmarshal([]byte(run(t, command(t, "python3", "-c", readMbox, mbox))), &found))
	apptest.Equal(t, "sender, subject, status, text and files", found, [][]string{
		{"bob@x.test", "Separators", "", lookalikes},
		{"bob@x.test", "Empty", "", ""},
		{"bob@x.test", "Latin", "", "été"},
		{"MAILER-DAEMON", "No sender", "", "Who?"},
		{own, "Re: Latin", "", "From Ada, à bientôt."},
		{own, "Re: Latin", "draft", "From a draft.", "devis é.txt"},
	})
}
