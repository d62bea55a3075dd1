package policy

import (
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// Footer words what departure adds to a body of cold mail, in the space's language. link is empty on a server whose
// mail carries none, and placed says that the body holds it already.
func Footer(space access.Space, link string, placed bool) string {
	return text.Say(space.Language, "footer", "Link", link, "Postal", space.PostalAddress, "Placed", placed)
}
