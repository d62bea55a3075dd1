package space

import (
	"context"

	"github.com/facteur-mail/facteur/internal/mail/pacing"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// Unlimited stands for an allowance while pacing is off, since the contract wants a number.
const Unlimited = 1_000_000_000

// PacingFloor returns the operator's figures for a space, which its human can only tighten.
func PacingFloor(cfg *config.Config, space access.Space) config.Pacing {
	figures, err := cfg.Pacing.With(space.Pacing)
	if err != nil { // it was checked when set
		return cfg.Pacing
	}
	return figures
}

// InboxCap returns how many inboxes a space may have without a plan.
func InboxCap(cfg *config.Config, space access.Space) int {
	if figures := PacingFloor(cfg, space); !figures.Off {
		return figures.Inboxes
	}
	return Unlimited
}

// Pacing returns the figures and the window that apply to a space.
func Pacing(cfg *config.Config, space access.Space) pacing.Policy {
	policy := pacing.Policy{Pacing: PacingFloor(cfg, space), Window: Window(space)}
	policy.SpacingMinutes = max(policy.SpacingMinutes, space.SpacingMinutes)
	policy.DedupDays = max(policy.DedupDays, space.DedupDays)
	return policy
}

// Window returns when a space's cold mail may leave.
func Window(space access.Space) pacing.Window {
	hours := func(schedule string) pacing.Hours {
		hours, _ := pacing.ParseHours(schedule) // it was checked when set
		return hours
	}
	window := pacing.Window{
		Zone: space.Zone(), Weekdays: hours(space.Weekdays), Saturday: hours(space.Saturday), Sunday: hours(space.Sunday),
		DaysOff: space.NoSendDays,
	}
	if space.SkipHolidays {
		window.HolidayCountry = space.HolidayCountry
	}
	return window
}

// WindowText words a policy's window.
func WindowText(caller *access.Caller, policy pacing.Policy) string {
	if policy.Off {
		return caller.Say("window.always")
	}
	return text.Render(caller.Language, "window.schedule", policy.Window)
}

// Tally is what an inbox has waiting and what it has sent.
type Tally struct {
	Drafts, Queued int
	History        pacing.History
}

// Tallies returns the inboxes' tallies. One that never wrote has the zero Tally.
func Tallies(ctx context.Context, q store.Session, inboxes ...id.Inbox) (map[id.Inbox]Tally, error) {
	rows, err := q.OutboxTallyList(ctx, inboxes)
	tallies := make(map[id.Inbox]Tally, len(rows))
	for _, row := range rows {
		tallies[row.InboxID] = Tally{Drafts: row.Drafts, Queued: row.Queued, History: pacing.History{
			First: opt.Value(row.FirstSentAt), Last: opt.Value(row.LastSentAt), LastPaced: opt.Value(row.LastPacedAt),
			Paced: row.PacedThatDay, Answers: row.AnswersThatDay,
		}}
	}
	return tallies, err
}
