// Package oauth puts /connect, the MCP endpoint of a human's own assistant, behind OAuth 2.1. It is both the resource
// and its authorization server.
package oauth

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/credential"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
	"github.com/facteur-mail/facteur/internal/transport/session"
)

const (
	connectPath   = "/connect"
	authorizePath = "/oauth/authorize"
	tokenPath     = "/oauth/token" //nolint:gosec // a path, not a secret
	registerPath  = "/oauth/register"
	revokePath    = "/oauth/revoke"

	resourceMetadataPath = "/.well-known/oauth-protected-resource"
	serverMetadataPath   = "/.well-known/oauth-authorization-server"
)

// Requests a minute from one network address. A hosted assistant refreshes for all its users from a few.
const (
	registerRate = 20
	tokenRate    = 600
)

// Server serves OAuth.
type Server struct {
	edge     *httpapi.Edge
	sessions *session.Sessions
	oauth    credential.OAuth
}

// NewServer returns the server of requests that have been through the edge's Receive.
func NewServer(edge *httpapi.Edge, sessions *session.Sessions, oauth credential.OAuth) *Server {
	return &Server{edge: edge, sessions: sessions, oauth: oauth}
}

// Routes adds the OAuth endpoints, and serves mcp at /connect to the holders of their tokens.
func (s *Server) Routes(router chi.Router, mcp http.Handler) {
	router.With(s.edge.SameOrigin, s.identify).Handle(connectPath, mcp)
	router.With(s.sessions.Require).Get(authorizePath, s.authorize)
	router.With(s.sessions.Require).Post(authorizePath, s.authorize)

	open := func(method, path string, handler http.HandlerFunc) {
		router.With(anyOrigin).Method(method, path, handler)
		router.With(anyOrigin).Options(path, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	}
	open(http.MethodGet, resourceMetadataPath, s.describeResource)
	open(http.MethodGet, resourceMetadataPath+connectPath, s.describeResource)
	open(http.MethodGet, serverMetadataPath, s.describeServer)
	open(http.MethodPost, registerPath, s.endpoint(limit.Requests{Act: "register a client", PerMinute: registerRate, Lease: 1}, s.register))
	open(http.MethodPost, tokenPath, s.endpoint(limit.Requests{Act: "ask for a token", PerMinute: tokenRate, Lease: 1}, s.token))
	open(http.MethodPost, revokePath, s.endpoint(limit.Requests{Act: "revoke a token", PerMinute: tokenRate, Lease: 1}, s.revoke))
}

// anyOrigin lets a client that runs in a browser call an endpoint. None of these reads a cookie.
func anyOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "Authorization, *") // the wildcard leaves that one out
		next.ServeHTTP(w, r)
	})
}

// identify admits only a connection, and tells anyone else where to get one (RFC 9728 §5.1).
func (s *Server) identify(next http.Handler) http.Handler {
	authenticate := func(ctx context.Context, token string) (*access.Caller, error) {
		return access.AuthenticateConnection(ctx, s.oauth.DB.Session, token)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		caller, err := httpapi.Bearer(r, authenticate)
		if caller != nil && caller.Anonymous() {
			challenge := fmt.Sprintf("Bearer resource_metadata=%q, scope=%q", s.issuer(r)+resourceMetadataPath+connectPath, scope())
			if err != nil { // a request with no token has made no error (RFC 6750 §3.1)
				challenge += `, error="invalid_token"`
			}
			w.Header().Set("WWW-Authenticate", challenge)
			err = refusal.New(tools.Unauthorized).Worded("connect")
		}
		err = s.edge.ServeTools(caller, err, next, w, r)
		if err != nil {
			s.edge.Refuse(w, r, err)
		}
	})
}

// issuer is our origin. On loopback it is the name that the client used: it checks ours against that, and localhost
// is as good as 127.0.0.1.
func (s *Server) issuer(r *http.Request) string {
	if s.oauth.Config.PublicURL.Scheme == "http" {
		return "http://" + r.Host
	}
	return s.oauth.Config.PublicURL.String()
}

// checkParams refuses a repeated parameter (RFC 6749 §3.1), and any resource but /connect (RFC 8707 §2), whose query
// only narrows its tools. A client that names none gets that one.
func (s *Server) checkParams(r *http.Request, params url.Values) error {
	for name, values := range params {
		if len(values) > 1 && name != "resource" {
			return credential.NewOAuthError(credential.InvalidRequest, "a parameter is repeated")
		}
	}
	ours := s.issuer(r) + connectPath
	for _, resource := range params["resource"] {
		if base, _, _ := strings.Cut(resource, "?"); resource != "" && !strings.EqualFold(strings.TrimSuffix(base, "/"), ours) {
			return credential.NewOAuthError(credential.InvalidTarget, "the only resource is "+ours)
		}
	}
	return nil
}

// scope is what every connection holds, whatever it asked for (RFC 6749 §3.3).
func scope() string { return strings.Trim(fmt.Sprint(access.HumanPermissions()), "[]") }
