package public

import (
	"bytes"
	"context"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/attachment"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
	"github.com/facteur-mail/facteur/internal/transport/ui"
)

// Types that no browser runs. Any other is served as plain bytes.
var inertTypes = []string{"application/pdf", "image/gif", "image/jpeg", "image/png", "image/webp", "message/rfc822", "text/csv", "text/plain"}

// Files serves /f/{token}: downloads, and the form and target of uploads. The token is the only credential.
type Files struct {
	Attachments attachment.Tools
	Edge        *httpapi.Edge
	uploading   atomic.Int32 // on this node, which holds their files in memory
}

// Get serves a download, or the form of an upload link.
func (f *Files) Get(w http.ResponseWriter, r *http.Request) {
	token := chi.URLParam(r, "token")
	file, err := f.Attachments.Download(r.Context(), token)
	if err == nil {
		download(w, r, file)
		return
	}
	var link attachment.Link
	if refusal.Is(err, tools.NotFound) {
		link, err = f.Attachments.OpenLink(r.Context(), token)
	}
	if err != nil {
		f.refuse(w, r, uploadPage{}, err)
		return
	}
	ui.Render(w, r, http.StatusOK, uploadForm(access.From(r.Context()).Language, uploadPage{Many: link.Many()}))
}

// download serves a stranger's bytes in a way that can never make them a page of our origin.
func download(w http.ResponseWriter, r *http.Request, file compose.File) {
	mediaType, _, _ := mime.ParseMediaType(file.ContentType)
	if !slices.Contains(inertTypes, mediaType) {
		mediaType = "application/octet-stream"
	}
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
	w.Header().Set("Content-Security-Policy", "default-src 'none'; sandbox")
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	limit.ShrinkRead(r.Context(), len(file.Content))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(file.Content))
}

// refuse answers a program in JSON, and a person with a page.
func (f *Files) refuse(w http.ResponseWriter, r *http.Request, page uploadPage, err error) {
	language := access.From(r.Context()).Language
	if _, isRefusal := refusal.From(err); !isRefusal || wantsJSON(r) {
		f.Edge.Refuse(w, r, err)
		return
	}
	refused, status := f.Edge.Announce(w, r, err)
	if refused.Code == tools.NotFound || refused.Code == tools.NotDraft {
		ui.Render(w, r, status, ui.Statement(language, "page.gone", nil))
		return
	}
	page.Problem = refused.Message(language)
	ui.Render(w, r, status, uploadForm(language, page))
}

const (
	stallTimeout  = time.Minute    // of a client that takes no more
	exportTimeout = 12 * time.Hour // of one that takes just enough
)

// Export streams the archive of an export link.
func (l *Transfers) Export(w http.ResponseWriter, r *http.Request) {
	caller, err := l.Exports.OpenExport(r.Context(), chi.URLParam(r, "token"))
	var release func()
	if err == nil {
		release, err = l.exporting.take(caller.Space.ID)
	}
	if err != nil {
		l.refuse(w, r, newPage(r), err)
		return
	}
	defer release()

	ctx, cancel := context.WithTimeout(r.Context(), exportTimeout)
	defer cancel()
	day := l.Exports.DB.Now().In(caller.Space.Zone()).Format(time.DateOnly)
	w.Header().Set("Content-Type", "application/zip")
	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="facteur-%s.zip"`, day))
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	if err := l.Exports.WriteArchive(ctx, caller, steadyWriter{w}); err != nil {
		l.Log.WarnContext(ctx, "export cut short", "space", caller.Space.ID, "error", err)
		panic(http.ErrAbortHandler) // which breaks the connection, so that the client does not take its end for the archive's
	}
}

// steadyWriter lets a response last for as long as its client keeps reading.
type steadyWriter struct{ w http.ResponseWriter }

func (s steadyWriter) Write(data []byte) (int, error) {
	if err := http.NewResponseController(s.w).SetWriteDeadline(time.Now().Add(stallTimeout)); err != nil {
		return 0, err
	}
	return s.w.Write(data)
}
