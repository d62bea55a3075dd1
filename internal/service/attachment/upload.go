package attachment

import (
	"context"
	"errors"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/outbox"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const linkBytes = 30 << 20 // that one link receives, refused uploads included

// Link is an upload link that can take files. It acts as the key that asked for it, and dies when that key is
// revoked or rotated.
type Link struct {
	Caller *access.Caller
	row    db.UploadLinkFindRow
}

// Subject is what the link adds to. Two uploads to one subject do not run at once.
func (l Link) Subject() string {
	if l.Many() {
		return l.row.MessageID.String()
	}
	return l.row.ID.String()
}

// Many reports whether the link is a draft's, which takes several files.
func (l Link) Many() bool { return !l.row.MessageID.IsZero() }

// Uploaded is a file that a link has taken.
type Uploaded struct {
	ID       id.Attachment `json:"id"`
	Filename string        `json:"filename"`
	Size     int           `json:"size"`
}

// OpenLink returns an upload link. One that is not ours, or has run out, is not found.
func (t Tools) OpenLink(ctx context.Context, token string) (Link, error) {
	row, err := t.DB.UploadLinkFind(ctx, db.UploadLinkFindParams{Hash: secret.Hash(token), Now: t.DB.Now()})
	if err != nil {
		return Link{}, access.OrNotFound(err)
	}
	caller, err := access.Reopen(ctx, t.DB.Session, row.SpaceID, row.KeyID)
	switch {
	case refusal.Is(err, tools.Unauthorized), err == nil && caller.Key.Prefix != row.KeyPrefix:
		return Link{}, access.NotFound()
	case err != nil:
		return Link{}, err
	case row.Filled || row.ReceivedBytes >= linkBytes:
		return Link{}, linkSpent()
	}
	link := Link{Caller: caller, row: row}
	if !link.Many() {
		return link, nil
	}
	return link, t.DB.InTx(ctx, func(tx *store.Tx) error { // approving the draft voids its links
		_, _, err := lockOpenDraft(ctx, tx, caller, row.MessageID)
		return err
	})
}

// Upload takes all the files or none, and returns all that the link's subject now has.
func (t Tools) Upload(ctx context.Context, link Link, files []compose.File) ([]Uploaded, error) {
	size := 0
	for _, file := range files {
		size += len(file.Content)
	}
	if err := t.DB.UploadLinkCount(ctx, db.UploadLinkCountParams{ID: link.row.ID, Bytes: int64(size)}); err != nil {
		return nil, err
	}
	if link.row.ReceivedBytes+int64(size) > linkBytes || !link.Many() && len(files) > 1 {
		return nil, linkSpent()
	}
	return store.Result(ctx, t.DB, func(tx *store.Tx) ([]Uploaded, error) {
		if link.Many() {
			return t.addToDraft(ctx, tx, link, files)
		}
		return t.keep(ctx, tx, link, files[0])
	})
}

func (t Tools) addToDraft(ctx context.Context, tx *store.Tx, link Link, files []compose.File) ([]Uploaded, error) {
	m, held, err := lockOpenDraft(ctx, tx, link.Caller, link.row.MessageID)
	if err == nil {
		err = policy.CheckFiles(ctx, tx.Session, t.Config, link.Caller.Space, held, files)
	}
	if err != nil {
		return nil, err
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = "+ " + file.Name
	}
	if err := errors.Join(thread.Attach(ctx, tx, m.MessageID, files), outbox.Revise(ctx, tx, link.Caller, &m, text.List(names))); err != nil {
		return nil, err
	}
	held, err = thread.Attachments(ctx, tx.Session, m.MessageID)
	uploaded := make([]Uploaded, len(held))
	for i, a := range held {
		uploaded[i] = Uploaded{a.ID, a.Filename, a.Size}
	}
	return uploaded, err
}

func (t Tools) keep(ctx context.Context, tx *store.Tx, link Link, file compose.File) ([]Uploaded, error) {
	if err := policy.CheckFiles(ctx, tx.Session, t.Config, link.Caller.Space, nil, []compose.File{file}); err != nil {
		return nil, err
	}
	filled, err := tx.UploadLinkFill(ctx, db.UploadLinkFillParams{ID: link.row.ID, Filename: file.Name, ContentType: file.ContentType, Content: file.Content})
	if err == nil && filled == 0 {
		return nil, linkSpent()
	}
	return []Uploaded{{link.row.ID, file.Name, len(file.Content)}}, err
}

func linkSpent() error { return refusal.New(tools.AttachmentLimit).Worded("link") }

// SumFiles is the chore that totals every space's outgoing files, so that checking the server's cap reads one row.
func (t Tools) SumFiles(ctx context.Context) error { return t.DB.AttachmentSumAll(ctx) }
