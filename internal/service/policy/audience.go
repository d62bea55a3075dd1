package policy

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/pacing"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/space"
)

// Unreachable returns the refusal that a first message would get, for each of many recipients who would get one.
func Unreachable(ctx context.Context, q store.Session, cfg *config.Config, box access.Inbox, recipients []string) (map[string]*refusal.Error, error) {
	refused, err := duplicates(ctx, q, space.Pacing(cfg, box.Space), box, recipients)
	if err != nil {
		return nil, err
	}
	blocked, err := Blocked(ctx, q, box, id.Thread{}, recipients)
	maps.Copy(refused, blocked)
	return refused, err
}

// duplicates returns the refusal for each recipient to whom the inbox has lately sent a first message.
func duplicates(ctx context.Context, q store.Session, figures pacing.Policy, box access.Inbox, recipients []string) (map[string]*refusal.Error, error) {
	refused := map[string]*refusal.Error{}
	if figures.Off {
		return refused, nil
	}
	mailboxes := make([]string, len(recipients))
	for i, recipient := range recipients {
		mailboxes[i] = address.Untagged(recipient)
	}
	rows, err := q.MessageFirstTo(ctx, db.MessageFirstToParams{
		InboxID: box.ID, Correspondents: mailboxes, Since: q.Now().Add(-time.Duration(figures.DedupDays) * clock.Day),
	})
	for _, row := range rows {
		recipient := recipients[row.Place-1]
		refused[recipient] = refusal.New(tools.DuplicateRecipient, "address", recipient, "days", figures.DedupDays, "thread", row.ThreadID)
	}
	return refused, err
}

// Headroom is how many more messages can leave, and the rule or the refusal that the next would wait for.
type Headroom struct {
	Messages int
	Limit    string
}

// RoomToday returns the room that a caller's campaign would have today for its first messages.
func RoomToday(ctx context.Context, q store.Session, cfg *config.Config, caller *access.Caller, box access.Inbox, sender string) (Headroom, error) {
	account, err := space.PlanOf(ctx, q, cfg, box.Space)
	if err != nil {
		return Headroom{}, err
	}
	rule, err := HaltedUnder(ctx, q, account, box, db.Outbox{Sender: sender})
	if err != nil || rule != api.RuleNone {
		return Headroom{Limit: string(rule)}, err
	}
	paced, pacedErr := pacedRoom(ctx, q, space.Pacing(cfg, box.Space), box)
	allowance, capErr := CampaignAllowance(ctx, q, caller)
	rooms := []Headroom{paced, {allowance, string(tools.KeyDailyCap)}}
	trial, err := space.TrialOf(ctx, q, cfg, box.Space)
	if trial != nil && address.Domain(sender) == cfg.Domain {
		rooms = append(rooms, Headroom{trial.Limit() - len(trial.Recipients), string(tools.TrialLimit)})
	}
	if account.Standing == api.StandingPaid {
		rooms = append(rooms, Headroom{account.Current.Emails - account.Emails, string(api.RuleMonthlyVolume)})
		if address.Domain(sender) == cfg.Domain {
			rooms = append(rooms, Headroom{0, string(tools.OwnDomainRequired)})
		}
	}
	return slices.MinFunc(rooms, func(a, b Headroom) int { return cmp.Compare(a.Messages, b.Messages) }), cmp.Or(pacedErr, capErr, err)
}

func pacedRoom(ctx context.Context, q store.Session, figures pacing.Policy, box access.Inbox) (Headroom, error) {
	if figures.Off {
		return Headroom{Messages: math.MaxInt}, nil
	}
	tallies, err := space.Tallies(ctx, q, box.ID)
	history, now := tallies[box.ID].History, q.Now()
	tomorrow := clock.Midnight(now, 1, box.Space.Zone())
	for room := 0; ; room++ {
		slot := figures.Next(history, pacing.Cold, time.Time{}, now)
		if slot.At.IsZero() || !slot.At.Before(tomorrow) {
			return Headroom{room - tallies[box.ID].Queued, string(slot.Rule)}, err
		}
		history = figures.After(history, pacing.Waiting{Lane: pacing.Cold}, slot.At)
	}
}

// CampaignAllowance returns how many more messages campaigns may write today in a caller's name. They leave a tenth
// of its key's daily cap, or the key could not answer the replies that they bring.
func CampaignAllowance(ctx context.Context, q store.Session, caller *access.Caller) (int, error) {
	limit := caller.Key.DailyCap
	if limit == nil {
		return math.MaxInt, nil
	}
	created, err := q.OutboxCountByAuthor(ctx, db.OutboxCountByAuthorParams{AuthorID: caller.Key.ID, Since: clock.Midnight(q.Now(), 0, caller.Space.Zone())})
	return *limit - *limit/10 - created, err
}

// SequenceEnded reports whether a campaign's later steps in a thread are no longer wanted.
func SequenceEnded(ctx context.Context, q store.Session, thread id.Thread) (bool, error) {
	return q.CampaignSequenceEnded(ctx, thread)
}
