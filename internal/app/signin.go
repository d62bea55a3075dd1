package app

import (
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/service/otp"
	"github.com/facteur-mail/facteur/internal/service/signin"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
	"github.com/facteur-mail/facteur/internal/transport/mcp"
	"github.com/facteur-mail/facteur/internal/transport/oauth"
	"github.com/facteur-mail/facteur/internal/transport/session"
)

func (b *base) desk(parts *services) signin.Desk {
	return signin.Desk{
		DB: b.DB, Config: b.Config, Web: parts.webhooks.Client,
		Codes: otp.Codes{DB: b.DB, Config: b.Config, Mailer: parts.mailer, Log: b.log},
	}
}

func (s *Server) sessions(edge *httpapi.Edge, parts *services) *session.Sessions {
	return session.NewSessions(edge, s.desk(parts))
}

func (s *Server) routeSignIn(router chi.Router, edge *httpapi.Edge, parts *services) {
	sessions := s.sessions(edge, parts)
	sessions.Routes(router)
	oauth.NewServer(edge, sessions, s.desk(parts)).Routes(router, mcp.NewHandler(edge))
}

func (b *base) signInChores(r *jobs.Runner, parts *services) {
	desk := b.desk(parts)
	jobs.Handle(r, desk.Work)
	r.Every(time.Minute, "tell of drafts", desk.Remind)
	r.Every(time.Hour, "prune sign-ins", desk.Prune)
}
