package oauth_test

import (
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/service/credential"
	"github.com/facteur-mail/facteur/internal/transport/session"
)

func FuzzARedirectIsARegisteredOneButForALoopbackPort(f *testing.F) {
	client := credential.OAuthClient{RedirectURIs: []string{apptest.Callback, "http://127.0.0.1:1/back", "app://a/back"}}
	allowed := regexp.MustCompile(`^(https://assistant\.test|http://127\.0\.0\.1(:\d*)?|app://a)/back$`)
	for _, seed := range append(client.RedirectURIs, "http://127.0.0.1:2/back", "http://127.0.0.1:1@a.test/back", "app://a:1/back") {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, uri string) {
		if _, err := client.Redirect(uri); (err == nil) != allowed.MatchString(uri) {
			t.Errorf("%q: %v", uri, err)
		}
	})
}

func FuzzSignInReturnsOnlyToThisServer(f *testing.F) {
	for _, seed := range []string{"/threads?q=a", "//a.test", `/\a.test`, "/\t/a.test", "https://a.test", "/?//a.test"} {
		f.Add(seed)
	}
	asBrowsersRead := strings.NewReplacer("\t", "", "\r", "", "\n", "", `\`, "/")
	f.Fuzz(func(t *testing.T, typed string) {
		page, err := url.Parse(session.SignInPath(typed))
		if err != nil {
			t.Fatal(err)
		}
		if back := asBrowsersRead.Replace(page.Query().Get("return")); back != "" && (back[0] != '/' || strings.HasPrefix(back, "//")) {
			t.Errorf("%q leads to %q", typed, back)
		}
	})
}
