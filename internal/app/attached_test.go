package app_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

func TestAServerWithNoDomainAnswersThroughAnAttachedMailbox(t *testing.T) {
	t.Parallel()
	p := startProvider(t)
	srv, ada := apptest.StartWithAda(t, "DOMAIN=", "SMTP_ADDR=", "PUBLIC_URL=http://127.0.0.1:0")
	apptest.Equal(t, "SMTP listener", srv.SMTPAddr, nil)
	ada.Refused(tools.NoSendingDomain, "create_inbox", Args{"username": "ada", "display_name": "Ada"})
	ada.Refused(tools.DomainNotAllowed, "add_domain", Args{"domain": "mail.shop.test"})
	desk := p.attachTo(ada)
	p.receive("Opening hours")
	desk.AwaitSubject("Opening hours")

	answer := desk.Reply(desk.Latest().ThreadID).Message
	apptest.Equal(t, "status", desk.SettledStatus(answer.ID), api.MessageStatusSent)
	left := p.smtp.Messages()[0]
	apptest.Equal(t, "return path", left.From, account)
	apptest.Equal(t, "through our own relay", len(srv.Relay.Messages()), 0)
	if bytes.Contains(left.Raw, []byte("127.0.0.1")) {
		t.Errorf("the mail links to loopback:\n%s", left.Raw)
	}

	p.deliver(bounceOf(left, "bob@example.net", noSuchUser), time.Now())
	srv.Await("the fetched bounce", func() bool { return desk.SettledStatus(answer.ID) == api.MessageStatusBounced })
}

func TestFetchingSurvivesHangUpsRestartsAndRenumbering(t *testing.T) {
	t.Parallel()
	p := startProvider(t)
	old, yesterday := apptest.Mail{From: "bob@example.net", To: account, Subject: "Old"}.Bytes(), time.Now().Add(-clock.Day)
	p.deliver(old, yesterday)
	srv, ada := apptest.StartWithAda(t)
	desk := p.attachTo(ada)
	one := p.receive("One")
	desk.AwaitSubject("One")

	p.hangUp()
	two := p.receive("Two")
	desk.AwaitSubject("Two")

	srv.Stop()
	three := p.receive("Three")
	desk.Client = desk.On(srv.Node())
	srv.Node() // a second node fetches too
	desk.AwaitSubject("Three")

	p.must(errors.Join(p.user.Delete("INBOX"), p.user.Create("INBOX", nil)))
	p.receive("Four") // under a UID that was already fetched
	p.deliver(old, yesterday)
	for _, raw := range [][]byte{three, two, one} {
		p.deliver(raw, time.Now())
	}
	p.receive("Five")
	p.hangUp()
	apptest.Equal(t, "threads", desk.AwaitSubject("Five"), []string{"Five", "Four", "Three", "Two", "One"})
	apptest.Equal(t, "left unread at the provider", p.unseen(), 6)
}

func TestAttachingAgainCanMoveToAnotherServer(t *testing.T) {
	t.Parallel()
	former, next := startProvider(t), startProvider(t) // with the same UIDVALIDITY
	_, ada := apptest.StartWithAda(t)
	desk := former.attachTo(ada)
	former.receive("Before")
	former.receive("Just before")
	desk.AwaitSubject("Just before")
	apptest.Equal(t, "inbox", next.attachTo(ada).Inbox.ID, desk.Inbox.ID)
	next.receive("After")
	apptest.Equal(t, "threads", desk.AwaitSubject("After"), []string{"After", "Just before", "Before"})
}

