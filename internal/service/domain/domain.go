// Package domain lets a space prove that it owns a domain, and send and receive there.
package domain

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/auth"
	"github.com/facteur-mail/facteur/internal/mail/records"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/dns"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/dkim"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/space"
)

const maxDomains = 5

// Each makes two RSA keys.
var additions = limit.Acts{Act: "add domain", Count: 30, Per: clock.Day}

// Tools are the tools of own domains.
type Tools struct {
	DB       *store.DB
	Config   *config.Config
	Keys     *dkim.Keyring
	Resolver dns.Resolver // nil in a sandbox
}

// InspectDomain implements inspect_domain.
func (t Tools) InspectDomain(ctx context.Context, req api.InspectDomainRequestObject) (api.InspectDomainResponseObject, error) {
	name, err := readName(req.Body.Domain)
	if err != nil {
		return nil, err
	}
	var (
		exchangers []api.MailExchanger
		texts      []string
	)
	if t.Resolver != nil {
		ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		if exchangers, err = records.MX(ctx, t.Resolver, name); err == nil {
			texts, err = records.TXT(ctx, t.Resolver, name)
		}
		if err != nil {
			return nil, refusal.New(tools.DnsUnavailable)
		}
	}
	result := api.InspectDomain200JSONResponse{
		Domain: name, CurrentMX: opt.List(exchangers), CurrentSPF: opt.List(auth.SPFRecords(texts)), SuggestedDomain: name,
		ReceivesElsewhere: slices.ContainsFunc(exchangers, func(mx api.MailExchanger) bool { return mx.Host != "" && mx.Host != t.Config.Hostname }),
	}
	if result.ReceivesElsewhere || hostsHuman(access.From(ctx).Space, name) {
		result.SuggestedDomain = subdomainOf(name)
	}
	return result, nil
}

// AddDomain implements add_domain.
func (t Tools) AddDomain(ctx context.Context, req api.AddDomainRequestObject) (api.AddDomainResponseObject, error) {
	caller := access.From(ctx)
	name, err := readOwnName(caller, req.Body.Domain)
	if err != nil {
		return nil, err
	}
	if err := space.RequirePlan(ctx, t.DB.Session, t.Config, caller.Space); err != nil {
		return nil, err
	}
	if err := t.registrable(ctx, t.DB.Session, caller.Space, name); err != nil { // before the cost of making keys
		return nil, err
	}
	if err := t.DB.InTx(ctx, func(tx *store.Tx) error { return space.Throttle(ctx, tx, t.Config, caller, additions) }); err != nil {
		return nil, err
	}
	keys, err := auth.GenerateKeys()
	if err != nil {
		return nil, err
	}
	added, err := store.Result(ctx, t.DB, func(tx *store.Tx) (db.Domain, error) {
		s, err := access.LockSpace(ctx, tx, caller.Space.ID)
		if err == nil {
			err = t.registrable(ctx, tx.Session, s, name)
		}
		if err != nil {
			return db.Domain{}, err
		}
		d, err := tx.DomainInsert(ctx, db.DomainInsertParams{ID: id.New[id.Domain](), SpaceID: s.ID, Name: name, Token: secret.Random(), CreatedAt: tx.Now()})
		if err != nil {
			return d, err
		}
		journal.Record(tx, s, caller.Actor(), journal.Entry{Kind: journal.DomainAdded, Domain: name})
		return d, dkim.Store(ctx, tx.Session, t.Config, d.ID, name, keys)
	})
	if err != nil {
		return nil, err
	}
	view, err := t.view(ctx, caller, added)
	return api.AddDomain200JSONResponse(view), err
}

