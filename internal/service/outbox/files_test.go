package outbox_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/service/policy"
)

func filesOf(m *parse.Message) []string {
	return apptest.Each(m.Attachments, func(a parse.Attachment) string { return a.Filename + ": " + string(a.Content) })
}

func TestASendNamesReceivedAndUploadedFiles(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	m := ada.HearBob(apptest.WithFiles("Attached.", "reçu.bin", "application/octet-stream", "Received"), apptest.Multipart)
	upload := apptest.Ask[api.CreateUploadResult](ada, "create_upload")
	both := []any{m.Attachments[0].ID, upload.AttachmentID}
	ada.Refused(tools.NotFound, "reply_to_thread", Args{"thread_id": m.ThreadID, "text": "Too early", "attachment_ids": both})
	apptest.Answers(t, "two files", ada.Upload(upload.UploadURL, "a.bin", "A", "b.bin", "B"), http.StatusConflict, tools.AttachmentLimit)
	apptest.Answers(t, "one file", ada.Upload(upload.UploadURL, "new.bin", "Uploaded"), http.StatusOK, "")
	apptest.Answers(t, "a replacement", ada.Upload(upload.UploadURL, "new.bin", "Other"), http.StatusConflict, tools.AttachmentLimit)

	ada.Reply(m.ThreadID, "attachment_ids", both)
	apptest.Equal(t, "what arrives, in order", filesOf(srv.LastTo(bob)), []string{"reçu.bin: Received", "new.bin: Uploaded"})

	zoe := srv.Init("zoe")
	for _, file := range both {
		zoe.Refused(tools.NotFound, "send_email", zoe.Letter(zoe.HumanEmail, "attachment_ids", []any{file}))
	}
	ada.WithPermissions(api.PermissionSend).Refused(tools.NotFound, "send_email", ada.Letter(ada.HumanEmail, "attachment_ids", both[:1]))
	srv.Advance(26 * time.Hour)
	ada.Refused(tools.NotFound, "send_email", ada.Letter(ada.HumanEmail, "attachment_ids", both[1:]))
}

func TestAForwardCarriesTheMessageAndItsFiles(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	const inner = "From: zoe@outside.test\r\nSubject: Inner\r\n\r\nInner words\r\n"
	m := ada.HearBob(apptest.WithFiles("Dear {{name}}, the bill.", "bill.bin", "application/octet-stream", "42", "old.eml", "message/rfc822", inner), apptest.Multipart)
	ada.Do("forward_message", Args{"message_id": m.ID, "to": ada.HumanEmail, "text": "For you."})
	got := srv.LastTo(ada.HumanEmail)
	apptest.Equal(t, "subject", got.Subject, "Fwd: A question")
	apptest.Contains(t, "text", got.Text, "For you.", bob, "Dear {{name}}, the bill.", "Date: 2027-01-04T10:0")
	apptest.Equal(t, "files", filesOf(got), []string{"bill.bin: 42", "old.eml: " + inner})

	ada.Refused(tools.UnresolvedPlaceholder, "forward_message", Args{"message_id": m.ID, "to": ada.HumanEmail, "text": "For {{name}}."})
	ada.Refused(tools.AttachmentsNotAllowed, "forward_message", Args{"message_id": m.ID, "to": "carol@outside.test"})
	ada.Do("forward_message", Args{"message_id": m.ID, "to": "carol@outside.test", "include_attachments": false})
	apptest.Equal(t, "files for a stranger", filesOf(srv.LastTo("carol@outside.test")), nil)
	ada.WithPermissions(api.PermissionSend).Refused(tools.Forbidden, "forward_message", Args{"message_id": m.ID, "to": ada.HumanEmail})
}