func TestDeletingAnAttachedInboxOnlyDetachesIt(t *testing.T) {
	t.Parallel()
	p := startProvider(t)
	srv, ada := apptest.StartWithAda(t)
	desk := p.attachTo(ada)
	p.receive("Kept")
	desk.AwaitSubject("Kept")
	apptest.Equal(t, "mail for it at our MX", apptest.ReplyCode(srv.SMTP("bob@example.net", []string{account}, nil)), 550)

	result := apptest.Call[api.DeleteInboxResult](ada, "delete_inbox", Args{"inbox_id": desk.Inbox.ID, "confirm": true})
	apptest.Equal(t, "result", result, api.DeleteInboxResult{Deleted: desk.Inbox.ID})
	p.receive("While detached")
	p.attachTo(ada)
	p.receive("Attached anew")
	apptest.Equal(t, "threads", ada.AwaitSubject("Attached anew"), []string{"Attached anew", "Kept"})
	apptest.Equal(t, "left unread at the provider", p.unseen(), 3)
}

func TestWhatCannotBeAttached(t *testing.T) {
	t.Parallel()
	p := startProvider(t)
	srv, ada := apptest.StartWithAda(t)
	bob := srv.Init("bob")
	p.attachTo(bob)
	for name, c := range map[string][3]string{
		"a wrong IMAP password":   {"new@provider.test", "imap://desk:hunter2@" + p.addr, p.smtp.URL()},
		"a wrong SMTP password":   {"new@provider.test", p.url(), "smtp://desk:hunter2@" + p.smtp.Addr()},
		"TLS to a plain port":     {"new@provider.test", "imaps://desk:hunter2@" + p.addr, p.smtp.URL()},
		"the human's mailbox":     {ada.HumanEmail, p.url(), p.smtp.URL()},
		"another human's mailbox": {bob.HumanEmail, p.url(), p.smtp.URL()},
		"another space's":         {account, p.url(), p.smtp.URL()},
		"the shared domain":       {"desk@" + apptest.Domain, p.url(), p.smtp.URL()},
	} {
		if _, err := ada.Attach(c[0], c[1], c[2]); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", name, err)
		}
	}
	apptest.Equal(t, "inboxes", len(apptest.Call[api.InboxPage](ada, "list_inboxes", Args{}).Items), 1)
}

func TestMailWaitsAtTheProviderWhileTheSpaceIsFull(t *testing.T) {
	t.Parallel()
	p := startProvider(t)
	srv, ada := apptest.StartWithAda(t, "STORAGE_MB=1")
	desk := p.attachTo(ada)
	srv.Receive(apptest.Mail{From: "bob@example.net", To: ada.Inbox.Address, Body: strings.Repeat("abcdefghi\n", 100_000)})
	large := ada.Latest()
	p.receive("Waits")
	srv.Await("the fetch to stop", func() bool { return srv.Count("attached_mailboxes WHERE failure <> ''") == 1 })
	apptest.Equal(t, "messages", srv.Count("messages"), 1)

	ada.Human().Do("delete_thread", Args{"thread_id": large.ThreadID, "confirm": true})
	p.receive("Next")
	apptest.Equal(t, "threads", desk.AwaitSubject("Next"), []string{"Next", "Waits"})
}

func TestANamedIMAPServerMustProveItself(t *testing.T) {
	t.Parallel()
	certificate, roots := mailtest.Certificate(t, "imap.provider.test")
	secure, plain := startProvider(t, certificate), startProvider(t)
	srv := apptest.Prepare(t)
	srv.Options.RootCAs = roots
	srv.DNS.Add("imap.provider.test. A 127.0.0.1", "other.provider.test. A 127.0.0.1")
	ada := srv.Start().Init("ada")
	attach := func(p *provider, host string) error {
		_, err := ada.Attach(account, strings.Replace(p.url(), "127.0.0.1", host, 1), p.smtp.URL())
		return err
	}
	apptest.Contains(t, "without STARTTLS", fmt.Sprint(attach(plain, "imap.provider.test")), "start TLS")
	apptest.Contains(t, "under another name", fmt.Sprint(attach(secure, "other.provider.test")), "certificate")
	srv.Must(attach(secure, "imap.provider.test"))
	secure.receive("Encrypted")
	ada.AwaitSubject("Encrypted")
}
