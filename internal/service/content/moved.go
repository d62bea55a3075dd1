package content

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/blob"
)

// CopyMoved writes the rows that have left a table for the bucket, as COPY would have written them.
func CopyMoved(ctx context.Context, q *db.Queries, bucket *blob.Bucket, table string, w io.Writer) error {
	var writing sync.Mutex
	write := func(ctx context.Context, o db.Object) error {
		owner, name := [16]byte(o.MessageID), o.MessageID.String()
		if o.MessageID.IsZero() {
			owner, name = o.AttachmentID, o.AttachmentID.String()
		}
		content, err := bucket.Get(ctx, o.Name, o.Digest)
		if err != nil {
			return fmt.Errorf("read %s: %w", name, err)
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

func movedFrom(ctx context.Context, q *db.Queries, table string, after db.Object) ([]db.Object, error) {
	switch table {
	case "raw_messages":
		return q.ObjectListMessages(ctx, db.ObjectListMessagesParams{After: after.MessageID, Chunk: chunk})
	case "attachment_contents":
		return q.ObjectListFiles(ctx, db.ObjectListFilesParams{After: after.AttachmentID, Chunk: chunk})
	}
	return nil, nil
}
