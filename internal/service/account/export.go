package account

import (
	"context"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/platform/clock"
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
