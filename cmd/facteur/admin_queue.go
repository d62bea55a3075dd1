package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/service/backup"
)

func queueCommands() []*cobra.Command {
	return []*cobra.Command{
		act("show", "Show what is held", showQueue),
		act("drop", "Give up the mail that was queued before the hold, and pause all campaigns", func(ctx context.Context, s session) error {
			dropped, err := s.Operator.DropFrozen(ctx)
			if err == nil {
				s.printf("Messages dropped: %d. Notices dropped: %d. Campaigns paused: %d.\n", dropped.Messages, dropped.Notices, dropped.Campaigns)
				s.printf("The queue stays held until `facteur admin queue release`.\n")
			}
			return err
		}),
		act("release", "Let what is held go on", func(ctx context.Context, s session) error {
			err := s.Operator.Release(ctx)
			if err == nil {
				s.printf("The queue is released.\n")
			}
			return err
		}),
		act("hold", "Hold the queue of a database that other tools restored, before starting the server", func(ctx context.Context, s session) error {
			err := backup.FreezeQueue(ctx, s.DB.Pool, s.DB.Now())
			if err == nil {
				s.printf("The queue is held, for the nodes that start from now on. One that is running goes on sending.\n")
			}
			return err
		}),
	}
}

func showQueue(ctx context.Context, s session) error {
	held, err := s.Operator.Frozen(ctx)
	if err != nil {
		return err
	}
	s.printf("Held since %s, with whatever has been queued since.\n", clock.Instant(held.Since))
	s.printf("Messages that may have left already: %d\nNotices that may have left already: %d\n", held.Messages, held.Notices)
	s.printf("Active campaigns: %d\nWebhook deliveries: %d\nSpaces due for erasure: %d\n", held.Campaigns, held.Webhooks, held.Closings)
	if held.Messages == 0 {
		return nil
	}
	s.printf("\n")
	rows := [][]any{{"MESSAGE", "SPACE", "WRITTEN", "FROM", "TO"}}
	for _, m := range held.Oldest {
		rows = append(rows, []any{m.MessageID, m.SpaceID, clock.Instant(m.CreatedAt), m.Sender, m.Recipient})
	}
	return s.table(rows)
}
