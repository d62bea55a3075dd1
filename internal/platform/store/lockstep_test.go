package store_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/postgres/pgtest"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// Each task invites an address unless it is invited, which is a race for any two that overlap.
func TestTasksOfOneInboxOrOneNameNeverOverlap(t *testing.T) {
	t.Parallel()
	ctx, database := t.Context(), open(t, pgtest.Database(t))
	rapid.Check(t, func(t *rapid.T) {
		var (
			tasks   []store.Task
			order   = map[id.Inbox][]int{}
			invited = map[string]int{}
		)
		for i, n := range rapid.SliceOfN(rapid.IntRange(0, 11), 1, 20).Draw(t, "tasks") {
			inbox, byName := id.Inbox{byte(n % 4)}, n >= 4
			email := map[bool]string{false: inbox.String(), true: fmt.Sprint("name", n/4)}[byName]
			tasks = append(tasks, store.Task{Inbox: inbox, Work: func(tx *store.Tx) (err error) {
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
		if err := database.DryRun(ctx, func(tx *store.Tx) error { return tx.Together(ctx, tasks) }); err != nil {
			t.Fatal(err)
		}
		ran := 0
		for inbox, places := range order {
			if ran += len(places); !slices.IsSorted(places) {
				t.Errorf("the tasks of %s ran in the order %v", inbox, places)
			}
		}
		for email, times := range invited {
			if times != 1 {
				t.Errorf("%d tasks found that %s was not invited", times, email)
			}
		}
		if ran != len(tasks) {
			t.Errorf("%d tasks of %d ran", ran, len(tasks))
		}
	})
}

func TestOneCallersFailureSparesTheRestOfItsBatch(t *testing.T) {
	t.Parallel()
	ctx, database, space := t.Context(), open(t, pgtest.Database(t)), id.New[id.Space]()
	var callers sync.WaitGroup
	for i := range 60 {
		callers.Go(func() {
			email, fails := fmt.Sprint(i, "@home.test"), i%10 == 3
			asked := map[bool]string{false: email, true: "\x00"}[fails]
			err := database.InJointTx(ctx, space, id.Inbox{byte(i)}, func(tx *store.Tx) error {
				queued := tx.InvitationInsert(ctx, db.InvitationInsertParams{Email: email, CreatedAt: tx.Now()})
				_, err := tx.InvitationExists(ctx, asked)
				return errors.Join(queued, err)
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

func invite(ctx context.Context, q store.Session, n int) error {
	return q.InvitationInsert(ctx, db.InvitationInsertParams{Email: strconv.Itoa(n), CreatedAt: q.Now()})
}

// crowd makes 40 joint calls at once, of which most are batched, and returns how many times the work of each ran.
func crowd(t *testing.T, work func(ctx context.Context, cancel func(), tx *store.Tx, n int) error) (runs []int) {
	database, space, runs := open(t, pgtest.Database(t)), id.New[id.Space](), make([]int, 40)
	var callers sync.WaitGroup
	for n := range runs {
		callers.Go(func() {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			err := database.InJointTx(ctx, space, id.Inbox{byte(n)}, func(tx *store.Tx) error {
				runs[n]++
				return work(ctx, cancel, tx, n)
			})
			if kept, _ := database.InvitationExists(t.Context(), strconv.Itoa(n)); kept != (err == nil) || kept == (n%10 == 3) {
				t.Errorf("call %d: got %v, and its row is kept: %t", n, err, kept)
			}
		})
	}
	callers.Wait()
	return runs
}

func TestARefusalRunsNobodyAgainUnlessItHasWritten(t *testing.T) {
	t.Parallel()
	for _, writesFirst := range []bool{false, true} {
		runs := crowd(t, func(ctx context.Context, _ func(), tx *store.Tx, n int) error {
			if _, err := tx.InvitationExists(ctx, ""); err != nil || n%10 != 3 {
				return errors.Join(err, invite(ctx, tx.Session, n))
			}
			if writesFirst {
				return errors.Join(invite(ctx, tx.Session, n), refusal.Unavailable())
			}
			return refusal.Unavailable()
		})
		if !writesFirst && slices.Max(runs) > 1 {
			t.Errorf("runs: %v", runs)
		}
	}
}

func TestACancelledCallerIsRolledBackInABatchToo(t *testing.T) {
	t.Parallel()
	crowd(t, func(ctx context.Context, cancel func(), tx *store.Tx, n int) error {
		if n%10 == 3 {
			defer cancel()
		}
		return invite(ctx, tx.Session, n)
	})
}

func TestAJointReadCannotWrite(t *testing.T) {
	t.Parallel()
	_, err := store.Jointly(t.Context(), open(t, pgtest.Database(t)), id.Space{1}, func(q store.Session) (bool, error) { return true, invite(t.Context(), q, 1) })
	if err == nil {
		t.Error("a write was taken that nothing would commit")
	}
}