func (t Tools) registrable(ctx context.Context, q store.Session, s access.Space, name string) error {
	switch {
	case t.Config.Domain == "" && t.Config.SMTPAddr == "":
		return refusal.New(tools.DomainNotAllowed, "domain", name).Worded("no_smtp")
	case address.PublicProvider(name):
		return refusal.New(tools.PublicMailDomain, "domain", name)
	case address.Within(name, t.Config.Domain), name == t.Config.Hostname, !t.Config.Live && name == config.SandboxWorld:
		return refusal.New(tools.DomainNotAllowed, "domain", name).Worded("ours")
	case hostsHuman(s, name):
		return humansDomain(name)
	}
	held, err := q.DomainList(ctx, s.ID)
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(held, func(d db.Domain) bool { return d.Name == name }):
		return refusal.New(tools.DomainExists, "domain", name)
	case len(held) >= maxDomains:
		return refusal.New(tools.DomainLimit, "limit", maxDomains)
	}
	if _, err = q.DomainOwned(ctx, name); err == nil {
		return refusal.New(tools.DomainTaken, "domain", name)
	}
	return store.IgnoreMissing(err)
}

// ListDomains implements list_domains.
func (t Tools) ListDomains(ctx context.Context, _ api.ListDomainsRequestObject) (api.ListDomainsResponseObject, error) {
	caller := access.From(ctx)
	held, err := t.DB.DomainList(ctx, caller.Space.ID)
	list := api.ListDomains200JSONResponse{Items: make([]api.Domain, len(held))}
	for i := 0; i < len(held) && err == nil; i++ {
		list.Items[i], err = t.view(ctx, caller, held[i])
	}
	return list, err
}

// RemoveDomain implements remove_domain.
func (t Tools) RemoveDomain(ctx context.Context, req api.RemoveDomainRequestObject) (api.RemoveDomainResponseObject, error) {
	caller := access.From(ctx)
	name, err := readOwnName(caller, req.Body.Domain)
	if err != nil {
		return nil, err
	}
	result := api.RemoveDomain200JSONResponse{Removed: name}
	err = t.DB.InTx(ctx, func(tx *store.Tx) error {
		s, err := access.LockSpace(ctx, tx, caller.Space.ID)
		if err != nil {
			return err
		}
		d, err := tx.DomainLock(ctx, db.DomainLockParams{SpaceID: caller.Space.ID, Name: name})
		if err != nil {
			return orNotFound(err, name)
		}
		boxes, err := caller.Space.Inboxes(ctx, tx.Session)
		if err != nil {
			return err
		}
		for _, box := range access.Live(boxes) {
			if addr := addressOn(box, name); addr != "" {
				return refusal.New(tools.DomainInUse, "address", addr)
			}
		}
		result.RemoteDomainRemoved = d.Status != api.DomainStatusPending
		journal.Record(tx, caller.Space, caller.Actor(), journal.Entry{Kind: journal.DomainRemoved, Domain: name})
		if result.RemoteDomainRemoved {
			err = space.DropColleaguesAt(ctx, tx, s, name)
		}
		return cmp.Or(err, tx.DomainDelete(ctx, d.ID))
	})
	return result, err
}

// addressOn returns an address that an inbox has on a domain hosted here, or "".
func addressOn(box access.Inbox, name string) string {
	for _, addr := range append([]string{box.Address}, box.Aliases...) {
		if address.Domain(addr) == name && !box.Attached {
			return addr
		}
	}
	return ""
}

func (t Tools) open(ctx context.Context, s access.Space, name string) (db.Domain, error) {
	d, err := t.DB.DomainGet(ctx, db.DomainGetParams{SpaceID: s.ID, Name: name})
	return d, orNotFound(err, name)
}

func orNotFound(err error, name string) error {
	if store.Missing(err) {
		return refusal.New(tools.NotFound, "domain", name).Worded("domain")
	}
	return err
}

func readName(typed string) (string, error) {
	name, err := address.ParseDomain(typed)
	if err != nil {
		return "", refusal.Invalid("domain", "domain")
	}
	return name, nil
}

// readOwnName is readName for the tools that change a domain, which belongs to the whole space.
func readOwnName(caller *access.Caller, typed string) (string, error) {
	if caller.Restricted() {
		return "", access.WholeSpaceOnly()
	}
	return readName(typed)
}

// Were the human's domain hosted here, their codes would come to a server that the agent has keys to.
func hostsHuman(s access.Space, name string) bool { return address.Domain(s.HumanEmail) == name }

func humansDomain(name string) error {
	return refusal.New(tools.DomainNotAllowed, "domain", name, "suggested", subdomainOf(name)).Worded("human")
}

func subdomainOf(name string) string { return "agents." + name }
