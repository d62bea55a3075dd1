package operator

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/mail/courier"
	"github.com/facteur-mail/facteur/internal/mail/records"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/dns"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/backup"
	"github.com/facteur-mail/facteur/internal/service/dkim"
	"github.com/facteur-mail/facteur/internal/service/inbound"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const (
	checkTimeout = 15 * time.Second
	renewBefore  = 7 * clock.Day
)

// Doctor runs the checks.
type Doctor struct {
	DB       *store.DB
	Config   *config.Config
	Keys     *dkim.Keyring
	Resolver dns.Resolver
	Options  courier.Options
}

// Finding is the outcome of one check.
type Finding struct {
	Subject string
	Says    string
	Fix     string // empty when all is well
	Advice  bool   // mail works without the fix
}

func well(subject, format string, a ...any) Finding {
	return Finding{Subject: subject, Says: fmt.Sprintf(format, a...)}
}

func ill(subject string, problem any, fix string, a ...any) Finding {
	return Finding{Subject: subject, Says: fmt.Sprint(problem), Fix: fmt.Sprintf(fix, a...)}
}

func (f Finding) asAdvice() Finding {
	f.Advice = true
	return f
}

// Records returns the DNS records that the shared domain needs.
func (d Doctor) Records(ctx context.Context) ([]records.Record, error) {
	if !d.Config.Live || d.Config.Domain == "" {
		return nil, nil
	}
	keys, err := d.Keys.Keys(ctx, id.Domain{})
	return records.For(d.Config, d.Config.Domain, "", keys), err
}

// Examine runs the checks that apply, together, and returns their findings in a fixed order.
func (d Doctor) Examine(ctx context.Context) []Finding {
	checks := []func(context.Context) []Finding{d.database, d.bucket, d.queue}
	if d.Config.Live {
		checks = append(checks, d.domain, d.reverseDNS, d.incoming, d.outgoing, d.web, d.mailboxes)
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	findings := make([][]Finding, len(checks))
	var running sync.WaitGroup
	for i, check := range checks {
		running.Go(func() { findings[i] = check(ctx) })
	}
	running.Wait()
	return slices.Concat(findings...)
}

func (d Doctor) database(ctx context.Context) []Finding {
	state, err := d.DB.ServerState(ctx)
	switch {
	case err != nil:
		return []Finding{ill("database", err, "Check FACTEUR_DATABASE_URL, and that PostgreSQL is running.")}
	case !state.Durable:
		return []Finding{ill("database", "fsync is off, so a power cut can lose accepted mail", "Set fsync = on in postgresql.conf.")}
	}
	return []Finding{well("database", "PostgreSQL %s, in %s mode", state.Version, d.Config.Mode())}
}

func (d Doctor) domain(ctx context.Context) []Finding {
	wanted, err := d.Records(ctx)
	var seen []records.Finding
	if err == nil {
		seen, err = records.Check(ctx, d.Resolver, wanted)
	}
	if err != nil {
		return []Finding{ill("DNS", err, "Check this machine's resolver, or set FACTEUR_DNS.")}
	}
	findings := make([]Finding, len(wanted))
	for i, r := range wanted {
		subject := strings.ToUpper(string(r.Role))
		findings[i] = well(subject, "%s is published", r.Name)
		if seen[i].State != api.RecordStateFound {
			problem := strings.TrimSpace(fmt.Sprintf("%s is %s %s", r.Name, cmp.Or(seen[i].State, "unknown"), strings.Join(seen[i].Seen, " | ")))
			findings[i] = ill(subject, problem, "Publish: %s", strings.TrimSpace(records.ZoneFile([]records.Record{r.Merged(seen[i])})))
			findings[i].Advice = !r.Required()
		}
	}
	if relay := d.Config.RelayURL; len(wanted) > 0 && relay != nil && !config.Loopback(relay.Host) && len(records.Senders(d.Config)) == 1 {
		findings = append(findings, ill("SPF", "the record does not name the relay", "Set FACTEUR_SPF_INCLUDE to the domain that your relay's documentation gives.").asAdvice())
	}
	return findings
}

func (d Doctor) mailboxes(ctx context.Context) []Finding {
	rows, err := d.DB.AttachedList(ctx)
	if err != nil {
		return nil // the database's own check says why
	}
	if len(rows) == 0 && d.Config.Domain == "" {
		return []Finding{ill("mailboxes", "there is no domain and no attached mailbox", "Run `facteur admin inbox attach`, or set FACTEUR_DOMAIN.")}
	}
	findings := make([]Finding, len(rows))
	for i, row := range rows {
		switch failure := row.AttachedMailbox.Failure; failure {
		case "":
			findings[i] = well(row.Address, "fetched up to %s", clock.Instant(row.AttachedMailbox.FetchedAt))
		case inbound.ErrFull.Error():
			findings[i] = ill(row.Address, "its space is full, so new mail waits at the provider", "Delete threads, or raise FACTEUR_STORAGE_MB.")
		default:
			findings[i] = ill(row.Address, failure, "If its password or server has changed, run `facteur admin inbox attach` again.")
		}
	}
	return findings
}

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
