package public

import (
	"net/http"

	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/credential"
	"github.com/facteur-mail/facteur/internal/transport/ui"
)

var devices = []string{"ios", "android", "thunderbird"}

// Guide serves the guide. It needs no key: it holds only the server's public settings.
func Guide(cfg *config.Config) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		g := guide{DeviceSetup: credential.SetupOf(cfg), language: access.From(r.Context()).Language, dav: cfg.DAV}
		ui.Render(w, r, http.StatusOK, g.page())
	}
}

type guide struct {
	credential.DeviceSetup
	language text.Language
	dav      bool
}

func (g guide) say(key string) string { return text.Render(g.language, "guide."+key, g.DeviceSetup) }

// uses lists what this server opens to a device.
func (g guide) uses() (uses []string) {
	if g.IMAP != nil {
		uses = append(uses, "mail")
	}
	if g.dav {
		uses = append(uses, "calendar", "contacts")
	}
	return uses
}
