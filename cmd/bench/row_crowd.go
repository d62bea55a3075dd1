package main

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/facteur-mail/facteur/internal/platform/clock"
)

// crowd has no target. It shows what a server with very many quiet spaces costs at rest, and what a tool then takes.
func (b *bench) crowd(ctx context.Context) error {
	fresh, err := b.tourSmall(ctx)
	if err != nil {
		return err
	}
	f, err := b.startFacteur(ctx, 1, tourSettings...)
	if err != nil {
		return err
	}
	defer f.stop()
	spaces := growth{about: []string{"space_id", "inbox_id"}, renamed: []string{"key_id", "event_id"}}
	if err := f.inDatabase(ctx, func(conn *pgx.Conn) error { return spaces.apply(ctx, conn, b.grown-1) }); err != nil {
		return fmt.Errorf("add the spaces: %w", err)
	}
	if err := f.upkeep(ctx); err != nil {
		return err
	}
	if err := f.inDatabase(ctx, func(conn *pgx.Conn) error { return b.printSizes(ctx, conn, "spaces") }); err != nil {
		return err
	}

	before := f.cpu()
	clock.Sleep(ctx, time.Minute) // most chores run once in it
	spent := f.cpu().since(before)
	fmt.Fprintf(b.report.out, "CPU time in a minute at rest: facteur %s, postgres %s\n", spent.server, spent.children)

	crowded, err := b.tours(ctx, "crowd", f, f.space)
	if err == nil {
		b.printTours(fresh, crowded)
	}
	return err
}
