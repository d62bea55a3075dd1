// Package workspace is where a human sees what their agents do, and acts. Its pages are rendered here for both hosts,
// the browser and the assistant. Whatever they read or do is a tool call with the viewer's own permissions.
//
// To add a page, write its component in a file of its own, give it a line in pages, and word it under "workspace" in
// the catalogues.
package workspace

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/call"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/requestid"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
)

type page struct {
	name  api.PageName
	path  string
	needs call.Call // the tool without which it is not in the menu
	icon  string    // an SVG path on a 24-unit grid
	show  func(*visit) templ.Component
}

// pages are in the menu's order.
var pages = []page{
	{api.PageNameJour, "/", call.InboxStatus{}, "M4 11l8-7 8 7v9h-5v-6H9v6H4z", today},
	{api.PageNameValider, "/approvals", call.ListDrafts{}, "M12 3a9 9 0 100 18 9 9 0 000-18zM8 12l3 3 5-6", approvals},
	{api.PageNameFils, "/threads", call.ListThreads{}, "M4 5h16v11H10l-4 4v-4H4zM8 9h8M8 12h5", threads},
	{api.PageNameContacts, "/contacts", call.ListContacts{}, "M12 4a4 4 0 100 8 4 4 0 000-8zM5 20c1-7 13-7 14 0", contacts},
	{api.PageNameAudiences, "/audiences", call.ListAudiences{}, "M9 5a3 3 0 100 7 3 3 0 000-7zM3 19c1-6 11-6 12 0M15 5c4 1 4 6 0 7M18 15c2 1 3 2 3 4", audiences},
	{api.PageNameCampagnes, "/campaigns", call.ListCampaigns{}, "M21 4L3 11l7 3 3 7zM10 14l5-5", campaigns},
	{api.PageNamePerformances, "/results", call.CampaignMetrics{}, "M4 20h16M7 16v-5M12 16V5M17 16V8", results},
	{api.PageNameBoites, "/inboxes", call.ListInboxes{}, "M3 13l3-8h12l3 8v6H3zM3 13h5l1 3h6l1-3h5", inboxes},
	{api.PageNameDomaines, "/domains", call.ListDomains{}, "M12 3a9 9 0 100 18 9 9 0 000-18zM3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18", domains},
	{api.PageNameBlocages, "/blocks", call.ListSuppressions{}, "M12 3a9 9 0 100 18 9 9 0 000-18zM6 6l12 12", blocks},
	{api.PageNameFacturation, "/billing", call.BillingStatus{}, "M3 6h18v12H3zM3 10h18M7 15h4", billing},
	{api.PageNameEspace, "/space", call.GetSettings{}, "M4 7h9M17 7h3M13 4v6h4V4zM4 17h3M11 17h9M7 14v6h4v-6z", space},
}

// Workspace renders the pages.
type Workspace struct {
	DB     *store.DB
	Config *config.Config
	Call   func(ctx context.Context, tool string, arguments []byte) httpapi.Answer
}

// Path returns the address of a page.
func (Workspace) Path(name api.PageName, a api.PageArguments) string {
	named := pages[slices.IndexFunc(pages, func(p page) bool { return p.name == name })]
	return link(named.path, "query", opt.Value(a.Query), "email", opt.Value(a.Email), "campaign_id", opt.Value(a.CampaignID),
		"audience_id", opt.Value(a.AudienceID), "thread_id", opt.Value(a.ThreadID), "message_id", opt.Value(a.MessageID))
}

// Section calls a tool with no arguments, and returns its result or the code of its refusal.
func (w Workspace) Section(ctx context.Context, tool string) (json.RawMessage, tools.Code) {
	answer := w.Call(ctx, tool, []byte("{}"))
	if answer.Refusal != nil {
		return nil, answer.Refusal.Error.Code
	}
	return answer.Result, ""
}

// Page serves the view inside an assistant.
func (w Workspace) Page(ctx context.Context, path, form string) (api.WorkspacePage, error) {
	fields, err := url.ParseQuery(form)
	if err != nil {
		return api.WorkspacePage{}, refusal.Invalid("form", "act")
	}
	return w.render(&visit{ctx: ctx}, path, fields)
}

// render carries out the form, unless it is empty, and returns the page that results.
func (w Workspace) render(v *visit, path string, form url.Values) (api.WorkspacePage, error) {
	v.Workspace, v.caller, v.code = w, access.From(v.ctx), http.StatusOK
	if !v.goTo(path) {
		return api.WorkspacePage{}, refusal.Invalid("path", "page")
	}
	if len(form) > 0 {
		if err := w.submit(v, form); err != nil {
			return api.WorkspacePage{}, err
		}
	}
	v.status = read(v, call.InboxStatus{})

	// A page reads as it renders, so only afterwards is it known whether a refusal must take its place.
	var content, whole strings.Builder
	if err := v.page.show(v).Render(v.ctx, &content); err != nil {
		return api.WorkspacePage{}, err
	}
	body := templ.Raw(content.String())
	if v.unreadable != nil {
		switch code := v.unreadable.Error.Code; { // a live update must not trade typed text for an outage
		case v.act == "" && code == tools.Internal:
			return api.WorkspacePage{}, refusal.Internal(requestid.From(v.ctx))
		case v.act == "" && code == tools.Unavailable:
			return api.WorkspacePage{}, refusal.Unavailable()
		}
		body, v.code = unreadable(v), v.unreadable.Error.Code.Status()
	}
	err := shell(v, body).Render(v.ctx, &whole)
	return api.WorkspacePage{Path: v.with(), Title: v.title(), HTML: whole.String()}, err
}
