// Package public serves the few pages that need no key: a recipient's unsubscribe page, files, and the sandbox's mail.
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
