package attachment_test

import (
	"archive/zip"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/service/policy"
)

type Args = apptest.Args

const bob = "bob@outside.test"

func TestMain(m *testing.M) { apptest.Main(m) }

func TestFilesReachADraftByItsLinkAndLeaveOnApproval(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	ada.Refused(tools.AttachmentsNotAllowed, "attach_files", Args{"message_id": ada.Draft("stranger@outside.test").ID})
	draft := ada.Reply(ada.HearBob("The report, please").ThreadID, "requires_approval", true).Message
	link, browser := ada.UploadLink(draft), srv.Client("").With("Accept", "text/html")
	apptest.Contains(t, "form", string(browser.Fetch(http.MethodGet, link, "").Body), `type="file"`, "multipart/form-data")
	page := browser.With("Origin", srv.Config.PublicURL.String()).Upload(link, "<b>notes.txt", "Notes")
	apptest.Contains(t, "page", string(page.Body), "&lt;b&gt;notes.txt")
	apptest.Answers(t, "a program's upload", ada.Upload(link, "Prüfbericht Q1.pdf", "%PDF\x00\xff"), http.StatusOK, "")

	before, human := ada.Message(draft.ID).Message, ada.Human()
	left := apptest.Ask[api.RemoveAttachmentResult](ada, "remove_attachment", "attachment_id", before.Attachments[0].ID).Attachments
	apptest.Equal(t, "left", left, before.Attachments[1:])
	human.Refused(tools.DraftChanged, "approve_message", Args{"message_id": draft.ID, "revision": before.Revision})
	human.Do("approve_message", Args{"message_id": draft.ID, "revision": ada.Message(draft.ID).Message.Revision})

	apptest.Answers(t, "after approval", ada.Upload(link, "late.txt", "Late"), http.StatusConflict, tools.NotDraft)
	ada.Refused(tools.NotDraft, "attach_files", Args{"message_id": draft.ID})
	ada.Refused(tools.NotDraft, "remove_attachment", Args{"attachment_id": left[0].ID})
	files := srv.LastTo(bob).Attachments
	apptest.Equal(t, "what arrives", []any{len(files), files[0].Filename, files[0].ContentType, string(files[0].Content)},
		[]any{1, "Prüfbericht Q1.pdf", "application/pdf", "%PDF\x00\xff"})
}

func TestALinkRefusesBadFilesAndKeepsNone(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	draft := ada.Draft(ada.HumanEmail)
	link := ada.UploadLink(draft)
	apptest.Answers(t, "empty", ada.Upload(link, "good.txt", "Good", "empty.txt", ""), http.StatusUnprocessableEntity, tools.AttachmentRefused)
	apptest.Answers(t, "a program's name", ada.Upload(link, "setup.EXE", "Hello"), http.StatusUnprocessableEntity, tools.AttachmentRefused)
	apptest.Answers(t, "a program's bytes", ada.Upload(link, "photo.jpg", "\x7fELF\x02\x01\x01"), http.StatusUnprocessableEntity, tools.AttachmentRefused)
	apptest.Equal(t, "a line break", ada.Upload(link, "a\r\nBcc: eve.txt", "Hello").Code, tools.InvalidArgument)
	apptest.Equal(t, "no file", ada.Upload(link).Code, tools.InvalidArgument)
	apptest.Equal(t, "no form", ada.Fetch(http.MethodPost, link, "{}").Code, tools.InvalidArgument)
	apptest.Equal(t, "a key", ada.Upload(link, "env.txt", "KEY="+ada.Key).Code, tools.SecretInMessage)
	apptest.Answers(t, "too large", ada.Upload(link, "big.txt", strings.Repeat("a", policy.MaxFileBytes+1)), http.StatusRequestEntityTooLarge, tools.AttachmentLimit)
	var eleven []string
	for i := range 11 {
		eleven = append(eleven, fmt.Sprint(i, ".txt"), "Hello")
	}
	apptest.Answers(t, "eleven files", ada.Upload(link, eleven...), http.StatusConflict, tools.AttachmentLimit)
	apptest.Equal(t, "the draft", ada.Message(draft.ID).Message, draft)

	apptest.Answers(t, "ten files", ada.Upload(link, eleven[:20]...), http.StatusOK, "")
	apptest.Answers(t, "one more", ada.Upload(link, eleven[20:]...), http.StatusConflict, tools.AttachmentLimit)
	ada.Refused(tools.AttachmentLimit, "attach_files", Args{"message_id": draft.ID})

	apptest.Answers(t, "a made-up link", ada.Upload(link+"x", "a.txt", "Hello"), http.StatusNotFound, tools.NotFound)
	worker, key := ada.Confined()
	leaked := apptest.Ask[api.CreateUploadResult](worker, "create_upload").UploadURL
	worker.Key = apptest.Ask[api.IssuedKey](ada.Human(), "rotate_key", "key_id", key.ID, "confirm", true).APIKey
	apptest.Answers(t, "a rotated key's link", ada.Upload(leaked, "a.txt", "Hello"), http.StatusNotFound, tools.NotFound)
	orphan := apptest.Ask[api.CreateUploadResult](worker, "create_upload").UploadURL
	ada.Human().Do("revoke_key", Args{"key_id": key.ID, "confirm": true})
	apptest.Answers(t, "a revoked key's link", ada.Upload(orphan, "a.txt", "Hello"), http.StatusNotFound, tools.NotFound)
	srv.Clock.Jump(61 * time.Minute)
	apptest.Answers(t, "an old link", ada.Upload(link, "a.txt", "Hello"), http.StatusNotFound, tools.NotFound)
}

