package inbox

import (
	"context"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/mail/pacing"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/space"
)

// Views returns inboxes of the caller's space as results show them.
func Views(ctx context.Context, q store.Session, cfg *config.Config, caller *access.Caller, boxes ...access.Inbox) ([]api.Inbox, error) {
	tallies, err := space.Tallies(ctx, q, access.IDs(boxes)...)
	if err != nil {
		return nil, err
	}
	policy := space.Pacing(cfg, caller.Space)
	window := space.WindowText(caller, policy)
	views := make([]api.Inbox, len(boxes))
	for i, box := range boxes {
		views[i] = view(box, policy, tallies[box.ID], q.Now())
		views[i].SendWindow = window
	}
	return views, nil
}

// View is Views for one inbox.
func View(ctx context.Context, q store.Session, cfg *config.Config, caller *access.Caller, box access.Inbox) (api.Inbox, error) {
	views, err := Views(ctx, q, cfg, caller, box)
	if err != nil {
		return api.Inbox{}, err
	}
	return views[0], nil
}

func view(box access.Inbox, policy pacing.Policy, tally space.Tally, now time.Time) api.Inbox {
	today, week := policy.On(tally.History, now), policy.Week(tally.History, now)
	v := api.Inbox{
		ID: box.ID, Address: box.Address, DisplayName: box.DisplayName, Aliases: box.Aliases, Shared: box.Shared, Attached: box.Attached,
		Status: box.Status, StatusReason: opt.NonZero(box.StatusReason), StatusChangedAt: box.Space.InstantOrNil(box.StatusChangedAt),
		Paused: box.SendingPaused(), Queued: tally.Queued, Drafts: tally.Drafts,
		Quota: api.Quota{
			Limited: !policy.Off, DailyQuota: policy.Quota(today, now), DailyMax: policy.DailyMax(),
			SentToday: today.Paced, AnswersToday: today.Answers,
		},
		Warmup: api.Warmup{
			Week: week, Step: min(week, len(policy.Warmup)), Steps: policy.Warmup, Finished: policy.Off || week >= len(policy.Warmup),
		},
	}
	if policy.Off {
		v.Quota.DailyQuota, v.Quota.DailyMax = space.Unlimited, space.Unlimited
	}
	v.Quota.RemainingToday = max(v.Quota.DailyQuota-today.Paced, 0)
	if len(box.HearAllow)+len(box.HearBlock)+len(box.WriteAllow)+len(box.WriteBlock) > 0 {
		v.SenderRules = &api.SenderRules{HearAllow: box.HearAllow, HearBlock: box.HearBlock, WriteAllow: box.WriteAllow, WriteBlock: box.WriteBlock}
	}
	if box.Suspended() {
		v.Suspension = &api.Suspension{Review: api.SuspensionReviewNone, RequestedAt: box.Space.InstantOrNil(box.ReviewRequestedAt)}
		if box.ReviewRequestedAt != nil {
			v.Suspension.Review = api.SuspensionReviewRequested
		}
	}
	if box.Status == api.InboxStateActive && !box.SendingPaused() {
		v.NextSendAt = box.Space.InstantOrNil(new(policy.Next(tally.History, pacing.Cold, time.Time{}, now).At))
	}
	return v
}

// Tenant describes a space in a result.
func Tenant(ctx context.Context, q store.Session, cfg *config.Config, space access.Space) (api.Tenant, error) {
	domains, err := usableDomains(ctx, q, cfg, space)
	return api.Tenant{ID: space.ID, Name: space.Name, Domains: domains}, err
}

// OpenLive returns the inbox named, or else all that the caller reaches. A deleted one is not found.
func OpenLive(ctx context.Context, q store.Session, caller *access.Caller, only *id.Inbox) ([]access.Inbox, error) {
	boxes, err := caller.OpenInboxes(ctx, q, only)
	live := access.Live(boxes)
	if err == nil && only != nil && len(live) == 0 {
		return nil, access.NotFound()
	}
	return live, err
}
