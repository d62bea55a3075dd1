// Package session signs a human in to their browser, and guards the pages that are theirs.
package session

import (
	"context"
	"crypto/hmac"
	"encoding/hex"
	"net/http"
	"net/url"
	"strings"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/credential"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
	"github.com/facteur-mail/facteur/internal/transport/ui"
)

// CSRFField is the field in which every form behind Require posts its token.
const CSRFField = "csrf"

const (
	maxForm = 3 * httpapi.MaxBody // the largest call, with every byte percent-encoded

	// A minute, from one network address.
	signInRate = 60
	pageRate   = 600 // a tab that follows a busy space asks twice a second
)

// Sessions keeps humans signed in, by a cookie.
type Sessions struct {
	edge         *httpapi.Edge
	signIn       credential.SignIn
	forms, pages *limit.Limiter // not the API's, which a busy agent on the human's own network could use up
}

// NewSessions returns the sessions of requests that have been through the edge's Receive.
func NewSessions(edge *httpapi.Edge, signIn credential.SignIn) *Sessions {
	return &Sessions{
		edge: edge, signIn: signIn,
		forms: limit.NewLimiter(signIn.DB, limit.Requests{Act: "sign in", PerMinute: signInRate, Lease: 1}),
		pages: limit.NewLimiter(signIn.DB, limit.Requests{Act: "ask for a page", PerMinute: pageRate, Lease: 30}),
	}
}

type csrfKey struct{}

// SignedIn reports whether a request has come through Require.
func SignedIn(ctx context.Context) bool { return csrfToken(ctx) != "" }

func csrfToken(ctx context.Context) string {
	token, _ := ctx.Value(csrfKey{}).(string)
	return token
}

// Require makes the signed-in human the request's caller, and sends anyone else to sign in. A request that may change
// something must come from one of our pages, and next finds its form parsed.
func (s *Sessions) Require(next http.Handler) http.Handler {
	checked := s.checkForm(next)
	return s.edge.SameOrigin(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		human, err := s.human(r)
		if refusal.Is(err, tools.Unauthorized) {
			back := "/"
			if reads(r) {
				back = r.URL.RequestURI()
			}
			http.Redirect(w, r, SignInPath(back), http.StatusSeeOther)
			return
		}
		if err == nil {
			err = s.edge.ServeAs(httpapi.Locate(r, human), checked, w, r)
		}
		if err != nil {
			s.Fail(w, r, err)
		}
	}))
}

func reads(r *http.Request) bool { return r.Method == http.MethodGet || r.Method == http.MethodHead }

func (s *Sessions) human(r *http.Request) (*access.Caller, error) {
	cookie, err := r.Cookie(s.cookie("").Name)
	if err != nil {
		return nil, refusal.New(tools.Unauthorized)
	}
	if err := s.edge.Count(s.pages, access.From(r.Context())); err != nil {
		return nil, err
	}
	return access.AuthenticateSession(r.Context(), s.signIn.DB.Session, cookie.Value)
}

func (s *Sessions) checkForm(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token := hex.EncodeToString(s.signIn.Config.Keys.MAC("csrf", string(access.From(r.Context()).Key.Hash)))
		r = r.WithContext(context.WithValue(r.Context(), csrfKey{}, token))
		if !reads(r) {
			if err := readOurForm(w, r, token); err != nil {
				s.Fail(w, r, err)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

func readOurForm(w http.ResponseWriter, r *http.Request, token string) error {
	if err := ReadForm(w, r, maxForm); err != nil {
		return err
	}
	if !hmac.Equal([]byte(r.PostFormValue(CSRFField)), []byte(token)) {
		return refusal.New(tools.CsrfRefused)
	}
	return nil
}

// ReadForm parses a form of at most limit bytes.
func ReadForm(w http.ResponseWriter, r *http.Request, limit int64) error {
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	if err := r.ParseForm(); err != nil {
		return httpapi.Unreadable(err, "form")
	}
	return nil
}

// cookie is Lax because a human arrives by links: from their mail, and from their assistant. An empty token ends it.
func (s *Sessions) cookie(token string) *http.Cookie {
	cookie := &http.Cookie{Name: "facteur", Value: token, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, MaxAge: -1}
	if token != "" {
		cookie.MaxAge = int(access.SessionLife.Seconds())
	}
	if s.signIn.Config.PublicURL.Scheme == "https" {
		cookie.Name, cookie.Secure = "__Host-facteur", true // which no sibling domain can set
	}
	return cookie
}

// Fail answers with an error: a refusal as a page to a browser, and anything else as the API would.
func (s *Sessions) Fail(w http.ResponseWriter, r *http.Request, err error) {
	if _, isRefusal := refusal.From(err); !isRefusal || !strings.Contains(r.Header.Get("Accept"), "text/html") {
		s.edge.Refuse(w, r, err)
		return
	}
	refused, status := s.edge.Announce(w, r, err)
	ui.Render(w, r, status, refusedPage(access.From(r.Context()), refused))
}

// SignInPath is the page that signs a human in and then sends them to back.
func SignInPath(back string) string {
	if back = localPath(back); back == "/" {
		return "/signin"
	}
	return "/signin?" + url.Values{returnField: {back}}.Encode()
}

// localPath returns a path on this server as it is, and anything else as the home page. Browsers read a backslash as
// a slash, and drop tabs and line breaks, which the parser refuses.
func localPath(typed string) string {
	path, _, _ := strings.Cut(typed, "?")
	if _, err := url.ParseRequestURI(typed); err != nil || !strings.HasPrefix(path, "/") || strings.Contains(path, "//") || strings.Contains(path, `\`) {
		return "/"
	}
	return typed
}
