package operator

import (
	"context"
	"fmt"

	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/service/backup"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

func (d Doctor) bucket(ctx context.Context) []Finding {
	server, err := d.DB.ServerGet(ctx)
	if err != nil || d.DB.Bucket == nil {
		return nil // the database's own check says why
	}
	if err := thread.ProbeBucket(ctx, d.DB.Bucket, server); err != nil {
		return []Finding{ill("bucket", err, "Check the FACTEUR_S3_ settings: the bucket must exist, and its key must get, put and delete objects.")}
	}
	return []Finding{well("bucket", "objects can be put, read and deleted in %s/%s/", d.Config.S3.URL, server.Folder)}
}

func (d Doctor) queue(ctx context.Context) []Finding {
	server, err := d.DB.ServerGet(ctx)
	if err != nil || server.HeldSince == nil {
		return nil
	}
	return []Finding{ill("queue", fmt.Sprintf("held since %s, so no mail and no webhook leaves", clock.Instant(*server.HeldSince)), backup.FreezeRemedy)}
}
