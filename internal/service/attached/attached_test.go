package attached_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func TestAServerWithNoDomainAnswersThroughAnAttachedMailbox(t *testing.T) {
	t.Parallel()
	p := apptest.StartProvider(t)
	srv, ada := apptest.StartWithAda(t, "DOMAIN=", "SMTP_ADDR=", "PUBLIC_URL=http://127.0.0.1:0")
	apptest.Equal(t, "SMTP listener", srv.SMTPAddr, nil)
	ada.Refused(tools.NoSendingDomain, "create_inbox", Args{"username": "ada", "display_name": "Ada"})
	ada.Refused(tools.DomainNotAllowed, "add_domain", Args{"domain": "mail.shop.test"})
	desk := p.AttachTo(ada)
	p.Receive("Opening hours")
	desk.AwaitSubject("Opening hours")

	answer := desk.Reply(desk.Latest().ThreadID).Message
	apptest.Equal(t, "status", desk.SettledStatus(answer.ID), api.MessageStatusSent)
	left := p.SMTP.Messages()[0]
	apptest.Equal(t, "return path", left.From, apptest.Account)
	apptest.Equal(t, "through our own relay", len(srv.Relay.Messages()), 0)
	if bytes.Contains(left.Raw, []byte("127.0.0.1")) {
		t.Errorf("the mail links to loopback:\n%s", left.Raw)
	}

	p.Deliver(apptest.BounceOf(left, "bob@example.net", apptest.NoSuchUser), time.Now())
	srv.Await("the fetched bounce", func() bool { return desk.SettledStatus(answer.ID) == api.MessageStatusBounced })
}

func TestFetchingSurvivesHangUpsRestartsAndRenumbering(t *testing.T) {
	t.Parallel()
	p := apptest.StartProvider(t)
	old, yesterday := apptest.Mail{From: "bob@example.net", To: apptest.Account, Subject: "Old"}.Bytes(), time.Now().Add(-clock.Day)
	p.Deliver(old, yesterday)
	srv, ada := apptest.StartWithAda(t)
	desk := p.AttachTo(ada)
	one := p.Receive("One")
	desk.AwaitSubject("One")

	p.HangUp()
	two := p.Receive("Two")
	desk.AwaitSubject("Two")

	srv.Stop()
	three := p.Receive("Three")
	desk.Client = desk.On(srv.Node())
	srv.Node() // a second node fetches too
	desk.AwaitSubject("Three")

	srv.Must(errors.Join(p.User.Delete("INBOX"), p.User.Create("INBOX", nil)))
	p.Receive("Four") // under a UID that was already fetched
	p.Deliver(old, yesterday)
	for _, raw := range [][]byte{three, two, one} {
		p.Deliver(raw, time.Now())
	}
	p.Receive("Five")
	p.HangUp()
	apptest.Equal(t, "threads", desk.AwaitSubject("Five"), []string{"Five", "Four", "Three", "Two", "One"})
	apptest.Equal(t, "left unread at the provider", p.Unseen(), 6)
}

func TestAWithheldMessageComesLaterAndDelaysNoOther(t *testing.T) {
	t.Parallel()
	p := apptest.StartProvider(t)
	srv, ada := apptest.StartWithAda(t)
	desk := p.AttachTo(ada)
	p.Withheld.Store(1)
	p.Receive("Withheld")
	p.Receive("Behind")
	apptest.Equal(t, "threads", desk.AwaitSubject("Behind"), []string{"Behind"})
	srv.Await("the human to be told", func() bool {
		return slices.ContainsFunc(srv.Relay.Messages(), func(m mailtest.Message) bool {
			return bytes.Contains(m.Raw, []byte(apptest.Account+" could not be fetched"))
		})
	})

	p.Withheld.Store(0)
	srv.Clock.Jump(5 * time.Minute)
	p.Receive("Later")
	desk.AwaitSubject("Later")
	apptest.Equal(t, "threads", len(desk.AwaitSubject("Withheld")), 3)
}

func TestAttachingAgainCanMoveToAnotherServer(t *testing.T) {
	t.Parallel()
	former, next := apptest.StartProvider(t), apptest.StartProvider(t) // with the same UIDVALIDITY
	_, ada := apptest.StartWithAda(t)
	desk := former.AttachTo(ada)
	former.Receive("Before")
	former.Receive("Just before")
	desk.AwaitSubject("Just before")
	apptest.Equal(t, "inbox", next.AttachTo(ada).Inbox.ID, desk.Inbox.ID)
	next.Receive("After")
	apptest.Equal(t, "threads", desk.AwaitSubject("After"), []string{"After", "Just before", "Before"})
}

