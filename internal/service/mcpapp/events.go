package mcpapp

import (
	"context"
	"errors"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
)

// The contract's figures.
const (
	LongestWait  = 18 * time.Second
	waitsPerView = 2
	waitsPerNode = 64
)

// WorkspaceEvents implements workspace_events.
func (t Tools) WorkspaceEvents(ctx context.Context, req api.WorkspaceEventsRequestObject) (api.WorkspaceEventsResponseObject, error) {
	args, now := req.Body, t.db.Now()
	report := db.ViewReportParams{
		ID: args.InstanceID, KeyID: access.From(ctx).Key.ID, Superseded: opt.Value(args.LocalNavigation), Now: now, ExpiresAt: now.Add(idleLife),
	}
	if args.AckSequence != nil {
		report.Applied = new(int64(*args.AckSequence))
	}
	view, err := t.db.ViewReport(ctx, report)
	if err != nil {
		return nil, missingAs(tools.WorkspaceExpired, err)
	}
	var state api.WorkspaceState
	switch {
	case opt.Value(args.Close):
		state, err = t.state(ctx, view, false)
		state.Closed, err = true, errors.Join(err, t.db.ViewClose(ctx, view.ID))
		t.db.Hub.Signal(journal.Topic(access.From(ctx).Space.ID))
	case report.Superseded:
		state, err = t.state(ctx, view, false)
	default:
		state, err = t.wait(ctx, args)
	}
	return api.WorkspaceEvents200JSONResponse(state), err
}

// wait returns when the view has a page to show, when the journal has moved, or when time is up.
func (t Tools) wait(ctx context.Context, args *api.WorkspaceEventsArgs) (state api.WorkspaceState, err error) {
	leave, err := t.enter(ctx, args.InstanceID)
	if err != nil {
		return state, err
	}
	defer leave()
	caller := access.From(ctx)
	err = t.db.Hub.Await(ctx, journal.Topic(caller.Space.ID), LongestWait, func() (bool, error) {
		view, err := t.db.ViewGet(ctx, args.InstanceID)
		if err := sameAccess(ctx, t.db, caller); err != nil { // the end of a key also takes its views
			return false, err
		}
		if err != nil {
			return false, missingAs(tools.WorkspaceExpired, err)
		}
		state, err = t.state(ctx, view, view.Sequence > args.AfterSequence && view.Status == string(api.WorkspaceStateStatusPending))
		return !state.Unchanged || args.Cursor != nil && *args.Cursor != *state.Cursor, err
	})
	return state, err
}

// enter takes one of this node's places for a wait, and one of the view's.
func (t Tools) enter(ctx context.Context, view string) (leave func(), err error) {
	select {
	case t.waiting <- struct{}{}:
	default:
		return nil, refusal.New(tools.WorkspaceBusy)
	}
	until := t.db.Now().Add(LongestWait)
	leave = func() {
		_ = t.db.ViewEndWait(context.WithoutCancel(ctx), db.ViewEndWaitParams{ID: view, Until: until}) // or else it lapses
		<-t.waiting
	}
	taken, err := t.db.ViewStartWait(ctx, db.ViewStartWaitParams{ID: view, Now: t.db.Now(), Until: until, Most: waitsPerView})
	if err == nil && taken == 0 {
		err = refusal.New(tools.WorkspaceBusy)
	}
	if err != nil {
		<-t.waiting
	}
	return leave, err
}

// sameAccess refuses a caller whose key has ended or changed since the call began.
func sameAccess(ctx context.Context, database *store.DB, caller *access.Caller) error {
	err := caller.StillValid(ctx, database.Session)
	if refusal.Is(err, tools.Unauthorized) {
		return refusal.New(tools.AccessChanged)
	}
	return err
}
