package account

import (
	"context"
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/notice"
	"github.com/facteur-mail/facteur/internal/service/outbox"
	"github.com/facteur-mail/facteur/internal/service/space"
	"github.com/facteur-mail/facteur/internal/service/webhook"
)

// GetSettings implements get_settings.
func (t Tools) GetSettings(ctx context.Context, _ api.GetSettingsRequestObject) (api.GetSettingsResponseObject, error) {
	caller := access.From(ctx)
	view, err := t.view(ctx, t.DB.Session, caller, caller.Space)
	return api.GetSettings200JSONResponse(view), err
}

// UpdateSettings implements update_settings.
func (t Tools) UpdateSettings(ctx context.Context, req api.UpdateSettingsRequestObject) (api.UpdateSettingsResponseObject, error) {
	caller := access.From(ctx)
	if err := space.Unmanaged(caller); err != nil {
		return nil, err
	}
	result, err := store.Result(ctx, t.DB, func(tx *store.Tx) (api.Settings, error) {
		before, err := access.LockSpace(ctx, tx, caller.Space.ID)
		if err != nil {
			return api.Settings{}, err
		}
		after, changed, err := edit(t.Config, before, req.Body)
		if err != nil {
			return api.Settings{}, err
		}
		if typed := req.Body.Colleagues; typed != nil {
			colleagues, err := readColleagues(ctx, tx.Session, t.Config, before, *typed)
			if err != nil {
				return api.Settings{}, err
			}
			if !slices.Equal(colleagues, before.Colleagues) {
				after.Colleagues, changed = opt.List(colleagues), append(changed, "colleagues")
			}
		}
		result, err := t.view(ctx, tx.Session, caller, after)
		if err != nil || len(changed) == 0 {
			return result, err
		}
		result.Changed = changed
		if err := ApplySettings(ctx, tx, after, caller.Actor(), journal.Entry{Kind: journal.SettingsChanged, Detail: strings.Join(changed, ", ")}); err != nil {
			return api.Settings{}, err
		}
		if loosens(t.Config, before, after) {
			notice.Tell(tx, after, "loosened", "settings", strings.Join(changed, ", "), "by", caller.Key.Name)
		}
		return result, nil
	})
	return api.UpdateSettings200JSONResponse(result), err
}

// ApplySettings stores a locked space whose rules have changed, and has its waiting mail follow them.
func ApplySettings(ctx context.Context, tx *store.Tx, s access.Space, by access.Actor, entry journal.Entry) error {
	if err := space.Save(ctx, tx, s); err != nil {
		return err
	}
	journal.Record(tx, s, by, entry)
	boxes, err := s.LockInboxes(ctx, tx)
	if err != nil {
		return err
	}
	return follow(ctx, tx, s.Paused, access.IDs(boxes)...)
}

// follow makes locked inboxes' mail follow a change: at once, if the change is a pause.
func follow(ctx context.Context, tx *store.Tx, paused bool, inboxes ...id.Inbox) error {
	if paused {
		return outbox.Recall(ctx, tx, inboxes...)
	}
	return outbox.Reconsider(ctx, tx, inboxes...)
}

func loosens(cfg *config.Config, before, after access.Space) bool {
	was, is := space.Pacing(cfg, before), space.Pacing(cfg, after)
	return before.RequireApproval && !after.RequireApproval || is.SpacingMinutes < was.SpacingMinutes ||
		is.DedupDays < was.DedupDays || is.Window.Widens(was.Window) || after.Timezone != before.Timezone ||
		after.AllowFirstMessageExtras && !before.AllowFirstMessageExtras || before.HoldAfterFlaggedMail && !after.HoldAfterFlaggedMail ||
		slices.ContainsFunc(after.Colleagues, func(party string) bool { return !slices.Contains(before.Colleagues, party) })
}

func (t Tools) view(ctx context.Context, q store.Session, caller *access.Caller, s access.Space) (api.Settings, error) {
	hook, err := webhook.Summary(ctx, q, caller)
	policy := space.Pacing(t.Config, s)
	view := api.Settings{
		Space: api.SpaceSummary{
			ID: s.ID, Name: s.Name, Verified: s.Verified(), Managed: s.Origin == access.Managed, ClosesAt: s.InstantOrNil(s.ClosesAt),
		},
		Language: s.Language, Timezone: s.Timezone, HolidayCountry: opt.NonZero(s.HolidayCountry),
		SendWindow: api.SendWindow{
			Text: space.WindowText(caller, policy), Weekdays: s.Weekdays, Saturday: s.Saturday, Sunday: s.Sunday,
			Days: append(slices.Repeat([]string{s.Weekdays}, 5), s.Saturday, s.Sunday), SkipHolidays: s.SkipHolidays, NoSendDays: s.NoSendDays,
		},
		SpacingMinutes: policy.SpacingMinutes, DedupDays: policy.DedupDays, RequireApproval: s.RequireApproval, PostalAddress: s.PostalAddress,
		Limits:                  api.Limits{Paced: !policy.Off, DailyMax: policy.DailyMax(), WarmupSteps: policy.Warmup},
		AllowFirstMessageExtras: s.AllowFirstMessageExtras, HoldAfterFlaggedMail: s.HoldAfterFlaggedMail, Colleagues: s.Colleagues,
		Webhook: hook, Changed: []string{},
	}
	if policy.Off {
		view.Limits.DailyMax = space.Unlimited
	}
	return view, err
}
