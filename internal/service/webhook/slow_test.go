package webhook_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/service/webhook"
)

func TestASlowEndpointIsKeptToAPartOfTheWorkers(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		slow, quick := id.New[id.Space](), id.New[id.Space]()
		takes := map[id.Space]time.Duration{slow: 10 * time.Second, quick: time.Second}
		work := webhook.ConfineSlow(func(_ context.Context, job jobs.Webhook) error {
			time.Sleep(takes[job.SpaceID])
			return nil
		})
		check := func(what string, space id.Space, want int32) {
			var (
				burst  sync.WaitGroup
				posted atomic.Int32
			)
			for range 128 {
				burst.Go(func() {
					if work(t.Context(), jobs.Webhook{SpaceID: space}) == nil {
						posted.Add(1)
					}
				})
			}
			if burst.Wait(); posted.Load() != want {
				t.Errorf("%s: %d posts at once, want %d", what, posted.Load(), want)
			}
		}
		check("not yet known to be slow", slow, 128)
		check("known", slow, 32)
		check("another space", quick, 128)
		time.Sleep(time.Minute)
		check("a minute later", slow, 128)
	})
}
