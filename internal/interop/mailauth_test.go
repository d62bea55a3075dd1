//go:build interop

package interop_test

import (
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func TestMailauthVerifiesOurSignatures(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	srv.DNS.Add(srv.SharedZone())
	ada := srv.SignUp("ada")
	ada.Send("bob@example.test", "subject", strings.Repeat("Prüfbericht été ", 10), "text", "Spaces at the end  \n.\n\n\n")
	ada.OwnDomain("shop.test")
	ada.NewInbox("sales").Send("bob@example.test", "html", "<p>Hello</p>")
	apptest.Equal(t, "letters", len(srv.MailTo("bob@example.test")), 2)
	verdict := func(from, raw string) string { return run(t, script(t, "verify", srv.DNS.Addr(), from, raw)) }
	for _, m := range srv.Relay.Messages() { // the code's mail too
		apptest.Equal(t, m.From, verdict(m.From, string(m.Raw)), "dkim=pass spf=pass dmarc=pass\n")
	}
	m := srv.Relay.Messages()[0]
	apptest.Contains(t, "with a field added", verdict(m.From, "List-Unsubscribe: <https://forger.test>\r\n"+string(m.Raw)), "dkim=fail")
}
