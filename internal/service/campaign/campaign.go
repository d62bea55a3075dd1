// Package campaign sends a sequence of steps to an audience. Its mail is ordinary mail: it goes through the outbox a
// few messages at a time, under every rule, in the name of the key that started it.
package campaign

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/cursor"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/contact"
	"github.com/facteur-mail/facteur/internal/service/inbox"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const (
	pageSize     = 100
	maxCampaigns = 1000 // not archived
	defaultDelay = 3    // days before a later step
)

// Why a campaign is paused or stopped. Any other reason is the rule or the refusal that a running one waits on.
const (
	byHuman    = "by_human"
	byAgent    = "by_agent"
	keyEnded   = "key_ended"
	senderGone = "sender_gone"
)

// Tools are the tools of campaigns and templates, and their worker.
type Tools struct {
	DB     *store.DB
	Config *config.Config
}

// campaign is a stored campaign with its steps read.
type campaign struct {
	db.Campaign
	steps []api.Step
}

// load also shows at once that revoking a key has paused its campaigns. The worker stores it later.
func load(row db.Campaign, err error) (campaign, error) {
	if err != nil {
		return campaign{}, access.OrNotFound(err)
	}
	c := campaign{Campaign: row}
	if c.active() && c.KeyID.IsZero() {
		c.Status, c.StatusReason = api.CampaignStatusPaused, keyEnded
	}
	return c, json.Unmarshal(row.Steps, &c.steps)
}

func (c campaign) active() bool {
	return c.Status == api.CampaignStatusScheduled || c.Status == api.CampaignStatusRunning
}

func (c campaign) sender(box access.Inbox) string { return cmp.Or(c.FromAddress, box.Address) }

func (c campaign) canSendFrom(box access.Inbox) bool {
	return !box.Deleted() && box.Owns(c.sender(box))
}

// due returns when a step, counted from 0, may leave. Its delay is in calendar days.
func (c campaign) due(step int, after time.Time, space access.Space) time.Time {
	return after.In(space.Zone()).AddDate(0, 0, *c.steps[step].DelayDays)
}

func (c campaign) entry(kind journal.Kind) journal.Entry {
	return journal.Entry{Kind: kind, Inbox: c.InboxID, Campaign: c.ID, Audience: c.AudienceID, Detail: c.Name}
}

func (c *campaign) save(ctx context.Context, tx *store.Tx) error {
	c.UpdatedAt = tx.Now()
	return tx.CampaignUpsert(ctx, db.CampaignUpsertParams(c.Campaign))
}

func open(ctx context.Context, q store.Session, caller *access.Caller, campaignID id.Campaign) (campaign, error) {
	c, err := load(q.CampaignGet(ctx, campaignID))
	if err == nil && (c.SpaceID != caller.Space.ID || !caller.Reaches(c.InboxID)) {
		return campaign{}, access.NotFound()
	}
	return c, err
}

// lock is open, with the campaign kept from others until tx ends. It comes after the lock on its inbox, if that is needed.
func lock(ctx context.Context, tx *store.Tx, caller *access.Caller, campaignID id.Campaign) (campaign, error) {
	if _, err := tx.CampaignLock(ctx, campaignID); err != nil {
		return campaign{}, access.OrNotFound(err)
	}
	return open(ctx, tx.Session, caller, campaignID)
}

func (c campaign) view(caller *access.Caller) (api.Campaign, error) {
	s := caller.Space
	view := api.Campaign{
		ID: c.ID, Name: c.Name, Status: c.Status, Archived: c.Archived, InboxID: c.InboxID, FromAddress: opt.NonZero(c.FromAddress),
		AudienceID: c.AudienceID.OrNil(), ReplyTo: opt.NonZero(c.ReplyTo), Steps: c.steps, StartsAt: s.InstantOrNil(c.StartsAt),
		Source: contact.Source, CreatedAt: s.Instant(c.CreatedAt), UpdatedAt: s.Instant(c.UpdatedAt),
	}
	if c.StatusReason != "" {
		view.StatusReason = new(explain(caller, c.StatusReason))
	}
	if c.Previous == nil {
		return view, nil
	}
	return view, json.Unmarshal(c.Previous, &view.Previous)
}

// explain words why a campaign is not sending.
func explain(caller *access.Caller, reason string) string {
	switch reason {
	case byHuman, byAgent, keyEnded, senderGone, string(tools.KeyDailyCap), string(tools.TrialLimit):
		return caller.Say("campaign.reason." + reason)
	}
	switch rule := api.Rule(reason); rule {
	case api.RulePaused, api.RuleSuspended, api.RuleDomainSuspended, api.RuleWindow, api.RuleSpacing, api.RuleDailyQuota,
		api.RuleUnpaid, api.RuleMonthlyVolume:
		return thread.Explain(caller, rule)
	}
	return caller.Say("campaign.reason.waiting", "rule", reason)
}

