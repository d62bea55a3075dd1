package delivery

import (
	"context"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/mail/courier"
	"github.com/facteur-mail/facteur/internal/mail/pacing"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/outbox"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/suppression"
)

var closingBody = regexp.MustCompile(`(?i)</body\s*>`)

// mailCopy is one form in which a message leaves. Each outsider has their own, so that its link unsubscribes whoever
// clicks it and nobody else. Insiders share one that offers no way out.
type mailCopy struct {
	recipients []string
	outsider   string
}

// copiesOf returns the copies that have yet to leave, the main recipient's first.
func (d Dispatcher) copiesOf(ctx context.Context, attempt outbox.Attempt) ([]mailCopy, error) {
	m, space := attempt.State, attempt.Box.Space
	if pacing.Lane(m.Lane) == pacing.Own {
		return []mailCopy{{recipients: m.Pending}}, nil
	}
	var (
		copies   []mailCopy
		siblings []string
		err      error
	)
	if len(m.Pending) > 1 || m.Pending[0] != m.Recipient {
		siblings, err = space.Hosts(ctx, d.DB.Session, m.Pending...)
	}
	for _, recipient := range m.Pending {
		c := mailCopy{recipients: []string{recipient}}
		if !space.IsInsider(recipient) && !slices.Contains(siblings, recipient) {
			c.outsider = recipient
		}
		if shared := slices.IndexFunc(copies, func(other mailCopy) bool { return other.outsider == c.outsider }); shared >= 0 {
			copies[shared].recipients = append(copies[shared].recipients, recipient)
		} else {
			copies = append(copies, c)
		}
	}
	return copies, err
}

// envelope writes a copy out as it leaves. All copies, and their retries, have the same Message-ID and Date.
func (d Dispatcher) envelope(ctx context.Context, attempt outbox.Attempt, letter compose.Letter, c mailCopy) (courier.Envelope, error) {
	m, box := attempt.State, attempt.Box
	letter.Date = m.DepartedAt.In(box.Space.Zone())
	d.offerToUnsubscribe(&letter, box.Space, m, c.outsider)
	raw, err := letter.Bytes()
	if err == nil && !box.Attached {
		raw, err = d.Keys.Sign(ctx, raw, address.Domain(letter.From.Address))
	}

	returnPath := letter.From.Address // another provider takes mail only from its account's own address
	if !box.Attached {
		returnPath = suppression.ReturnPath(d.Config, m.MessageID, address.Domain(letter.From.Address))
	}
	return courier.Envelope{
		From: returnPath, To: letter.Spellings.OfAll(c.recipients), Raw: raw, Space: box.SpaceID,
		Confirm: func(ctx context.Context) error { return attempt.Lease.Renew(ctx, d.DB, true) },
	}, err
}

// offerToUnsubscribe gives an outsider the headers (RFC 2369 and RFC 8058) and, on cold mail, the footer. Without one,
// it only fills the writer's placeholder, with a link that does nothing.
func (d Dispatcher) offerToUnsubscribe(letter *compose.Letter, space access.Space, m db.Outbox, outsider string) {
	var link string
	target, headers := "mailto:"+letter.From.Address+"?subject=unsubscribe", map[string]string{}
	if d.Config.MailCarriesLinks() {
		target = suppression.Links{DB: d.DB, Config: d.Config}.URL(m, outsider)
		link, headers["List-Unsubscribe-Post"] = target, "List-Unsubscribe=One-Click"
	}
	if headers["List-Unsubscribe"] = "<" + target + ">"; outsider != "" {
		letter.Headers = headers
	}
	// fill places the link where the writer put it, and returns the footer that is still owed.
	fill := func(body *string) string {
		placed := policy.UnsubscribeURL.MatchString(*body)
		if placed {
			*body = policy.UnsubscribeURL.ReplaceAllLiteralString(*body, target)
		}
		if pacing.Lane(m.Lane) != pacing.Cold || outsider == "" {
			return ""
		}
		return policy.Footer(space, link, placed)
	}
	if footer := fill(&letter.Text); footer != "" {
		letter.Text = strings.TrimRight(letter.Text, "\r\n") + "\n\n-- \n" + footer + "\n"
	}
	if footer := fill(&letter.HTML); footer != "" && letter.HTML != "" {
		letter.HTML = withHTMLFooter(letter.HTML, footer, link)
	}
}

func withHTMLFooter(body, footer, link string) string {
	footer = strings.ReplaceAll(html.EscapeString(footer), "\n", "<br>")
	if link != "" {
		footer = strings.Replace(footer, link, `<a href="`+link+`">`+link+`</a>`, 1)
	}
	end := len(body)
	if ends := closingBody.FindAllStringIndex(body, -1); ends != nil {
		end = ends[len(ends)-1][0]
	}
	return body[:end] + `<p style="color:#666;font-size:12px">` + footer + "</p>" + body[end:]
}
