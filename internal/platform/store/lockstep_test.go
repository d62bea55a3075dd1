package store_test

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/postgres/pgtest"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// Each share invites an address unless it is invited, which is a race for any two that overlap.
func TestSharesOfOneInboxOrOneNameNeverOverlap(t *testing.T) {
	t.Parallel()
	ctx, database := t.Context(), open(t, pgtest.Database(t))
	undo := errors.New("undo")
	rapid.Check(t, func(t *rapid.T) {
		var (
			shares  []store.Task
			order   = map[id.Inbox][]int{}
			invited = map[string]int{}
		)
		for i, n := range rapid.SliceOfN(rapid.IntRange(0, 11), 1, 20).Draw(t, "shares") {
			inbox, byName := id.Inbox{byte(n % 4)}, n >= 4
			email := map[bool]string{false: inbox.String(), true: fmt.Sprint("name", n/4)}[byName]
			shares = append(shares, store.Task{Inbox: inbox, Work: func(tx *store.Tx) (err error) {
				if order[inbox] = append(order[inbox], i); byName {
					err = tx.NameLock(ctx, email)
				}
				exists, existsErr := tx.InvitationExists(ctx, email)
				if !exists {
					invited[email]++
				}
				return errors.Join(err, existsErr, tx.InvitationInsert(ctx, db.InvitationInsertParams{Email: email, CreatedAt: tx.Now()}))
			}})
		}
		if err := database.InTx(ctx, func(tx *store.Tx) error { return errors.Join(tx.Together(ctx, shares), undo) }); err.Error() != undo.Error() {
			t.Fatal(err)
		}
		ran := 0
		for inbox, places := range order {
			if ran += len(places); !slices.IsSorted(places) {
				t.Errorf("the shares of %s ran in the order %v", inbox, places)
			}
		}
		for email, times := range invited {
			if times != 1 {
				t.Errorf("%d shares found that %s was not invited", times, email)
			}
		}
		if ran != len(shares) {
			t.Errorf("%d shares of %d ran", ran, len(shares))
		}
	})
}

func TestOneCallersFailureSparesThoseWhoShareItsTrip(t *testing.T) {
	t.Parallel()
	ctx, database, space := t.Context(), open(t, pgtest.Database(t)), id.New[id.Space]()
	var callers sync.WaitGroup
	for i := range 60 {
		callers.Go(func() {
			email, fails := fmt.Sprint(i, "@home.test"), i%10 == 3
			asked := map[bool]string{false: email, true: "\x00"}[fails]
			err := database.InJointTx(ctx, space, id.Inbox{byte(i)}, func(tx *store.Tx) error {
				held := tx.InvitationInsert(ctx, db.InvitationInsertParams{Email: email, CreatedAt: tx.Now()})
				_, err := tx.InvitationExists(ctx, asked)
				return errors.Join(held, err)
			})
			exists := func(email string) (bool, error) {
				return store.Jointly(ctx, database, space, func(q store.Session) (bool, error) { return q.InvitationExists(ctx, email) })
			}
			_, askedErr := exists(asked)
			kept, keptErr := exists(email)
			if (err != nil) != fails || (askedErr != nil) != fails || kept == fails || keptErr != nil {
				t.Errorf("caller %d: wrote with %v, read with %v, kept %v with %v", i, err, askedErr, kept, keptErr)
			}
		})
	}
	callers.Wait()
}
