package message

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/plaintext"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/batch"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/inbox"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const (
	recentSpan   = 10 * time.Minute // a site's code often arrives before the call that waits for it
	arrivalsPage = 200
	arrivalsMax  = 20
)

// Waits looks at the journal for the calls that wait. Those woken by the same arrival use one query.
type Waits struct {
	looks *batch.Batcher[db.EventArrivalsParams, []db.EventArrivalsRow]
}

// NewWaits returns a Waits.
func NewWaits(database *store.DB) Waits {
	return Waits{batch.New(2, func(ctx context.Context, asked []db.EventArrivalsParams) ([][]db.EventArrivalsRow, error) {
		seen := make([][]db.EventArrivalsRow, len(asked))
		for i, query := range asked {
			var err error
			if same := slices.Index(asked, query); same < i {
				seen[i] = seen[same]
			} else if seen[i], err = database.EventArrivals(ctx, query); err != nil {
				return nil, err
			}
		}
		return seen, nil
	})}
}

// watch is one call's place in the journal, and what it is looking for.
type watch struct {
	caller        *access.Caller
	query         db.EventArrivalsParams
	thread        id.Thread
	from, subject string
	backlogEnd    int64 // up to this position, mail that was read or closed does not count
	found         []id.Message
	returned      []id.Thread // by the human
}

// WaitForMessage implements wait_for_message.
func (t Tools) WaitForMessage(ctx context.Context, req api.WaitForMessageRequestObject) (api.WaitForMessageResponseObject, error) {
	caller := access.From(ctx)
	w, err := t.newWatch(ctx, caller, req.Body)
	if err != nil {
		return nil, err
	}
	timeout := time.Duration(*req.Body.TimeoutSeconds) * time.Second
	err = t.DB.Hub.Await(ctx, thread.ArrivalTopic(caller.Space.ID, w.query.InboxID), timeout, func() (bool, error) { return t.look(ctx, w) })
	if err != nil {
		return nil, err
	}
	result := api.WaitForMessage200JSONResponse{Messages: []api.Message{}, NextCursor: journal.CursorOf(w.query.AfterPosition)}
	if !w.hasNews() {
		return result, nil
	}
	if err := caller.StillValid(ctx, t.DB.Session); err != nil {
		return nil, err
	}
	if len(w.returned) > 0 {
		latest, err := thread.LatestEscalations(ctx, t.DB.Session, caller.Space, opt.Distinct(w.returned)...)
		result.Returned = opt.NonEmpty(slices.DeleteFunc(latest, func(e api.Escalation) bool { return e.Instruction == nil })) // it is escalated again
		if err != nil || len(w.found) == 0 {
			return result, err
		}
	}
	result.Messages, err = thread.Read(ctx, t.DB.Session, caller, thread.Reading{}, thread.Each(w.found, thread.Budget/len(w.found))...)
	return result, err
}

func (t Tools) newWatch(ctx context.Context, caller *access.Caller, args *api.WaitForMessageArgs) (*watch, error) {
	q := t.DB.Session
	w := &watch{caller: caller, thread: opt.Value(args.ThreadID), subject: plaintext.Fold(strings.TrimSpace(opt.Value(args.Subject)))}
	w.query = db.EventArrivalsParams{SpaceID: caller.Space.ID, InboxID: opt.Value(args.InboxID), PageSize: arrivalsPage}
	var err error
	if w.from, err = readSender(args.From); err != nil {
		return nil, err
	}
	if args.InboxID != nil {
		if _, err := inbox.OpenLive(ctx, q, caller, args.InboxID); err != nil {
			return nil, err
		}
	}
	if args.ThreadID != nil {
		conversation, err := caller.OpenThread(ctx, q, *args.ThreadID)
		if err != nil {
			return nil, err
		}
		w.query.InboxID = cmp.Or(w.query.InboxID, conversation.InboxID)
	}
	head, err := q.JournalHead(ctx, caller.Space.ID)
	if args.After != nil || err != nil {
		var badCursor error
		w.query.AfterPosition, badCursor = journal.ReadCursor(args.After, head)
		return w, cmp.Or(err, badCursor)
	}
	recent, err := journal.PositionAt(ctx, q, caller.Space, q.Now().Add(-recentSpan))
	w.query.AfterPosition, w.backlogEnd = min(recent-1, head), head
	return w, err
}

// look moves the watch as far as the journal goes, or until it has found a page of messages.
func (t Tools) look(ctx context.Context, w *watch) (bool, error) {
	for {
		rows, err := t.Waits.looks.Do(ctx, w.query)
		if err != nil || len(rows) == 0 { // no row: the space is being erased
			return false, err
		}
		for _, row := range rows {
			if !w.wants(row) {
				continue
			}
			if row.Returned {
				w.returned = append(w.returned, row.ThreadID)
			} else {
				w.found = append(w.found, row.ID)
			}
			if len(w.found)+len(w.returned) == arrivalsMax {
				w.query.AfterPosition = row.Position
				return true, nil
			}
		}
		last := rows[len(rows)-1]
		if len(rows) < arrivalsPage {
			w.query.AfterPosition = last.Head
			return w.hasNews(), nil
		}
		w.query.AfterPosition = last.Position
	}
}

func (w *watch) hasNews() bool { return len(w.found)+len(w.returned) > 0 }

// wants lets a returned thread, which has no sender and no subject, through to the calls that filter on neither.
func (w *watch) wants(row db.EventArrivalsRow) bool {
	return !row.ThreadID.IsZero() && w.caller.Reaches(row.InboxID) && (row.Unhandled || row.Position > w.backlogEnd) &&
		(w.thread.IsZero() || w.thread == row.ThreadID) && (w.from == "" || address.Covers(w.from, row.FromAddress)) &&
		(w.subject == "" || strings.Contains(plaintext.Fold(row.Subject), w.subject))
}

func readSender(typed *string) (string, error) {
	if opt.Value(typed) == "" {
		return "", nil
	}
	party, err := address.ParseParty(*typed)
	if err != nil {
		return "", refusal.Invalid("from", "target")
	}
	return party, nil
}
