package public

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/contactfile"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/contact"
	"github.com/facteur-mail/facteur/internal/transport/ui"
)

const (
	importTimeout = 5 * time.Minute               // from the start of the upload to the end of the report
	largestForm   = contactfile.MaxBytes + 64<<10 // with room for its headers
)

// ImportForm serves the form of an import link.
func (l *Transfers) ImportForm(w http.ResponseWriter, r *http.Request) {
	p := newPage(r)
	link, err := l.Imports.OpenImport(r.Context(), chi.URLParam(r, "token"))
	if p.Audience = link.Audience.Name; err != nil {
		l.refuse(w, r, p, err)
		return
	}
	ui.Render(w, r, http.StatusOK, importPage(p))
}

// Import takes the file of an import link, and answers with its report.
func (l *Transfers) Import(w http.ResponseWriter, r *http.Request) {
	p := newPage(r)
	link, err := l.Imports.OpenImport(r.Context(), chi.URLParam(r, "token"))
	if p.Audience = link.Audience.Name; err == nil {
		p.Report, err = l.receive(w, r, link)
	}
	switch {
	case err != nil:
		l.refuse(w, r, p, err)
	case fromBrowser(r):
		ui.Render(w, r, http.StatusOK, importPage(p))
	default:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(p.Report) // nobody is left to tell
	}
}

func (l *Transfers) receive(w http.ResponseWriter, r *http.Request, link contact.ImportLink) (*contact.ImportReport, error) {
	release, err := l.importing.take(link.Caller.Space.ID)
	if err != nil {
		return nil, err
	}
	defer release()
	content, err := readUpload(w, r)
	if err != nil {
		return nil, err
	}
	report, err := l.Imports.ImportFile(r.Context(), link, content, newPage(r).Language)
	if err != nil {
		return nil, err
	}
	return &report, nil
}

func readUpload(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	tooLarge := contact.FileRefusal(&contactfile.Error{Cause: contactfile.TooLarge})
	if r.ContentLength > largestForm {
		return nil, tooLarge
	}
	deadlines, now := http.NewResponseController(w), time.Now()
	if err := errors.Join(deadlines.SetReadDeadline(now.Add(uploadTimeout)), deadlines.SetWriteDeadline(now.Add(importTimeout))); err != nil {
		return nil, err
	}
	r.Body = http.MaxBytesReader(w, r.Body, largestForm)
	content, err := onlyFile(r)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, tooLarge
	}
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refusal.New(tools.UploadTimeout)
	case err != nil:
		return nil, refusal.Invalid("file", "contacts_form")
	}
	return content, deadlines.SetReadDeadline(now.Add(importTimeout)) // net/http cancels a request whose read deadline passes
}

// onlyFile returns the form's field "file", of which there must be one.
func onlyFile(r *http.Request) (content []byte, err error) {
	form, err := r.MultipartReader()
	if err != nil {
		return nil, err
	}
	for {
		part, err := form.NextPart()
		switch {
		case errors.Is(err, io.EOF) && content != nil:
			return content, nil
		case err != nil:
			return nil, err
		case part.FormName() != "file":
			continue
		case content != nil:
			return nil, errors.New("a second file")
		}
		if content, err = io.ReadAll(part); err != nil {
			return nil, err
		}
	}
}