func TestDeletingAnAttachedInboxOnlyDetachesIt(t *testing.T) {
	t.Parallel()
	p := apptest.StartProvider(t)
	srv, ada := apptest.StartWithAda(t)
	desk := p.AttachTo(ada)
	p.Receive("Kept")
	desk.AwaitSubject("Kept")
	apptest.Equal(t, "mail for it at our MX", apptest.ReplyCode(srv.SMTP("bob@example.net", []string{apptest.Account}, nil)), 550)

	result := apptest.Call[api.DeleteInboxResult](ada, "delete_inbox", Args{"inbox_id": desk.Inbox.ID, "confirm": true})
	apptest.Equal(t, "result", result, api.DeleteInboxResult{Deleted: desk.Inbox.ID})
	p.Receive("While detached")
	p.AttachTo(ada)
	p.Receive("Attached anew")
	apptest.Equal(t, "threads", ada.AwaitSubject("Attached anew"), []string{"Attached anew", "Kept"})
	apptest.Equal(t, "left unread at the provider", p.Unseen(), 3)
}

func TestWhatCannotBeAttached(t *testing.T) {
	t.Parallel()
	p := apptest.StartProvider(t)
	srv, ada := apptest.StartWithAda(t)
	bob := srv.Init("bob")
	p.AttachTo(bob)
	for name, c := range map[string][3]string{
		"a wrong IMAP password":   {"new@provider.test", "imap://desk:hunter2@" + p.Addr, p.SMTP.URL()},
		"a wrong SMTP password":   {"new@provider.test", p.URL(), "smtp://desk:hunter2@" + p.SMTP.Addr()},
		"TLS to a plain port":     {"new@provider.test", "imaps://desk:hunter2@" + p.Addr, p.SMTP.URL()},
		"the human's mailbox":     {ada.HumanEmail, p.URL(), p.SMTP.URL()},
		"another human's mailbox": {bob.HumanEmail, p.URL(), p.SMTP.URL()},
		"another space's":         {apptest.Account, p.URL(), p.SMTP.URL()},
		"the shared domain":       {"desk@" + apptest.Domain, p.URL(), p.SMTP.URL()},
	} {
		if _, err := ada.Attach(c[0], c[1], c[2]); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", name, err)
		}
	}
	apptest.Equal(t, "inboxes", len(apptest.Call[api.InboxPage](ada, "list_inboxes", Args{}).Items), 1)
}

func TestMailWaitsAtTheProviderWhileTheSpaceIsFull(t *testing.T) {
	t.Parallel()
	p := apptest.StartProvider(t)
	srv, ada := apptest.StartWithAda(t, "STORAGE_MB=1")
	desk := p.AttachTo(ada)
	srv.Receive(apptest.Mail{From: "bob@example.net", To: ada.Inbox.Address, Body: strings.Repeat("abcdefghi\n", 100_000)})
	large := ada.Latest()
	p.Receive("Waits")
	srv.Await("the fetch to stop", func() bool { return srv.Count("attached_mailboxes WHERE failure <> ''") == 1 })
	apptest.Equal(t, "messages", srv.Count("messages"), 1)

	ada.Human().Do("delete_thread", Args{"thread_id": large.ThreadID, "confirm": true})
	p.Receive("Next")
	apptest.Equal(t, "threads", desk.AwaitSubject("Next"), []string{"Next", "Waits"})
}

func TestANamedIMAPServerMustProveItself(t *testing.T) {
	t.Parallel()
	certificate, roots := mailtest.Certificate(t, "imap.provider.test")
	secure, plain := apptest.StartProvider(t, certificate), apptest.StartProvider(t)
	srv := apptest.Prepare(t)
	srv.Options.RootCAs = roots
	srv.DNS.Add("imap.provider.test. A 127.0.0.1", "other.provider.test. A 127.0.0.1")
	ada := srv.Start().Init("ada")
	attach := func(p *apptest.Provider, host string) error {
		_, err := ada.Attach(apptest.Account, strings.Replace(p.URL(), "127.0.0.1", host, 1), p.SMTP.URL())
		return err
	}
	apptest.Contains(t, "without STARTTLS", fmt.Sprint(attach(plain, "imap.provider.test")), "start TLS")
	apptest.Contains(t, "under another name", fmt.Sprint(attach(secure, "other.provider.test")), "certificate")
	srv.Must(attach(secure, "imap.provider.test"))
	secure.Receive("Encrypted")
	ada.AwaitSubject("Encrypted")
}
