package dav

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/facteur-mail/facteur/internal/service/calendar"
)

const markForm = "urn:facteur:sync:%d:%d"

func (x *exchange) report(ctx context.Context) error {
	request, err := x.readXML()
	if err != nil || request == nil {
		return cmp.Or(err, fault(http.StatusBadRequest, "a report needs a body"))
	}
	switch d := dialectOf(x.Kind); request.Name {
	case inDAV("sync-collection"):
		return x.sync(ctx, request)
	case d.name(d.noun + "-multiget"):
		return x.multiget(ctx, request)
	case d.name(d.noun + "-query"):
		return x.query(ctx, request)
	}
	return violated(inDAV("supported-report"))
}

func syncToken(mark calendar.SyncMark) string {
	return fmt.Sprintf(markForm, mark.Objects, mark.Deletions)
}

// sync tells what has changed since a token (RFC 6578 §3). What changes while it answers comes with the next one.
func (x *exchange) sync(ctx context.Context, request *node) error {
	state, err := x.State(ctx, x.DB.Session)
	if err != nil {
		return err
	}
	since := calendar.SyncMark{Deletions: state.Changes}
	if token := request.child("sync-token").text(); token != "" {
		if _, err := fmt.Sscanf(token, markForm, &since.Objects, &since.Deletions); err != nil || !since.Remembered(state) {
			return violated(inDAV("valid-sync-token"))
		}
	}
	reached, left := calendar.SyncMark{Objects: state.Changes, Deletions: state.Changes}, limitOf(request)
	upToLimit := func(yield func(calendar.Object, error) bool) {
		for o, err := range x.Changes(ctx, x.DB.Session, since, state.Changes) {
			if left--; left < 0 && err == nil {
				reached = calendar.SyncMark{Objects: o.Change - 1, Deletions: max(since.Deletions, o.Change-1)}
				return
			}
			if !yield(o, err) {
				return
			}
		}
	}
	answer := x.multistatus()
	if err := x.addObjects(ctx, answer, selectionOf(request), upToLimit); err != nil {
		return err
	}
	if left < 0 {
		x.addMore(answer)
	}
	return answer.end(element(inDAV("sync-token"), syncToken(reached)))
}

func limitOf(request *node) int {
	if limit, err := strconv.Atoi(request.child("limit").child("nresults").text()); err == nil && limit > 0 {
		return limit
	}
	return math.MaxInt
}

// addMore says that an answer stops at the limit that was asked for (RFC 6578 §3.6, RFC 6352 §8.6.2).
func (x *exchange) addMore(answer multistatus) {
	answer.add(x.path(x.Kind, ""), status(http.StatusInsufficientStorage)+"<d:error><d:number-of-matches-within-limits/></d:error>")
}

func (x *exchange) multiget(ctx context.Context, request *node) error {
	asked, answer, wanted := selectionOf(request), x.multistatus(), map[string]bool{}
	for _, target := range request.all("href") {
		if u, err := url.Parse(target.text()); err == nil {
			if kind, name, found := x.locate(x.r.URL.ResolveReference(u)); found && kind == x.Kind && name != "" {
				wanted[name] = true
				continue
			}
		}
		answer.add(target.text(), status(http.StatusNotFound))
	}
	for o, err := range x.asAsked(ctx, asked, x.Named(ctx, x.DB.Session, slices.Sorted(maps.Keys(wanted)))) {
		if err != nil {
			return err
		}
		x.addObject(answer, asked, o)
		delete(wanted, o.Name)
	}
	for name := range wanted {
		answer.add(x.path(x.Kind, name), status(http.StatusNotFound))
	}
	return answer.end("")
}

// query reads only the events that the index finds, when the filter has a time range for them.
func (x *exchange) query(ctx context.Context, request *node) error {
	f, err := filterOf(request.child("filter"))
	if err != nil {
		return violated(dialectOf(x.Kind).name("valid-filter"))
	}
	candidates := x.List(ctx, x.DB.Session)
	if x.name != "" {
		candidates = x.Named(ctx, x.DB.Session, []string{x.name})
	} else if span := f.eventSpan(); span != nil && x.Kind == calendar.Events {
		candidates = x.During(ctx, x.DB.Session, span.from, span.to, false)
	}
	asked, answer, left := selectionOf(request), x.multistatus(), limitOf(request)
	for o, err := range x.WithContent(ctx, x.DB.Session, candidates) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if !f.admits(x.Collection, o) {
			continue
		}
		if left--; left < 0 {
			x.addMore(answer)
			break
		}
		x.addObject(answer, asked, o)
	}
	return answer.end("")
}
