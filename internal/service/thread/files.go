package thread

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"regexp"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// OpenAttachment returns one of the caller's attachments, with the warnings of its message.
func OpenAttachment(ctx context.Context, q store.Session, caller *access.Caller, attachment id.Attachment) (db.Attachment, []api.Warning, error) {
	row, err := q.AttachmentGet(ctx, attachment)
	if err != nil || row.SpaceID != caller.Space.ID || !caller.Reaches(row.InboxID) {
		return db.Attachment{}, nil, cmp.Or(store.IgnoreMissing(err), access.NotFound())
	}
	return row.Attachment, row.Warnings, nil
}

// Contents returns attachments with their bytes. A received file is not stored apart: it is read out of its raw message.
// Like Raw, it may wait for the bucket, so q is not a transaction.
func Contents(ctx context.Context, q store.Session, attachments ...db.Attachment) ([]compose.File, error) {
	var (
		parsed *parse.Message
		of     id.Message
	)
	files := make([]compose.File, len(attachments))
	for i, a := range attachments {
		files[i] = compose.File{Name: a.Filename, ContentType: a.ContentType}
		var err error
		if a.Part == nil {
			if files[i].Content, err = fileBytes(ctx, q, a.ID); err != nil {
				return nil, err
			}
			continue
		}
		if of != a.MessageID {
			raw, err := RawBytes(ctx, q, a.MessageID)
			if err != nil {
				return nil, err
			}
			parsed, of = parse.Read(raw), a.MessageID
		}
		part, err := partOf(parsed, a)
		if err != nil {
			return nil, err
		}
		if files[i].Content = part.Content; part.Charset != "" {
			files[i].ContentType = mime.FormatMediaType(a.ContentType, map[string]string{"charset": part.Charset})
		}
	}
	return files, nil
}

// partOf checks the size as well as the place, since a later release may count a message's files differently.
func partOf(parsed *parse.Message, a db.Attachment) (parse.Attachment, error) {
	if files := parsed.Attachments; *a.Part < len(files) && len(files[*a.Part].Content) == a.Size {
		return files[*a.Part], nil
	}
	for _, file := range parsed.Attachments {
		if file.Filename == a.Filename && len(file.Content) == a.Size {
			return file, nil
		}
	}
	return parse.Attachment{}, fmt.Errorf("attachment %s is not in its raw message", a.ID)
}

// Attach adds files to a draft.
func Attach(ctx context.Context, tx *store.Tx, message id.Message, files []compose.File) error {
	if err := storeFiles(ctx, tx, message, files); err != nil {
		return err
	}
	return reindex(ctx, tx, message)
}

// Detach takes a file off a draft.
func Detach(ctx context.Context, tx *store.Tx, a db.Attachment) error {
	err := errors.Join(
		tx.AttachmentDelete(ctx, a.ID),
		tx.AttachmentCount(ctx, db.AttachmentCountParams{MessageID: a.MessageID, Files: -1, Bytes: -int64(a.Size)}),
	)
	return cmp.Or(err, reindex(ctx, tx, a.MessageID))
}

func storeFiles(ctx context.Context, tx *store.Tx, message id.Message, files []compose.File) error {
	for _, file := range files {
		a := db.AttachmentInsertParams{
			ID: id.New[id.Attachment](), MessageID: message, Filename: file.Name, ContentType: file.ContentType, Size: len(file.Content),
		}
		err := errors.Join(
			tx.AttachmentInsert(ctx, a),
			tx.AttachmentContentInsert(ctx, db.AttachmentContentInsertParams{AttachmentID: a.ID, Content: file.Content}),
			tx.AttachmentCount(ctx, db.AttachmentCountParams{MessageID: message, Files: 1, Bytes: int64(a.Size)}),
		)
		if err != nil {
			return err
		}
	}
	return nil
}

var bccField = regexp.MustCompile(`(?im)^(?:resent-)?bcc[ \t]*:.*\n(?:[ \t].*\n)*`)

// Raw returns a message as it came or left, or nil for one that has not left. A Bcc field that a careless sender left
// in is taken out: no recipient learns of a blind one.
func Raw(ctx context.Context, q store.Session, message id.Message) ([]byte, error) {
	raw, err := RawBytes(ctx, q, message)
	end := headerEnd(raw)
	if bccField.Match(raw[:end]) {
		raw = append(bccField.ReplaceAll(raw[:end], nil), raw[end:]...)
	}
	return raw, store.IgnoreMissing(err)
}

// headerEnd returns where the blank line under a message's header starts.
func headerEnd(raw []byte) int {
	end := len(raw)
	for _, blankLine := range []string{"\n\r\n", "\n\n"} {
		if at := bytes.Index(raw[:end], []byte(blankLine)); at >= 0 {
			end = at + 1
		}
	}
	return end
}

// CountStored counts bytes that are kept for an inbox outside its threads against its space's storage.
func CountStored(ctx context.Context, tx *store.Tx, box access.Inbox, size int) error {
	return tx.StorageAdd(ctx, db.StorageAddParams{InboxID: box.ID, Bytes: int64(size)})
}
