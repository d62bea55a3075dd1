package policy

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/pacing"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/space"
)

// The loop breaker counts exchanges over this span.
const loopSpan = time.Hour

func (j *judge) duplicate(ctx context.Context) error {
	if j.Lane != pacing.Cold || j.Thread.MessageCount > 0 {
		return nil
	}
	strangers := slices.DeleteFunc(j.Letter.Recipients(), func(recipient string) bool { return j.lanes[recipient] != pacing.Cold })
	refused, err := duplicates(ctx, j.tx.Session, j.figures, j.Box, strangers)
	return cmp.Or(firstRefusal(strangers, refused), err)
}

// backlog leaves a day's answers some room of their own, so that a full queue of cold mail silences nobody.
func (j *judge) backlog(ctx context.Context) error {
	if j.figures.Off {
		return nil
	}
	limit := j.figures.Backlog * j.figures.DailyMax()
	if !j.Lane.Paced() {
		limit += j.figures.Answers
	}
	tallies, err := space.Tallies(ctx, j.tx.Session, j.Box.ID)
	if tally := tallies[j.Box.ID]; tally.Drafts+tally.Queued >= limit {
		return refusal.New(tools.QueueFull, "limit", limit).After(time.Duration(max(j.figures.SpacingMinutes, 1)) * time.Minute)
	}
	return err
}

func (j *judge) keyCap(ctx context.Context) error {
	limit := j.Caller.Key.DailyCap
	if limit == nil {
		return nil
	}
	if err := j.lockCounts(ctx); err != nil {
		return err
	}
	space, now := j.Box.Space, j.tx.Now()
	created, err := j.tx.OutboxCountByAuthor(ctx, db.OutboxCountByAuthorParams{AuthorID: j.Caller.Key.ID, Since: clock.Midnight(now, 0, space.Zone())})
	if created >= *limit {
		tomorrow := clock.Midnight(now, 1, space.Zone())
		return refusal.New(tools.KeyDailyCap, "limit", *limit, "at", space.Instant(tomorrow)).After(tomorrow.Sub(now))
	}
	return err
}

func (j *judge) trial(ctx context.Context) error {
	s := j.Box.Space
	if !j.Lane.Paced() || address.Domain(j.Letter.From.Address) != j.cfg.Domain || !space.TrialLimits(j.cfg, s).Applies {
		return nil
	}
	if err := j.lockCounts(ctx); err != nil {
		return err
	}
	trial, err := space.TrialOf(ctx, j.tx.Session, j.cfg, s)
	if trial == nil {
		return err
	}
	j.Trial = true
	if len(trial.Recipients) >= trial.Limit() && !slices.Contains(trial.Recipients, j.Letter.To.Address) {
		reopens := trial.StageEnds()
		return refusal.New(tools.TrialLimit, "limit", trial.Limit(), "at", s.Instant(reopens)).After(reopens.Sub(j.tx.Now()))
	}
	return nil
}

// paid lets a space without a plan draft, and write to itself.
func (j *judge) paid(ctx context.Context) error {
	if j.Lane == pacing.Own || !space.NeedsPlan(j.cfg, j.Box.Space) {
		return nil
	}
	if j.Hold == api.RuleNone {
		if err := space.RequirePlan(ctx, j.tx.Session, j.cfg, j.Box.Space); err != nil {
			return err
		}
	}
	if j.Lane == pacing.Cold && address.Domain(j.Letter.From.Address) == j.cfg.Domain {
		return refusal.New(tools.OwnDomainRequired, "domain", j.cfg.Domain)
	}
	return nil
}

// lockCounts is for the limits that span a space's inboxes, which one inbox's lock does not cover.
func (j *judge) lockCounts(ctx context.Context) error {
	return j.tx.NameLock(ctx, "sends "+j.Box.SpaceID.String())
}

// looping reports whether the inbox is trading mail faster than people do. It counts by thread, since a machine's
// address can change each time, and by correspondent, since it can start a new thread each time.
func (j *judge) looping(ctx context.Context) (bool, error) {
	since := j.tx.Now().Add(-loopSpan)
	if j.Thread.MessageCount >= j.figures.ThreadLoop {
		written, err := j.tx.MessageNthLatestWritten(ctx, db.MessageNthLatestWrittenParams{ThreadID: j.Thread.ID, Nth: j.figures.ThreadLoop})
		if err != nil && !store.Missing(err) {
			return false, err
		}
		if written.After(since) {
			return true, nil
		}
	}
	exchanges := func(with string) (db.MessageCountExchangesRow, error) {
		return j.tx.MessageCountExchanges(ctx, db.MessageCountExchangesParams{
			InboxID: j.Box.ID, Correspondent: address.Untagged(with), Since: since, Most: j.figures.ContactLoop,
		})
	}
	counts, err := exchanges(j.Letter.To.Address)
	if err != nil || counts.Written < j.figures.ContactLoop {
		return false, err
	}
	if counts.Heard < j.figures.ContactLoop { // it may write from one address, and be answered at its Reply-To
		counts, err = exchanges(j.Thread.Counterpart)
	}
	return counts.Heard >= j.figures.ContactLoop, err
}
