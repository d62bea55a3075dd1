package message_test

import (
	"archive/zip"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/parse"
)

func open(agent apptest.Agent, file api.Attachment, args ...any) api.GetAttachmentResult {
	agent.Server.T.Helper()
	return call[api.GetAttachmentResult](agent, "get_attachment", append(args, "attachment_id", file.ID)...)
}

func filesOf(m *parse.Message) []string {
	return each(m.Attachments, func(a parse.Attachment) string { return a.Filename + ": " + string(a.Content) })
}

func TestAFilesTextComesInPages(t *testing.T) {
	srv, ada := start(t)
	var docx strings.Builder
	archive := zip.NewWriter(&docx)
	document, err := archive.Create("word/document.xml")
	srv.Must(err)
	fmt.Fprint(document, `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:p><w:r><w:t>Café au lait</w:t></w:r></w:p></w:document>`)
	srv.Must(archive.Close())
	const page = `BT /F 12 Tf 50 700 Td (Caf\351 au lait) Tj ET`
	pdf := fmt.Sprintf(`%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>>> endobj
4 0 obj <</Length %d>> stream
%s
endstream endobj
5 0 obj <</Length 3000000>> stream
%s
endstream endobj
trailer <</Root 1 0 R>>
`, len(page), page, strings.Repeat("x", 3_000_000))

	files := hear(ada, withFiles("Attached.",
		"menu.pdf", "application/pdf", pdf, "menu.docx", "application/octet-stream", docx.String(),
		"menu.csv", "text/csv; charset=iso-8859-1", "Caf\xe9 au lait", "menu.txt", "text/plain", "Café au lait",
		"menu.png", "image/png", "\x89PNG\r\n\x1a\n\x00", "broken.docx", "application/octet-stream", "PK\x03\x04\x00",
	), multipart).Attachments
	for _, file := range files[:4] {
		first := open(ada, file, "max_chars", 5)
		if first.Text == nil {
			t.Fatalf("%s: %s", file.Filename, *first.TextProblem)
		}
		rest := open(ada, file, "offset", first.NextOffset)
		apptest.Equal(t, file.Filename, []any{*first.Text, strings.TrimSpace(*rest.Text), rest.NextOffset == nil, first.Untrusted}, []any{"Café ", "au lait", true, true})
	}
	apptest.Equal(t, "the download", string(srv.Client("").Fetch(http.MethodGet, open(ada, files[0]).DownloadURL, "").Body) == pdf, true)
	apptest.Equal(t, "past the end", *open(ada, files[3], "offset", 1000).Text, "")
	apptest.Equal(t, "problems", []api.TextProblem{*open(ada, files[4]).TextProblem, *open(ada, files[5]).TextProblem},
		[]api.TextProblem{api.TextProblemUnsupported, api.TextProblemUnreadable})
}

func TestADownloadNeverRunsAsAPage(t *testing.T) {
	srv, ada := start(t)
	const script = "<script>go()</script>"
	browser := srv.Client("").With("Accept", "text/html")
	var link string
	for _, file := range hear(ada, withFiles("Attached.",
		`pagé "1".html`, "text/html", script, "a.svg", "image/svg+xml", script, "a.xml", "application/xhtml+xml", script, "a.js", "text/javascript", script,
	), multipart).Attachments {
		link = open(ada, file).DownloadURL
		got := browser.Fetch(http.MethodGet, link, "")
		disposition, params, err := mime.ParseMediaType(got.Header.Get("Content-Disposition"))
		srv.Must(err)
		apptest.Equal(t, file.Filename, []string{disposition, params["filename"], got.Header.Get("Content-Type"), got.Header.Get("X-Content-Type-Options"), string(got.Body)},
			[]string{"attachment", file.Filename, "application/octet-stream", "nosniff", script})
		apptest.Contains(t, "policy", got.Header.Get("Content-Security-Policy"), "sandbox")
	}
	answers(t, "an upload to it", ada.Upload(link, "a.txt", "Hello"), http.StatusNotFound, tools.NotFound)
	apptest.Equal(t, "a changed link", browser.Fetch(http.MethodGet, strings.Replace(link, "sfl_", "sfl_A", 1), "").Status, http.StatusNotFound)
	srv.Clock.Jump(16 * time.Minute)
	apptest.Equal(t, "an old link", browser.Fetch(http.MethodGet, link, "").Status, http.StatusNotFound)
}

func TestASendNamesReceivedAndUploadedFiles(t *testing.T) {
	srv, ada := start(t)
	m := hear(ada, withFiles("Attached.", "reçu.bin", "application/octet-stream", "Received"), multipart)
	upload := call[api.CreateUploadResult](ada, "create_upload")
	both := []any{m.Attachments[0].ID, upload.AttachmentID}
	ada.Refused(tools.NotFound, "reply_to_thread", Args{"thread_id": m.ThreadID, "text": "Too early", "attachment_ids": both})
	answers(t, "two files", ada.Upload(upload.UploadURL, "a.bin", "A", "b.bin", "B"), http.StatusConflict, tools.AttachmentLimit)
	answers(t, "one file", ada.Upload(upload.UploadURL, "new.bin", "Uploaded"), http.StatusOK, "")
	answers(t, "a replacement", ada.Upload(upload.UploadURL, "new.bin", "Other"), http.StatusConflict, tools.AttachmentLimit)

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
	srv, ada := start(t)
	const inner = "From: zoe@outside.test\r\nSubject: Inner\r\n\r\nInner words\r\n"
	m := hear(ada, withFiles("Dear {{name}}, the bill.", "bill.bin", "application/octet-stream", "42", "old.eml", "message/rfc822", inner), multipart)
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
	srv, ada := start(t)
	bea := srv.Init("bea")
	upload := call[api.CreateUploadResult](ada, "create_upload")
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
	apptest.Equal(t, "a search by its reader", found(bea, "blind"), nil)
	ada.Do("forward_message", Args{"message_id": sent.ID, "to": "carol@outside.test"})
	srv.Settle()
	for _, relayed := range srv.Relay.Messages() {
		apptest.Lacks(t, "what left", string(relayed.Raw), "blind")
	}
}
