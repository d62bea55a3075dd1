package store_test

import (
	"context"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/postgres/pgtest"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

func TestANodeThatFallsSilentLosesItsLocksAndItsCommit(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	url := pgtest.Database(t)
	silent, other := open(t, url), open(t, url)
	lock := func(tx *store.Tx) error {
		if err := tx.NameLock(ctx, "contested"); err != nil {
			return err
		}
		_, err := tx.InvitationExists(ctx, "") // which sends the statement before it
		return err
	}
	err := silent.InTx(t.Context(), func(tx *store.Tx) error {
		if err := lock(tx); err != nil {
			t.Fatal(err)
		}
		if err := other.InTx(ctx, lock); err != nil {
			t.Errorf("the other node never got the lock: %v", err)
		}
		return nil
	})
	if err == nil {
		t.Error("the silent node committed without its lock")
	}
}
