package app

import (
	"context"
	"errors"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/service/content"
	"github.com/facteur-mail/facteur/internal/service/pruning"
	"github.com/facteur-mail/facteur/internal/service/suppression"
)

// startStorage tells of a hold, and starts moving content to the bucket if there is one.
func (s *Server) startStorage(ctx context.Context) error {
	s.hold.Announce(ctx)
	if s.DB.Bucket == nil {
		return nil
	}
	if err := content.Adopt(ctx, s.DB.Session, s.Config, s.log); err != nil {
		return err
	}
	s.background(s.hold.Await(content.Mover{DB: s.DB, Log: s.log}.Run))
	return nil
}

func (b *base) pruningChores(r *jobs.Runner) {
	const interval = 10 * time.Minute
	pruner := pruning.Pruner{DB: b.DB, Config: b.Config}
	r.Every(interval, "prune events", b.hold.Chore(pruner.Events))
	r.Every(interval, "prune", b.hold.Chore(func(ctx context.Context) error {
		return errors.Join(suppression.Prune(ctx, b.DB), pruner.Expired(ctx))
	}))
}
