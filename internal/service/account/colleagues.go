package account

import (
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// readColleagues returns a list of colleagues as it is stored. Mail to them is not paced, so a space that anyone could
// have opened lists only what it has shown to be its own.
func readColleagues(ctx context.Context, q store.Session, cfg *config.Config, s access.Space, typed []string) ([]string, error) {
	colleagues := make([]string, len(typed))
	for i, entry := range typed {
		party, err := address.ParseParty(entry)
		if err != nil {
			return nil, refusal.Invalid("colleagues", "target")
		}
		if err := checkColleague(ctx, q, cfg, s, party); err != nil {
			return nil, err
		}
		colleagues[i] = party
	}
	return slices.Compact(slices.Sorted(slices.Values(colleagues))), nil
}

func checkColleague(ctx context.Context, q store.Session, cfg *config.Config, s access.Space, party string) error {
	domain := address.Domain(party)
	isPublic := address.PublicProvider(domain) || domain == cfg.Domain && s.Origin != access.SelfHosted
	switch {
	case party == domain && isPublic:
		return refusal.New(tools.PublicMailDomain, "domain", domain).Worded("colleagues")
	case s.Origin != access.SignedUp, party != domain && domain == address.Domain(s.HumanEmail) && s.Verified() && !isPublic:
		return nil
	}
	own, err := q.DomainGet(ctx, db.DomainGetParams{SpaceID: s.ID, Name: domain})
	if store.Missing(err) || err == nil && own.Status == api.DomainStatusPending {
		return refusal.Invalid("colleagues", "not_own", "party", party)
	}
	return err
}
