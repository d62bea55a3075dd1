package public_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/transport/ui"
)

func TestMain(m *testing.M) { apptest.Main(m) }

func TestTheDocsNeedNoKeyAndLinkOnlyToWhatWeServe(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	visitor, link := srv.Client(""), regexp.MustCompile(`(?:href|src)="(.*?)"`)
	seen := map[string]string{}
	var visit func(page *url.URL)
	visit = func(page *url.URL) {
		if _, visited := seen[page.String()]; visited {
			return
		}
		if page.Host != "" {
			t.Fatalf("a link leaves the server: %s", page)
		}
		answer := visitor.Fetch(http.MethodGet, page.String(), "")
		seen[page.String()] = string(answer.Body)
		apptest.Equal(t, page.String(), answer.Status, http.StatusOK)
		if answer.Header.Get("Content-Type") != "text/html; charset=utf-8" {
			return
		}
		apptest.Equal(t, "content policy", answer.Header.Get("Content-Security-Policy"), ui.Policy)
		for _, found := range link.FindAllSubmatch(answer.Body, -1) {
			next, err := page.Parse(string(found[1]))
			srv.Must(err)
			visit(next)
		}
	}
	visit(&url.URL{Path: "/docs"})
	for _, tool := range tools.All {
		apptest.Contains(t, "the page of "+tool.Name, seen["/docs/tools/"+tool.Name], "curl "+srv.Config.Link("/v1/"+tool.Name))
	}
	for path, want := range map[string]int{"/docs/": 301, "/docs/tools": 301, "/docs/tools/nothing": 404, "/docs/tools/../docs.go": 404} {
		apptest.Equal(t, path, visitor.Fetch(http.MethodGet, path, "").Status, want)
	}
}

func TestTheExplorersScriptTravelsCompressedAndOnce(t *testing.T) {
	t.Parallel()
	visitor := apptest.Sandbox(t).Client("")
	get := func(header, value string) apptest.Answer {
		return visitor.With(header, value).Fetch(http.MethodGet, "/docs/swagger-ui-bundle.js", "")
	}
	apptest.Equal(t, "encoding", get("Accept-Encoding", "gzip").Header.Get("Content-Encoding"), "gzip")
	apptest.Contains(t, "for a client without gzip", string(get("Accept-Encoding", "identity").Body), "SwaggerUIBundle")
	apptest.Equal(t, "the second time", get("If-None-Match", get("Accept", "*/*").Header.Get("ETag")).Status, http.StatusNotModified)
}

func TestTheGuideGivesThisServersSettingsInBothLanguages(t *testing.T) {
	t.Parallel()
	human, p := apptest.StartWithPassword(t)
	for language, title := range map[string]string{"en": "Open an inbox", "fr": "Ouvrir une boîte"} {
		page := string(human.Server.Client("").With("Accept-Language", language).Fetch(http.MethodGet, p.GuideURL, "").Body)
		apptest.Contains(t, language, page, title, "iPhone", "Android", "Thunderbird", p.CaldavURL, p.IMAP.Host, fmt.Sprint("port ", p.IMAP.Port))
		apptest.Equal(t, "a missing text", strings.Contains(page, "%!("), false)
	}
	page := string(human.Server.Node("IMAP_ADDR=off").Client("").Fetch(http.MethodGet, p.GuideURL, "").Body)
	apptest.Contains(t, "without IMAP", page, "CalDAV")
	apptest.Equal(t, "IMAP is named though off", strings.Contains(page, "IMAP"), false)
}
