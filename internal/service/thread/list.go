package thread

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/cursor"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// Anyone can name a hundred people in a mail, and an agent pays for each one that a list shows.
const listedParticipants = 10

// listPlace is a thread's place in the list, newest first.
type listPlace struct {
	Micros int64
	ID     id.Thread
}

// The start of the list: later than any thread, and within what PostgreSQL takes for a time.
var listStart = listPlace{Micros: 1 << 56, ID: id.Thread{1}}

// ListThreads implements list_threads.
func (t Tools) ListThreads(ctx context.Context, req api.ListThreadsRequestObject) (api.ListThreadsResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	since, sinceErr := caller.Space.ReadTime("since", args.Since)
	before, cursorErr := cursor.Read(args.Cursor, listStart)
	if err := cmp.Or(sinceErr, cursorErr); err != nil {
		return nil, err
	}
	f := filterOf(args)
	f.BeforeAt, f.BeforeID = time.UnixMicro(min(max(before.Micros, 0), listStart.Micros)), before.ID
	f.Since, f.PageSize = opt.Value(since), *args.Limit+1

	list := func(q store.Session) (api.ListThreads200JSONResponse, error) {
		return f.page(ctx, q, caller, args.InboxID)
	}
	if f.Query != "" || f.Label != "" { // these can go through many threads
		return list(t.DB.Session)
	}
	return store.Jointly(ctx, t.DB, caller.Space.ID, list)
}

// filter says which threads to list. Its traits are the words of the schema's thread_kind.
type filter db.ThreadListFilteredParams

func filterOf(args *api.ListThreadsJSONRequestBody) filter {
	f := filter{Label: opt.Value(args.Label), Query: strings.TrimSpace(opt.Value(args.Query)), WithTraits: []string{}, WithoutTraits: []string{"hidden"}}
	want := func(trait string, wanted *bool) {
		if opt.Value(wanted) {
			f.WithTraits = append(f.WithTraits, trait)
		} else if wanted != nil {
			f.WithoutTraits = append(f.WithoutTraits, trait)
		}
	}
	want("unanswered", args.Unanswered)
	want("escalated", args.Escalated)
	want("archived", args.Archived)
	want("unread", args.Unread)
	want("labelled", opt.NonZero(f.Label != ""))
	want(string(opt.Value(args.Status)), opt.NonZero(args.Status != nil))
	folder := string(opt.Value(args.Folder))
	want(folder, opt.NonZero(folder == "received" || folder == "sent"))
	f.Drafts = folder == "drafts"
	return f
}

func (f filter) page(ctx context.Context, q store.Session, caller *access.Caller, only *id.Inbox) (page api.ListThreads200JSONResponse, err error) {
	boxes, err := caller.OpenInboxes(ctx, q, nil)
	if err != nil {
		return page, err
	}
	if f.InboxIDs = access.IDs(boxes); only != nil {
		if !slices.Contains(f.InboxIDs, *only) {
			return page, access.NotFound()
		}
		f.InboxIDs = []id.Inbox{*only}
	}
	threads, err := f.find(ctx, q)
	threads, page.NextCursor = cursor.Page(threads, f.PageSize-1, func(t db.Thread) listPlace { return listPlace{t.LastMessageAt.UnixMicro(), t.ID} })
	page.Items, page.Inboxes = views(caller.Space, threads), make([]api.InboxSummary, len(boxes))
	for i, box := range boxes {
		page.Inboxes[i] = api.InboxSummary{ID: box.ID, Address: box.Address, Aliases: box.Aliases, Status: box.Status}
	}
	return page, err
}

func (f filter) find(ctx context.Context, q store.Session) ([]db.Thread, error) {
	if len(f.WithTraits) > 0 || len(f.WithoutTraits) > 1 || f.Drafts || f.Query != "" {
		return q.ThreadListFiltered(ctx, db.ThreadListFilteredParams(f))
	}
	return q.ThreadList(ctx, db.ThreadListParams{InboxIDs: f.InboxIDs, BeforeAt: f.BeforeAt, BeforeID: f.BeforeID, Since: f.Since, PageSize: f.PageSize})
}

// Unanswered counts the threads that await an agent's answer, and returns the newest.
func Unanswered(ctx context.Context, q store.Session, space access.Space, boxes []access.Inbox, limit int) (int, []api.Thread, error) {
	return withTrait(ctx, q, space, boxes, "unanswered", limit)
}

func withTrait(ctx context.Context, q store.Session, space access.Space, boxes []access.Inbox, trait string, limit int) (int, []api.Thread, error) {
	count, err := q.ThreadCount(ctx, db.ThreadCountParams{InboxIDs: access.IDs(boxes), Trait: trait})
	if err != nil {
		return 0, nil, err
	}
	threads, err := q.ThreadListFiltered(ctx, db.ThreadListFilteredParams{
		InboxIDs: access.IDs(boxes), WithTraits: []string{trait}, WithoutTraits: []string{},
		BeforeAt: time.UnixMicro(listStart.Micros), BeforeID: listStart.ID, PageSize: limit,
	})
	return count, views(space, threads), err
}

func views(space access.Space, threads []db.Thread) []api.Thread {
	shown := make([]api.Thread, len(threads))
	for i, t := range threads {
		shown[i] = View(space, t)
		if omitted := len(shown[i].Participants) - listedParticipants; omitted > 0 {
			shown[i].Participants, shown[i].OmittedParticipants = shown[i].Participants[:listedParticipants], &omitted
		}
	}
	return shown
}
