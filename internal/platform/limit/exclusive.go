package limit

import (
	"context"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// Exclusive is an act that each subject may have running once, on whichever node.
type Exclusive struct {
	Act     string
	Longest time.Duration // after which it lapses, should its node have died
}

// Start begins the act, unless the subject has it running already.
func (e Exclusive) Start(ctx context.Context, database *store.DB, subject string) (end func(), free bool, err error) {
	// A caller who hangs up must not leave the act begun.
	detached := func() (context.Context, context.CancelFunc) {
		return context.WithTimeout(context.WithoutCancel(ctx), leaseTimeout)
	}
	starting, cancel := detached()
	defer cancel()
	now := database.Now()
	leased, err := database.AllowanceTake(starting, db.AllowanceTakeParams{Act: e.Act, Subject: subject, Tokens: 1, Now: now, EndsAt: now.Add(e.Longest)})
	if err != nil || leased.Taken > 1 {
		return nil, false, err
	}
	return func() {
		ending, cancel := detached()
		defer cancel()
		_ = database.AllowanceEnd(ending, db.AllowanceEndParams{Act: e.Act, Subject: subject, EndsAt: leased.EndsAt}) // or else it lapses
	}, true, nil
}
