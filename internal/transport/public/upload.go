package public

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-chi/chi/v5"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/attachment"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/transport/ui"
)

const (
	uploadTimeout = 120 * time.Second
	storeTime     = time.Minute
	uploadsAtOnce = 16
	formOverhead  = 64 << 10
	longestName   = 200
)

// uploadPage is the upload form and, as JSON, the answer to a program.
type uploadPage struct {
	Attachments []attachment.Uploaded `json:"attachments"`
	Many        bool                  `json:"-"`
	Problem     string                `json:"-"`
}

// Post takes the files of an upload link.
func (f *Files) Post(w http.ResponseWriter, r *http.Request) {
	link, err := f.Attachments.OpenLink(r.Context(), chi.URLParam(r, "token"))
	page := uploadPage{Many: link.Many()}
	if err == nil {
		page.Attachments, err = f.receive(w, r, link)
	}
	switch {
	case err != nil:
		f.refuse(w, r, page, err)
	case wantsJSON(r):
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(page) // nobody is left to tell
	default:
		ui.Render(w, r, http.StatusOK, uploadForm(access.From(r.Context()).Language, page))
	}
}

func (f *Files) receive(w http.ResponseWriter, r *http.Request, link attachment.Link) ([]attachment.Uploaded, error) {
	done, err := f.startUpload(r.Context(), link)
	defer done()
	if err != nil {
		return nil, err
	}
	deadlines, until := http.NewResponseController(w), time.Now().Add(uploadTimeout)
	if err := errors.Join(deadlines.SetReadDeadline(until), deadlines.SetWriteDeadline(until.Add(storeTime))); err != nil {
		return nil, err
	}
	r.Body = http.MaxBytesReader(w, r.Body, policy.MaxFileBytes+formOverhead)
	files, err := readFiles(r)
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	_, refused := refusal.From(err)
	switch {
	case tooLarge || slices.ContainsFunc(files, func(file compose.File) bool { return len(file.Content) > policy.MaxFileBytes }):
		limit := refusal.New(tools.AttachmentLimit)
		limit.Status = http.StatusRequestEntityTooLarge
		return nil, limit
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refusal.New(tools.UploadTimeout)
	case refused:
		return nil, err
	case err != nil || len(files) == 0:
		return nil, refusal.Invalid("file", "upload")
	}
	return f.Attachments.Upload(r.Context(), link, files)
}

// readFiles returns the files of the form's field "file".
func readFiles(r *http.Request) ([]compose.File, error) {
	form, err := r.MultipartReader()
	if err != nil {
		return nil, err
	}
	var files []compose.File
	for len(files) <= policy.MaxFiles { // one too many is enough to be refused
		part, err := form.NextPart()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if part.FormName() != "file" || part.FileName() == "" {
			continue
		}
		file := compose.File{Name: part.FileName()[strings.LastIndexByte(part.FileName(), '\\')+1:]}
		if !validName(file.Name) {
			return nil, refusal.Invalid("file", "file_name")
		}
		if file.Content, err = io.ReadAll(part); err != nil {
			return nil, err
		}
		file.ContentType = typeOf(file.Name, part.Header.Get("Content-Type"))
		files = append(files, file)
	}
	return files, nil
}

// validName also knows a line break as browsers and curl write it in a form.
func validName(name string) bool {
	hidesSomething := func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
	return name != "" && len(name) <= longestName && utf8.ValidString(name) && !strings.ContainsFunc(name, hidesSomething) &&
		!strings.Contains(name, "%0A") && !strings.Contains(name, "%0D")
}

// typeOf believes the uploader, unless it had no idea.
func typeOf(name, declared string) string {
	for _, candidate := range []string{declared, mime.TypeByExtension(filepath.Ext(name))} {
		if mediaType, _, err := mime.ParseMediaType(candidate); err == nil && mediaType != "application/octet-stream" && len(mediaType) <= longestName {
			return mediaType
		}
	}
	return "application/octet-stream"
}

// startUpload lets an upload run unless its subject or its network has one on any node, or this node has too many.
// done is to be called either way.
func (f *Files) startUpload(ctx context.Context, link attachment.Link) (done func(), err error) {
	ends := []func(){func() { f.uploading.Add(-1) }}
	done = func() {
		for _, end := range ends {
			end()
		}
	}
	if f.uploading.Add(1) > uploadsAtOnce {
		return done, refusal.New(tools.UploadBusy)
	}
	upload := limit.Exclusive{Act: "upload", Longest: uploadTimeout + storeTime}
	for _, subject := range []string{link.Subject(), limit.Network(access.From(ctx).Addr).String()} {
		end, free, err := upload.Start(ctx, f.Attachments.DB, subject)
		if !free {
			return done, cmp.Or[error](err, refusal.New(tools.UploadBusy))
		}
		ends = append(ends, end)
	}
	return done, nil
}
