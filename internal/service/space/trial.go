package space

import (
	"context"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// The trial's stages, counted from a space's first cold message. Each has its figure in config.Pacing.Trial.
var stages = []struct {
	name api.TrialWindow
	ends time.Duration
}{{api.TrialWindowFirstHour, time.Hour}, {api.TrialWindowFirstDay, clock.Day}, {api.TrialWindowFirstWeek, 7 * clock.Day}}

// Trial is where a space stands with the limits on a newcomer to the shared domain.
type Trial struct {
	Recipients []string
	limits     []int
	started    time.Time // zero before the first cold message
	stage      int
}

// TrialLimits returns the limits that a space starts under.
func TrialLimits(cfg *config.Config, space access.Space) api.TrialLimits {
	figures := PacingFloor(cfg, space)
	return api.TrialLimits{
		Applies:   !figures.Off && space.Origin == access.SignedUp && !cfg.SellsPlans(),
		FirstHour: figures.Trial[0], FirstDay: figures.Trial[1], FirstWeek: figures.Trial[2],
	}
}

// TrialOf returns a space's trial, or nil if it has none or it is over.
func TrialOf(ctx context.Context, q store.Session, cfg *config.Config, space access.Space) (*Trial, error) {
	if !TrialLimits(cfg, space).Applies {
		return nil, nil
	}
	rows, err := q.OutboxTrialRecipients(ctx, space.ID)
	if err != nil {
		return nil, err
	}
	trial := &Trial{limits: PacingFloor(cfg, space).Trial}
	if len(rows) == 0 {
		return trial, nil
	}
	trial.started = rows[0].FirstAt
	for _, row := range rows {
		trial.Recipients = append(trial.Recipients, row.Recipient)
	}
	for ; trial.stage < len(stages); trial.stage++ {
		if q.Now().Before(trial.StageEnds()) {
			return trial, nil
		}
	}
	return nil, nil
}

// Limit is how many distinct recipients the current stage allows.
func (t *Trial) Limit() int { return t.limits[t.stage] }

// StageEnds is when the limit rises, once the trial has started.
func (t *Trial) StageEnds() time.Time { return t.started.Add(stages[t.stage].ends) }

// View returns the trial as results show it.
func (t *Trial) View(space access.Space) *api.Trial {
	if t == nil {
		return nil
	}
	view := &api.Trial{Limit: t.Limit(), Used: len(t.Recipients), Window: stages[t.stage].name}
	if next := t.stage + 1; next < len(stages) {
		view.NextLimit = &t.limits[next]
	}
	if !t.started.IsZero() {
		view.NextAt = new(space.Instant(t.StageEnds()))
	}
	return view
}
