// Package attachment gets files in and out of messages by links, so that a model never has to type base64.
package attachment

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/mail/filetext"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const (
	linkPrefix      = "sfl_"
	downloadLife    = 15 * time.Minute
	downloadPurpose = "download"
)

// Tools are the tools of attachments, and what their links lead to.
type Tools struct {
	DB     *store.DB
	Config *config.Config
	Texts  *filetext.Extractor
}

// target is what a download link carries, signed.
type target struct {
	ID      [16]byte
	Raw     bool // ID is a message's, not an attachment's
	Expires int64
}

// RawLink returns a link to a message as it came or left. The caller has been shown the message.
func RawLink(cfg *config.Config, message id.Message, now time.Time) string {
	return link(cfg, target{ID: message, Raw: true, Expires: now.Add(downloadLife).Unix()})
}

func link(cfg *config.Config, to target) string {
	payload, _ := binary.Append(nil, binary.BigEndian, to) // its size is fixed
	return cfg.Link("/f/" + linkPrefix + cfg.Keys.Sign(downloadPurpose, payload))
}

// GetAttachment implements get_attachment.
func (t Tools) GetAttachment(ctx context.Context, req api.GetAttachmentRequestObject) (api.GetAttachmentResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	a, warnings, err := thread.OpenAttachment(ctx, t.DB.Session, caller, args.AttachmentID)
	if err != nil {
		return nil, err
	}
	if err := caller.NoteReading(ctx, t.DB.Session, warnings); err != nil {
		return nil, err
	}
	files, err := thread.Contents(ctx, t.DB.Session, a)
	if err != nil {
		return nil, err
	}
	expires := t.DB.Now().Add(downloadLife)
	result := api.GetAttachment200JSONResponse{
		Attachment: thread.AttachmentView(a), Untrusted: a.Part != nil,
		DownloadURL: link(t.Config, target{ID: a.ID, Expires: expires.Unix()}), ExpiresAt: caller.Space.Instant(expires),
	}
	whole, err := t.Texts.Text(ctx, files[0].ContentType, a.Filename, files[0].Content)
	switch {
	case errors.Is(err, filetext.ErrUnsupported):
		result.TextProblem = new(api.TextProblemUnsupported)
	case errors.Is(err, filetext.ErrUnreadable):
		result.TextProblem = new(api.TextProblemUnreadable)
	case errors.Is(err, filetext.ErrTooCostly):
		result.TextProblem = new(api.TextProblemTooCostly)
	case err != nil:
		return nil, err
	default:
		chars := []rune(whole)
		start := min(opt.Value(args.Offset), len(chars))
		end := min(start+*args.MaxChars, len(chars))
		if result.Text, result.TotalChars = new(string(chars[start:end])), len(chars); end < len(chars) {
			result.NextOffset = &end
		}
	}
	return result, nil
}

// Download returns the file that a link leads to. A link that is not ours, or has run out, is not found.
func (t Tools) Download(ctx context.Context, token string) (compose.File, error) {
	var to target
	payload, signed := t.Config.Keys.Verify(downloadPurpose, strings.TrimPrefix(token, linkPrefix))
	if _, err := binary.Decode(payload, binary.BigEndian, &to); err != nil || !signed || t.DB.Now().Unix() > to.Expires {
		return compose.File{}, access.NotFound()
	}
	if to.Raw {
		raw, err := thread.Raw(ctx, t.DB.Session, to.ID)
		if raw == nil {
			return compose.File{}, cmp.Or(err, access.NotFound())
		}
		return compose.File{Name: id.Message(to.ID).String() + ".eml", ContentType: "message/rfc822", Content: raw}, nil
	}
	row, err := t.DB.AttachmentGet(ctx, to.ID)
	if err != nil {
		return compose.File{}, access.OrNotFound(err)
	}
	files, err := thread.Contents(ctx, t.DB.Session, row.Attachment)
	if err != nil {
		return compose.File{}, err
	}
	return files[0], nil
}
