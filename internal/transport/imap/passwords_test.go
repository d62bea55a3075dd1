package imap_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

func TestAPasswordOpensOnlyItsOwnInboxAndKind(t *testing.T) {
	t.Parallel()
	human, p := apptest.StartWithPassword(t)
	srv, other := human.Server, human.NewInbox("other")
	receive(other, "Not for ada", "")
	crossed := p
	crossed.Username = other.Inbox.Address

	c := dial(srv)
	c.no(loginWith(crossed), "AUTHENTICATIONFAILED")
	c.no(loginWith(human.AppPassword(api.DeviceAccessCalendarContacts)), "AUTHENTICATIONFAILED")
	c.no(fmt.Sprintf("LOGIN %q %q", p.Username, human.Key), "AUTHENTICATIONFAILED")
	apptest.Contains(t, "before login", c.do("SELECT INBOX"), "t1 BAD")
	srv.Client(p.Password).Refused(tools.Unauthorized, "send_email", human.Letter("bob@example.net"))

	c.ok(strings.ToUpper(strings.ReplaceAll(loginWith(p), "-", " "))) // as a phone might type it
	c.ok("SELECT INBOX", "* 0 EXISTS")

	misplaced := apptest.Revocation(p)
	misplaced["inbox_id"] = other.Inbox.ID
	human.Do("revoke_app_password", misplaced)
	c.ok("NOOP")
}

func TestFailuresAreSlowedAndLockNobodyOut(t *testing.T) {
	t.Parallel()
	human, p := apptest.StartWithPassword(t)
	wrong := p
	wrong.Password = "wrong"
	c := dial(human.Server)
	for range 10 {
		c.no(loginWith(wrong), "AUTHENTICATIONFAILED")
	}
	asked := time.Now()
	c.send("t1 " + loginWith(wrong))
	open(human.Server, p, "INBOX")
	apptest.Contains(t, "the eleventh", c.until("t1 "), "AUTHENTICATIONFAILED")
	if waited := time.Since(asked); waited < time.Second { // a floor, which a busy machine cannot break
		t.Errorf("the eleventh failure was answered after %s", waited)
	}
}

func TestTheListShowsTheLastUseAndTheHumanIsTold(t *testing.T) {
	t.Parallel()
	human, p := apptest.StartWithPassword(t)
	srv := human.Server
	apptest.Contains(t, "notice", srv.LastTo(human.HumanEmail).Text, p.Username, "for reading")
	apptest.Equal(t, "address", net.JoinHostPort(p.IMAP.Host, fmt.Sprint(p.IMAP.Port)), srv.IMAPAddr.String())
	apptest.Equal(t, "before any use", human.AppPasswords()[0].LastUsedAt, nil)

	usedSince := func(what string, moment time.Time) {
		t.Helper()
		if used := human.AppPasswords()[0].LastUsedAt; used == nil || time.Time(*used).Before(moment.Truncate(time.Second)) {
			t.Errorf("%s: last use is %v, want from %v", what, used, moment)
		}
	}
	before := srv.Clock.Now()
	c := open(srv, p, "INBOX")
	usedSince("a login", before)
	srv.Clock.Jump(clock.Day)
	c.ok("NOOP")
	usedSince("a connection that stays open", before.Add(clock.Day))
}

func TestAccessEndsAtOnceOnEveryNode(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	node := srv.Node()
	for name, end := range map[string]func(apptest.Agent, api.CreateAppPasswordResult){
		"revoked": func(human apptest.Agent, p api.CreateAppPasswordResult) {
			spared := open(node, human.AppPassword(api.DeviceAccessMailRead), "INBOX")
			human.Do("revoke_app_password", apptest.Revocation(p))
			spared.ok("FETCH 1 BODY[TEXT]", "Still here")
		},
		"deleted": func(human apptest.Agent, p api.CreateAppPasswordResult) {
			human.Do("delete_inbox", Args{"inbox_id": p.InboxID, "confirm": true})
		},
		"erased": func(human apptest.Agent, _ api.CreateAppPasswordResult) {
			srv.Must(srv.Operator().Close(t.Context(), human.Space, 0))
			srv.Advance(time.Second)
		},
	} {
		human := srv.Init(name).Human()
		p := human.AppPassword(api.DeviceAccessMailRead)
		receive(human, "Kept", "Still here")
		busy, idle, silent := open(node, p, "INBOX"), open(node, p, "INBOX"), open(srv, p, "Sent")
		idle.idle()

		end(human, p)
		busy.send("t1 FETCH 1 BODY[]")
		busy.cut()
		idle.until("* BYE")
		idle.cut()
		silent.cut()
		dial(node).no(loginWith(p), "AUTHENTICATIONFAILED")
	}
}

func TestTheNextCommandIsRefusedEvenIfTheSignalIsLost(t *testing.T) {
	t.Parallel()
	human, p := apptest.StartWithPassword(t)
	c := open(human.Server, p, "INBOX")
	human.Server.Exec("DELETE FROM app_passwords")
	c.send("t1 NOOP")
	c.cut()
}

func TestAnInboxHasALimitedNumberOfConnections(t *testing.T) {
	t.Parallel()
	human, p := apptest.StartWithPassword(t)
	var last *client
	for range 30 {
		last = dial(human.Server)
		last.ok(loginWith(p))
	}
	extra := dial(human.Server)
	extra.no(loginWith(p), "LIMIT")
	last.ok("LOGOUT")
	human.Server.Await("a free seat", func() bool { return strings.Contains(extra.do(loginWith(p)), "t1 OK") })
}

func TestWithACertificateItSpeaksTLSFromTheStart(t *testing.T) {
	t.Parallel()
	const host = "facteur." + apptest.Domain
	srv := apptest.Prepare(t)
	certificate, roots := mailtest.Certificate(t, host)
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	srv.Must(err)
	file := filepath.Join(t.TempDir(), "both.pem")
	srv.Must(os.WriteFile(file, append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))
	srv.Start("TLS_CERT="+file, "TLS_KEY="+file, "HTTPS_ADDR=127.0.0.1:0")

	p := srv.Init("ada").Human().AppPassword(api.DeviceAccessMailRead)
	apptest.Equal(t, "settings", p.IMAP.Host+" "+p.IMAP.Security, host+" tls")
	conn, err := (&tls.Dialer{Config: &tls.Config{RootCAs: roots, ServerName: host}}).DialContext(t.Context(), "tcp", srv.IMAPAddr.String())
	srv.Must(err)
	greeted(t, conn).ok(loginWith(p))
}
