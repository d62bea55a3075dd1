package oauth

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"

	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/credential"
	"github.com/facteur-mail/facteur/internal/transport/ui"
)

var challengeForm = regexp.MustCompile(`^[\w-]{43}$`) // a SHA-256 in base64url

// request is what a client asks of a human. It stays in the query of the consent page, and is checked again when
// the form is posted.
type request struct {
	*access.Caller
	path     string // with its query
	issuer   string
	params   url.Values
	client   credential.OAuthClient
	redirect credential.Redirect // zero until it is known to be the client's
}

// authorize shows the consent page, and takes its answer. The human is signed in, so no stranger can have us fetch
// a client's document.
func (s *Server) authorize(w http.ResponseWriter, r *http.Request) {
	req, err := s.readRequest(r)
	switch fault, isFault := errors.AsType[*credential.OAuthError](err); {
	case isFault: // anyone can register an address, so we send nobody there unasked (RFC 9700 §4.11.2)
		ui.Render(w, r, http.StatusBadRequest, faultPage(req, fault))
	case err != nil:
		s.sessions.Fail(w, r, err)
	case r.Method == http.MethodPost:
		s.decide(w, r, req)
	default:
		ui.RenderLeaving(w, r, http.StatusOK, consentPage(req))
	}
}

func (s *Server) readRequest(r *http.Request) (req request, err error) {
	req = request{Caller: access.From(r.Context()), path: r.URL.RequestURI(), issuer: s.issuer(r), params: r.URL.Query()}
	if req.client, err = s.oauth.FindClient(r.Context(), req.params.Get("client_id")); err != nil {
		return req, err
	}
	if req.redirect, err = req.client.Redirect(req.params.Get("redirect_uri")); err != nil {
		return req, err
	}
	if req.params.Get("response_type") != codeResponse {
		return req, credential.NewOAuthError(credential.UnsupportedResponseType, "response_type must be "+codeResponse)
	}
	if req.params.Get("code_challenge_method") != challengeMethod || !challengeForm.MatchString(req.params.Get("code_challenge")) {
		return req, credential.NewOAuthError(credential.InvalidRequest, "a code_challenge is required, with the code_challenge_method "+challengeMethod)
	}
	return req, s.checkParams(r, req.params)
}

func (s *Server) decide(w http.ResponseWriter, r *http.Request, req request) {
	reply := url.Values{"error": {credential.AccessDenied}}
	if r.PostFormValue("decision") == "allow" {
		code, err := s.oauth.Consent(r.Context(), req.Caller, req.client, req.redirect, req.params.Get("code_challenge"))
		if err != nil {
			s.sessions.Fail(w, r, err)
			return
		}
		reply = url.Values{"code": {code}}
	}
	// A 307 would post the form on to the client (RFC 9700 §4.12).
	http.Redirect(w, r, req.back(reply), http.StatusSeeOther) //nolint:gosec // readRequest has matched the address
}

// back is the client's address with a reply, which names its issuer (RFC 9207).
func (req request) back(reply url.Values) string {
	reply.Set("iss", req.issuer)
	if req.params.Has("state") {
		reply.Set("state", req.params.Get("state"))
	}
	return req.redirect.With(reply)
}
