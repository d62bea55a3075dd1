package thread

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

const (
	readTimeout = 25 * time.Second // a caller waits, and the official clients give up after 30 seconds
	retryAfter  = 30 * time.Second

	contentCopies = 4 // in memory at once: the driver's, ours, and two while a part is decoded
)

var errNoBucket = errors.New("the content is in a bucket, which this node was not given")

// RawBytes returns a message as it came or left. It may wait for the bucket, so q is not a transaction.
func RawBytes(ctx context.Context, q store.Session, message id.Message) ([]byte, error) {
	return fetch(ctx, q, func(maxSize int) (db.ContentOfMessageRow, error) {
		return q.ContentOfMessage(ctx, db.ContentOfMessageParams{MessageID: message, MaxSize: maxSize})
	})
}

// fileBytes is RawBytes for a file of one of our messages.
func fileBytes(ctx context.Context, q store.Session, file id.Attachment) ([]byte, error) {
	return fetch(ctx, q, func(maxSize int) (db.ContentOfMessageRow, error) {
		row, err := q.ContentOfFile(ctx, db.ContentOfFileParams{AttachmentID: file, MaxSize: maxSize})
		return db.ContentOfMessageRow(row), err
	})
}

func fetch(ctx context.Context, q store.Session, query func(maxSize int) (db.ContentOfMessageRow, error)) ([]byte, error) {
	row, err := query(limit.SmallRead)
	if err == nil && row.Size > limit.SmallRead {
		if err = limit.AdmitRead(ctx, contentCopies*row.Size); err == nil {
			row, err = query(math.MaxInt32)
		}
	}
	if err != nil {
		return nil, err
	}
	if row.Digest == nil {
		return row.Content, nil
	}
	if q.Bucket == nil {
		return nil, unavailable(errNoBucket)
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	content, err := q.Bucket.Get(ctx, row.Name, row.Digest)
	if err != nil {
		return nil, unavailable(err)
	}
	return content, nil
}

func unavailable(cause error) error {
	refused := refusal.New(tools.Unavailable).Worded("storage").After(retryAfter)
	refused.Cause = cause
	return refused
}
