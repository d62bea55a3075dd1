package domain

import (
	"context"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/inbox"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/space"
)

// Attention is called for well before the breaker's thresholds.
const (
	worryingBounces    = 0.02
	worryingComplaints = 0.001
	enoughSends        = 20
	inboxesShown       = 100
)

// DomainQuality implements domain_quality.
func (t Tools) DomainQuality(ctx context.Context, req api.DomainQualityRequestObject) (api.DomainQualityResponseObject, error) {
	caller, q := access.From(ctx), t.DB.Session
	s, now, days := caller.Space, q.Now(), int(*req.Body.Days)
	name, err := readName(req.Body.Domain)
	if err != nil {
		return nil, err
	}
	d, err := t.open(ctx, s, name)
	if err != nil {
		return nil, err
	}
	boxes, err := inbox.OpenLive(ctx, q, caller, nil)
	if err != nil {
		return nil, err
	}
	boxes = slices.DeleteFunc(boxes, func(box access.Inbox) bool { return addressOn(box, name) == "" })
	since := clock.Midnight(now, 1-days, s.Zone())
	r := api.DomainQuality{
		Domain: name, CollectedAt: s.Instant(now), InboxesTruncated: len(boxes) > inboxesShown, ScopeLimited: caller.Restricted(),
		HistoryExcluded: true, TestsIncluded: true, Notice: caller.Say("domain.quality_notice"),
		Period: api.QualityPeriod{Days: days, From: since.Format(time.DateOnly), To: now.In(s.Zone()).Format(time.DateOnly)},
		Protections: api.Protections{
			Paced: !space.PacingFloor(t.Config, s).Off, RequireApproval: s.RequireApproval,
			SuspendedInboxes: len(slices.DeleteFunc(slices.Clone(boxes), func(box access.Inbox) bool { return !box.Suspended() })),
		},
	}
	if r.DNS, err = t.view(ctx, caller, d); err != nil {
		return nil, err
	}
	if r.Inboxes, err = inbox.Views(ctx, q, t.Config, caller, boxes[:min(len(boxes), inboxesShown)]...); err != nil {
		return nil, err
	}
	if r.Volume, err = t.volume(ctx, caller, name, since); err != nil {
		return nil, err
	}
	if sent := float64(r.Volume.Sent); sent > 0 {
		share := func(n int) *float64 { return new(min(float64(n)/sent, 1)) } // copies count, and reports on earlier sends
		r.Rates = api.Rates{Delivery: share(r.Volume.Delivered), Bounce: share(r.Volume.Bounced), Complaint: share(r.Volume.Complaints)}
	}
	r.State, r.Quality = assess(r)
	return api.DomainQuality200JSONResponse(r), nil
}

func (t Tools) volume(ctx context.Context, caller *access.Caller, name string, since time.Time) (api.Volume, error) {
	first, err := journal.PositionAt(ctx, t.DB.Session, caller.Space, since)
	if err != nil {
		return api.Volume{}, err
	}
	rows, err := t.DB.EventCountByDomain(ctx, db.EventCountByDomainParams{SpaceID: caller.Space.ID, Domain: name, FirstPosition: first, InboxIDs: caller.Key.InboxIDs})
	n := map[journal.Kind]int{}
	for _, row := range rows {
		n[journal.Kind(row.Kind)] = row.Count
	}
	return api.Volume{
		Sent: n[journal.MessageDeparted], Delivered: n[journal.MessageDelivered], Bounced: n[journal.MessageBounced],
		Failed: n[journal.MessageFailed], Complaints: n[journal.MessageComplained], Unsubscribes: n[journal.MessageUnsubscribed],
	}, err
}

func assess(r api.DomainQuality) (state api.DomainQualityState, fine bool) {
	switch {
	case r.DNS.Status == api.DomainStatusSuspended || r.Protections.SuspendedInboxes > 0:
		return api.DomainQualityStateBlocked, false
	case r.DNS.Status == api.DomainStatusPending:
		return api.DomainQualityStateConfigurationRequired, false
	case opt.Value(r.Rates.Bounce) >= worryingBounces || opt.Value(r.Rates.Complaint) >= worryingComplaints:
		return api.DomainQualityStateAttention, false
	case r.Volume.Sent == 0:
		return api.DomainQualityStateNoData, true
	case r.Volume.Sent < enoughSends:
		return api.DomainQualityStateLimitedData, true
	}
	return api.DomainQualityStateNoAlert, true
}
