package public

import (
	"cmp"
	"html"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"
	swaggerui "github.com/swaggest/swgui/v5/static"
	"github.com/vearutop/statigz"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/facteur-mail/facteur/docs"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/transport/ui"
)

const (
	scriptPath = "/docs/swagger-ui-bundle.js"
	stylePath  = "/docs/swagger-ui.css"
	toolsPath  = "/docs/tools/"

	exampleURL = "http://127.0.0.1:8787" // the server in the generated pages' examples
)

// ExplorerRoutes adds /docs and what lies under it.
func ExplorerRoutes(router chi.Router, cfg *config.Config) {
	router.Get("/docs", func(w http.ResponseWriter, r *http.Request) { ui.Render(w, r, http.StatusOK, explorer()) })
	router.Get("/docs/", http.RedirectHandler("/docs", http.StatusMovedPermanently).ServeHTTP)
	router.Get("/docs/tools", http.RedirectHandler(toolsPath, http.StatusMovedPermanently).ServeHTTP)
	router.Get(toolsPath+"*", toolPages(cfg))
	files := swaggerFiles()
	router.Get(scriptPath, files)
	router.Get(stylePath, files)
}

func swaggerFiles() http.HandlerFunc {
	// Making the server reads every file, which a node that nobody explores need not do.
	files := sync.OnceValue(func() http.Handler { return http.StripPrefix("/docs", statigz.FileServer(swaggerui.FS)) })
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-cache") // kept, and checked by its ETag
		files().ServeHTTP(w, r)
	}
}

func toolPages(cfg *config.Config) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		name := chi.URLParam(r, "*")
		file, title := cmp.Or(name, "README"), cmp.Or(name, "Tools")
		page, err := docs.Tools.ReadFile("tools/" + file + ".md")
		if err != nil {
			ui.Render(w, r, http.StatusNotFound, explorerPage("No such tool", "<h1>No such tool</h1>"))
			return
		}
		ui.Render(w, r, http.StatusOK, explorerPage(title, strings.ReplaceAll(markdownToHTML(page), exampleURL, html.EscapeString(cfg.PublicURL.String()))))
	}
}

var sourceLink = regexp.MustCompile(`<a href="\.\./.*?">(.*?)</a>`)

// markdownToHTML renders a page of docs/tools. A link to a source file, which is not served, becomes its text.
func markdownToHTML(page []byte) string {
	var body strings.Builder
	_ = goldmark.New(goldmark.WithExtensions(extension.Table)).Convert(page, &body) // only a write can fail
	return strings.NewReplacer(`"README.md">`, `"./">`, `.md">`, `">`).Replace(sourceLink.ReplaceAllString(body.String(), "$1"))
}
