package fair

import (
	"context"
	"net/netip"

	"github.com/facteur-mail/facteur/internal/platform/id"
)

// Party is whom work is done for: a space, or the network of someone who has shown no key.
type Party struct {
	Space   id.Space
	Network netip.Prefix
	Urgent  bool // a space's calls that stop mail do not queue behind its others
}

type partyKey struct{}

// For returns a context whose work counts against a party's budget.
func For(ctx context.Context, party Party) context.Context {
	return context.WithValue(ctx, partyKey{}, party)
}

// PartyOf returns whom a context's work is for. The server's own work is for nobody.
func PartyOf(ctx context.Context) (party Party, found bool) {
	party, found = ctx.Value(partyKey{}).(Party)
	return party, found
}
