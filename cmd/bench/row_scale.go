package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/facteur-mail/facteur/internal/platform/clock"
)

// The large inbox has sent one message for this many received.
const sentShare = 10

func (b *bench) scale(ctx context.Context) error {
	copies := b.grown/b.messages - 1
	if copies < 1 {
		return fmt.Errorf("-scale must be at least %d, twice -messages", 2*b.messages)
	}
	fresh, err := b.tourSmall(ctx)
	if err != nil {
		return err
	}
	f, err := b.startFacteur(ctx, 1, tourSettings...)
	if err != nil {
		return err
	}
	defer f.stop()
	s, err := b.fill(ctx, f)
	if err != nil {
		return err
	}
	o := &outbox{facteur: f, mail: b.mail}
	if err := cmp.Or(o.calls(overHTTP, o.sendEmail).exactly(ctx, b.messages/sentShare), o.drain(ctx)); err != nil {
		return err
	}

	reads := []func(int) call{s.listThreads, s.getMessage, s.inboxStatus}
	small, err := b.atRest(ctx, s, reads)
	if err != nil {
		return err
	}
	if err := s.inDatabase(ctx, func(conn *pgx.Conn) error { return growInbox(ctx, conn, copies) }); err != nil {
		return fmt.Errorf("grow the inbox: %w", err)
	}
	size := (copies + 1) * b.messages
	large, err := b.atRest(ctx, s, reads)
	if err != nil {
		return err
	}
	for i, nth := range reads {
		l := line{fmt.Sprint(nth(0).tool, ", ", size), millis, fmt.Sprint("the same at ", b.messages), 1.5}
		b.report.print(l, large[i].asTime(), small[i].asTime())
	}
	if err := s.inDatabase(ctx, func(conn *pgx.Conn) error { return b.printSizes(ctx, conn, "messages") }); err != nil {
		return err
	}

	neighbour, err := f.node.Found(ctx, "human.next@"+outsideZone, "neighbour")
	if err != nil {
		return err
	}
	beside, err := b.tours(ctx, "beside", f, neighbour)
	if err != nil {
		return err
	}
	within, err := b.tours(ctx, "large", f, f.space)
	if err == nil {
		b.printTours(fresh, beside, within)
	}
	return err
}

// atRest measures reads once the database has had its upkeep.
func (b *bench) atRest(ctx context.Context, s *stock, reads []func(int) call) ([]sample, error) {
	if err := cmp.Or(s.upkeep(ctx), s.drawIDs(ctx)); err != nil {
		return nil, err
	}
	var trials []trial
	for _, nth := range reads {
		trials = append(trials, b.throughput(s.server, s.calls(overHTTP, nth)))
	}
	return b.medians(ctx, trials...)
}

// growInbox copies every message. Each copy is a day older than the last.
func growInbox(ctx context.Context, conn *pgx.Conn, copies int) error {
	messages := growth{about: []string{"message_id", "thread_id"}, renamed: []string{"event_id", "attachment_id"}, ageing: clock.Day}
	if err := messages.apply(ctx, conn, copies); err != nil {
		return err
	}
	return execute(ctx, conn, fmt.Sprint("UPDATE thread_tallies SET threads = threads * ", copies+1))
}
