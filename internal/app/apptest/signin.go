package apptest

import (
	"html"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/facteur-mail/facteur/internal/transport/session"
)

// SignIn returns a browser that is signed in to the agent's space, by the operator's link, so with no mail.
func (s *Server) SignIn(agent Agent) Client {
	s.T.Helper()
	link, err := s.Operator().SignInLink(s.T.Context(), agent.Space)
	s.Must(err)
	return s.Browser(s.Client("").Post("/signin/enter", url.Values{"ticket": {path.Base(link)}}))
}

// Browser returns a client that carries the cookie which an answer has set.
func (s *Server) Browser(signedIn Answer) Client {
	s.T.Helper()
	cookie, _, _ := strings.Cut(signedIn.Header.Get("Set-Cookie"), ";")
	if signedIn.Status != http.StatusSeeOther || cookie == "" {
		s.T.Fatalf("not signed in: %d %s", signedIn.Status, signedIn.Body)
	}
	return s.Client("").With("Cookie", cookie)
}

// Post posts a form.
func (c Client) Post(target string, form url.Values) Answer {
	c.Server.T.Helper()
	return c.With("Content-Type", "application/x-www-form-urlencoded").Fetch(http.MethodPost, target, form.Encode())
}

// SignInCode is Code for a sign-in, whose mail leaves after the page has answered.
func (s *Server) SignInCode(human string) string {
	s.T.Helper()
	s.Settle()
	return s.Code(human)
}

// Fields returns the values of a page's inputs of one name.
func (a Answer) Fields(name string) (values []string) {
	for _, match := range regexp.MustCompile(`name="`+name+`" value="([^"]*)"`).FindAllSubmatch(a.Body, -1) {
		values = append(values, html.UnescapeString(string(match[1])))
	}
	return values
}

// SignedIn reports whether a browser gets past the sign-in, and changes nothing.
func (c Client) SignedIn() bool {
	return c.Post("/signout", url.Values{session.CSRFField: {"none"}}).Status != http.StatusSeeOther
}
