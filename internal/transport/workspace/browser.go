package workspace

import (
	"fmt"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/mcpapp"
	"github.com/facteur-mail/facteur/internal/transport/session"
	"github.com/facteur-mail/facteur/internal/transport/ui"
)

// Browser serves the workspace as web pages.
type Browser struct {
	Workspace
	Sessions *session.Sessions
}

// Routes adds the pages, for a signed-in human only.
func (b Browser) Routes(router chi.Router) {
	router = router.With(b.Sessions.Require)
	for _, p := range pages {
		router.Get(p.path, b.page)
		router.Post(p.path, b.page)
	}
	router.Get("/live", b.live)
}

func (b Browser) page(w http.ResponseWriter, r *http.Request) {
	caller := access.From(r.Context())
	if wanted := r.URL.Query().Get("space"); wanted != "" && wanted != caller.Space.ID.String() { // a human can have several
		http.Redirect(w, r, session.SignInPath(r.URL.RequestURI()), http.StatusSeeOther) //nolint:gosec // a path of ours
		return
	}
	cursor, err := journal.Cursor(r.Context(), b.DB.Session, caller.Space) // before the reads, so that no change is missed
	if err != nil {
		b.Sessions.Fail(w, r, err)
		return
	}
	v := &visit{ctx: r.Context()}
	rendered, err := b.render(v, r.URL.Path+"?"+r.URL.RawQuery, r.PostForm)
	if err != nil {
		b.Sessions.Fail(w, r, err)
		return
	}
	w.Header().Set("Content-Security-Policy", policyWithMail())
	ui.Render(w, r, v.code, document(caller.Language, rendered, cursor))
}

// live answers with the journal's place, as soon as it is not the one given or else when time is up.
func (b Browser) live(w http.ResponseWriter, r *http.Request) {
	space, cursor := access.From(r.Context()).Space, ""
	err := b.DB.Hub.Await(r.Context(), journal.Topic(space.ID), mcpapp.LongestWait, func() (moved bool, err error) {
		cursor, err = journal.Cursor(r.Context(), b.DB.Session, space)
		return cursor != r.URL.Query().Get("cursor"), err
	})
	if err != nil {
		b.Sessions.Fail(w, r, err)
		return
	}
	w.Header().Set("Content-Type", "text/plain")
	fmt.Fprint(w, cursor)
}
