package account

import (
	"archive/zip"
	"compress/flate"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/plaintext"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/notice"
	"github.com/facteur-mail/facteur/internal/service/space"
)

var linksADay = limit.Acts{Act: "export", Count: 10, Per: clock.Day} // each one mails the human

func (t Tools) links() access.SignedLinks {
	return access.SignedLinks{Keys: t.Config.Keys, Purpose: "export", Needs: api.PermissionApprove}
}

// ExportSpace implements export_space.
func (t Tools) ExportSpace(ctx context.Context, _ api.ExportSpaceRequestObject) (api.ExportSpaceResponseObject, error) {
	caller := access.From(ctx)
	if caller.Restricted() {
		return nil, access.WholeSpaceOnly()
	}
	err := t.DB.InTx(ctx, func(tx *store.Tx) error {
		if err := space.Throttle(ctx, tx, t.Config, caller, linksADay); err != nil {
			return err
		}
		journal.Record(tx, caller.Space, caller.Actor(), journal.Entry{Kind: journal.SpaceExported})
		notice.Tell(tx, caller.Space, "exported", "by", caller.Key.Name)
		return nil
	})
	if err != nil {
		return nil, err
	}
	token, expires := t.links().Sign(caller, caller.Space.ID, t.DB.Now())
	return api.ExportSpace200JSONResponse{DownloadURL: t.Config.Link("/export/" + token), ExpiresAt: caller.Space.Instant(expires)}, nil
}

// OpenExport returns whom an export link acts as. One that is not ours, or is dead, is not found.
func (t Tools) OpenExport(ctx context.Context, token string) (*access.Caller, error) {
	caller, _, err := t.links().Open(ctx, t.DB.Session, token)
	return caller, err
}

const (
	pageSize        = 500
	longestFileName = 80
)

var unsafeInName = regexp.MustCompile(`[^a-z0-9@._]+`)

// An archive is an export being written.
type archive struct {
	zip      *zip.Writer
	q        store.Session
	caller   *access.Caller
	manifest manifest
}

// The manifest says which file is whose.
type manifest struct {
	Space      id.Space        `json:"space_id"`
	Name       string          `json:"name"`
	Human      string          `json:"human_email"`
	Timezone   string          `json:"timezone"`
	ExportedAt clock.Instant   `json:"exported_at"`
	Inboxes    []inboxEntry    `json:"inboxes"`
	Audiences  []audienceEntry `json:"audiences"`
}

// WriteArchive streams the caller's space. It holds one message or one page of rows at a time, and no connection while
// it writes, so it is no snapshot. After an error, what it wrote lacks the directory that makes it a ZIP archive.
func (t Tools) WriteArchive(ctx context.Context, caller *access.Caller, w io.Writer) error {
	s := caller.Space
	a := &archive{zip: zip.NewWriter(w), q: t.DB.Session, caller: caller, manifest: manifest{
		s.ID, s.Name, s.HumanEmail, s.Timezone, s.Instant(t.DB.Now()), []inboxEntry{}, []audienceEntry{},
	}}
	deflater, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	a.zip.RegisterCompressor(zip.Deflate, func(file io.Writer) (io.WriteCloser, error) {
		deflater.Reset(file)
		return deflater, nil
	})
	for _, add := range []func(context.Context) error{a.inboxes, a.contacts, a.audiences, a.blocks, a.campaigns, a.templates, a.journal} {
		if err := add(ctx); err != nil {
			return fmt.Errorf("export space: %w", err)
		}
	}
	// A space that is being erased would otherwise pass for a small one.
	if _, err := access.OpenSpace(ctx, a.q, s.ID); err != nil {
		return err
	}
	if err := a.document("manifest.json", a.manifest); err != nil {
		return err
	}
	return a.zip.Close()
}

func (a *archive) create(name string) (io.Writer, error) {
	return a.zip.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Time(a.manifest.ExportedAt)})
}

func (a *archive) document(name string, value any) error {
	file, err := a.create(name)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(file)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// fileName is safe on any system. Its number makes it unique, and keeps it from being a Windows device's name.
func fileName(index int, name string) string {
	safe := plaintext.Cut(unsafeInName.ReplaceAllString(plaintext.Fold(name), "-"), longestFileName)
	return strings.TrimRight(fmt.Sprintf("%d-%s", index+1, strings.Trim(safe, ".-")), "-")
}

// each visits the rows of one page after another, for as long as the caller's key lives. The first page is the one
// after the zero row.
func each[Row any](ctx context.Context, a *archive, pageAfter func(last Row) ([]Row, error), visit func(Row) error) error {
	var last Row
	for {
		if err := a.caller.StillValid(ctx, a.q); err != nil {
			return err
		}
		page, err := pageAfter(last)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, last = range page {
			if err := visit(last); err != nil {
				return err
			}
		}
	}
}

func (a *archive) journal(ctx context.Context) error {
	file, err := a.create("journal.jsonl")
	if err != nil {
		return err
	}
	lines := json.NewEncoder(file)
	return each(ctx, a, func(last db.Event) ([]db.Event, error) {
		return a.q.ExportEvents(ctx, db.ExportEventsParams{SpaceID: a.caller.Space.ID, After: last.Position, PageSize: pageSize})
	}, func(event db.Event) error {
		return lines.Encode(journal.View(a.caller, []db.Event{event})[0])
	})
}
