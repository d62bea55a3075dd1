// Package public serves the pages that need no key: the guide, the explorer, the sandbox, and the links whose token is
// their only credential (unsubscribing, files, imports, exports and payment).
package public

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/delivery"
	"github.com/facteur-mail/facteur/internal/transport/ui"
)

// say words a catalogue entry under "page".
func say(language text.Language, key string, facts any) string {
	return text.Render(language, "page."+key, facts)
}

func wantsJSON(r *http.Request) bool { return !strings.Contains(r.Header.Get("Accept"), "text/html") }

// Sandbox serves the mail that would have left: as a page to a browser, and as JSON to anything else.
func Sandbox(outside *delivery.Sandbox) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		content := struct {
			Correspondents []string               `json:"correspondents"`
			Mail           []delivery.SandboxMail `json:"mail"`
		}{delivery.SandboxCorrespondents(), outside.Mail()}
		if !wantsJSON(r) {
			ui.Render(w, r, http.StatusOK, sandboxMail(access.From(r.Context()).Language, content.Correspondents, content.Mail))
			return
		}
		w.Header().Set("Content-Type", "application/json")
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		_ = encoder.Encode(content) // nobody is left to tell
	}
}
