package imap

import (
	"context"
	"errors"
	"sync"
	"weak"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"

	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/service/folder"
)

// message is an entry's content.
type message struct {
	uid  int
	raw  []byte
	tree func() *part
}

// read returns nil for a message that is gone.
func (v *view) read(ctx context.Context, e folder.Entry) (*message, error) {
	if m := v.lastRead.Value(); m != nil && m.uid == e.UID {
		return m, nil
	}
	raw, err := v.folder.Content(ctx, e)
	if err != nil || raw == nil {
		return nil, err
	}
	limit.ShrinkRead(ctx, len(raw))
	m := &message{e.UID, raw, sync.OnceValue(func() *part { return readTree(raw) })}
	v.lastRead = weak.Make(m)
	return m, nil
}

// Fetch never sets \Seen, as the folder is read-only. It leaves out what is gone (RFC 2180 §4.1).
func (s *session) Fetch(w *imapserver.FetchWriter, set imap.NumSet, options *imap.FetchOptions) error {
	return s.do(func() error {
		if len(options.BinarySection)+len(options.BinarySectionSize) > 0 {
			return no(imap.ResponseCodeCannot, "BINARY is not offered")
		}
		ctx, end := s.reading()
		defer end()
		v := s.selected
		for page, err := range v.folder.Pages(ctx, v.resolve(set)) {
			if err == nil {
				err = v.fetch(ctx, w, page, options)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (v *view) fetch(ctx context.Context, w *imapserver.FetchWriter, page []folder.Entry, options *imap.FetchOptions) (err error) {
	var unseen []int
	if options.Flags {
		if unseen, err = v.folder.Unseen(ctx, folder.Span{First: page[0].UID, Last: page[len(page)-1].UID}); err != nil {
			return err
		}
	}
	needsContent := options.RFC822Size || options.Envelope || options.BodyStructure != nil || len(options.BodySection) > 0
	for _, e := range page {
		var m *message
		if needsContent {
			if m, err = v.read(ctx, e); err != nil {
				return err
			}
			if m == nil {
				continue
			}
		}
		out := w.CreateMessage(v.sequenceNumber(e.UID))
		out.WriteUID(imap.UID(e.UID))
		if options.Flags {
			out.WriteFlags(v.flags(has(unseen, e.UID)))
		}
		if options.InternalDate {
			out.WriteInternalDate(e.CreatedAt.In(v.folder.Box.Space.Zone()))
		}
		if err := errors.Join(writeContent(out, m, options), out.Close()); err != nil {
			return written(err)
		}
	}
	return nil
}

func writeContent(out *imapserver.FetchResponseWriter, m *message, options *imap.FetchOptions) error {
	if options.RFC822Size {
		out.WriteRFC822Size(int64(len(m.raw)))
	}
	if options.Envelope {
		out.WriteEnvelope(m.tree().envelope())
	}
	if options.BodyStructure != nil {
		out.WriteBodyStructure(m.tree().structure())
	}
	for _, section := range options.BodySection {
		content := m.section(section)
		literal := out.WriteBodySection(section, int64(len(content)))
		_, err := literal.Write(content)
		if err := errors.Join(err, literal.Close()); err != nil {
			return err
		}
	}
	return nil
}

// section returns the stored bytes that BODY[…] names (RFC 9051 §6.4.5), or none if there is no such part.
func (m *message) section(s *imap.FetchItemBodySection) []byte {
	content := m.raw
	if len(s.Part) > 0 || s.Specifier != imap.PartSpecifierNone {
		content = m.tree().section(s)
	}
	if s.Partial != nil {
		content = content[min(s.Partial.Offset, int64(len(content))):]
		content = content[:min(s.Partial.Size, int64(len(content)))]
	}
	return content
}
