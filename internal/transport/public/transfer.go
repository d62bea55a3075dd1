package public

import (
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/account"
	"github.com/facteur-mail/facteur/internal/service/contact"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
	"github.com/facteur-mail/facteur/internal/transport/ui"
)

const atOnce = 4 // imports on a node, and as many exports: an import holds its file's contacts in memory

// Transfers serves /import/{token} and /export/{token}.
type Transfers struct {
	Imports contact.Tools
	Exports account.Tools
	Edge    *httpapi.Edge
	Log     *slog.Logger

	importing, exporting slots
}

// transferPage is what the templates show. Its Audience is empty when there is no form to offer.
type transferPage struct {
	Language text.Language
	Audience string
	Report   *contact.ImportReport
	Problem  *refusal.Error
}

func newPage(r *http.Request) transferPage {
	return transferPage{Language: access.From(r.Context()).Language}
}

func (p transferPage) say(key string, facts ...any) string {
	return text.Say(p.Language, key, facts...)
}

func fromBrowser(r *http.Request) bool { return strings.Contains(r.Header.Get("Accept"), "text/html") }

func (l *Transfers) refuse(w http.ResponseWriter, r *http.Request, p transferPage, err error) {
	refused, ok := refusal.From(err)
	switch {
	case !ok || !fromBrowser(r):
		l.Edge.Refuse(w, r, err)
	case refused.Code == tools.NotFound || refused.Code == tools.Unauthorized:
		ui.Render(w, r, http.StatusNotFound, ui.Statement(p.Language, "page.gone", nil))
	default:
		_, status := l.Edge.Announce(w, r, err)
		p.Problem = refused
		show := importPage
		if p.Audience == "" {
			show = exportPage
		}
		ui.Render(w, r, status, show(p))
	}
}

// slots are the transfers of one kind that run on this node.
type slots struct {
	mu     sync.Mutex
	spaces map[id.Space]bool
}

// take refuses a space that has one running, so that none can keep the others out.
func (s *slots) take(space id.Space) (release func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.spaces[space] || len(s.spaces) >= atOnce {
		return nil, refusal.New(tools.UploadBusy).Worded("transfer")
	}
	if s.spaces == nil {
		s.spaces = map[id.Space]bool{}
	}
	s.spaces[space] = true
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.spaces, space)
	}, nil
}
