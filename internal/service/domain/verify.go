package domain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/records"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/notice"
	"github.com/facteur-mail/facteur/internal/service/outbox"
)

const (
	dailyCheck     = clock.Day
	hourlyCheck    = time.Hour // of a suspended domain, or after a failed look-up
	checksPerRun   = 200
	checksTogether = 20
)

var verifications = limit.Acts{Act: "verify domain", Count: 6, Per: time.Minute}

// VerifyDomain implements verify_domain.
func (t Tools) VerifyDomain(ctx context.Context, req api.VerifyDomainRequestObject) (api.VerifyDomainResponseObject, error) {
	caller := access.From(ctx)
	name, err := readOwnName(caller, req.Body.Domain)
	if err != nil {
		return nil, err
	}
	d, err := t.open(ctx, caller.Space, name)
	if err != nil {
		return nil, err
	}
	if t.Config.RateLimits {
		wait, err := store.Result(ctx, t.DB, func(tx *store.Tx) (time.Duration, error) {
			return verifications.Take(ctx, tx, t.Config.Keys, caller.Space.ID.String())
		})
		if err != nil || wait > 0 {
			return nil, cmp.Or(err, error(refusal.New(tools.RateLimited).After(wait)))
		}
	}
	if d, err = t.check(ctx, d, caller.Actor()); err != nil {
		return nil, err
	}
	view, err := t.view(ctx, caller, d)
	return api.VerifyDomain200JSONResponse(view), err
}

// Recheck checks the domains whose turn has come. A look-up that fails changes nothing.
func (t Tools) Recheck(ctx context.Context) error {
	now := t.DB.Now()
	due, err := t.DB.DomainTakeDue(ctx, db.DomainTakeDueParams{Now: now, RetryAt: now.Add(hourlyCheck), PageSize: checksPerRun})
	var checks errgroup.Group
	checks.SetLimit(checksTogether)
	for _, d := range due {
		checks.Go(func() error {
			_, err := t.check(ctx, d, access.Server())
			if _, refused := refusal.From(err); refused {
				return nil
			}
			return err
		})
	}
	return errors.Join(err, checks.Wait())
}

func (t Tools) check(ctx context.Context, d db.Domain, by access.Actor) (db.Domain, error) {
	wanted, err := t.records(ctx, d)
	if err != nil {
		return d, err
	}
	findings, err := t.lookUp(ctx, d.Name, wanted)
	if err != nil {
		return d, refusal.New(tools.DnsUnavailable)
	}
	checked, err := store.Result(ctx, t.DB, func(tx *store.Tx) (db.Domain, error) {
		s, err := access.LockSpace(ctx, tx, d.SpaceID)
		if err != nil {
			return d, err
		}
		current, err := tx.DomainGet(ctx, db.DomainGetParams{SpaceID: s.ID, Name: d.Name})
		if err != nil || current.ID != d.ID { // removed during the look-up
			return d, cmp.Or(store.IgnoreMissing(err), access.NotFound())
		}
		if current.Status == api.DomainStatusPending && hostsHuman(s, d.Name) { // the human changed since it was added
			return d, humansDomain(d.Name)
		}
		return record(ctx, tx, s, by, current, wanted, findings)
	})
	if store.Violates(err, "domains_owner") {
		return d, refusal.New(tools.DomainTaken, "domain", d.Name)
	}
	return checked, err
}

// lookUp asks the DNS. A sandbox asks nobody: there, the records of a .test domain count as published.
func (t Tools) lookUp(ctx context.Context, name string, wanted []records.Record) ([]records.Finding, error) {
	if t.Resolver != nil {
		return records.Check(ctx, t.Resolver, wanted)
	}
	finding := records.Finding{State: api.RecordStateMissing}
	if address.Within(name, "test") {
		finding.State = api.RecordStateFound
	}
	return slices.Repeat([]records.Finding{finding}, len(wanted)), nil
}

// record stores what a check found, and what follows from it.
func record(ctx context.Context, tx *store.Tx, s access.Space, by access.Actor, d db.Domain, wanted []records.Record, findings []records.Finding) (db.Domain, error) {
	before, now, lacking := d.Status, tx.Now(), lacks(wanted, findings)
	d.CheckedAt = &now
	switch {
	case len(lacking) == 0:
		d.Status, d.VerifiedAt, d.NextCheckAt = api.DomainStatusVerified, cmp.Or(d.VerifiedAt, &now), new(now.Add(dailyCheck))
	case before != api.DomainStatusPending:
		d.Status, d.NextCheckAt = api.DomainStatusSuspended, new(now.Add(hourlyCheck))
	}
	d.Owned = d.Status != api.DomainStatusPending || !slices.Contains(lacking, api.RecordRoleOwnership)
	var err error
	if d.Findings, err = json.Marshal(findings); err != nil {
		return d, err
	}
	err = tx.DomainUpdate(ctx, db.DomainUpdateParams{
		ID: d.ID, Status: d.Status, Owned: d.Owned, Findings: d.Findings, VerifiedAt: d.VerifiedAt, CheckedAt: d.CheckedAt, NextCheckAt: d.NextCheckAt,
	})
	if err != nil {
		return d, err
	}
	entry := journal.Entry{Kind: journal.DomainChecked, Domain: d.Name, Detail: text.List(lacking)}
	if d.Status != before {
		return d, announce(ctx, tx, s, by, d, entry)
	}
	if by != access.Server() { // a routine check that changes nothing is not worth a line
		journal.Record(tx, s, by, entry)
	}
	return d, nil
}

func announce(ctx context.Context, tx *store.Tx, s access.Space, by access.Actor, d db.Domain, entry journal.Entry) error {
	if entry.Kind = journal.DomainSuspended; d.Status == api.DomainStatusSuspended {
		journal.Record(tx, s, by, entry)
		notice.Tell(tx, s, "domain_suspended", "domain", d.Name, "records", entry.Detail)
		return nil
	}
	entry.Kind = journal.DomainVerified
	journal.Record(tx, s, by, entry)
	boxes, err := s.LockInboxes(ctx, tx)
	if err != nil {
		return err
	}
	return outbox.Reconsider(ctx, tx, access.IDs(boxes)...)
}

// lacks lists the required records that are not right. Before any check, that is all of them.
func lacks(wanted []records.Record, findings []records.Finding) []api.RecordRole {
	var roles []api.RecordRole
	for i, r := range wanted {
		if r.Required() && (i >= len(findings) || findings[i].State != api.RecordStateFound) {
			roles = append(roles, r.Role)
		}
	}
	return roles
}
