package inbound_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	gosmtp "github.com/emersion/go-smtp"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/service/inbound"
)

type Args = apptest.Args

const bob = "bob@outside.test"

func TestMain(m *testing.M) { apptest.Main(m) }

func rawOf(srv *apptest.Server, message id.Message) (raw []byte) {
	srv.Must(srv.DB.Pool.QueryRow(srv.T.Context(), `SELECT content FROM raw_messages WHERE message_id = $1`, message).Scan(&raw))
	return raw
}

func TestMailIsTakenOnlyForOurInboxes(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	for to, want := range map[string]int{
		"ada@mail.test": 250, "ADA@Mail.Test": 250, "ada+shop+1@mail.test": 250,
		"nobody@mail.test": 550, "bob@outside.test": 550, "ada@outside.test": 550, "ada@sub.mail.test": 550,
		"bob%outside.test@mail.test": 550, `"bob@outside.test"@mail.test`: 550,
	} {
		mail := apptest.Mail{From: "ada@mail.test", To: to, Body: "Hello"} // claiming to be ours opens nothing
		apptest.Equal(t, to, apptest.ReplyCode(srv.SMTP(mail.From, []string{to}, mail.Bytes())), want)
	}
	srv.Settle()
	apptest.Equal(t, "stored and relayed", []int{len(ada.Threads()), len(srv.Relay.Messages())}, []int{3, 0})
	apptest.Equal(t, "warnings", ada.Latest().Warnings, []api.Warning{api.WarningForgedOwnAddress})
}

func TestASendersRetryIsStoredOnce(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, nodes := srv.Init("ada"), []*apptest.Server{srv, srv.Node()}
	mail := apptest.Mail{From: "bob@outside.test", To: ada.Inbox.Address, Body: "Hello", Headers: []string{"Message-ID: <one@outside.test>"}}
	replies := apptest.Race(10, func(i int) int {
		raw := append(fmt.Appendf(nil, "Received: by hop%d.test\r\n", i), mail.Bytes()...)
		return apptest.ReplyCode(nodes[i%2].SMTP(mail.From, []string{mail.To, "ada+again@mail.test"}, raw))
	})
	apptest.Equal(t, "replies", apptest.CountOf(replies), map[int]int{250: 10})
	apptest.Equal(t, "threads", len(ada.Threads()), 1)
	mail.Body = "Another, from a program that reuses its Message-ID"
	srv.Receive(mail)
	apptest.Contains(t, "latest", ada.Latest().Text, mail.Body)
}

func TestNoRecipientLearnsOfABlindOne(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, hidden := srv.Init("ada"), srv.Init("hidden")
	mail := apptest.Mail{From: "bob@outside.test", To: ada.Inbox.Address, Body: "Hello", Headers: []string{"Cc: carol@outside.test"}}
	srv.Must(srv.SMTP(mail.From, []string{hidden.Inbox.Address, ada.Inbox.Address}, mail.Bytes()))
	hers := ada.Latest()
	apptest.Equal(t, "recipients", append(hers.Cc, hers.To), []string{"carol@outside.test", ada.Inbox.Address})
	shown := slices.Concat(ada.Do("get_message", Args{"message_id": hers.ID}).Body, rawOf(srv, hers.ID))
	apptest.Equal(t, "a trace of the blind copy", bytes.Contains(shown, []byte("hidden@")), false)
	apptest.Equal(t, "the blind copy", hidden.Latest().To, hidden.Inbox.Address)
}

func TestAFullSpaceDefersOnlyItsOwnMail(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "STORAGE_MB=1")
	ada := srv.Init("ada")
	sibling := ada.NewInbox("bea")
	srv.Receive(apptest.Mail{From: "bob@outside.test", To: ada.Inbox.Address, Body: strings.Repeat("abcdefghi\n", 100_000)})
	apptest.Equal(t, "reply", apptest.ReplyCode(srv.SMTP("bob@outside.test", []string{sibling.Inbox.Address}, nil)), 452)
	srv.Init("cleo").HearFrom("bob@outside.test")
}

func TestMailPastALimitIsRefusedAndTheSessionGoesOn(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	mail := apptest.Mail{From: "bob@outside.test", To: ada.Inbox.Address, Body: "Hello"}
	client, err := gosmtp.Dial(srv.SMTPAddr.String())
	srv.Must(err)
	defer client.Close() //nolint:errcheck // the test is over
	send := func(recipients int, raw []byte) int {
		defer func() { srv.Must(client.Reset()) }()
		return apptest.ReplyCode(client.SendMail(mail.From, slices.Repeat([]string{mail.To}, recipients), bytes.NewReader(raw)))
	}
	huge := append(mail.Bytes(), bytes.Repeat([]byte(strings.Repeat("a", 510)+"\r\n"), inbound.MaxBytes/512)...)
	apptest.Equal(t, "replies", []int{send(101, mail.Bytes()), send(1, huge), send(100, mail.Bytes())}, []int{452, 552, 250})
	apptest.Equal(t, "threads", len(ada.Threads()), 1)
}

func TestAnyBytesAreKeptAsTheyCame(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	nested := []byte("From: bob@outside.test\r\n")
	for depth := range parse.MaxDepth + 5 {
		nested = fmt.Appendf(nested, "Content-Type: multipart/mixed; boundary=b%d-\r\n\r\n--b%[1]d-\r\n", depth)
	}
	for raw, unreadable := range map[string]bool{
		"From: bob@outside.test\r\nSubject:  caf\xe9 \x00\r\n\tfolded\r\n\r\n.\r\n..two\r\n\x00\xff trailing  \r\n\r\n\r\n": false,
		"From: bob@outside.test\r\n\r\n" + strings.Repeat("a", 100_000) + "\r\n":                                            false,
		"\x89PNG\x00\x01\x02\r\n":        true,
		string(nested) + "\r\nHello\r\n": true,
	} {
		srv.Must(srv.SMTP("bob@outside.test", []string{ada.Inbox.Address}, []byte(raw)))
		m := ada.Latest()
		apptest.Equal(t, fmt.Sprintf("%.50q: kept, unreadable, sender", raw),
			[]any{string(rawOf(srv, m.ID)) == raw, slices.Contains(m.Warnings, api.WarningUnreadable), m.From}, []any{true, unreadable, "bob@outside.test"})
	}
}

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
