package public

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
)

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
