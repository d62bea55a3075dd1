package policy

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
)

var (
	// Placeholder matches a value that is yet to be filled in.
	Placeholder = regexp.MustCompile(`\{\{[^{}]*\}\}`)

	// UnsubscribeURL is the one placeholder that a body may hold. It is filled at departure.
	UnsubscribeURL = regexp.MustCompile(`\{\{\s*unsubscribe_url\s*\}\}`)
)

// CheckContent refuses a message that is blank, holds a secret, or is a template that was not filled in.
func CheckContent(letter compose.Letter) error {
	if strings.TrimSpace(letter.Text) == "" {
		return refusal.Invalid("text", "blank")
	}
	if secret.Spotted(letter.Subject, letter.Text, letter.HTML, letter.To.Name, letter.ReplyTo, letter.From.Address) ||
		secret.Spotted(letter.Recipients()...) {
		return refusal.New(tools.SecretInMessage)
	}
	found := Placeholder.FindString(letter.Subject)
	for _, body := range []string{letter.Text, letter.HTML} {
		if found == "" && strings.Contains(body, "{{") {
			found = Placeholder.FindString(UnsubscribeURL.ReplaceAllString(body, ""))
		}
	}
	if found != "" {
		return refusal.New(tools.UnresolvedPlaceholder, "placeholder", fmt.Sprintf("%.60s", found))
	}
	return nil
}

// Footer words what departure adds to a body of cold mail, in the space's language. link is empty on a server whose
// mail carries none, and placed says that the body holds it already.
func Footer(space access.Space, link string, placed bool) string {
	return text.Say(space.Language, "footer", "Link", link, "Postal", space.PostalAddress, "Placed", placed)
}
