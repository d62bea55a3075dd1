package records

import (
	"context"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/mail/plaintext"
	"github.com/facteur-mail/facteur/internal/platform/dns"
)

// Check looks the records up together. It fails if it cannot tell of a required one, which is not the same as
// finding it missing.
func Check(ctx context.Context, resolver dns.Resolver, wanted []Record) ([]Finding, error) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	findings := make([]Finding, len(wanted))
	var lookups errgroup.Group
	for i, r := range wanted {
		lookups.Go(func() error {
			published, err := r.lookUp(ctx, resolver)
			if err == nil {
				findings[i] = r.judge(published)
			} else if r.Required() {
				return err
			}
			return nil
		})
	}
	return findings, lookups.Wait()
}

func (r Record) judge(published []string) Finding {
	values := r.relevant(published)
	switch {
	case len(values) == 0:
		return Finding{State: api.RecordStateMissing}
	case !r.right(values):
		return Finding{State: api.RecordStateDifferent, Seen: values}
	case r.merge != nil: // so that Merged keeps showing the whole of it
		return Finding{State: api.RecordStateFound, Seen: values}
	}
	return Finding{State: api.RecordStateFound}
}

func (r Record) lookUp(ctx context.Context, resolver dns.Resolver) ([]string, error) {
	if r.Type == api.RecordTypeTXT {
		return TXT(ctx, resolver, r.Name)
	}
	exchangers, err := MX(ctx, resolver, r.Name)
	values := make([]string, len(exchangers))
	for i, mx := range exchangers {
		values[i] = fmt.Sprintf("%d %s", mx.Priority, mx.Host)
	}
	return values, err
}

// TXT returns a name's TXT values, as text that is safe to store and show. Having none is no error.
func TXT(ctx context.Context, resolver dns.Resolver, name string) ([]string, error) {
	published, err := resolver.LookupTXT(ctx, name)
	if dns.NotFound(err) {
		return nil, nil
	}
	values := make([]string, len(published))
	for i, value := range published {
		values[i] = fmt.Sprintf("%.*s", longestSeen, plaintext.OneLine(value))
	}
	return values, err
}

// MX returns a domain's mail exchangers, best first. Having none is no error.
func MX(ctx context.Context, resolver dns.Resolver, domain string) ([]api.MailExchanger, error) {
	published, err := resolver.LookupMX(ctx, domain)
	if dns.NotFound(err) {
		return nil, nil
	}
	exchangers := make([]api.MailExchanger, len(published))
	for i, mx := range published {
		exchangers[i] = api.MailExchanger{Host: strings.ToLower(strings.TrimSuffix(mx.Host, ".")), Priority: int(mx.Pref)}
	}
	return exchangers, err
}
