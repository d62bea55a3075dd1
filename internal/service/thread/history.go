package thread

import (
	"context"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/mail/quote"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// How much of a thread a reply's history is compared with. History from beyond it counts as new, which loses nothing.
const (
	comparedMessages = 30
	comparedChars    = 30_000 // of each
)

// withAnswersInHistory returns a reply whose new text also has what was typed into its unmarked history. It leaves
// mail as it is, since other inboxes share it.
func withAnswersInHistory(ctx context.Context, tx *store.Tx, t db.Thread, mail *parse.Message) (*parse.Message, error) {
	if mail.Unmarked == "" || t.MessageCount == 0 {
		return mail, nil
	}
	rows, err := tx.HistoryList(ctx, db.HistoryListParams{ThreadID: t.ID, Reach: comparedChars, PageSize: comparedMessages})
	var earlier []string
	for _, row := range rows {
		earlier = append(earlier, row.Text, parse.Read(row.Departed).Text)
	}
	completed := *mail
	if added := quote.Added(mail.Unmarked, earlier); added != "" {
		completed.NewText += "\n\n" + added
	}
	return &completed, err
}
