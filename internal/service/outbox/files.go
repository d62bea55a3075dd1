package outbox

import (
	"cmp"
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// gather returns the files that a call names, in its order: attachments of the caller's messages, or uploads.
func gather(ctx context.Context, q store.Session, caller *access.Caller, ids []id.Attachment) ([]compose.File, error) {
	if len(ids) > policy.MaxFiles {
		return nil, refusal.New(tools.AttachmentLimit)
	}
	ids = opt.Distinct(ids)
	files := make([]compose.File, len(ids))
	var stored []db.Attachment // read together, so that their message is parsed once
	for i, file := range ids {
		upload, err := q.UploadGet(ctx, db.UploadGetParams{ID: file, SpaceID: caller.Space.ID})
		if err == nil {
			files[i] = compose.File{Name: upload.Filename, ContentType: upload.ContentType, Content: upload.Content}
			continue
		}
		if !store.Missing(err) || !caller.Has(api.PermissionRead) { // or sending would be a way to read
			return nil, cmp.Or(store.IgnoreMissing(err), access.NotFound())
		}
		a, _, err := thread.OpenAttachment(ctx, q, caller, file)
		if err != nil {
			return nil, err
		}
		if a.Size > policy.MaxFileBytes {
			return nil, refusal.New(tools.AttachmentLimit)
		}
		stored = append(stored, a)
	}
	contents, err := thread.Contents(ctx, q, stored...)
	for i, content := range contents {
		files[slices.Index(ids, stored[i].ID)] = content
	}
	return files, err
}
