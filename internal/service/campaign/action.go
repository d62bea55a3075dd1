package campaign

import (
	"cmp"
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/contact"
	"github.com/facteur-mail/facteur/internal/service/inbox"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/outbox"
)

// CampaignAction implements campaign_action.
func (t Tools) CampaignAction(ctx context.Context, req api.CampaignActionRequestObject) (api.CampaignActionResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	c, err := open(ctx, t.DB.Session, caller, args.CampaignID)
	if err != nil {
		return nil, err
	}
	switch args.Action {
	case api.CampaignActionArgsActionStart:
		c, err = t.start(ctx, caller, c, args)
	case api.CampaignActionArgsActionDuplicate:
		c, err = store.Result(ctx, t.DB, func(tx *store.Tx) (campaign, error) { return duplicate(ctx, tx, caller, c.ID) })
	default:
		c, err = store.Result(ctx, t.DB, func(tx *store.Tx) (campaign, error) { return act(ctx, tx, caller, c, args.Action) })
	}
	if err != nil {
		return nil, err
	}
	view, err := c.view(caller)
	return api.CampaignAction200JSONResponse{Campaign: view}, err
}

// allowedFrom gives the statuses in which an action can be taken. Restoring and duplicating can be in any.
var allowedFrom = map[api.CampaignActionArgsAction][]api.CampaignStatus{
	api.CampaignActionArgsActionStart:   {api.CampaignStatusDraft},
	api.CampaignActionArgsActionPause:   {api.CampaignStatusScheduled, api.CampaignStatusRunning},
	api.CampaignActionArgsActionResume:  {api.CampaignStatusPaused},
	api.CampaignActionArgsActionStop:    {api.CampaignStatusScheduled, api.CampaignStatusRunning, api.CampaignStatusPaused},
	api.CampaignActionArgsActionArchive: {api.CampaignStatusDraft, api.CampaignStatusCompleted, api.CampaignStatusStopped},
}

func (c campaign) permits(caller *access.Caller, action api.CampaignActionArgsAction) error {
	isHuman := caller.Has(api.PermissionApprove)
	starts, resumes := action == api.CampaignActionArgsActionStart, action == api.CampaignActionArgsActionResume
	humanOverrules := action == api.CampaignActionArgsActionPause && isHuman && c.StatusReason == byAgent
	switch from, limited := allowedFrom[action]; {
	case limited && !slices.Contains(from, c.Status) && !humanOverrules, starts && c.Archived:
		return refusal.New(tools.CampaignTransition, "status", c.Status, "action", action)
	case !isHuman && (starts && caller.Space.RequireApproval || resumes && c.StatusReason != byAgent):
		return refusal.New(tools.Forbidden, "action", action).Worded("campaign")
	case caller.Operator && (starts || resumes):
		return refusal.New(tools.Forbidden).Worded("keyless")
	}
	return nil
}

// start previews without a lock, since that can take seconds, and then makes sure that nothing has changed since.
func (t Tools) start(ctx context.Context, caller *access.Caller, c campaign, args *api.CampaignActionArgs) (campaign, error) {
	startsAt, err := caller.Space.ReadTime("starts_at", args.StartsAt)
	switch {
	case !opt.Value(args.Confirm):
		return c, refusal.Invalid("confirm", "confirm")
	case args.Revision == nil:
		return c, refusal.Invalid("revision", "blank")
	}
	if err := cmp.Or(err, c.permits(caller, args.Action)); err != nil {
		return c, err
	}
	preview, err := t.preview(ctx, caller, c, 0)
	if err != nil {
		return c, err
	}
	return store.Result(ctx, t.DB, func(tx *store.Tx) (campaign, error) {
		c, err := lockAsPreviewed(ctx, tx, caller, c.ID, *args.Revision, preview)
		if err != nil {
			return c, err
		}
		c.StartsAt, c.Approved = new(clock.Later(opt.Value(startsAt), tx.Now())), caller.Has(api.PermissionApprove)
		due := c.due(0, *c.StartsAt, caller.Space)
		if err := tx.RecipientFill(ctx, db.RecipientFillParams{CampaignID: c.ID, AudienceID: c.AudienceID, DueAt: due}); err != nil {
			return c, err
		}
		c.KeyID = caller.Key.ID
		return launch(ctx, tx, caller, c, journal.CampaignStarted)
	})
}

func lockAsPreviewed(ctx context.Context, tx *store.Tx, caller *access.Caller, campaignID id.Campaign, read string, preview api.Preview) (campaign, error) {
	if err := contact.Lock(ctx, tx, caller.Space.ID); err != nil {
		return campaign{}, err
	}
	c, err := lock(ctx, tx, caller, campaignID)
	if err := cmp.Or(err, c.permits(caller, api.CampaignActionArgsActionStart)); err != nil {
		return c, err
	}
	current, err := revision(ctx, tx.Session, caller, c)
	switch {
	case err != nil:
		return c, err
	case current != read || current != preview.Revision:
		return c, refusal.New(tools.CampaignChanged)
	case !preview.Ready:
		return c, refusal.New(tools.CampaignNotReady, "notice", preview.Notice)
	}
	box, err := caller.OpenInbox(ctx, tx.Session, c.InboxID)
	return c, cmp.Or(err, inbox.InGoodStanding(box))
}

// launch sets a campaign going.
func launch(ctx context.Context, tx *store.Tx, caller *access.Caller, c campaign, kind journal.Kind) (campaign, error) {
	if c.Status, c.StatusReason = api.CampaignStatusRunning, ""; c.StartsAt.After(tx.Now()) {
		c.Status = api.CampaignStatusScheduled
	}
	journal.Record(tx, caller.Space, caller.Actor(), c.entry(kind))
	tx.Enqueue(jobs.Campaign{SpaceID: c.SpaceID, CampaignID: c.ID})
	err := c.save(ctx, tx)
	return c, err
}

