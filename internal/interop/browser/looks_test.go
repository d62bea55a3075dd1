//go:build interop

package browser_test

import (
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/service/billing/stripetest"
)

var screenshots = flag.String("screenshots", "", "a folder to save pictures of the pages in")

func (b *tab) shoot(name string) {
	b.Helper()
	if *screenshots != "" {
		picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		b.srv.Must(err)
		b.srv.Must(os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o600))
	}
}

// liveAWeek gives a made-up shop some days of mail, and returns the pages that show it.
func liveAWeek(ada apptest.Agent) map[string]string {
	srv, human := ada.Server, ada.Human()
	human.Do("update_settings", Args{"name": "Atelier Marceau", "timezone": "Europe/Paris"})
	ada.Do("update_inbox", Args{"inbox_id": ada.Inbox.ID, "display_name": "Ada, Atelier Marceau"})
	orders := ada.NewInbox("orders")
	for day, count := range []int{3, 6, 5, 9, 2, 4, 7} {
		srv.Advance(24 * time.Hour)
		for i := range count {
			to := fmt.Sprintf("shop%d.%d@outside.test", day, i)
			thread := ada.Send(to, "subject", "Our spring catalogue").Thread.ID
			if i%3 == 0 {
				srv.Receive(apptest.Answering(srv.LastTo(to), "Thank you, we will have a look."))
				ada.Do("close_thread", Args{"thread_id": thread})
			}
		}
		srv.Settle()
	}
	var thread string
	for _, person := range [][3]string{
		{"Tomas Lindqvist", "Samples for the Malmö shop", "Lovely work. Could you send two of each glaze?"},
		{"Inès Benali", "Trade prices for 2027", "Hello Ada,\n\nWe would take forty of the stoneware bowls. Could they reach Lyon before March?\n\nInès"},
	} {
		to := strings.ToLower(strings.Fields(person[0])[1]) + "@outside.test"
		thread = ada.Send(to, "to_name", person[0], "subject", person[1], "text", "Hello,\n\nHere is what you asked for at the fair. Tell me what you think.\n\nAda").Thread.ID.String()
		srv.Receive(apptest.Answering(srv.LastTo(to), person[2]))
	}
	srv.Vouch("outside.test")
	group := ada.Hear(apptest.Mail{
		From: "Noor Haddad <noor@outside.test>", Subject: "Plates for the opening", Body: "Could you do 20% off for 300 plates?",
		Headers: []string{"Cc: Léo Martin <leo@outside.test>, " + ada.HumanEmail},
	})
	ada.Hear(apptest.Mail{From: "Léo Martin <leo@outside.test>", Body: "We need them by May.", Headers: ada.Citing(group, "Cc: noor@outside.test")})
	ada.Do("escalate_thread", Args{"thread_id": group.ThreadID, "note": "They ask for 20% off, and my limit is 10%. May I agree?"})
	invoice := orders.Draft("accounts@brasserie.test", "to_name", "Brasserie du Quai", "subject", "Invoice 2027-014 is overdue",
		"text", "Hello,\n\nInvoice 2027-014 is overdue.", "html", "<p>Hello,</p><p>Invoice <b>2027-014</b> is overdue.</p>")
	ada.Draft("amara@hotel.test", "to_name", "Amara Okafor", "subject", "Tableware for the new dining room",
		"text", "Dear Amara,\n\nThank you for your time on Tuesday. For 120 covers we can offer the full stoneware service at €38 a cover, delivered in six weeks.\n\nShall I reserve the kiln for February?\n\nAda, for Atelier Marceau")
	ada.Do("add_domain", Args{"domain": "agents.marceau.test"})
	ada.Do("add_suppression", Args{"address": "@rival.test", "note": "A competitor"})
	human.Do("create_app_password", Args{"inbox_id": ada.Inbox.ID, "label": "Marie’s phone"})
	return map[string]string{
		"today": "/", "approvals": "/approvals", "thread": "/threads?thread_id=" + thread, "inboxes": "/inboxes",
		"inbox": "/inboxes?inbox_id=" + ada.Inbox.ID.String(), "domains": "/domains", "blocks": "/blocks", "settings": "/space",
		"group": "/threads?thread_id=" + group.ThreadID.String(),
		"keys":  "/space?tab=keys", "journal": "/space?tab=journal", "html": "/approvals?message_id=" + invoice.ID.String(),
	}
}

func TestEveryPageFitsADeskAndAPhone(t *testing.T) {
	ada := apptest.Start(t, "PACING=off").Init("ada")
	paths := liveAWeek(ada)
	b := signIn(t, ada)
	for name, path := range paths {
		b.fits(name, path)
	}
}

func TestThePagesOfOutreachAndBillingFitToo(t *testing.T) {
	srv := apptest.Prepare(t)
	provider := stripetest.Start(t, srv.Clock.Now)
	srv.Start(append(provider.Settings(), "PACING=off")...)
	ada := srv.SignUp("ada")
	b := signIn(t, ada)
	pathOf := func(link string) string { return "/" + strings.SplitN(link, "/", 4)[3] }

	payment := pathOf(*apptest.Call[api.SubscribeResult](ada, "subscribe", Args{}).PaymentURL)
	b.fits("unpaid", "/billing")
	b.press("Choose")
	b.sees("Nothing is charged yet")
	ada.Human().Do("update_settings", Args{"name": "Renamed meanwhile"})
	b.until(`page.body.textContent.includes("Renamed meanwhile")`)
	b.sees("/pay/")
	b.fits("payment", payment)
	provider.Pay(srv.Client("").Post(payment, url.Values{"plan": {"mail-9"}}).Header.Get("Location"))
	b.fits("paid", payment)
	b.fits("billing", "/billing")
	b.sees("Cancel the plan")

	audience := ada.Audience("a.rather.long.address@purchasing.outside.test", bob)
	campaign := ada.Campaign(audience, apptest.Steps(0, 3)).ID.String()
	b.fits("import", pathOf(apptest.Call[api.ImportLink](ada, "import_contacts_file", Args{"audience_id": audience}).UploadURL))
	b.fits("audience", "/audiences?audience_id="+audience.String())
	b.fits("contact", "/contacts?email="+bob)
	b.fits("campaign", "/campaigns?campaign_id="+campaign)
	b.fits("editor", "/campaigns?edit=true&campaign_id="+campaign)
}

// fits checks that a page needs no sideways scrolling, on a desk in the light and on a small phone in the dark.
func (b *tab) fits(name, path string) {
	b.Helper()
	b.open(path)
	for scheme, size := range map[string][2]int64{"light": {1280, 800}, "dark": {320, 1000}} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		b.srv.Must(err)
		b.do(chromedp.EmulateViewport(size[0], size[1]))
		b.shoot(name + "-" + scheme)
		b.until(`page.querySelector("h1") && !page.querySelector("main > .bad") && page.documentElement.scrollWidth <= %v`, size[0])
	}
}
