package campaign

import (
	"context"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/cursor"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// GetCampaign implements get_campaign.
func (t Tools) GetCampaign(ctx context.Context, req api.GetCampaignRequestObject) (api.GetCampaignResponseObject, error) {
	caller := access.From(ctx)
	results, err := t.results(ctx, caller, req.Body.CampaignID)
	if err != nil {
		return nil, err
	}
	history, err := t.history(ctx, caller, req.Body)
	return api.GetCampaign200JSONResponse{Campaign: results.Campaign, Metrics: results.Metrics, History: history}, err
}

// CampaignMetrics implements campaign_metrics.
func (t Tools) CampaignMetrics(ctx context.Context, req api.CampaignMetricsRequestObject) (api.CampaignMetricsResponseObject, error) {
	results, err := t.results(ctx, access.From(ctx), req.Body.CampaignID)
	return api.CampaignMetrics200JSONResponse(results), err
}

// CampaignHistory implements campaign_history.
func (t Tools) CampaignHistory(ctx context.Context, req api.CampaignHistoryRequestObject) (api.CampaignHistoryResponseObject, error) {
	caller := access.From(ctx)
	if _, err := open(ctx, t.DB.Session, caller, req.Body.CampaignID); err != nil {
		return nil, err
	}
	history, err := t.history(ctx, caller, req.Body)
	return api.CampaignHistory200JSONResponse(history), err
}

func (t Tools) history(ctx context.Context, caller *access.Caller, args *api.CampaignArgs) (api.SendPage, error) {
	offset := opt.Value(args.Offset)
	rows, err := t.DB.SendList(ctx, db.SendListParams{CampaignID: args.CampaignID, Skip: offset, PageSize: pageSize + 1})
	rows, next := cursor.Offset(rows, offset, pageSize)
	history := api.SendPage{Items: make([]api.CampaignSend, len(rows)), NextOffset: next}
	for i, row := range rows {
		history.Items[i] = api.CampaignSend{
			Email: row.Email, Step: row.Step, Variant: row.Variant, Status: row.Status, Delivery: opt.NonZero(row.StatusCode),
			SentAt: caller.Space.InstantOrNil(row.SentAt), ThreadID: row.ThreadID, MessageID: row.MessageID,
		}
	}
	return history, err
}

func (t Tools) results(ctx context.Context, caller *access.Caller, campaignID id.Campaign) (api.CampaignMetricsResult, error) {
	var result api.CampaignMetricsResult
	c, err := open(ctx, t.DB.Session, caller, campaignID)
	if err != nil {
		return result, err
	}
	rows, err := t.DB.SendFigures(ctx, db.SendFiguresParams{CampaignID: c.ID, ReplyTo: c.ReplyTo})
	if err != nil {
		return result, err
	}
	metrics := api.CampaignMetrics{History: map[string]any{}, Note: caller.Say("campaign.note")}
	for i, step := range c.steps {
		for j := range step.Variants {
			variant := api.VariantFigures{Step: i + 1, Variant: j + 1}
			for _, row := range rows {
				if row.Step == variant.Step && row.Variant == variant.Variant {
					addFigures(&variant.Figures, row)
					addFigures(&metrics.Live, row)
				}
			}
			metrics.Variants = append(metrics.Variants, variant)
		}
	}
	if metrics.Recipients, err = t.recipients(ctx, c); err != nil {
		return result, err
	}
	result.Metrics = metrics
	result.Campaign, err = c.view(caller)
	return result, err
}

func addFigures(sum *api.Figures, row db.SendFiguresRow) {
	sum.Queued += row.Queued
	sum.Sent += row.Sent
	sum.Delivered += row.Delivered
	sum.Bounced += row.Bounced
	sum.Errors += row.Errors
	sum.Replies += row.Replies
	sum.Unsubscribes += row.Unsubscribes
}

func (t Tools) recipients(ctx context.Context, c campaign) (api.RecipientFigures, error) {
	rows, err := t.DB.RecipientCount(ctx, c.ID)
	var figures api.RecipientFigures
	for _, row := range rows {
		switch figures.Total += row.Count; {
		case row.State == finished:
			figures.Finished += row.Count
		case row.State == skipped || c.Status == api.CampaignStatusStopped:
			figures.Skipped += row.Count
		default:
			figures.Waiting += row.Count
		}
	}
	return figures, err
}
