package inbound

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/suppression"
)

// Why a recipient is refused.
var (
	ErrUnknown = errors.New("no such mailbox")
	ErrForeign = errors.New("this server does not relay")
	ErrFull    = errors.New("the mailbox is full")
)

// Recipient is an address at which this server takes mail.
type Recipient struct {
	Address      string
	Inbox        id.Inbox
	Lapsed       bool // its domain has lost its records, so only the DNS can say whether its mail still comes here
	returnPathOf id.Message
	operator     bool
}

type resolution struct {
	recipient Recipient
	full      bool
}

// Resolve returns where mail for an address goes, or ErrUnknown, ErrForeign or ErrFull. Any other error is temporary.
func (in *Intake) Resolve(ctx context.Context, typed string) (Recipient, error) {
	if strings.EqualFold(typed, "postmaster") { // the one address with no domain (RFC 5321 §4.5.1)
		typed += "@" + cmp.Or(in.cfg.Domain, in.cfg.Hostname)
	}
	addr, err := address.Parse(typed)
	if err != nil {
		return Recipient{}, ErrUnknown
	}
	if message, signed := suppression.ReadReturnPath(in.cfg, addr); signed {
		place, err := in.db.MessagePlace(ctx, message)
		if store.Missing(err) {
			return Recipient{}, ErrUnknown
		}
		return Recipient{Inbox: place.InboxID, returnPathOf: message}, err
	}
	found, err := in.lookups.Do(ctx, addr)
	switch {
	case err == nil && found.recipient.Inbox.IsZero():
		return in.resolveOther(ctx, addr)
	case found.full:
		return found.recipient, ErrFull
	}
	return found.recipient, err
}

// resolveOther is for an address that no inbox has.
func (in *Intake) resolveOther(ctx context.Context, addr string) (Recipient, error) {
	r, host := Recipient{Address: addr}, address.Domain(addr)
	if host != in.cfg.Domain {
		d, err := in.db.DomainOwned(ctx, host)
		if err != nil || d.Status == api.DomainStatusPending {
			return r, cmp.Or(store.IgnoreMissing(err), ErrForeign)
		}
		r.Lapsed = d.Status == api.DomainStatusSuspended
	}
	if r.operator = isPostmaster(address.Local(address.Untagged(addr))); !r.operator {
		return r, ErrUnknown
	}
	kept, err := in.db.OperatorMailBytes(ctx)
	if kept >= in.cfg.StorageBytes {
		return r, ErrFull
	}
	return r, err
}

func (in *Intake) lookUp(ctx context.Context, addrs []string) ([]resolution, error) {
	mailboxes := make([]string, len(addrs))
	for i, addr := range addrs {
		mailboxes[i] = address.Untagged(addr)
	}
	rows, err := in.db.AddressAccept(ctx, db.AddressAcceptParams{Addresses: mailboxes, Cap: in.cfg.StorageBytes})
	if err != nil {
		return nil, err
	}
	found := make([]resolution, len(addrs))
	for i, addr := range addrs {
		for _, row := range rows {
			if row.Address == mailboxes[i] {
				found[i] = resolution{Recipient{Address: addr, Inbox: row.InboxID, Lapsed: row.Lapsed}, row.Full}
			}
		}
	}
	return found, nil
}
