// Package limit bounds how often something may happen, on all nodes together. Package fair bounds what is in use at
// once, on one node.
package limit

import (
	"context"
	"encoding/hex"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// Acts allows a rare act, such as signing up, Count times in any span of length Per. The count is exact, and commits
// with the act.
type Acts struct {
	Act   string
	Count int
	Per   time.Duration
}

// Take counts one act of who. If the limit is reached it counts nothing and returns how long to wait.
func (l Acts) Take(ctx context.Context, tx *store.Tx, keys *secret.Keyring, who string) (wait time.Duration, err error) {
	subject := l.subject(keys, who)
	if err := tx.NameLock(ctx, hex.EncodeToString(subject)); err != nil {
		return 0, err
	}
	now := tx.Now()
	expiries, err := tx.LimitedActList(ctx, db.LimitedActListParams{Subject: subject, Now: now})
	if err != nil {
		return 0, err
	}
	if len(expiries) >= l.Count {
		return expiries[len(expiries)-l.Count].Sub(now), nil
	}
	return 0, tx.LimitedActInsert(ctx, db.LimitedActInsertParams{Subject: subject, ExpiresAt: now.Add(l.Per)})
}

// GiveBack uncounts the last act of who, which turned out not to happen.
func (l Acts) GiveBack(ctx context.Context, tx *store.Tx, keys *secret.Keyring, who string) error {
	return tx.LimitedActDeleteLatest(ctx, l.subject(keys, who))
}

func (l Acts) subject(keys *secret.Keyring, who string) []byte {
	return keys.MAC("act limit "+l.Act, who)
}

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
