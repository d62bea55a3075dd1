package oauth

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"

	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/credential"
	"github.com/facteur-mail/facteur/internal/transport/session"
)

const maxForm = 16 << 10

var verifierForm = regexp.MustCompile(`^[\w.~-]{43,128}$`) // RFC 7636 §4.1

// endpoint serves a handler that programs call, and answers its errors as RFC 6749 §5.2 has them.
func (s *Server) endpoint(rate limit.Requests, handle func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	limiter := limit.NewLimiter(s.oauth.DB, rate)
	return func(w http.ResponseWriter, r *http.Request) {
		if err := s.edge.Count(limiter, access.From(r.Context())); err != nil {
			_, status := s.edge.Announce(w, r, err)
			answer(w, status, credential.NewOAuthError(credential.TemporarilyUnavailable, "too many requests"))
			return
		}
		err := handle(w, r)
		switch fault, isFault := errors.AsType[*credential.OAuthError](err); {
		case isFault && fault.Code == credential.InvalidClient:
			w.Header().Set("WWW-Authenticate", `Basic realm="facteur"`)
			answer(w, http.StatusUnauthorized, fault)
		case isFault:
			answer(w, http.StatusBadRequest, fault)
		case err != nil:
			s.edge.Refuse(w, r, err)
		}
	}
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // nobody is left to tell
}

// register follows RFC 7591 §3.
func (s *Server) register(w http.ResponseWriter, r *http.Request) error {
	var asked credential.OAuthClient
	if json.NewDecoder(io.LimitReader(r.Body, credential.MaxMetadata)).Decode(&asked) != nil {
		return credential.NewOAuthError(credential.InvalidClientMetadata, "the body is not a small JSON object of client metadata")
	}
	client, clientSecret, err := s.oauth.Register(r.Context(), asked)
	if err != nil {
		return err
	}
	registered := object{
		"client_id": client.ID, "client_id_issued_at": s.oauth.DB.Now().Unix(), "client_name": client.Name,
		"redirect_uris": client.RedirectURIs, "token_endpoint_auth_method": client.AuthMethod,
		"grant_types": []string{codeGrant, refreshGrant}, "response_types": []string{codeResponse}, "scope": scope(),
	}
	if clientSecret != "" {
		registered["client_secret"], registered["client_secret_expires_at"] = clientSecret, 0
	}
	answer(w, http.StatusCreated, registered)
	return nil
}

func (s *Server) token(w http.ResponseWriter, r *http.Request) error {
	clientID, err := s.readClient(w, r)
	if err != nil {
		return err
	}
	tokens, err := s.grant(r, clientID)
	if err != nil {
		return err
	}
	answer(w, http.StatusOK, object{
		"token_type": "Bearer", "access_token": tokens.Access, "expires_in": access.AccessTokenLife.Seconds(),
		"refresh_token": tokens.Refresh, "scope": scope(),
	})
	return nil
}

func (s *Server) grant(r *http.Request, clientID string) (none access.Tokens, err error) {
	field := r.PostForm.Get
	switch field("grant_type") {
	case codeGrant:
		if !verifierForm.MatchString(field("code_verifier")) {
			return none, credential.NewOAuthError(credential.InvalidGrant, "code_verifier must be 43 to 128 unreserved characters")
		}
		return s.oauth.Exchange(r.Context(), clientID, field("code"), field("code_verifier"), field("redirect_uri"))
	case refreshGrant:
		return s.oauth.Refresh(r.Context(), clientID, field("refresh_token"))
	}
	return none, credential.NewOAuthError(credential.UnsupportedGrantType, "grant_type must be "+codeGrant+" or "+refreshGrant)
}

// revoke follows RFC 7009 §2.
func (s *Server) revoke(w http.ResponseWriter, r *http.Request) error {
	clientID, err := s.readClient(w, r)
	if err != nil {
		return err
	}
	if r.PostForm.Get("token") == "" {
		return credential.NewOAuthError(credential.InvalidRequest, "token is missing")
	}
	return s.oauth.Revoke(r.Context(), clientID, r.PostForm.Get("token"))
}

// readClient parses a request's form, and returns the client that it comes from (RFC 6749 §2.3.1).
func (s *Server) readClient(w http.ResponseWriter, r *http.Request) (string, error) {
	if session.ReadForm(w, r, maxForm) != nil || len(r.PostForm) == 0 {
		return "", credential.NewOAuthError(credential.InvalidRequest, "the body must be a small application/x-www-form-urlencoded form")
	}
	if err := s.checkParams(r, r.PostForm); err != nil {
		return "", err
	}
	clientID, clientSecret := r.PostForm.Get("client_id"), r.PostForm.Get("client_secret")
	if user, password, isBasic := r.BasicAuth(); isBasic {
		clientID, _ = url.QueryUnescape(user) // a bad escape gives no client; our secrets need none
		clientSecret = password
	}
	return clientID, s.oauth.AuthenticateClient(r.Context(), clientID, clientSecret)
}
