package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/space"
)

func invoicesCommand() *cobra.Command {
	return act("invoices", "List all invoices, those of erased spaces included", func(ctx context.Context, s session) error {
		invoices, err := s.DB.InvoiceListAll(ctx)
		if err != nil {
			return err
		}
		rows := [][]any{{"NUMBER", "ISSUED", "SPACE", "AMOUNT", "STATUS", "URL"}}
		for _, i := range invoices {
			rows = append(rows, []any{i.Number, i.IssuedAt.UTC().Format(time.DateOnly), i.SpaceID, space.Euros(text.English, i.AmountCents), i.Status, i.URL})
		}
		return s.table(rows)
	})
}
