// Package mcpapp keeps the workspaces that are open inside assistants. A model steers one from any node, and the view
// hears of it on any other.
package mcpapp

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const (
	viewsPerKey = 16
	idleLife    = 30 * time.Minute // a view on screen calls in every few seconds
)

// Workspace is the human's side, which lies above the services.
type Workspace interface {
	// Path returns the address of a page.
	Path(page api.PageName, arguments api.PageArguments) string
	// Page carries out a form, if there is one, and renders a page.
	Page(ctx context.Context, path, form string) (api.WorkspacePage, error)
	// Section calls a tool with no arguments, and returns its result or the code of its refusal.
	Section(ctx context.Context, tool string) (json.RawMessage, tools.Code)
}

// Tools are the tools of the workspace.
type Tools struct {
	db        *store.DB
	workspace Workspace
	waiting   chan struct{} // holds one value for each wait on this node
}

// New returns the tools.
func New(database *store.DB, workspace Workspace) Tools {
	return Tools{db: database, workspace: workspace, waiting: make(chan struct{}, waitsPerNode)}
}

// OpenWorkspace implements open_workspace.
func (t Tools) OpenWorkspace(ctx context.Context, req api.OpenWorkspaceRequestObject) (api.OpenWorkspaceResponseObject, error) {
	caller := access.From(ctx)
	navigation, err := t.navigation(ctx, caller, opt.Or(req.Body.Page, api.PageNameJour), opt.Value(req.Body.Arguments))
	if err != nil {
		return nil, err
	}
	view, err := store.Result(ctx, t.db, func(tx *store.Tx) (db.View, error) {
		if _, err := access.LockSpace(ctx, tx, caller.Space.ID); err != nil { // so that two calls cannot take the last place
			return db.View{}, err
		}
		if err := tx.ViewPrune(ctx, db.ViewPruneParams{KeyID: caller.Key.ID, Now: tx.Now()}); err != nil {
			return db.View{}, err
		}
		view, err := tx.ViewOpen(ctx, db.ViewOpenParams{
			ID: uuid.NewString(), KeyID: caller.Key.ID, Navigation: navigation, ExpiresAt: tx.Now().Add(idleLife), Capacity: viewsPerKey,
		})
		return view, missingAs(tools.WorkspaceCapacity, err)
	})
	if err != nil {
		return nil, err
	}
	state, err := t.state(ctx, view, true)
	return api.OpenWorkspace200JSONResponse(state), err
}

// NavigateWorkspace implements navigate_workspace.
func (t Tools) NavigateWorkspace(ctx context.Context, req api.NavigateWorkspaceRequestObject) (api.NavigateWorkspaceResponseObject, error) {
	caller, args, now := access.From(ctx), req.Body, t.db.Now()
	navigation, err := t.navigation(ctx, caller, args.Page, opt.Value(args.Arguments))
	if err != nil {
		return nil, err
	}
	view, err := t.db.ViewNavigate(ctx, db.ViewNavigateParams{
		ID: args.InstanceID, KeyID: caller.Key.ID, Navigation: navigation, Now: now, ExpiresAt: now.Add(idleLife),
	})
	if err != nil {
		return nil, missingAs(tools.WorkspaceExpired, err)
	}
	t.db.Hub.Signal(journal.Topic(caller.Space.ID)) // on which the view waits already
	state, err := t.state(ctx, view, true)
	return api.NavigateWorkspace200JSONResponse(state), err
}

// WorkspacePage implements workspace_page.
func (t Tools) WorkspacePage(ctx context.Context, req api.WorkspacePageRequestObject) (api.WorkspacePageResponseObject, error) {
	page, err := t.workspace.Page(ctx, req.Body.Path, opt.Value(req.Body.Form))
	return api.WorkspacePage200JSONResponse(page), err
}

// navigation returns a page change as it is stored. It refuses one to a thread or a message that is not the caller's.
func (t Tools) navigation(ctx context.Context, caller *access.Caller, page api.PageName, arguments api.PageArguments) ([]byte, error) {
	if typed := opt.Value(arguments.ThreadID); typed != "" {
		var wanted id.Thread
		if wanted.UnmarshalText([]byte(typed)) != nil {
			return nil, access.NotFound()
		}
		if _, err := caller.OpenThread(ctx, t.db.Session, wanted); err != nil {
			return nil, err
		}
	}
	if typed := opt.Value(arguments.MessageID); typed != "" {
		var wanted thread.Excerpt
		if wanted.Message.UnmarshalText([]byte(typed)) != nil {
			return nil, access.NotFound()
		}
		if _, err := thread.Read(ctx, t.db.Session, caller, thread.Reading{}, wanted); err != nil {
			return nil, err
		}
	}
	return json.Marshal(api.Navigation{Page: page, Arguments: arguments, Path: new(t.workspace.Path(page, arguments))})
}

// state describes a view, with its page if the view has yet to show it.
func (t Tools) state(ctx context.Context, view db.View, withPage bool) (api.WorkspaceState, error) {
	cursor, err := journal.Cursor(ctx, t.db.Session, access.From(ctx).Space)
	state := api.WorkspaceState{
		InstanceID: view.ID, Sequence: view.Sequence, Status: api.WorkspaceStateStatus(view.Status), Unchanged: !withPage, Cursor: &cursor,
	}
	if withPage && err == nil {
		err = json.Unmarshal(view.Navigation, &state.UnderscoreNavigation)
	}
	return state, err
}

func missingAs(code tools.Code, err error) error {
	if store.Missing(err) {
		return refusal.New(code)
	}
	return err
}
