package thread

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/blob"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

const copyTries = 3

// CopyMoved writes the rows that have left a table for the bucket, as COPY would have written them.
func CopyMoved(ctx context.Context, q *db.Queries, bucket *blob.Bucket, table string, w io.Writer) error {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	var writing sync.Mutex
	write := func(ctx context.Context, o db.Object) error {
		owner, name := [16]byte(o.MessageID), o.MessageID.String()
		if o.MessageID.IsZero() {
			owner, name = o.AttachmentID, o.AttachmentID.String()
		}
		content, err := getPatiently(ctx, bucket, o)
		if err != nil {
			giveUp(fmt.Errorf("read %s: %w", name, err))
			return context.Cause(ctx)
		}
		writing.Lock()
		defer writing.Unlock()
		_, err = fmt.Fprintf(w, "%x\t\\\\x%x\n", owner[:], content)
		return err
	}
	for last := (db.Object{}); ; {
		page, err := movedFrom(ctx, q, table, last)
		if err != nil || len(page) == 0 {
			return err
		}
		if bucket == nil {
			return errNoBucket
		}
		if err := together(ctx, page, write); err != nil {
			return err
		}
		last = page[len(page)-1]
	}
}

// getPatiently waits and tries again as no caller would, since one object that fails costs a whole backup.
func getPatiently(ctx context.Context, bucket *blob.Bucket, o db.Object) ([]byte, error) {
	for try := 1; ; try++ {
		limited, cancel := context.WithTimeout(ctx, stepTimeout)
		content, err := bucket.Get(limited, o.Name, o.Digest)
		cancel()
		if err == nil || try == copyTries || !clock.Sleep(ctx, time.Duration(try)*time.Second) {
			return content, err
		}
	}
}

func movedFrom(ctx context.Context, q *db.Queries, table string, after db.Object) ([]db.Object, error) {
	switch table {
	case "raw_messages":
		return q.ObjectListMessages(ctx, db.ObjectListMessagesParams{After: after.MessageID, Chunk: chunk})
	case "attachment_contents":
		return q.ObjectListFiles(ctx, db.ObjectListFilesParams{After: after.AttachmentID, Chunk: chunk})
	}
	return nil, nil
}
