package delivery

import (
	"context"
	"html"
	"regexp"
	"strings"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/mail/courier"
	"github.com/facteur-mail/facteur/internal/mail/pacing"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/feedback"
	"github.com/facteur-mail/facteur/internal/service/outbox"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/suppression"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

var closingBody = regexp.MustCompile(`(?i)</body\s*>`)

// envelope writes a message out as it leaves. A retry has the same Message-ID and Date.
func (d Dispatcher) envelope(ctx context.Context, departure outbox.Departure) (courier.Envelope, error) {
	m, box := departure.State, departure.Box
	letter, err := thread.LetterWithFiles(ctx, d.DB.Session, m.MessageID)
	if err != nil {
		return courier.Envelope{}, err
	}
	letter.Date = m.DepartedAt.In(box.Space.Zone())
	d.offerToUnsubscribe(&letter, box.Space, m)
	raw, err := letter.Bytes()
	if err == nil && !box.Attached {
		raw, err = d.Keys.Sign(ctx, raw, address.Domain(letter.From.Address))
	}

	returnPath := letter.From.Address // another provider takes mail only from its account's own address
	if !box.Attached {
		returnPath = feedback.ReturnPath(d.Config, m.MessageID, address.Domain(letter.From.Address))
	}
	return courier.Envelope{
		From: returnPath, To: m.Pending, Raw: raw,
		Confirm: func(ctx context.Context) error { return departure.Claim.Renew(ctx, d.DB, true) },
	}, err
}

// offerToUnsubscribe adds the headers (RFC 2369 and RFC 8058) and, to cold mail, the footer.
func (d Dispatcher) offerToUnsubscribe(letter *compose.Letter, space access.Space, m db.Outbox) {
	var link string
	target := "mailto:" + letter.From.Address + "?subject=unsubscribe"
	letter.Headers = map[string]string{}
	if d.Config.MailCarriesLinks() {
		target = suppression.Links{DB: d.DB, Config: d.Config}.URL(m)
		link, letter.Headers["List-Unsubscribe-Post"] = target, "List-Unsubscribe=One-Click"
	}
	letter.Headers["List-Unsubscribe"] = "<" + target + ">"

	// fill places the link where the writer put it, and returns the footer that is still owed.
	fill := func(body *string) string {
		placed := policy.UnsubscribeURL.MatchString(*body)
		if placed {
			*body = policy.UnsubscribeURL.ReplaceAllLiteralString(*body, target)
		}
		if pacing.Lane(m.Lane) != pacing.Cold {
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
