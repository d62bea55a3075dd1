package policy

import (
	"cmp"
	"context"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/mail/filetext"
	"github.com/facteur-mail/facteur/internal/mail/pacing"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// Limits on outgoing files.
const (
	MaxFiles     = 10
	MaxFileBytes = 10 << 20 // of one message
	spaceBytes   = 500 << 20
)

// FilesAllowed refuses files on a message to someone who has not asked for anything.
func FilesAllowed(space access.Space, lane pacing.Lane) error {
	if lane != pacing.Cold || space.AllowFirstMessageExtras {
		return nil
	}
	return refusal.New(tools.AttachmentsNotAllowed)
}

// Room returns how many more bytes a message with these attachments can take, or attachment_limit if it takes none.
func Room(attached []api.Attachment) (int, error) {
	room := MaxFileBytes
	for _, a := range attached {
		room -= a.Size
	}
	if len(attached) >= MaxFiles || room <= 0 {
		return 0, refusal.New(tools.AttachmentLimit)
	}
	return room, nil
}

// CheckFiles refuses files that may not be added to a message which already holds others.
func CheckFiles(ctx context.Context, q store.Session, cfg *config.Config, space access.Space, attached []api.Attachment, files []compose.File) error {
	room, err := Room(attached)
	if err != nil {
		return err
	}
	size := 0
	for _, file := range files {
		if len(file.Content) == 0 || filetext.Executable(file.Name, file.Content) {
			return refusal.New(tools.AttachmentRefused, "name", file.Name)
		}
		if secret.Spotted(file.Name, string(file.Content)) {
			return refusal.New(tools.SecretInMessage)
		}
		size += len(file.Content)
	}
	if size > room || len(attached)+len(files) > MaxFiles {
		return refusal.New(tools.AttachmentLimit)
	}
	return checkStorage(ctx, q, cfg, space, int64(size))
}

func checkStorage(ctx context.Context, q store.Session, cfg *config.Config, space access.Space, size int64) error {
	inSpace, spaceErr := q.AttachmentBytesBySpace(ctx, space.ID)
	inAll, allErr := q.AttachmentBytesInAll(ctx)
	switch {
	case inSpace+size > spaceBytes:
		return refusal.New(tools.AttachmentLimit).Worded("space")
	case inAll+size > cfg.OutgoingFileBytes:
		return refusal.New(tools.AttachmentLimit).Worded("server")
	}
	return cmp.Or(spaceErr, allErr)
}

func (j *judge) files(ctx context.Context) error {
	if len(j.Letter.Files) == 0 {
		return nil
	}
	if err := FilesAllowed(j.Box.Space, j.Lane); err != nil {
		return err
	}
	return CheckFiles(ctx, j.tx.Session, j.cfg, j.Box.Space, nil, j.Letter.Files)
}
