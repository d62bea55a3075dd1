// Package importing takes files of contacts into audiences, through links that need no key.
package importing

import (
	"context"
	"errors"
	"net/http"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/contactfile"
	"github.com/facteur-mail/facteur/internal/platform/actlimit"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/contact"
	"github.com/facteur-mail/facteur/internal/service/space"
)

// Links and files are counted apart, since a link takes any number of files.
var (
	linksADay = actlimit.Limit{Act: "import link", Count: 200, Per: clock.Day}
	filesADay = actlimit.Limit{Act: "import file", Count: 200, Per: clock.Day}
)

// Tools are import_contacts_file, and what its link leads to.
type Tools struct {
	DB     *store.DB
	Config *config.Config
}

// Link is an import link that can take files.
type Link struct {
	Caller   *access.Caller
	Audience db.Audience
}

func (t Tools) links() access.SignedLinks {
	return access.SignedLinks{Keys: t.Config.Keys, Purpose: "import", Needs: api.PermissionSend}
}

// ImportContactsFile implements import_contacts_file.
func (t Tools) ImportContactsFile(ctx context.Context, req api.ImportContactsFileRequestObject) (api.ImportContactsFileResponseObject, error) {
	caller := access.From(ctx)
	audience, err := contact.OpenAudience(ctx, t.DB.Session, caller, req.Body.AudienceID)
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
func (t Tools) OpenImport(ctx context.Context, token string) (Link, error) {
	caller, audienceID, err := t.links().Open(ctx, t.DB.Session, token)
	if err != nil {
		return Link{}, err
	}
	audience, err := contact.OpenAudience(ctx, t.DB.Session, caller, audienceID)
	return Link{caller, audience}, err
}

// ImportFile takes a file's good rows, all or none, and reports the others in a language.
func (t Tools) ImportFile(ctx context.Context, link Link, content []byte, language text.Language) (Report, error) {
	if err := t.count(ctx, link.Caller, filesADay); err != nil {
		return Report{}, err
	}
	list, err := contactfile.Read(content)
	if unread, ok := errors.AsType[*contactfile.Error](err); ok {
		return Report{}, Refusal(unread)
	}
	rows, report := review(list, language)
	report.AudienceID = link.Audience.ID
	if err := link.Caller.StillValid(ctx, t.DB.Session); err != nil || len(rows) == 0 { // an upload can take minutes
		return report, err
	}
	report.Imported, err = contact.Tools{DB: t.DB}.Import(access.WithCaller(ctx, link.Caller), link.Audience.ID, rows)
	return report, err
}

// Refusal words why a whole file is turned down.
func Refusal(unread *contactfile.Error) error {
	refused := refusal.Invalid("file", "contacts_"+string(unread.Cause), "where", unread.Where)
	if unread.Cause == contactfile.TooLarge {
		refused.Status = http.StatusRequestEntityTooLarge
	}
	return refused
}

func (t Tools) count(ctx context.Context, caller *access.Caller, limit actlimit.Limit) error {
	return t.DB.InTx(ctx, func(tx *store.Tx) error { return space.Throttle(ctx, tx, t.Config, caller, limit) })
}