func TestAMessageALinkAndASpaceEachTakeSoManyBytes(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	draft, full := ada.Draft(ada.HumanEmail), strings.Repeat("a", policy.MaxFileBytes)
	link := ada.UploadLink(draft)
	apptest.Answers(t, "at the limit", ada.Upload(link, "a.txt", full), http.StatusOK, "")
	apptest.Answers(t, "past the message's", ada.Upload(link, "b.txt", full), http.StatusConflict, tools.AttachmentLimit)
	ada.Upload(link, "c.txt", full)
	ada.Do("remove_attachment", Args{"attachment_id": ada.Message(draft.ID).Message.Attachments[0].ID})
	apptest.Answers(t, "past the link's", ada.Upload(link, "d.txt", "d"), http.StatusConflict, tools.AttachmentLimit)

	pretendStored := func(bytes int) {
		srv.Exec(`UPDATE storage_tallies SET file_bytes = file_bytes + $1`, bytes)
	}
	pretendStored(500<<20 - 1)
	defer pretendStored(1 - 500<<20)
	link = ada.UploadLink(draft)
	apptest.Answers(t, "past the space's", ada.Upload(link, "e.txt", "ee"), http.StatusConflict, tools.AttachmentLimit)
	apptest.Answers(t, "at the space's", ada.Upload(link, "e.txt", "e"), http.StatusOK, "")
}

func TestAllSpacesShareTheServersRoomForFiles(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t, "OUTGOING_FILES_MB=1")
	ada.Uploaded(strings.Repeat("a", 1<<19))
	apptest.Answers(t, "a draft's file", ada.Upload(ada.UploadLink(ada.Draft(ada.HumanEmail)), "b.txt", strings.Repeat("b", 1<<19-1)), http.StatusOK, "")
	srv.Advance(time.Minute)

	bea := srv.Init("bea")
	link := bea.UploadLink(bea.Draft(bea.HumanEmail))
	apptest.Answers(t, "past the server's", bea.Upload(link, "c.txt", "cc"), http.StatusConflict, tools.AttachmentLimit)
	apptest.Answers(t, "at the server's", bea.Upload(link, "c.txt", "c"), http.StatusOK, "")
}

func TestASpaceGetsSixtyLinksADay(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t, "RATE_LIMITS=on")
	draft := ada.Draft(ada.HumanEmail)
	for range 60 {
		ada.UploadLink(draft)
		srv.Clock.Jump(time.Minute)
	}
	ada.Refused(tools.SpaceRateLimited, "attach_files", Args{"message_id": draft.ID})
	ada.Refused(tools.SpaceRateLimited, "create_upload", Args{})
	srv.Clock.Jump(24 * time.Hour)
	ada.UploadLink(draft)
}

// stall starts an upload from a client behind the proxy, and sends none of its body.
func stall(srv *apptest.Server, link, client string) net.Conn {
	srv.T.Helper()
	target, err := url.Parse(link)
	srv.Must(err)
	conn, err := new(net.Dialer).DialContext(srv.T.Context(), "tcp", srv.HTTPAddr.String())
	srv.Must(err)
	srv.T.Cleanup(func() { _ = conn.Close() })
	fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: %s\r\nContent-Type: multipart/form-data; boundary=cut\r\n"+
		"Content-Length: 100\r\nExpect: 100-continue\r\n\r\n", target.Path, client)
	status := make([]byte, len("HTTP/1.1 100"))
	_, err = io.ReadFull(conn, status)
	srv.Must(err)
	apptest.Equal(srv.T, "the server reads the body", string(status), "HTTP/1.1 100")
	return conn
}

