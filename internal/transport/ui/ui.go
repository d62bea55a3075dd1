// Package ui is the look that every page shares: one stylesheet, one content policy, and the plain layout.
//
// Bare elements are styled: a form stacks its children, a label stacks its text above its field, and a button is
// the quiet kind. The classes are:
//
//	button.primary, button.danger   the main act, and one that cannot be undone; a.button for a link
//	.actions                        a row of buttons
//	label.check                     a checkbox or radio button before its text
//	input.code                      a one-time code
//	.notice                         a box of text; add .good, .warn or .bad
//	.muted                          secondary text
//	dl.facts                        names beside their values
package ui

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"

	"github.com/a-h/templ"
)

const ownFiles = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self' data:; " +
	"base-uri 'none'; frame-ancestors 'none'"

// Policy lets a page load only our own files, and post only to us.
const Policy = ownFiles + "; form-action 'self'"

//go:embed assets
var files embed.FS

// version changes with any asset, so that browsers may keep each for ever.
var version = sync.OnceValue(func() string {
	names, _ := fs.Glob(files, "assets/*")
	hash := sha256.New()
	for _, name := range names {
		fmt.Fprint(hash, asset(strings.TrimPrefix(name, "assets/")))
	}
	return fmt.Sprintf("%.6x", hash.Sum(nil))
})

// asset returns the text of an embedded file.
func asset(name string) string {
	content, _ := files.ReadFile("assets/" + name) // the names are ours, and tests load each
	return string(content)
}

// AssetURL is where Assets serves a file.
func AssetURL(name string) string { return "/assets/" + name + "?v=" + version() }

// Assets serves /assets/{name}.
func Assets(w http.ResponseWriter, r *http.Request) {
	if r.URL.Query().Get("v") == version() {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.FileServerFS(files).ServeHTTP(w, r)
}

// Render answers with a page, under Policy unless the header is already set.
func Render(w http.ResponseWriter, r *http.Request, status int, page templ.Component) {
	var html bytes.Buffer
	if err := page.Render(r.Context(), &html); err != nil {
		http.Error(w, http.StatusText(http.StatusInternalServerError), http.StatusInternalServerError)
		return
	}
	if w.Header().Get("Content-Security-Policy") == "" {
		w.Header().Set("Content-Security-Policy", Policy)
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Referrer-Policy", "same-origin")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // nobody is left to tell
}

// RenderLeaving is Render for a page whose form is redirected to another site. Browsers hold every redirect after a form
// to form-action, and we cannot know where that site sends the human next.
func RenderLeaving(w http.ResponseWriter, r *http.Request, status int, page templ.Component) {
	w.Header().Set("Content-Security-Policy", ownFiles)
	Render(w, r, status, page)
}
