package calendar

import (
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

const (
	pageSize = 500
	// Contents are read by the batch, which ends at either figure.
	batchItems = 100
	batchBytes = 4 << 20
)

// Objects is a stream, which ends at its first error. It holds a page in memory, and no connection while its reader works.
type Objects = iter.Seq2[Object, error]

// AllObjects streams an inbox's calendar objects and then its cards, with their content. A Name is a device's choice:
// it holds no slash, but is otherwise not fit to be a file's name.
func AllObjects(ctx context.Context, q store.Session, box access.Inbox) Objects {
	whole := func(c Collection) Objects { return c.WithContent(ctx, q, c.List(ctx, q)) }
	return concat(whole(Collection{box, Events}), whole(Collection{box, Cards}))
}

// List streams every object, by name. One that is there throughout is never missed.
func (c Collection) List(ctx context.Context, q store.Session) Objects {
	return paged(db.DavObject{}, func(last db.DavObject) ([]db.DavObject, error) {
		return q.DavObjectList(ctx, db.DavObjectListParams{InboxID: c.Box.ID, Kind: string(c.Kind), After: last.Name, PageSize: pageSize})
	})
}

// Named streams those of some names that exist.
func (c Collection) Named(ctx context.Context, q store.Session, names []string) Objects {
	var pages []Objects
	for page := range slices.Chunk(names, pageSize-1) { // short of a full page, after which another would be asked for
		pages = append(pages, paged(db.DavObject{}, func(db.DavObject) ([]db.DavObject, error) {
			return q.DavObjectsNamed(ctx, db.DavObjectsNamedParams{InboxID: c.Box.ID, Kind: string(c.Kind), Names: page})
		}))
	}
	return concat(pages...)
}

// SyncMark is how far a device has followed a collection's changes. In a first sync that takes several answers, Deletions is
// ahead of Objects: what was deleted before it began is nothing to the device.
type SyncMark struct{ Objects, Deletions int64 }

// Remembered reports whether all that has happened since the mark can still be told.
func (m SyncMark) Remembered(state db.DavCollection) bool {
	return m.Objects >= 0 && m.Objects <= m.Deletions && m.Deletions <= state.Changes && m.Deletions >= state.Changes-memory
}

// Changes streams the objects and the tombstones written after a mark and up to a change, in that order.
func (c Collection) Changes(ctx context.Context, q store.Session, since SyncMark, upTo int64) Objects {
	return paged(db.DavObject{Change: since.Objects}, func(last db.DavObject) ([]db.DavObject, error) {
		return q.DavObjectChanges(ctx, db.DavObjectChangesParams{
			InboxID: c.Box.ID, Kind: string(c.Kind), After: last.Change, DeletedAfter: since.Deletions, UpTo: upTo, PageSize: pageSize,
		})
	})
}

// During streams the events that may touch a span: first the Lasting ones, then the others by StartsAt.
func (c Collection) During(ctx context.Context, q store.Session, from, to time.Time, onlyAwaiting bool) Objects {
	lasting := paged(db.DavObject{EndsAt: &from}, func(last db.DavObject) ([]db.DavObject, error) {
		return q.DavEventsLasting(ctx, db.DavEventsLastingParams{
			InboxID: c.Box.ID, After: opt.Value(last.EndsAt), AfterName: last.Name, Before: to, OnlyAwaiting: onlyAwaiting, PageSize: pageSize,
		})
	})
	return concat(lasting, paged(db.DavObject{StartsAt: new(from.Add(-brief))}, func(last db.DavObject) ([]db.DavObject, error) {
		return q.DavEventsBrief(ctx, db.DavEventsBriefParams{
			InboxID: c.Box.ID, After: opt.Value(last.StartsAt), AfterName: last.Name, Before: to, EndsAfter: from,
			OnlyAwaiting: onlyAwaiting, PageSize: pageSize,
		})
	}))
}

// WithContent adds their content to a stream's objects, and keeps their order. One that has changed meanwhile comes as it
// is now, and one that was deleted meanwhile is left out.
func (c Collection) WithContent(ctx context.Context, q store.Session, objects Objects) Objects {
	return func(yield func(Object, error) bool) {
		var batch []Object
		size := 0
		for o, err := range objects {
			if err != nil {
				yield(o, err)
				return
			}
			if batch, size = append(batch, o), size+o.Size; len(batch) < batchItems && size < batchBytes {
				continue
			}
			if !c.yieldWhole(ctx, q, batch, yield) {
				return
			}
			batch, size = batch[:0], 0
		}
		if len(batch) > 0 {
			c.yieldWhole(ctx, q, batch, yield)
		}
	}
}

func (c Collection) yieldWhole(ctx context.Context, q store.Session, batch []Object, yield func(Object, error) bool) bool {
	names := make([]string, len(batch))
	for i, o := range batch {
		names[i] = o.Name
	}
	found, err := c.whole(ctx, q, names)
	if err != nil {
		yield(Object{}, err)
		return false
	}
	for _, o := range batch {
		i, stored := slices.BinarySearchFunc(found, o.Name, func(whole Object, name string) int { return strings.Compare(whole.Name, name) })
		if stored {
			o = found[i]
		}
		if (stored || !o.Exists()) && !yield(o, nil) {
			return false
		}
	}
	return true
}

// whole returns objects with their content, by name.
func (c Collection) whole(ctx context.Context, q store.Session, names []string) ([]Object, error) {
	rows, err := q.DavObjectsWhole(ctx, db.DavObjectsWholeParams{InboxID: c.Box.ID, Kind: string(c.Kind), Names: names})
	objects := make([]Object, len(rows))
	for i, row := range rows {
		objects[i] = Object{row.DavObject, row.Content}
	}
	return objects, err
}

func paged(start db.DavObject, pageAfter func(last db.DavObject) ([]db.DavObject, error)) Objects {
	return func(yield func(Object, error) bool) {
		for last := start; ; {
			page, err := pageAfter(last)
			if err != nil {
				yield(Object{}, err)
				return
			}
			for _, last = range page {
				if !yield(Object{DavObject: last}, nil) {
					return
				}
			}
			if len(page) < pageSize {
				return
			}
		}
	}
}

func concat(streams ...Objects) Objects {
	return func(yield func(Object, error) bool) {
		for _, stream := range streams {
			for o, err := range stream {
				if !yield(o, err) || err != nil {
					return
				}
			}
		}
	}
}
