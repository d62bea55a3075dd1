package app

import (
	"github.com/go-chi/chi/v5"

	"github.com/facteur-mail/facteur/internal/transport/explorer"
	"github.com/facteur-mail/facteur/internal/transport/guide"
)

func (s *Server) routeDocs(router chi.Router) {
	router.Get("/guide", guide.Page(s.Config))
	explorer.Routes(router, s.Config)
}
