package thread

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

const (
	rereadBatch = 200
	rereadRetry = time.Minute
)

// RereadHeaders completes the incoming messages of format 1, which stored To and Cc as one list, from their raw mail.
// It goes from the newest back, and returns once none is left or ctx ends. No migration can: raw mail may be in the bucket.
func RereadHeaders(ctx context.Context, database *store.DB, log *slog.Logger) {
	for {
		err := rereadAll(ctx, database)
		if err == nil || ctx.Err() != nil {
			return
		}
		log.WarnContext(ctx, "could not read the headers of all older mail; trying again in a minute", "error", err)
		if !clock.Sleep(ctx, rereadRetry) {
			return
		}
	}
}

// rereadAll goes on past a message that it cannot read, and returns the first such failure.
func rereadAll(ctx context.Context, database *store.DB) (failure error) {
	for before := (id.Message{0xff}); ctx.Err() == nil; {
		rows, err := database.MessageListToReread(ctx, db.MessageListToRereadParams{Before: before, PageSize: rereadBatch})
		if err != nil || len(rows) == 0 {
			return cmp.Or(err, failure)
		}
		for _, row := range rows {
			failure = cmp.Or(failure, access.IgnoreNotFound(store.IgnoreMissing(reread(ctx, database, row))))
		}
		before = rows[len(rows)-1].ID
	}
	return ctx.Err()
}

func reread(ctx context.Context, database *store.DB, row db.MessageListToRereadRow) error {
	box, err := access.OpenInbox(ctx, database.Session, row.InboxID)
	if err != nil {
		return err
	}
	raw, err := RawBytes(ctx, database.Session, row.ID)
	if err != nil {
		return err
	}
	mail := parse.Read(raw[:headerEnd(raw)])
	return database.MessageSetAddressing(ctx, db.MessageSetAddressingParams{
		ID: row.ID, ToAddresses: opt.List(mail.To), Cc: opt.List(mail.Cc), AddressedAs: addressedAs(box, mail), Spellings: opt.List(mail.Spellings),
	})
}
