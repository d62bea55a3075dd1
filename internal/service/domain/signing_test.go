package domain_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/address"
)

func TestEveryMessageIsSignedForItsFromDomain(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	srv.DNS.Add(srv.SharedZone())
	ada := srv.SignUp("ada")
	apptest.Equal(t, "the code's mail", srv.Signature(srv.LastRelayed(ada.HumanEmail).Raw).Domain, apptest.Domain)

	ada.OwnDomain("shop.test")
	for domain, sender := range map[string]apptest.Agent{apptest.Domain: ada, "shop.test": ada.NewInbox("sales")} {
		_, left := sender.SendOut("bob@example.net")
		signed := srv.Signature(left.Raw)
		apptest.Equal(t, "signing domain", signed.Domain, domain)
		for _, field := range []string{"From", "List-Unsubscribe", "List-Unsubscribe-Post"} {
			if !slices.Contains(signed.HeaderKeys, field) || parse.Read(left.Raw).Header.Get(field) == "" {
				t.Errorf("%s is missing or unsigned", field)
			}
		}
		apptest.Equal(t, "the return path's domain", address.Domain(left.From), domain)
	}

	srv.Must(srv.Operator().Suspend(t.Context(), ada.Inbox.Address, "a check"))
	apptest.Contains(t, "notice", srv.LastTo(ada.HumanEmail).Text, "a check")
	apptest.Equal(t, "the notice", srv.Signature(srv.LastRelayed(ada.HumanEmail).Raw).Domain, apptest.Domain)
}

func TestOnlyAReturnPathThatWeSignedIsReceived(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	_, first := ada.SendOut("bob@example.net")
	_, second := ada.SendOut("eve@example.net")
	if len(address.Local(first.From)) > 64 { // RFC 5321 §4.5.3.1.1
		t.Errorf("%s is too long", first.From)
	}
	away := apptest.Mail{From: "bob@example.net", To: first.From, Body: "I am away."}.Bytes()
	apptest.Equal(t, "in capitals", apptest.ReplyCode(srv.SMTP("", []string{strings.ToUpper(first.From)}, away)), 250)
	spliced := second.From[:35] + first.From[35:]
	apptest.Equal(t, "another message under its signature", apptest.ReplyCode(srv.SMTP("", []string{spliced}, away)), 550)
	apptest.Equal(t, "blocks", ada.Blocks(), nil)
}

func TestTwoServersConverseThroughMXLookUpsAlone(t *testing.T) {
	t.Parallel()
	north, south := apptest.Prepare(t), apptest.Prepare(t)
	southAddr := apptest.FreeAddr(t)
	north.StartDirect(southAddr, "DOMAIN=north.test", "PUBLIC_URL=https://mx.north.test")
	south.StartDirect(north.SMTPAddr.String(), "DOMAIN=south.test", "PUBLIC_URL=https://mx.south.test", "SMTP_ADDR="+southAddr)
	zones := north.SharedZone() + south.SharedZone()
	north.DNS.Add(zones)
	south.DNS.Add(zones)
	ada, bob := north.Init("ada"), south.Init("bob")
	passes := &api.Authentication{SPF: "pass", DKIM: "pass", DMARC: "pass", Aligned: true}

	asked := ada.Send("bob@south.test", "text", "Un café ?\n.\nÀ midi.")
	apptest.Equal(t, "question", ada.SettledStatus(asked.Message.ID), api.MessageStatusDelivered)
	question := bob.Latest()
	apptest.Contains(t, "its text", question.Text, "Un café ?\n.\nÀ midi.")
	apptest.Equal(t, "south's verdict", question.Authentication, passes)

	apptest.Equal(t, "answer", bob.SettledStatus(bob.Reply(question.ThreadID).Message.ID), api.MessageStatusDelivered)
	apptest.Equal(t, "north's verdict", ada.Latest().Authentication, passes)
	apptest.Equal(t, "its thread", ada.Latest().ThreadID, asked.Thread.ID)

	apptest.Equal(t, "thanks", ada.SettledStatus(ada.Reply(asked.Thread.ID).Message.ID), api.MessageStatusDelivered)
	apptest.Equal(t, "south's thread", len(bob.Thread(question.ThreadID).Messages), 3)
	apptest.Equal(t, "to nobody", ada.SettledStatus(ada.Send("nobody@south.test").Message.ID), api.MessageStatusBounced)
}
