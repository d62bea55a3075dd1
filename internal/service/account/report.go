package account

import (
	"context"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/inbox"
	"github.com/facteur-mail/facteur/internal/service/outbox"
	"github.com/facteur-mail/facteur/internal/service/space"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const pendingShown = 5

// ActivityReport implements activity_report.
func (t Tools) ActivityReport(ctx context.Context, req api.ActivityReportRequestObject) (api.ActivityReportResponseObject, error) {
	caller, q := access.From(ctx), t.DB.Session
	s := caller.Space
	boxes, err := caller.OpenInboxes(ctx, q, req.Body.InboxID) // a deleted inbox's sends still happened
	if err != nil {
		return nil, err
	}
	policy := space.Pacing(t.Config, s)
	r := api.ActivityReport200JSONResponse{
		Now: s.Instant(q.Now()), Key: caller.CallingKey(), Verified: s.Verified(), RequireApproval: s.RequireApproval,
		SendWindow: space.WindowText(caller, policy),
	}
	if r.Tenant, err = inbox.Tenant(ctx, q, t.Config, s); err != nil {
		return nil, err
	}
	if r.Billing, err = space.PlanSummary(ctx, q, t.Config, s); err != nil {
		return nil, err
	}
	if r.Inboxes, err = inbox.Views(ctx, q, t.Config, caller, access.Live(boxes)...); err != nil {
		return nil, err
	}
	if r.Pending, err = t.pending(ctx, caller, boxes, r.Inboxes); err != nil {
		return nil, err
	}
	days := map[api.PeriodKind]int{api.PeriodKindToday: 1, api.PeriodKindWeek: 7}[*req.Body.Period]
	if r.ByDay, err = t.byDay(ctx, s, policy, boxes, days); err != nil {
		return nil, err
	}
	r.Period = api.Period{Kind: *req.Body.Period, From: r.ByDay[0].Date, To: r.ByDay[days-1].Date}
	r.Totals = total(r.ByDay, r.Inboxes)
	return r, nil
}

func (t Tools) pending(ctx context.Context, caller *access.Caller, boxes []access.Inbox, live []api.Inbox) (api.Pending, error) {
	q := t.DB.Session
	p := api.Pending{SuspendedInboxes: []api.SuspendedInbox{}}
	for _, box := range live {
		p.Drafts.Count += box.Drafts
		if box.Status == api.InboxStateSuspended {
			p.SuspendedInboxes = append(p.SuspendedInboxes, api.SuspendedInbox{
				ID: box.ID, Address: box.Address, StatusReason: box.StatusReason, SuspendedAt: *box.StatusChangedAt,
			})
		}
	}
	var err error
	if p.Drafts.Items, err = newestDrafts(ctx, q, caller, boxes); err != nil {
		return p, err
	}
	if caller.Has(api.PermissionRead) || caller.Has(api.PermissionManageInboxes) {
		domains, err := t.Domains.Pending(ctx, caller)
		if p.Domains = &domains; err != nil {
			return p, err
		}
	}
	if !caller.Has(api.PermissionRead) {
		return p, nil
	}
	p.Replies = &api.PendingReplies{}
	if p.Replies.Count, p.Replies.Items, err = thread.Unanswered(ctx, q, caller.Space, boxes, pendingShown); err != nil {
		return p, err
	}
	escalated, err := thread.Escalated(ctx, q, caller.Space, boxes, pendingShown)
	p.Escalations = &escalated
	return p, err
}

func newestDrafts(ctx context.Context, q store.Session, caller *access.Caller, boxes []access.Inbox) ([]api.DraftSummary, error) {
	drafts, _, err := outbox.NewestDrafts(ctx, q, boxes, nil, pendingShown)
	if err != nil {
		return nil, err
	}
	rows, err := q.MessageSummaries(ctx, drafts)
	summaries := make([]api.DraftSummary, len(rows))
	for i, m := range rows {
		summaries[i] = api.DraftSummary{
			ID: m.ID, InboxID: m.InboxID, To: m.ToAddress, ToName: opt.NonZero(m.ToName), Subject: m.Subject,
			IsReply: m.Position > 1, CreatedAt: caller.Space.Instant(m.CreatedAt),
		}
	}
	return summaries, err
}