func TestFirstMessagesTakeFilesAndCopiesOnlyOnceTheHumanAllows(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	bea := srv.Init("bea")
	upload := apptest.Ask[api.CreateUploadResult](ada, "create_upload")
	ada.Upload(upload.UploadURL, "offer.bin", "Offer")
	files, cc, bcc := []any{"attachment_ids", []any{upload.AttachmentID}}, []any{"cc", []string{bea.Inbox.Address}}, []any{"bcc", []string{"blind@outside.test"}}
	ada.Refused(tools.AttachmentsNotAllowed, "send_email", ada.Letter(bob, files...))
	ada.Refused(tools.CcNotAllowed, "send_email", ada.Letter(bob, cc...))
	ada.Refused(tools.CcNotAllowed, "send_email", ada.Letter(bob, bcc...))
	ada.Refused(tools.Forbidden, "update_settings", Args{"allow_first_message_extras": true})

	ada.Human().Do("update_settings", Args{"allow_first_message_extras": true})
	sent := ada.Send(bob, slices.Concat(files, cc, bcc)...).Message
	for _, recipient := range []string{bob, "blind@outside.test"} {
		got := srv.LastTo(recipient)
		apptest.Equal(t, recipient, []any{got.To, got.Cc, filesOf(got)}, []any{[]string{bob}, []string{bea.Inbox.Address}, []string{"offer.bin: Offer"}})
	}
	copied := bea.Do("get_message", Args{"message_id": bea.Latest().ID, "include": []string{"headers"}})
	apptest.Lacks(t, "the open copy", string(copied.Body), "blind")
	apptest.Equal(t, "a search by its reader", bea.Found("blind"), nil)
	ada.Do("forward_message", Args{"message_id": sent.ID, "to": "carol@outside.test"})
	srv.Settle()
	for _, relayed := range srv.Relay.Messages() {
		apptest.Lacks(t, "what left", string(relayed.Raw), "blind")
	}
}

// receiveFiles delivers a mail with small files of these names.
func receiveFiles(a apptest.Agent, names ...string) api.Message {
	var body strings.Builder
	for _, name := range names {
		fmt.Fprintf(&body, "--b\nContent-Disposition: attachment; filename=%s\n\nThis is %[1]s.\n", name)
	}
	a.Server.Receive(apptest.Mail{
		From: "bob@outside.test", To: a.Inbox.Address, Headers: []string{"Content-Type: multipart/mixed; boundary=b"}, Body: body.String() + "--b--",
	})
	return a.Latest()
}

func TestFilesPassedOnAreHeldToTheRulesOfUploads(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t, "PACING=off").Init("ada")
	program := receiveFiles(ada, "setup.exe")
	carrying := func(code tools.Code, files ...id.Attachment) {
		t.Helper()
		ada.Refused(code, "send_email", ada.Letter(ada.HumanEmail, "attachment_ids", files))
		ada.Refused(code, "reply_to_thread", Args{"thread_id": program.ThreadID, "text": "Here.", "attachment_ids": files})
	}
	carrying(tools.AttachmentRefused, program.Attachments[0].ID)
	ada.Refused(tools.AttachmentRefused, "forward_message", Args{"message_id": program.ID, "to": ada.HumanEmail})

	var halves []id.Attachment
	for range 2 {
		upload := apptest.Call[api.CreateUploadResult](ada, "create_upload", Args{})
		ada.Upload(upload.UploadURL, "half.txt", strings.Repeat("a", policy.MaxFileBytes/2+1))
		halves = append(halves, upload.AttachmentID)
	}
	carrying(tools.AttachmentLimit, halves...)
	many := receiveFiles(ada, strings.Split("abcdefghijk", "")...)
	ada.Refused(tools.AttachmentLimit, "forward_message", Args{"message_id": many.ID, "to": ada.HumanEmail})

	unanswered := ada.Send("dan@outside.test").Thread.ID
	ada.Refused(tools.AttachmentsNotAllowed, "reply_to_thread", Args{"thread_id": unanswered, "text": "Here.", "attachment_ids": halves[:1]})
}
