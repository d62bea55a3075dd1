package message_test

import (
	"fmt"
	"io"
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

func uploadLink(agent apptest.Agent, draft api.Message) string {
	agent.Server.T.Helper()
	return call[api.AttachFilesResult](agent, "attach_files", "message_id", draft.ID).UploadURL
}

func answers(t *testing.T, what string, got apptest.Answer, status int, code tools.Code) {
	t.Helper()
	apptest.Equal(t, what, []any{got.Status, got.Code}, []any{status, code})
}

func TestFilesReachADraftByItsLinkAndLeaveOnApproval(t *testing.T) {
	srv, ada := start(t)
	ada.Refused(tools.AttachmentsNotAllowed, "attach_files", Args{"message_id": ada.Draft("stranger@outside.test").ID})
	draft := ada.Reply(hear(ada, "The report, please").ThreadID, "requires_approval", true).Message
	link, browser := uploadLink(ada, draft), srv.Client("").With("Accept", "text/html")
	apptest.Contains(t, "form", string(browser.Fetch(http.MethodGet, link, "").Body), `type="file"`, "multipart/form-data")
	page := browser.With("Origin", srv.Config.PublicURL.String()).Upload(link, "<b>notes.txt", "Notes")
	apptest.Contains(t, "page", string(page.Body), "&lt;b&gt;notes.txt")
	answers(t, "a program's upload", ada.Upload(link, "Prüfbericht Q1.pdf", "%PDF\x00\xff"), http.StatusOK, "")

	before, human := ada.Message(draft.ID).Message, ada.Human()
	left := call[api.RemoveAttachmentResult](ada, "remove_attachment", "attachment_id", before.Attachments[0].ID).Attachments
	apptest.Equal(t, "left", left, before.Attachments[1:])
	human.Refused(tools.DraftChanged, "approve_message", Args{"message_id": draft.ID, "revision": before.Revision})
	human.Do("approve_message", Args{"message_id": draft.ID, "revision": ada.Message(draft.ID).Message.Revision})

	answers(t, "after approval", ada.Upload(link, "late.txt", "Late"), http.StatusConflict, tools.NotDraft)
	ada.Refused(tools.NotDraft, "attach_files", Args{"message_id": draft.ID})
	ada.Refused(tools.NotDraft, "remove_attachment", Args{"attachment_id": left[0].ID})
	files := srv.LastTo(bob).Attachments
	apptest.Equal(t, "what arrives", []any{len(files), files[0].Filename, files[0].ContentType, string(files[0].Content)},
		[]any{1, "Prüfbericht Q1.pdf", "application/pdf", "%PDF\x00\xff"})
}

func TestALinkRefusesBadFilesAndKeepsNone(t *testing.T) {
	srv, ada := start(t)
	draft := ada.Draft(ada.HumanEmail)
	link := uploadLink(ada, draft)
	answers(t, "empty", ada.Upload(link, "good.txt", "Good", "empty.txt", ""), http.StatusUnprocessableEntity, tools.AttachmentRefused)
	answers(t, "a program's name", ada.Upload(link, "setup.EXE", "Hello"), http.StatusUnprocessableEntity, tools.AttachmentRefused)
	answers(t, "a program's bytes", ada.Upload(link, "photo.jpg", "\x7fELF\x02\x01\x01"), http.StatusUnprocessableEntity, tools.AttachmentRefused)
	apptest.Equal(t, "a line break", ada.Upload(link, "a\r\nBcc: eve.txt", "Hello").Code, tools.InvalidArgument)
	apptest.Equal(t, "no file", ada.Upload(link).Code, tools.InvalidArgument)
	apptest.Equal(t, "no form", ada.Fetch(http.MethodPost, link, "{}").Code, tools.InvalidArgument)
	apptest.Equal(t, "a key", ada.Upload(link, "env.txt", "KEY="+ada.Key).Code, tools.SecretInMessage)
	answers(t, "too large", ada.Upload(link, "big.txt", strings.Repeat("a", policy.MaxFileBytes+1)), http.StatusRequestEntityTooLarge, tools.AttachmentLimit)
	var eleven []string
	for i := range 11 {
		eleven = append(eleven, fmt.Sprint(i, ".txt"), "Hello")
	}
	answers(t, "eleven files", ada.Upload(link, eleven...), http.StatusConflict, tools.AttachmentLimit)
	apptest.Equal(t, "the draft", ada.Message(draft.ID).Message, draft)

	answers(t, "ten files", ada.Upload(link, eleven[:20]...), http.StatusOK, "")
	answers(t, "one more", ada.Upload(link, eleven[20:]...), http.StatusConflict, tools.AttachmentLimit)
	ada.Refused(tools.AttachmentLimit, "attach_files", Args{"message_id": draft.ID})

	answers(t, "a made-up link", ada.Upload(link+"x", "a.txt", "Hello"), http.StatusNotFound, tools.NotFound)
	worker, key := confined(ada)
	leaked := call[api.CreateUploadResult](worker, "create_upload").UploadURL
	worker.Key = call[api.IssuedKey](ada.Human(), "rotate_key", "key_id", key.ID, "confirm", true).APIKey
	answers(t, "a rotated key's link", ada.Upload(leaked, "a.txt", "Hello"), http.StatusNotFound, tools.NotFound)
	orphan := call[api.CreateUploadResult](worker, "create_upload").UploadURL
	ada.Human().Do("revoke_key", Args{"key_id": key.ID, "confirm": true})
	answers(t, "a revoked key's link", ada.Upload(orphan, "a.txt", "Hello"), http.StatusNotFound, tools.NotFound)
	srv.Clock.Jump(61 * time.Minute)
	answers(t, "an old link", ada.Upload(link, "a.txt", "Hello"), http.StatusNotFound, tools.NotFound)
}

func TestAMessageALinkAndASpaceEachTakeSoManyBytes(t *testing.T) {
	srv, ada := start(t)
	draft, full := ada.Draft(ada.HumanEmail), strings.Repeat("a", policy.MaxFileBytes)
	link := uploadLink(ada, draft)
	answers(t, "at the limit", ada.Upload(link, "a.txt", full), http.StatusOK, "")
	answers(t, "past the message's", ada.Upload(link, "b.txt", full), http.StatusConflict, tools.AttachmentLimit)
	ada.Upload(link, "c.txt", full)
	ada.Do("remove_attachment", Args{"attachment_id": ada.Message(draft.ID).Message.Attachments[0].ID})
	answers(t, "past the link's", ada.Upload(link, "d.txt", "d"), http.StatusConflict, tools.AttachmentLimit)

	pretendStored := func(bytes int) {
		_, err := srv.DB.Pool.Exec(t.Context(), `UPDATE storage_tallies SET file_bytes = file_bytes + $1`, bytes)
		srv.Must(err)
	}
	pretendStored(500<<20 - 1)
	defer pretendStored(1 - 500<<20)
	link = uploadLink(ada, draft)
	answers(t, "past the space's", ada.Upload(link, "e.txt", "ee"), http.StatusConflict, tools.AttachmentLimit)
	answers(t, "at the space's", ada.Upload(link, "e.txt", "e"), http.StatusOK, "")
}

func TestAllSpacesShareTheServersRoomForFiles(t *testing.T) {
	srv, ada := start(t, "OUTGOING_FILES_MB=1")
	ada.Uploaded(strings.Repeat("a", 1<<19))
	answers(t, "a draft's file", ada.Upload(uploadLink(ada, ada.Draft(ada.HumanEmail)), "b.txt", strings.Repeat("b", 1<<19-1)), http.StatusOK, "")
	srv.Advance(time.Minute)

	bea := srv.Init("bea")
	link := uploadLink(bea, bea.Draft(bea.HumanEmail))
	answers(t, "past the server's", bea.Upload(link, "c.txt", "cc"), http.StatusConflict, tools.AttachmentLimit)
	answers(t, "at the server's", bea.Upload(link, "c.txt", "c"), http.StatusOK, "")
}

func TestASpaceGetsSixtyLinksADay(t *testing.T) {
	srv, ada := start(t, "RATE_LIMITS=on")
	draft := ada.Draft(ada.HumanEmail)
	for range 60 {
		uploadLink(ada, draft)
		srv.Clock.Jump(time.Minute)
	}
	ada.Refused(tools.SpaceRateLimited, "attach_files", Args{"message_id": draft.ID})
	ada.Refused(tools.SpaceRateLimited, "create_upload", Args{})
	srv.Clock.Jump(24 * time.Hour)
	uploadLink(ada, draft)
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
	srv, ada := start(t, "TRUSTED_PROXIES=127.0.0.1/32")
	newLink := func() string { return call[api.CreateUploadResult](ada, "create_upload").UploadURL }
	upload := func(link, client string) apptest.Answer {
		return ada.With("X-Forwarded-For", client).Upload(link, "a.txt", "Hello")
	}
	draft := ada.Draft(ada.HumanEmail)
	first := stall(srv, uploadLink(ada, draft), "192.0.2.1")
	answers(t, "the same draft", upload(uploadLink(ada, draft), "192.0.2.99"), http.StatusServiceUnavailable, tools.UploadBusy)
	answers(t, "the same client", upload(newLink(), "192.0.2.1"), http.StatusServiceUnavailable, tools.UploadBusy)
	for i := 2; i <= 16; i++ {
		stall(srv, newLink(), fmt.Sprint("192.0.2.", i))
	}
	link := newLink()
	answers(t, "a seventeenth", upload(link, "192.0.2.99"), http.StatusServiceUnavailable, tools.UploadBusy)
	srv.Must(first.Close())
	srv.Await("a free place", func() bool { return upload(link, "192.0.2.99").Status == http.StatusOK })
}
