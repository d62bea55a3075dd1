package public

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/suppression"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
	"github.com/facteur-mail/facteur/internal/transport/ui"
)

// Unsubscribe serves /u/{token}. A GET changes nothing, because scanners follow every link; a POST unsubscribes,
// from the page's button or from a mail program (RFC 8058).
func Unsubscribe(links suppression.Links, edge *httpapi.Edge) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		confirm := r.Method == http.MethodPost
		subscription, err := links.Follow(r.Context(), chi.URLParam(r, "token"), confirm)
		language := text.Negotiate(r.Header.Get("Accept-Language"), subscription.Language)
		switch {
		case refusal.Is(err, tools.NotFound):
			ui.Render(w, r, http.StatusNotFound, ui.Statement(access.From(r.Context()).Language, "page.gone", nil))
		case err != nil:
			edge.Refuse(w, r, err)
		case confirm:
			ui.Render(w, r, http.StatusOK, ui.Statement(language, "page.unsubscribed", subscription))
		default:
			ui.Render(w, r, http.StatusOK, unsubscribeForm(language, subscription))
		}
	}
}
