package inbox

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/space"
)

const (
	shortestSharedName = 3
	longestSharedName  = 32
	maxAddressesEver   = 50 // per inbox: a retired alias keeps its name from everyone else
)

// Role names (RFC 2142), those that certificate authorities write to, and those that would pass for the operator.
var reservedNames = strings.Fields(`
	abuse admin administrator administrateur billing bounce bounces contact dmarc donotreply facteur facturation ftp help
	hostmaster info legal mail mailerdaemon marketing news noc noreply operator postmaster privacy root sales security
	securite service staff ssladmin support sysadmin system unsubscribe usenet uucp webmaster www`)

var aliasName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)

// assign gives an address to a locked inbox. param is the argument that it came from.
func assign(ctx context.Context, tx *store.Tx, cfg *config.Config, box access.Inbox, param, addr string) error {
	if parsed, err := address.Parse(addr); err != nil || parsed != addr || len(address.Local(addr)) > address.MaxLocal {
		return refusal.Invalid(param, "username")
	}
	row := db.AddressAssignParams{Address: addr, InboxID: box.ID, Shared: address.Domain(addr) == cfg.Domain, MayReuse: []id.Inbox{box.ID}}
	if box.Space.Origin == access.SelfHosted {
		siblings, err := box.Space.Inboxes(ctx, tx.Session)
		if err != nil {
			return err
		}
		row.MayReuse = access.IDs(siblings)
	} else if row.Shared {
		if err := checkSharedName(param, address.Local(addr)); err != nil {
			return err
		}
	}

	if err := space.LockAddress(ctx, tx, addr); err != nil {
		return err
	}
	isHuman, err := tx.SpaceHumanExists(ctx, address.Untagged(addr))
	if err != nil {
		return err
	}
	taken := refusal.New(tools.AddressTaken, "address", addr)
	if isHuman || box.Space.IsHuman(addr) {
		return taken
	}
	claimed, err := tx.AddressAssign(ctx, row)
	if err == nil && claimed == 0 {
		return taken
	}
	return err
}

func checkSharedName(param, name string) error {
	if len(name) < shortestSharedName || len(name) > longestSharedName {
		return refusal.Invalid(param, "shared_name", "min", shortestSharedName, "max", longestSharedName)
	}
	if slices.Contains(reservedNames, strings.NewReplacer(".", "", "-", "", "_", "").Replace(name)) {
		return refusal.New(tools.ReservedUsername, "name", name)
	}
	return nil
}

// setAliases replaces a locked inbox's aliases.
func setAliases(ctx context.Context, tx *store.Tx, cfg *config.Config, box *access.Inbox, aliases []string) error {
	aliases = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(aliases))), func(a string) bool { return a == box.Address })
	for _, alias := range aliases {
		if slices.Contains(box.Aliases, alias) {
			continue
		}
		if err := addAlias(ctx, tx, cfg, *box, alias); err != nil {
			return err
		}
	}
	box.Aliases = opt.List(aliases)
	if err := tx.AddressRetire(ctx, db.AddressRetireParams{InboxID: box.ID, Keep: append([]string{box.Address}, aliases...)}); err != nil {
		return err
	}
	held, err := tx.AddressCountByInbox(ctx, box.ID)
	if err == nil && held > maxAddressesEver {
		return refusal.New(tools.InboxLimit, "limit", maxAddressesEver).Worded("aliases")
	}
	return err
}

func addAlias(ctx context.Context, tx *store.Tx, cfg *config.Config, box access.Inbox, alias string) error {
	switch {
	case !box.Space.Verified():
		return refusal.New(tools.SpaceUnverified)
	case box.Attached:
		return refusal.Invalid("aliases", "attached")
	case secret.Spotted(alias):
		return refusal.New(tools.SecretInMessage)
	case !aliasName.MatchString(address.Local(alias)):
		return refusal.Invalid("aliases", "username")
	}
	if _, err := chooseDomain(ctx, tx, cfg, box.Space, address.Domain(alias)); err != nil {
		return err
	}
	return assign(ctx, tx, cfg, box, "aliases", alias)
}
