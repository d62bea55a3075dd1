package webhook

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/fair"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
)

const (
	slowPost    = 2 * time.Second
	slowFor     = time.Minute // after a space's last slow post
	slowWorkers = 64          // half of the queue's
)

// ConfineSlow keeps the spaces whose endpoints answer slowly to a part of the workers, so that their backlog does not
// delay everyone's events. A delivery that finds no room is put off, which does not count as an attempt.
func ConfineSlow(work func(context.Context, jobs.Webhook) error) func(context.Context, jobs.Webhook) error {
	slow, workers := &slowSpaces{until: map[id.Space]time.Time{}}, fair.NewBudget[id.Space](slowWorkers)
	return func(ctx context.Context, job jobs.Webhook) error {
		if slow.has(job.SpaceID) {
			if workers.TryTake(job.SpaceID, 1) != nil {
				return jobs.Snooze(postTimeout)
			}
			defer workers.Give(job.SpaceID, 1)
		}
		start := time.Now()
		err := work(ctx, job)
		if time.Since(start) >= slowPost {
			slow.add(job.SpaceID)
		}
		return err
	}
}

type slowSpaces struct {
	mu    sync.Mutex
	until map[id.Space]time.Time
}

func (s *slowSpaces) has(space id.Space) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Now().Before(s.until[space])
}

func (s *slowSpaces) add(space id.Space) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(s.until, func(_ id.Space, until time.Time) bool { return until.Before(now) })
	s.until[space] = now.Add(slowFor)
}
