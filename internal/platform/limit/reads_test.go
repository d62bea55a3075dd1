package limit_test

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/fair"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
)

func TestALargeReadWaitsOnlyForThoseOfItsOwnParty(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const large = 100 << 20
		reads, busy, quiet := limit.NewReads(), id.New[id.Space](), id.New[id.Space]()
		read := func(space id.Space, admitted bool) (context.Context, func()) {
			t.Helper()
			ctx, end := reads.Begin(fair.For(t.Context(), fair.Party{Space: space}))
			if err := limit.AdmitRead(ctx, large); (err == nil) != admitted || err != nil && !refusal.Is(err, tools.RateLimited) {
				t.Fatalf("got %v, want admitted %t", err, admitted)
			}
			return ctx, end
		}
		first, endFirst := read(busy, true)
		read(busy, false)
		_, endQuiet := read(quiet, true)
		endQuiet()

		if err := limit.AdmitRead(first, 10*large); err != nil {
			t.Fatalf("a request waited for itself: %v", err)
		}
		limit.ShrinkRead(first, large/4)
		_, endSecond := read(busy, true)
		endFirst()
		endSecond()
		read(busy, true)
	})
}
