// These tests also cover sign-in and sessions, which every consent goes through.
package oauth_test

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/transport/session"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

// fields returns the values of a page's inputs of one name.
func fields(page apptest.Answer, name string) (values []string) {
	for _, match := range regexp.MustCompile(`name="`+name+`" value="([^"]*)"`).FindAllSubmatch(page.Body, -1) {
		values = append(values, html.UnescapeString(string(match[1])))
	}
	return values
}

// signedIn reports whether a browser gets past the sign-in, and changes nothing.
func signedIn(browser apptest.Client) bool {
	return browser.Post("/signout", url.Values{session.CSRFField: {"none"}}).Status != http.StatusSeeOther
}
