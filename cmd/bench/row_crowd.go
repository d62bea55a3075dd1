package main

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/facteur-mail/facteur/internal/platform/clock"
)

const spreadMessages = 50_000

// crowd has no target. It shows what a server with very many quiet spaces costs at rest, and what
// a tool and a message then take.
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
	if err != nil {
		return err
	}
	b.printTours(fresh, crowded)
	return b.spreadIntake(ctx, f)
}

// spreadIntake gives each message to another space. No two then share a word of the search index, which is its worst case.
func (b *bench) spreadIntake(ctx context.Context, f *facteur) error {
	const stride = 7919 // a prime, so that the spaces come in no order
	mail := b.smtpLoadTo(f.smtpAddr, smtpConns, func(n int) string { return fmt.Sprint(1+n*stride%(b.grown-1), ".", addressOf(0)) })
	took, err := f.rate(func() (int, error) { return spreadMessages, mail.exactly(ctx, spreadMessages) })
	if err != nil {
		return err
	}
	fmt.Fprintf(b.report.out, "Intake, each message to another space: %s; CPU time for each: facteur %s, postgres %s\n",
		perSecond.format(took.value), took.cost.server, took.cost.children)
	if err := f.upkeep(ctx); err != nil {
		return err
	}
	return f.inDatabase(ctx, func(conn *pgx.Conn) error { return b.printSizes(ctx, conn, "messages") })
}
