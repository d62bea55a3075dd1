package attachment

import (
	"context"
	"errors"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/pacing"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/outbox"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/space"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const uploadLife = time.Hour

var uploadLinks = limit.Acts{Act: "make upload link", Count: 60, Per: clock.Day}

// AttachFiles implements attach_files.
func (t Tools) AttachFiles(ctx context.Context, req api.AttachFilesRequestObject) (api.AttachFilesResponseObject, error) {
	caller := access.From(ctx)
	result := api.AttachFiles200JSONResponse{MessageID: req.Body.MessageID}
	err := t.DB.InTx(ctx, func(tx *store.Tx) (err error) {
		if _, result.Attachments, err = lockOpenDraft(ctx, tx, caller, result.MessageID); err != nil {
			return err
		}
		if result.MaxBytes, err = policy.Room(result.Attachments); err != nil {
			return err
		}
		made, err := t.newLink(ctx, tx, caller, result.MessageID)
		result.UploadURL, result.ExpiresAt = made.UploadURL, made.ExpiresAt
		return err
	})
	return result, err
}

// CreateUpload implements create_upload.
func (t Tools) CreateUpload(ctx context.Context, _ api.CreateUploadRequestObject) (api.CreateUploadResponseObject, error) {
	made, err := store.Result(ctx, t.DB, func(tx *store.Tx) (api.CreateUploadResult, error) {
		return t.newLink(ctx, tx, access.From(ctx), id.Message{})
	})
	return api.CreateUpload200JSONResponse(made), err
}

// RemoveAttachment implements remove_attachment.
func (t Tools) RemoveAttachment(ctx context.Context, req api.RemoveAttachmentRequestObject) (api.RemoveAttachmentResponseObject, error) {
	caller := access.From(ctx)
	var result api.RemoveAttachment200JSONResponse
	err := t.DB.InTx(ctx, func(tx *store.Tx) error {
		a, _, err := thread.OpenAttachment(ctx, tx.Session, caller, req.Body.AttachmentID)
		if err != nil {
			return err
		}
		_, m, err := outbox.LockDraft(ctx, tx, caller, a.MessageID)
		if err != nil {
			return err
		}
		if a, _, err = thread.OpenAttachment(ctx, tx.Session, caller, a.ID); err != nil { // again, under the lock
			return err
		}
		if err := errors.Join(thread.Detach(ctx, tx, a), outbox.Revise(ctx, tx, caller, &m, "- "+a.Filename)); err != nil {
			return err
		}
		result.Removed = thread.AttachmentView(a)
		result.Attachments, err = thread.Attachments(ctx, tx.Session, a.MessageID)
		return err
	})
	return result, err
}

// lockOpenDraft locks a draft that may take files, and returns those that it has.
func lockOpenDraft(ctx context.Context, tx *store.Tx, caller *access.Caller, message id.Message) (db.Outbox, []api.Attachment, error) {
	_, m, err := outbox.LockDraft(ctx, tx, caller, message)
	if err != nil {
		return m, nil, err
	}
	if err := policy.FilesAllowed(caller.Space, pacing.Lane(m.Lane)); err != nil {
		return m, nil, err
	}
	held, err := thread.Attachments(ctx, tx.Session, message)
	return m, held, err
}

func (t Tools) newLink(ctx context.Context, tx *store.Tx, caller *access.Caller, message id.Message) (api.CreateUploadResult, error) {
	if err := space.Throttle(ctx, tx, t.Config, caller, uploadLinks); err != nil {
		return api.CreateUploadResult{}, err
	}
	token := linkPrefix + secret.Random()
	row := db.UploadLinkInsertParams{
		ID: id.New[id.Attachment](), SpaceID: caller.Space.ID, KeyID: caller.Key.ID, KeyPrefix: caller.Key.Prefix, MessageID: message,
		Hash: secret.Hash(token), ExpiresAt: tx.Now().Add(uploadLife),
	}
	return api.CreateUploadResult{
		AttachmentID: row.ID, UploadURL: t.Config.Link("/f/" + token), ExpiresAt: caller.Space.Instant(row.ExpiresAt), MaxBytes: policy.MaxFileBytes,
	}, tx.UploadLinkInsert(ctx, row)
}
