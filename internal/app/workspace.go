package app

import (
	"context"

	"github.com/go-chi/chi/v5"

	"github.com/facteur-mail/facteur/internal/service/mcpapp"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
	"github.com/facteur-mail/facteur/internal/transport/ui"
	"github.com/facteur-mail/facteur/internal/transport/workspace"
)

// workspace reaches the gate only when called, since its own tools are among those that the gate is made from.
func (b *base) workspace(s *services) workspace.Workspace {
	return workspace.Workspace{DB: b.DB, Config: b.Config, Call: func(ctx context.Context, tool string, arguments []byte) httpapi.Answer {
		return s.gate.Call(ctx, tool, arguments)
	}}
}

func (b *base) mcpapp(s *services) mcpapp.Tools { return mcpapp.New(b.DB, b.workspace(s)) }

func (s *Server) routeWorkspace(router chi.Router, edge *httpapi.Edge, parts *services) {
	router.Get("/assets/{name}", ui.Assets)
	workspace.Browser{Workspace: s.workspace(parts), Sessions: s.sessions(edge, parts)}.Routes(router)
}
