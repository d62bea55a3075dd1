package account

import (
	"context"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/pacing"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/space"
)

// byDay counts the last days from the journal, oldest first.
func (t Tools) byDay(ctx context.Context, s access.Space, policy pacing.Policy, boxes []access.Inbox, days int) ([]api.DayTotals, error) {
	tallies, err := space.Tallies(ctx, t.DB.Session, access.IDs(boxes)...)
	if err != nil {
		return nil, err
	}
	now := t.DB.Now()
	totals := make([]api.DayTotals, days)
	for i := range totals {
		start, end := clock.Midnight(now, i+1-days, s.Zone()), clock.Midnight(now, i+2-days, s.Zone())
		day := &totals[i]
		day.Date = start.Format(time.DateOnly)
		for _, box := range access.Live(boxes) {
			switch {
			case !box.CreatedAt.Before(end):
			case policy.Off:
				day.Quota = space.Unlimited
			case policy.Window.HoursOn(start) != 0:
				day.Quota += policy.Quota(tallies[box.ID].History, start)
			}
		}
		counts, err := t.DB.EventCount(ctx, db.EventCountParams{SpaceID: s.ID, InboxIDs: access.IDs(boxes), Since: start, Until: end})
		if err != nil {
			return nil, err
		}
		for _, row := range counts {
			if counter := counterOf(day, journal.Kind(row.Kind), pacing.Lane(row.Lane)); counter != nil {
				*counter += row.Count
			}
		}
	}
	return totals, nil
}

func counterOf(day *api.DayTotals, kind journal.Kind, lane pacing.Lane) *int {
	switch {
	case lane.Paced():
		return &day.Sent
	case lane == pacing.Answer:
		return &day.Answers
	}
	return map[journal.Kind]*int{
		journal.ThreadReplied: &day.Replies, journal.MessageBounced: &day.Bounces,
		journal.MessageUnsubscribed: &day.Unsubscribes, journal.MessageComplained: &day.Complaints,
	}[kind]
}

func total(days []api.DayTotals, boxes []api.Inbox) api.Totals {
	var sum api.Totals
	for _, day := range days {
		sum.Sent += day.Sent
		sum.Answers += day.Answers
		sum.Quota = min(sum.Quota+day.Quota, space.Unlimited)
		sum.Replies += day.Replies
		sum.Bounces += day.Bounces
		sum.Unsubscribes += day.Unsubscribes
		sum.Complaints += day.Complaints
	}
	for _, box := range boxes {
		sum.Queued += box.Queued
	}
	return sum
}
