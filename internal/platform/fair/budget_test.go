package fair_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"

	"github.com/facteur-mail/facteur/internal/platform/fair"
)

func TestEachBusyOwnerLeavesHalfOfWhatItFound(t *testing.T) {
	t.Parallel()
	share := fair.NewBudget[int](16)
	var got []int
	for owner := range 6 {
		taken := 0
		for share.TryTake(owner, 1) == nil {
			taken++
		}
		got = append(got, taken)
	}
	if want := []int{8, 4, 2, 1, 1, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNoMoreIsLentThanThereIsAndAllComesBack(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		const capacity = 100
		type loan struct{ owner, amount int }
		share, loans, lent := fair.NewBudget[int](capacity), []loan{}, 0
		t.Repeat(map[string]func(*rapid.T){
			"take": func(t *rapid.T) {
				l := loan{rapid.IntRange(0, 4).Draw(t, "owner"), rapid.IntRange(1, 60).Draw(t, "amount")}
				err := share.TryTake(l.owner, l.amount)
				if lent+l.amount > capacity && !errors.Is(err, fair.ErrFull) {
					t.Fatalf("%d more with %d lent: %v", l.amount, lent, err)
				}
				if err == nil {
					loans, lent = append(loans, l), lent+l.amount
				}
			},
			"give": func(*rapid.T) {
				if len(loans) > 0 {
					share.Give(loans[0].owner, loans[0].amount)
					loans, lent = loans[1:], lent-loans[0].amount
				}
			},
		})
		for _, l := range loans {
			share.Give(l.owner, l.amount)
		}
		if err := share.TryTake(0, capacity); err != nil {
			t.Fatalf("after all was given back: %v", err)
		}
	})
}

func TestAWaitGoesToWhoeverHoldsLeastAndCanBeGivenUp(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		share, served := fair.NewBudget[string](8), make(chan string, 3)
		wait := func(ctx context.Context, owner string, amount int) {
			go func() {
				if share.Take(ctx, owner, amount) == nil {
					served <- owner
				}
			}()
			synctest.Wait()
		}
		if err := errors.Join(share.TryTake("busy", 1), share.TryTake("large", 7)); err != nil {
			t.Fatal(err)
		}
		impatient, giveUp := context.WithCancel(t.Context())
		wait(impatient, "gone", 4)
		wait(t.Context(), "busy", 4)
		wait(t.Context(), "quiet", 4)
		giveUp()
		synctest.Wait()
		share.Give("large", 7)
		synctest.Wait()
		if len(served) != 1 || <-served != "quiet" {
			t.Error("the quiet owner was not served first, and alone")
		}
		share.Give("quiet", 4)
		if got := <-served; got != "busy" {
			t.Errorf("%s was served next", got)
		}
	})
}
