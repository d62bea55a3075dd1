// Package account is what is done to a space as a whole: signing up, settings, pausing, the activity report and the export.
package account

import (
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/credential"
	"github.com/facteur-mail/facteur/internal/service/domain"
)

// Tools are the tools of a space.
type Tools struct {
	DB      *store.DB
	Config  *config.Config
	Codes   credential.Codes
	Domains domain.Tools
}
