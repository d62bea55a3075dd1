package apptest

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/text"
)

// Audience makes an audience of members, each an address or the Args of a contact.
func (a Agent) Audience(members ...any) id.Audience {
	a.Server.T.Helper()
	audience := a.NewAudience("Prospects")
	for batch := range slices.Chunk(slices.Clone(members), 500) {
		for i, member := range batch {
			if email, bare := member.(string); bare {
				batch[i] = Args{"email": email}
			}
		}
		a.Do("import_contacts", Args{"audience_id": audience, "contacts": batch})
	}
	return audience
}

// Steps returns one step for each delay in days. The subject of the nth is "Step n".
func Steps(delays ...int) []Args {
	steps := make([]Args, len(delays))
	for i, delay := range delays {
		steps[i] = Args{"delay_days": delay, "variants": []Args{{"subject": fmt.Sprint("Step ", i+1), "text": "Hello {{email}}."}}}
	}
	return steps
}

// Campaign is a saved campaign, and the agent who drives it.
type Campaign struct {
	Agent Agent
	ID    id.Campaign
}

// Campaign saves a draft, with more arguments as pairs of name and value.
func (a Agent) Campaign(audience id.Audience, steps []Args, more ...any) Campaign {
	a.Server.T.Helper()
	args := Args{"name": "Launch", "inbox_id": a.Inbox.ID, "audience_id": audience.OrNil(), "steps": steps}
	maps.Copy(args, text.Pairs(more...))
	return Campaign{a, Call[api.CampaignResult](a, "save_campaign", args).Campaign.ID}
}

// As returns the campaign in other hands.
func (c Campaign) As(a Agent) Campaign { return Campaign{a, c.ID} }

// Args returns the campaign's id as arguments, with more as pairs of name and value.
func (c Campaign) Args(more ...any) Args {
	return text.Pairs(append([]any{"campaign_id", c.ID}, more...)...)
}

// Preview previews the campaign.
func (c Campaign) Preview(more ...any) api.Preview {
	c.Agent.Server.T.Helper()
	return Call[api.Preview](c.Agent, "preview_campaign", c.Args(more...))
}

// Starting returns the arguments that start the campaign as it now is.
func (c Campaign) Starting(more ...any) Args {
	c.Agent.Server.T.Helper()
	return c.Args(append([]any{"action", "start", "confirm", true, "revision", c.Preview().Revision}, more...)...)
}

// Start starts the campaign.
func (c Campaign) Start(more ...any) Campaign {
	c.Agent.Server.T.Helper()
	c.Agent.Do("campaign_action", c.Starting(more...))
	return c
}

// Act takes an action that must succeed.
func (c Campaign) Act(action string) api.Campaign {
	c.Agent.Server.T.Helper()
	return Call[api.CampaignResult](c.Agent, "campaign_action", c.Args("action", action)).Campaign
}

// Now waits until the server is idle, and reads the campaign.
func (c Campaign) Now() api.GetCampaignResult {
	c.Agent.Server.T.Helper()
	c.Agent.Server.Settle()
	return Call[api.GetCampaignResult](c.Agent, "get_campaign", c.Args())
}

// Bounce has the recipient's server report, with a status such as 5.1.1, that it did not deliver a message (RFC 3464).
func (s *Server) Bounce(m mailtest.Message, status string) {
	s.T.Helper()
	report := Mail{
		From: "MAILER-DAEMON@outside.test", To: m.From, Subject: "Undeliverable",
		Headers: []string{"Content-Type: multipart/report; report-type=delivery-status; boundary=b"},
		Body: "--b\n\nIt was not delivered.\n--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; outside.test\n\n" +
			"Final-Recipient: rfc822; " + m.To[0] + "\nAction: failed\nStatus: " + status + "\n\n--b--",
	}
	s.Must(s.SMTP("", []string{m.From}, report.Bytes()))
}

// OutOfOffice returns an automatic answer to a message that the relay took.
func OutOfOffice(original *parse.Message) Mail {
	away := Answering(original, "I am away until Monday.")
	away.Headers = append(away.Headers, "Auto-Submitted: auto-replied")
	return away
}

// ClickUnsubscribe does what a mail program's button does (RFC 8058).
func (s *Server) ClickUnsubscribe(m *parse.Message) {
	s.T.Helper()
	Equal(s.T, "status of the click", s.Client("").Fetch(http.MethodPost, UnsubscribeLink(m), OneClick).Status, http.StatusOK)
}

// Contacts lists the addresses of the space's contacts.
func (a Agent) Contacts(filters ...any) (found []string) {
	a.Server.T.Helper()
	for _, contact := range Call[api.ContactPage](a, "list_contacts", text.Pairs(filters...)).Items {
		found = append(found, contact.Email)
	}
	return found
}

// NewAudience makes an empty audience.
func (a Agent) NewAudience(name string) id.Audience {
	return Call[api.SaveAudience200JSONResponse](a, "save_audience", Args{"name": name}).Audience.ID
}

// Numbered returns the nth of many outside addresses.
func Numbered(n int) string { return fmt.Sprintf("person%03d@outside.test", n) }

// Crowd returns the first Numbered addresses, as members of an audience.
func Crowd(count int) []any {
	all := make([]any, count)
	for n := range all {
		all[n] = Numbered(n)
	}
	return all
}

// OneClick is what a mail program posts to an unsubscribe link (RFC 8058).
const OneClick = "List-Unsubscribe=One-Click"

// UnsubscribeLink returns the address in a mail's List-Unsubscribe field.
func UnsubscribeLink(mail *parse.Message) string {
	return strings.Trim(mail.Header.Get("List-Unsubscribe"), "<> ")
}
