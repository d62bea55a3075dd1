// Package space owns the spaces, which are the tenants, and says what each may do: its plan, its pacing figures, and
// how much of them it has used.
package space

import (
	"cmp"
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
)

// Names that RFC 2606 keeps for documentation: a model that has no real address makes one up there.
var exampleDomains = []string{"example.com", "example.net", "example.org"}

// Founding is what a new space starts with. An empty Language or Timezone takes the server's.
type Founding struct {
	Name, Origin, Human string
	Language            api.Language
	Timezone            string
}

// Create makes a space. Only one from sign_up starts unverified.
func Create(ctx context.Context, tx *store.Tx, cfg *config.Config, f Founding) (access.Space, error) {
	row := db.SpaceInsertParams{
		ID: id.New[id.Space](), Name: f.Name, Origin: f.Origin, HumanEmail: f.Human, CreatedAt: tx.Now(),
		Language: cmp.Or(f.Language, cfg.Language), Timezone: cmp.Or(f.Timezone, cfg.Timezone),
	}
	if _, err := clock.Zone(row.Timezone); err != nil {
		return access.Space{}, refusal.Invalid("timezone", "timezone")
	}
	if row.Timezone == "Europe/Paris" {
		row.HolidayCountry = "FR"
	}
	row.Colleagues = []string{}
	if domain := address.Domain(f.Human); f.Origin == access.SelfHosted && domain != "" && !address.PublicProvider(domain) {
		row.Colleagues = []string{domain}
	}
	if f.Origin != access.SignedUp {
		row.VerifiedAt = &row.CreatedAt
	}
	if err := tx.SpaceInsert(ctx, row); err != nil {
		return access.Space{}, err
	}
	if err := journal.Open(ctx, tx, row.ID); err != nil {
		return access.Space{}, err
	}
	return access.LockSpace(ctx, tx, row.ID)
}

// Save stores a space that access.LockSpace gave.
func Save(ctx context.Context, tx *store.Tx, space access.Space) error {
	return tx.SpaceUpdate(ctx, db.SpaceUpdateParams(space.Row()))
}

// DropColleaguesAt takes a domain and its addresses off the colleagues of a locked space that could list them only
// because it had verified that domain.
func DropColleaguesAt(ctx context.Context, tx *store.Tx, s access.Space, domain string) error {
	if s.Origin != access.SignedUp {
		return nil
	}
	s.Colleagues = slices.DeleteFunc(slices.Clone(s.Colleagues), func(party string) bool { return address.Domain(party) == domain })
	return Save(ctx, tx, s)
}

// CheckHuman refuses an address that cannot be a human's: above all one whose mail an agent here could read, since
// the codes sent to it make their reader the human. Until tx ends, the address cannot become an inbox.
func CheckHuman(ctx context.Context, tx *store.Tx, cfg *config.Config, email string) error {
	refused := refusal.New(tools.HumanEmailNotAllowed)
	host := address.Domain(email)
	isExample := slices.ContainsFunc(exampleDomains, func(example string) bool { return address.Within(host, example) })
	if host == cfg.Domain || cfg.Live && isExample {
		return refused
	}
	if err := LockAddress(ctx, tx, email); err != nil {
		return err
	}
	if _, err := tx.DomainOwned(ctx, host); !store.Missing(err) {
		return cmp.Or(err, error(refused))
	}
	hosted, err := tx.AddressResolve(ctx, []string{email, address.Untagged(email)})
	if err == nil && len(hosted) > 0 {
		return refused
	}
	return err
}

// LockAddress keeps an address from becoming a human's and an inbox's at the same moment.
func LockAddress(ctx context.Context, tx *store.Tx, addr string) error {
	return tx.NameLock(ctx, "address "+address.Untagged(addr))
}

// Unmanaged refuses what only the operator may do to a space that the operator manages.
func Unmanaged(caller *access.Caller) error {
	if caller.Space.Origin == access.Managed && !caller.Operator {
		return refusal.New(tools.SpaceManaged)
	}
	return nil
}

// Throttle counts one act of the caller's space, and refuses it past the limit.
func Throttle(ctx context.Context, tx *store.Tx, cfg *config.Config, caller *access.Caller, limit limit.Acts) error {
	if !cfg.RateLimits || caller.Operator {
		return nil
	}
	wait, err := limit.Take(ctx, tx, cfg.Keys, caller.Space.ID.String())
	if wait > 0 {
		return refusal.New(tools.SpaceRateLimited, "limit", limit.Count).After(wait)
	}
	return err
}
