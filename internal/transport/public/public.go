// Package public serves the pages that need no key: the guide, the explorer, the sandbox, and the links whose token is
// their only credential (unsubscribing, files, imports, exports and payment).
package public

import (
	"net/http"
	"strings"

	"github.com/facteur-mail/facteur/internal/platform/text"
)

// say words a catalogue entry under "page".
func say(language text.Language, key string, facts any) string {
	return text.Render(language, "page."+key, facts)
}

func wantsJSON(r *http.Request) bool { return !strings.Contains(r.Header.Get("Accept"), "text/html") }