// ListCampaigns implements list_campaigns.
func (t Tools) ListCampaigns(ctx context.Context, req api.ListCampaignsRequestObject) (api.ListCampaignsResponseObject, error) {
	caller, offset := access.From(ctx), opt.Value(req.Body.Offset)
	rows, err := t.DB.CampaignList(ctx, db.CampaignListParams{
		SpaceID: caller.Space.ID, Archived: opt.Value(req.Body.Archived), InboxIDs: caller.Key.InboxIDs, Skip: offset, PageSize: pageSize + 1,
	})
	rows, next := cursor.Offset(rows, offset, pageSize)
	list := api.ListCampaigns200JSONResponse{Items: make([]api.Campaign, len(rows)), NextOffset: next}
	for i := 0; i < len(rows) && err == nil; i++ {
		var c campaign
		rows[i].Previous = nil // only for get_campaign
		if c, err = load(rows[i], nil); err == nil {
			list.Items[i], err = c.view(caller)
		}
	}
	return list, err
}

// SaveCampaign implements save_campaign.
func (t Tools) SaveCampaign(ctx context.Context, req api.SaveCampaignRequestObject) (api.SaveCampaignResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	saved, err := store.Result(ctx, t.DB, func(tx *store.Tx) (api.Campaign, error) {
		if err := contact.Lock(ctx, tx, caller.Space.ID); err != nil {
			return api.Campaign{}, err
		}
		if err := checkDraft(ctx, tx, caller, args); err != nil {
			return api.Campaign{}, err
		}
		c, err := editable(ctx, tx, caller, args.CampaignID)
		if err != nil {
			return api.Campaign{}, err
		}
		c.Name, c.InboxID, c.AudienceID, c.steps = args.Name, args.InboxID, opt.Value(args.AudienceID), withDelays(args.Steps)
		c.FromAddress, c.ReplyTo, c.Revision = string(opt.Value(args.FromAddress)), string(opt.Value(args.ReplyTo)), c.Revision+1
		if c.Steps, err = json.Marshal(c.steps); err != nil {
			return api.Campaign{}, err
		}
		if err := c.save(ctx, tx); err != nil {
			return api.Campaign{}, err
		}
		journal.Record(tx, caller.Space, caller.Actor(), c.entry(journal.CampaignSaved))
		return c.view(caller)
	})
	return api.SaveCampaign200JSONResponse{Campaign: saved}, err
}

func checkDraft(ctx context.Context, tx *store.Tx, caller *access.Caller, args *api.SaveCampaignArgs) error {
	boxes, err := inbox.OpenLive(ctx, tx.Session, caller, &args.InboxID)
	if err == nil && args.AudienceID != nil {
		_, err = contact.OpenAudience(ctx, tx.Session, caller, *args.AudienceID)
	}
	if err == nil && args.FromAddress != nil {
		err = policy.CheckSender(boxes[0], string(*args.FromAddress))
	}
	for i, step := range args.Steps {
		for j, variant := range step.Variants {
			err = cmp.Or(err, checkVariant(fmt.Sprintf("steps.%d.variants.%d.", i, j), variant))
		}
	}
	return err
}

// editable returns a new draft, or the one named with its steps kept as the previous ones.
func editable(ctx context.Context, tx *store.Tx, caller *access.Caller, campaignID *id.Campaign) (campaign, error) {
	if campaignID == nil {
		return blank(ctx, tx, caller.Space)
	}
	c, err := lock(ctx, tx, caller, *campaignID)
	if err != nil {
		return c, err
	}
	if c.Status != api.CampaignStatusDraft {
		return c, refusal.New(tools.CampaignNotEditable, "status", c.Status)
	}
	c.Previous, err = json.Marshal(api.FormerSteps{Steps: c.steps, EditedBy: caller.Key.Name, EditedAt: caller.Space.Instant(tx.Now())})
	return c, err
}

func blank(ctx context.Context, tx *store.Tx, space access.Space) (campaign, error) {
	if held, err := tx.CampaignCount(ctx, space.ID); err != nil || held >= maxCampaigns {
		return campaign{}, cmp.Or(err, error(refusal.New(tools.OutreachLimit, "limit", maxCampaigns)))
	}
	return campaign{Campaign: db.Campaign{ID: id.New[id.Campaign](), SpaceID: space.ID, Status: api.CampaignStatusDraft, CreatedAt: tx.Now()}}, nil
}

func withDelays(steps []api.Step) []api.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].DelayDays = cmp.Or(steps[i].DelayDays, new(min(i, 1)*defaultDelay))
	}
	return steps
}