func TestUploadsRunOneADraftOneAClientAndSixteenInAll(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t, "TRUSTED_PROXIES=127.0.0.1/32")
	newLink := func() string { return apptest.Ask[api.CreateUploadResult](ada, "create_upload").UploadURL }
	upload := func(link, client string) apptest.Answer {
		return ada.With("X-Forwarded-For", client).Upload(link, "a.txt", "Hello")
	}
	draft := ada.Draft(ada.HumanEmail)
	first := stall(srv, ada.UploadLink(draft), "192.0.2.1")
	apptest.Answers(t, "the same draft", upload(ada.UploadLink(draft), "192.0.2.99"), http.StatusServiceUnavailable, tools.UploadBusy)
	apptest.Answers(t, "the same client", upload(newLink(), "192.0.2.1"), http.StatusServiceUnavailable, tools.UploadBusy)
	for i := 2; i <= 16; i++ {
		stall(srv, newLink(), fmt.Sprint("192.0.2.", i))
	}
	link := newLink()
	apptest.Answers(t, "a seventeenth", upload(link, "192.0.2.99"), http.StatusServiceUnavailable, tools.UploadBusy)
	srv.Must(first.Close())
	srv.Await("a free place", func() bool { return upload(link, "192.0.2.99").Status == http.StatusOK })
}

func TestAFilesTextComesInPages(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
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

	files := ada.HearBob(apptest.WithFiles("Attached.",
		"menu.pdf", "application/pdf", pdf, "menu.docx", "application/octet-stream", docx.String(),
		"menu.csv", "text/csv; charset=iso-8859-1", "Caf\xe9 au lait", "menu.txt", "text/plain", "Café au lait",
		"menu.png", "image/png", "\x89PNG\r\n\x1a\n\x00", "broken.docx", "application/octet-stream", "PK\x03\x04\x00",
	), apptest.Multipart).Attachments
	for _, file := range files[:4] {
		first := ada.Attachment(file, "max_chars", 5)
		if first.Text == nil {
			t.Fatalf("%s: %s", file.Filename, *first.TextProblem)
		}
		rest := ada.Attachment(file, "offset", first.NextOffset)
		apptest.Equal(t, file.Filename, []any{*first.Text, strings.TrimSpace(*rest.Text), rest.NextOffset == nil, first.Untrusted}, []any{"Café ", "au lait", true, true})
	}
	apptest.Equal(t, "the download", string(srv.Client("").Fetch(http.MethodGet, ada.Attachment(files[0]).DownloadURL, "").Body) == pdf, true)
	apptest.Equal(t, "past the end", *ada.Attachment(files[3], "offset", 1000).Text, "")
	apptest.Equal(t, "problems", []api.TextProblem{*ada.Attachment(files[4]).TextProblem, *ada.Attachment(files[5]).TextProblem},
		[]api.TextProblem{api.TextProblemUnsupported, api.TextProblemUnreadable})
}

func TestADownloadNeverRunsAsAPage(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	const script = "<script>go()</script>"
	browser := srv.Client("").With("Accept", "text/html")
	var link string
	for _, file := range ada.HearBob(apptest.WithFiles("Attached.",
		`pagé "1".html`, "text/html", script, "a.svg", "image/svg+xml", script, "a.xml", "application/xhtml+xml", script, "a.js", "text/javascript", script,
	), apptest.Multipart).Attachments {
		link = ada.Attachment(file).DownloadURL
		got := browser.Fetch(http.MethodGet, link, "")
		disposition, params, err := mime.ParseMediaType(got.Header.Get("Content-Disposition"))
		srv.Must(err)
		apptest.Equal(t, file.Filename, []string{disposition, params["filename"], got.Header.Get("Content-Type"), got.Header.Get("X-Content-Type-Options"), string(got.Body)},
			[]string{"attachment", file.Filename, "application/octet-stream", "nosniff", script})
		apptest.Contains(t, "policy", got.Header.Get("Content-Security-Policy"), "sandbox")
	}
	apptest.Answers(t, "an upload to it", ada.Upload(link, "a.txt", "Hello"), http.StatusNotFound, tools.NotFound)
	apptest.Equal(t, "a changed link", browser.Fetch(http.MethodGet, strings.Replace(link, "sfl_", "sfl_A", 1), "").Status, http.StatusNotFound)
	srv.Clock.Jump(16 * time.Minute)
	apptest.Equal(t, "an old link", browser.Fetch(http.MethodGet, link, "").Status, http.StatusNotFound)
}
