package contact

import (
	"context"
	"errors"
	"net/http"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/contactfile"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/space"
)

// Links and files are counted apart, since a link takes any number of files.
var (
	linksADay = limit.Acts{Act: "import link", Count: 200, Per: clock.Day}
	filesADay = limit.Acts{Act: "import file", Count: 200, Per: clock.Day}
)

// ImportLink is an import link that can take files.
type ImportLink struct {
	Caller   *access.Caller
	Audience db.Audience
}

func (t Tools) links() access.SignedLinks {
	return access.SignedLinks{Keys: t.Config.Keys, Purpose: "import", Needs: api.PermissionSend}
}

// ImportContactsFile implements import_contacts_file.
func (t Tools) ImportContactsFile(ctx context.Context, req api.ImportContactsFileRequestObject) (api.ImportContactsFileResponseObject, error) {
	caller := access.From(ctx)
	audience, err := OpenAudience(ctx, t.DB.Session, caller, req.Body.AudienceID)
	if err == nil {
		err = t.count(ctx, caller, linksADay)
	}
	if err != nil {
		return nil, err
	}
	token, expires := t.links().Sign(caller, audience.ID, t.DB.Now())
	return api.ImportContactsFile200JSONResponse{
		UploadURL: t.Config.Link("/import/" + token), ExpiresAt: caller.Space.Instant(expires), MaxBytes: contactfile.MaxBytes,
	}, nil
}

// OpenImport returns an import link. One that is not ours, is dead or has lost its audience is not found.
func (t Tools) OpenImport(ctx context.Context, token string) (ImportLink, error) {
	caller, audienceID, err := t.links().Open(ctx, t.DB.Session, token)
	if err != nil {
		return ImportLink{}, err
	}
	audience, err := OpenAudience(ctx, t.DB.Session, caller, audienceID)
	return ImportLink{caller, audience}, err
}

// ImportFile takes a file's good rows, all or none, and reports the others in a language.
func (t Tools) ImportFile(ctx context.Context, link ImportLink, content []byte, language text.Language) (ImportReport, error) {
	if err := t.count(ctx, link.Caller, filesADay); err != nil {
		return ImportReport{}, err
	}
	list, err := contactfile.Read(content)
	if unread, ok := errors.AsType[*contactfile.Error](err); ok {
		return ImportReport{}, FileRefusal(unread)
	}
	rows, report := review(list, language)
	report.AudienceID = link.Audience.ID
	if err := link.Caller.StillValid(ctx, t.DB.Session); err != nil || len(rows) == 0 { // an upload can take minutes
		return report, err
	}
	report.Imported, err = Tools{DB: t.DB}.Import(access.WithCaller(ctx, link.Caller), link.Audience.ID, rows)
	return report, err
}

// FileRefusal words why a whole file is turned down.
func FileRefusal(unread *contactfile.Error) error {
	refused := refusal.Invalid("file", "contacts_"+string(unread.Cause), "where", unread.Where)
	if unread.Cause == contactfile.TooLarge {
		refused.Status = http.StatusRequestEntityTooLarge
	}
	return refused
}

func (t Tools) count(ctx context.Context, caller *access.Caller, limit limit.Acts) error {
	return t.DB.InTx(ctx, func(tx *store.Tx) error { return space.Throttle(ctx, tx, t.Config, caller, limit) })
}
