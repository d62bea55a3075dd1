package inbox

import (
	"context"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// usableDomains lists where a space's inboxes can be. The first is the default: its own verified domain, if it has one.
func usableDomains(ctx context.Context, q store.Session, cfg *config.Config, space access.Space) ([]string, error) {
	own, err := q.DomainList(ctx, space.ID)
	usable := []string{}
	for _, d := range own {
		if d.Status == api.DomainStatusVerified {
			usable = append(usable, d.Name)
		}
	}
	if cfg.Domain != "" {
		usable = append(usable, cfg.Domain)
	}
	return usable, err
}

// chooseDomain returns the domain asked for, or the space's default if none is. It stays the space's until tx ends.
func chooseDomain(ctx context.Context, tx *store.Tx, cfg *config.Config, s access.Space, asked string) (string, error) {
	usable, err := usableDomains(ctx, tx.Session, cfg, s)
	switch {
	case err != nil:
		return "", err
	case asked == "" && len(usable) == 0:
		return "", refusal.New(tools.NoSendingDomain)
	case asked == "":
		asked = usable[0]
	}
	if asked == cfg.Domain {
		return asked, nil
	}
	status, err := tx.DomainLockShared(ctx, db.DomainLockSharedParams{SpaceID: s.ID, Name: asked})
	switch {
	case store.Missing(err):
		return "", refusal.New(tools.DomainNotAllowed, "domain", asked, "usable", usable)
	case status == api.DomainStatusPending:
		return "", refusal.New(tools.DomainNotVerified, "domain", asked)
	case status == api.DomainStatusSuspended:
		return "", refusal.New(tools.DomainSuspended, "domain", asked)
	}
	return asked, err
}
