package app_test

import (
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func TestTheVerdictIsOursAlone(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	srv.Vouch("honest.test")
	srv.DNS.Add(`_dmarc.honest.test. TXT "v=DMARC1; p=reject"`, `lax.test. TXT "v=spf1 -all"`, `_dmarc.lax.test. TXT "v=DMARC1; p=none"`)
	boast := []string{"Authentication-Results: facteur.mail.test; spf=pass; dkim=pass; dmarc=pass"}
	for _, c := range []struct {
		returnPath, from string
		want             api.Authentication
	}{
		{"bob@honest.test", "bob@honest.test", api.Authentication{SPF: "pass", DKIM: "none", DMARC: "pass", Aligned: true}},
		{"bob@lax.test", "bob@lax.test", api.Authentication{SPF: "fail", DKIM: "none", DMARC: "fail"}},
		{"bob@honest.test", "bob@lax.test", api.Authentication{SPF: "pass", DKIM: "none", DMARC: "fail"}},
		{"bob@bare.test", "bob@bare.test", api.Authentication{SPF: "none", DKIM: "none", DMARC: "none"}},
	} {
		srv.Must(srv.SMTP(c.returnPath, []string{ada.Inbox.Address}, apptest.Mail{From: c.from, To: ada.Inbox.Address, Headers: boast}.Bytes()))
		apptest.Equal(t, c.from+" sent by "+c.returnPath, ada.Latest().Authentication, &c.want)
	}
}

func TestMailThatFailsARejectPolicyIsRefused(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	srv.DNS.Add(`_dmarc.bank.test. TXT "v=DMARC1; p=reject"`)
	srv.Vouch("forger.test")
	srv.DNS.Break("down.bank.test")
	send := func(returnPath, from string) int {
		return apptest.ReplyCode(srv.SMTP(returnPath, []string{ada.Inbox.Address}, apptest.Mail{From: from, To: ada.Inbox.Address}.Bytes()))
	}
	for _, from := range []string{"ceo@bank.test", "ceo@sub.bank.test", "eve@forger.test, ceo@bank.test", "eve@forger.test\r\nFrom: ceo@bank.test"} {
		apptest.Equal(t, from, send("eve@forger.test", from), 550)
	}
	apptest.Equal(t, "when its SPF cannot be read", send("ceo@down.bank.test", "ceo@bank.test"), 451)
	apptest.Equal(t, "threads", len(ada.Threads()), 0)
}

func TestASilentResolverDelaysMailButLosesNone(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	srv.DNS.SetDelay(time.Hour)
	srv.Receive(apptest.Mail{From: "bob@example.net", To: ada.Inbox.Address})
	apptest.Equal(t, "verdict", ada.Latest().Authentication, &api.Authentication{SPF: "temperror", DKIM: "none", DMARC: "temperror"})
}

func TestPostmasterAndAbuseReachTheOperator(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t, "OPERATOR_EMAIL=root@home.test")
	srv.DNS.Add(srv.SharedZone())
	ada.OwnDomain("shop.test")
	for i, to := range []string{"Postmaster@mail.test", "abuse@mail.test", "abuse@shop.test", "postmaster"} {
		raw := apptest.Mail{From: "bob@example.net", To: to, Subject: "About " + to, Body: "Please look."}.Bytes()
		for range 2 { // the second is a retry
			srv.Must(srv.SMTP("bob@example.net", []string{to}, raw))
		}
		apptest.Equal(t, "forwards", len(srv.MailTo("root@home.test")), i+1)
		forward := srv.LastTo("root@home.test")
		apptest.Contains(t, "subject", forward.Subject, "About "+to)
		apptest.Equal(t, "the original", string(forward.Attachments[0].Content), string(raw))
	}
	last := srv.LastRelayed("root@home.test")
	apptest.Equal(t, "signed by", srv.Signature(last.Raw).Domain, apptest.Domain)
	apptest.Equal(t, "return path", last.From, "")
	apptest.Equal(t, "the agent's threads", len(ada.Threads()), 0)
	apptest.Equal(t, "another domain's", apptest.ReplyCode(srv.SMTP("bob@example.net", []string{"postmaster@example.net"}, nil)), 550)
}
