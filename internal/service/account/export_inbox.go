package account

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/calendar"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

type inboxEntry struct {
	ID          id.Inbox       `json:"id"`
	Address     string         `json:"address"`
	DisplayName string         `json:"display_name"`
	Aliases     []string       `json:"aliases"`
	Status      api.InboxState `json:"status"`
	Folder      string         `json:"folder"`
	Messages    int            `json:"messages"`
}

func (a *archive) inboxes(ctx context.Context) error {
	boxes, err := a.caller.Space.Inboxes(ctx, a.q)
	if err != nil {
		return err
	}
	for i, box := range boxes {
		entry := inboxEntry{box.ID, box.Address, box.DisplayName, box.Aliases, box.Status, "inboxes/" + fileName(i, box.Address), 0}
		if entry.Messages, err = a.mail(ctx, box, entry.Folder); err != nil {
			return err
		}
		if err := a.quarantine(ctx, box, entry.Folder); err != nil {
			return err
		}
		if err := a.calendarAndCards(ctx, box, entry.Folder); err != nil {
			return err
		}
		a.manifest.Inboxes = append(a.manifest.Inboxes, entry)
	}
	return nil
}

func (a *archive) mail(ctx context.Context, box access.Inbox, folder string) (count int, err error) {
	mbox, err := a.create(folder + "/mail.mbox")
	if err != nil {
		return 0, err
	}
	unread, err := a.q.ExportMessageIDs(ctx, box.ID)
	if err != nil {
		return 0, err
	}
	err = each(ctx, a, func(db.Message) (page []db.Message, err error) {
		for len(page) == 0 && len(unread) > 0 && err == nil { // a whole page may have been deleted meanwhile
			next := unread[:min(pageSize, len(unread))]
			unread = unread[len(next):]
			page, err = a.q.MessageSummaries(ctx, next)
		}
		slices.Reverse(page)
		return page, err
	}, func(m db.Message) error {
		raw, err := thread.RawBytes(ctx, a.q, m.ID)
		if store.Missing(err) {
			raw, err = a.unsent(ctx, m)
		}
		if err != nil {
			return store.IgnoreMissing(err) // deleted meanwhile
		}
		count++
		return appendMessage(mbox, m.FromAddress, m.CreatedAt, raw)
	})
	return count, err
}

// unsent composes a message that has never left.
func (a *archive) unsent(ctx context.Context, m db.Message) ([]byte, error) {
	state, err := a.q.OutboxGet(ctx, m.ID)
	if err != nil {
		return nil, err
	}
	letter, err := thread.LetterWithFiles(ctx, a.q, m.ID)
	if err != nil {
		return nil, err
	}
	letter.Date, letter.Headers = m.CreatedAt.In(a.caller.Space.Zone()), map[string]string{"X-Facteur-Status": string(state.Status)}
	if len(letter.Bcc) > 0 {
		letter.Headers["Bcc"] = strings.Join(letter.Bcc, ", ")
	}
	return letter.Bytes()
}

func (a *archive) quarantine(ctx context.Context, box access.Inbox, folder string) error {
	mbox, err := a.create(folder + "/quarantine.mbox")
	if err != nil {
		return err
	}
	return each(ctx, a, func(last db.ExportQuarantinedRow) ([]db.ExportQuarantinedRow, error) {
		return a.q.ExportQuarantined(ctx, db.ExportQuarantinedParams{InboxID: box.ID, After: last.ID})
	}, func(m db.ExportQuarantinedRow) error {
		return appendMessage(mbox, m.Sender, m.ReceivedAt, m.Raw)
	})
}

// calendarAndCards writes each kind's objects one after another, as both formats allow (RFC 5545 §3.4, RFC 6350 §3.3).
// A kind that has none has no file, since an empty one is valid in neither.
func (a *archive) calendarAndCards(ctx context.Context, box access.Inbox, folder string) error {
	names := map[calendar.CollectionKind]string{calendar.Events: "/calendar.ics", calendar.Cards: "/cards.vcf"}
	var (
		file io.Writer
		kind calendar.CollectionKind
	)
	for object, err := range calendar.AllObjects(ctx, a.q, box) {
		if err == nil && calendar.CollectionKind(object.Kind) != kind {
			kind = calendar.CollectionKind(object.Kind)
			file, err = a.create(folder + names[kind])
		}
		if err == nil {
			_, err = fmt.Fprintf(file, "%s\r\n", bytes.TrimSpace(bytes.TrimPrefix(object.Content, []byte("\ufeff"))))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// appendMessage writes a message in an mbox (RFC 4155), quoted as mboxrd so that a reader can get its bytes back.
func appendMessage(mbox io.Writer, sender string, at time.Time, raw []byte) error {
	sender, err := address.Parse(sender)
	if err != nil {
		sender = "MAILER-DAEMON"
	}
	out := fmt.Appendf(make([]byte, 0, len(raw)+bytes.MinRead), "From %s %s\n", sender, at.UTC().Format(time.ANSIC))
	for line := range bytes.Lines(raw) {
		if bytes.HasPrefix(bytes.TrimLeft(line, ">"), []byte("From ")) {
			out = append(out, '>')
		}
		out = append(out, line...)
	}
	if out[len(out)-1] != '\n' {
		out = append(out, '\n')
	}
	_, err = mbox.Write(append(out, '\n'))
	return err
}
