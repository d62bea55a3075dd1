// Package credential hands out and takes back the ways into a space: agents' keys, devices' app passwords, the human's
// sign-in and its one-time codes, and assistants' OAuth connections. Package access checks what it has issued.
package credential

import (
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// Tools are the tools of keys and app passwords.
type Tools struct {
	DB     *store.DB
	Config *config.Config
}
