package apptest

import (
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/platform/blob/blobtest"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// Move waits until the bucket has all that it should, and nothing else.
func (s *Server) Move() {
	s.T.Helper()
	s.Settle()
	s.Await("the mover to be idle", func() bool {
		done, err := thread.Mover{DB: s.DB}.Round(s.T.Context())
		s.Must(err)
		return done == 0 && s.Count("objects WHERE digest IS NULL OR (message_id IS NULL AND attachment_id IS NULL)") == 0
	})
}

// ReceiveFile delivers a message with one file to the agent's inbox, and returns it.
func (a Agent) ReceiveFile(file string) api.Message {
	a.Server.T.Helper()
	a.Server.Receive(Mail{
		From: "bob@outside.test", To: a.Inbox.Address, Subject: fmt.Sprintf("%.20s", file), Headers: []string{"Content-Type: multipart/mixed; boundary=b"},
		Body: "--b\n\nSee the file.\n--b\nContent-Disposition: attachment; filename=file.txt\n\n" + file + "\n--b--",
	})
	return a.Latest()
}

// Uploaded uploads a file, and returns the attachment_ids that name it.
func (a Agent) Uploaded(file string) []id.Attachment {
	a.Server.T.Helper()
	upload := Call[api.CreateUploadResult](a, "create_upload", Args{})
	a.Upload(upload.UploadURL, "file.txt", file)
	return []id.Attachment{upload.AttachmentID}
}

// Source downloads a message as it came or left.
func (a Agent) Source(message id.Message) string {
	a.Server.T.Helper()
	link := Call[api.GetMessageResult](a, "get_message", Args{"message_id": message, "include": []string{"raw"}}).RawURL
	return string(a.Server.Client("").Fetch(http.MethodGet, *link, "").Body)
}

// File downloads a message's first file.
func (a Agent) File(message api.Message) string {
	a.Server.T.Helper()
	link := Call[api.GetAttachmentResult](a, "get_attachment", Args{"attachment_id": message.Attachments[0].ID}).DownloadURL
	return string(a.Server.Client("").Fetch(http.MethodGet, link, "").Body)
}

// Attachment reads a file with get_attachment.
func (a Agent) Attachment(file api.Attachment, args ...any) api.GetAttachmentResult {
	a.Server.T.Helper()
	return Ask[api.GetAttachmentResult](a, "get_attachment", append(args, "attachment_id", file.ID)...)
}

// UploadLink returns the link that adds files to a draft.
func (a Agent) UploadLink(draft api.Message) string {
	a.Server.T.Helper()
	return Ask[api.AttachFilesResult](a, "attach_files", "message_id", draft.ID).UploadURL
}

// Stored returns the bucket's objects, without its mark.
func Stored(bucket *blobtest.Server) map[string]string {
	objects := bucket.Objects()
	maps.DeleteFunc(objects, func(path, _ string) bool { return strings.HasSuffix(path, "/mark") })
	return objects
}