func act(ctx context.Context, tx *store.Tx, caller *access.Caller, c campaign, action api.CampaignActionArgsAction) (campaign, error) {
	if err := tx.InboxLock(ctx, []id.Inbox{c.InboxID}); err != nil {
		return c, err
	}
	c, err := lock(ctx, tx, caller, c.ID)
	if err := cmp.Or(err, c.permits(caller, action)); err != nil {
		return c, err
	}
	var kind journal.Kind
	switch action {
	case api.CampaignActionArgsActionResume:
		return resume(ctx, tx, caller, c)
	case api.CampaignActionArgsActionPause:
		kind, c.Status, c.StatusReason = journal.CampaignPaused, api.CampaignStatusPaused, byAgent
		if caller.Has(api.PermissionApprove) {
			c.StatusReason = byHuman
		}
		err = outbox.Recall(ctx, tx, c.InboxID)
	case api.CampaignActionArgsActionStop:
		kind, c.Status, c.StatusReason = journal.CampaignStopped, api.CampaignStatusStopped, ""
		err = cancelMail(ctx, tx, caller.Space, caller.Actor(), c)
	case api.CampaignActionArgsActionArchive:
		kind, c.Archived = journal.CampaignArchived, true
	case api.CampaignActionArgsActionRestore:
		kind, c.Archived = journal.CampaignRestored, false
	}
	journal.Record(tx, caller.Space, caller.Actor(), c.entry(kind))
	err = cmp.Or(err, c.save(ctx, tx))
	return c, err
}

// resume keeps a campaign under its key. If that has ended during the pause, only a human can take it on.
func resume(ctx context.Context, tx *store.Tx, caller *access.Caller, c campaign) (campaign, error) {
	_, err := tx.KeyGet(ctx, db.KeyGetParams{ID: c.KeyID, Now: tx.Now()})
	switch {
	case store.Missing(err) && caller.Has(api.PermissionApprove):
		c.KeyID, err = caller.Key.ID, nil
	case store.Missing(err):
		err = refusal.New(tools.Forbidden, "action", api.CampaignActionArgsActionResume).Worded("campaign")
	}
	if err != nil {
		return c, err
	}
	c, err = launch(ctx, tx, caller, c, journal.CampaignResumed)
	return c, cmp.Or(err, outbox.Reconsider(ctx, tx, c.InboxID))
}

func duplicate(ctx context.Context, tx *store.Tx, caller *access.Caller, campaignID id.Campaign) (campaign, error) {
	lockErr := contact.Lock(ctx, tx, caller.Space.ID) // its audience stays until the copy names it
	c, err := open(ctx, tx.Session, caller, campaignID)
	if err := cmp.Or(lockErr, err); err != nil {
		return c, err
	}
	twin, err := blank(ctx, tx, caller.Space)
	if err != nil {
		return twin, err
	}
	twin.Name, twin.InboxID, twin.AudienceID, twin.FromAddress, twin.ReplyTo = c.Name, c.InboxID, c.AudienceID, c.FromAddress, c.ReplyTo
	twin.Steps, twin.steps = c.Steps, c.steps
	journal.Record(tx, caller.Space, caller.Actor(), twin.entry(journal.CampaignSaved))
	err = twin.save(ctx, tx)
	return twin, err
}

func cancelMail(ctx context.Context, tx *store.Tx, space access.Space, by access.Actor, c campaign) error {
	_, err := outbox.Cancel(ctx, tx, space, by, outbox.Waiting{InboxIDs: []id.Inbox{c.InboxID}, CampaignID: c.ID}, outbox.CodeSequenceEnded)
	return cmp.Or(err, outbox.Reconsider(ctx, tx, c.InboxID)) // one that may have left cannot be cancelled, and must not stay held
}

// StopAll stops a locked inbox's campaigns, for its deletion.
func StopAll(ctx context.Context, tx *store.Tx, box access.Inbox) error {
	return tx.CampaignStopByInbox(ctx, db.CampaignStopByInboxParams{InboxID: box.ID, Reason: senderGone})
}

// Forget takes an address out of all of a space's campaigns, and cancels what they had waiting for it.
func Forget(ctx context.Context, tx *store.Tx, caller *access.Caller, email string) error {
	if err := cancelMailTo(ctx, tx, caller.Space, caller.Actor(), email); err != nil {
		return err
	}
	return tx.RecipientForget(ctx, db.RecipientForgetParams{SpaceID: caller.Space.ID, Email: email})
}

// LeaveOut is Forget, but the person stays in the campaigns' results.
func (t Tools) LeaveOut(ctx context.Context, job jobs.CampaignExit) error {
	return access.IgnoreNotFound(t.DB.InTx(ctx, func(tx *store.Tx) error {
		space, err := access.OpenSpace(ctx, tx.Session, job.SpaceID)
		if err == nil {
			err = cancelMailTo(ctx, tx, space, access.Server(), address.Untagged(job.Email))
		}
		if err != nil {
			return err
		}
		return tx.RecipientEnd(ctx, db.RecipientEndParams{SpaceID: space.ID, Email: job.Email})
	}))
}

// cancelMailTo locks the space's inboxes, and cancels what its campaigns have waiting for an address.
func cancelMailTo(ctx context.Context, tx *store.Tx, space access.Space, by access.Actor, email string) error {
	boxes, err := space.LockInboxes(ctx, tx)
	if err != nil {
		return err
	}
	_, err = outbox.Cancel(ctx, tx, space, by, outbox.Waiting{InboxIDs: access.IDs(boxes), Target: email, OnlyCampaigns: true}, outbox.CodeSequenceEnded)
	return err
}
