package folder

import (
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/plaintext"
	"github.com/facteur-mail/facteur/internal/mail/words"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const pageSpan = 1000 // UIDs that one query covers

// Entry is a message in a folder.
type Entry = db.FolderEntriesRow

// Pages yields the entries that are left of some sorted UIDs, a page at a time. No database connection is held
// while the caller has a page.
func (f Folder) Pages(ctx context.Context, uids []int) iter.Seq2[[]Entry, error] {
	return func(yield func([]Entry, error) bool) {
		for rest := uids; len(rest) > 0; {
			end, _ := slices.BinarySearch(rest, rest[0]+pageSpan)
			wanted := rest[:end]
			rest = rest[end:]
			page, err := f.DB.FolderEntries(ctx, db.FolderEntriesParams{InboxID: f.Box.ID, Name: f.Name, First: wanted[0], Last: wanted[end-1]})
			page = slices.DeleteFunc(page, func(e Entry) bool {
				_, found := slices.BinarySearch(wanted, e.UID)
				return !found
			})
			if (len(page) > 0 || err != nil) && !yield(page, err) {
				return
			}
		}
	}
}

// Content returns an entry's bytes, which never change, or nil if it is gone.
func (f Folder) Content(ctx context.Context, e Entry) ([]byte, error) {
	if f.Name != Drafts {
		return thread.Raw(ctx, f.DB.Session, e.MessageID)
	}
	content, err := f.DB.FolderDraftGet(ctx, db.FolderDraftGetParams{InboxID: f.Box.ID, UID: e.UID})
	if err == nil && content == nil {
		content, err = f.compose(ctx, e)
	}
	return content, store.IgnoreMissing(err)
}

// compose writes a draft out. It shows the blind copies, since its reader may be about to approve them.
func (f Folder) compose(ctx context.Context, e Entry) ([]byte, error) {
	letter, err := thread.LetterWithFiles(ctx, f.DB.Session, e.MessageID)
	if err != nil {
		return nil, err
	}
	letter.Date = e.CreatedAt.In(f.Box.Space.Zone())
	if len(letter.Bcc) > 0 {
		letter.Headers = map[string]string{"Bcc": strings.Join(letter.Bcc, ", ")}
	}
	content, err := letter.Bytes()
	if err != nil {
		return nil, err
	}
	return f.DB.FolderDraftKeep(ctx, db.FolderDraftKeepParams{InboxID: f.Box.ID, UID: e.UID, Content: content})
}

// Since lists, in order, the messages from a calendar day on, in the space's time zone.
func (f Folder) Since(ctx context.Context, in Span, day time.Time) ([]int, error) {
	midnight := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, f.Box.Space.Zone())
	return f.DB.FolderSearchSince(ctx, db.FolderSearchSinceParams{InboxID: f.Box.ID, Name: f.Name, First: in.First, Last: in.Last, Since: midnight})
}

// Knows reports whether WithField can search a header field.
func Knows(field string) bool {
	field = strings.ToLower(field)
	return field == "subject" || field == "from" || field == "message-id"
}

// WithField lists, in order, the messages in which a known field contains a text, whatever its case and accents.
func (f Folder) WithField(ctx context.Context, in Span, field, text string) ([]int, error) {
	return f.DB.FolderSearchField(ctx, db.FolderSearchFieldParams{
		InboxID: f.Box.ID, Name: f.Name, First: in.First, Last: in.Last, Field: strings.ToLower(field), Text: plaintext.Clean(text),
	})
}

// WithText lists, in order, the messages whose body holds a text as whole words. The heading is their subject,
// people and file names.
func (f Folder) WithText(ctx context.Context, in Span, text string, withHeading bool) ([]int, error) {
	text = plaintext.Clean(text)
	hashes := thread.Salted(f.Box.SpaceID, words.Of(text))
	return f.DB.FolderSearchText(ctx, db.FolderSearchTextParams{
		InboxID: f.Box.ID, Name: f.Name, First: in.First, Last: in.Last, Words: hashes, Text: text, WithHeading: withHeading && len(hashes) > 0,
	})
}
