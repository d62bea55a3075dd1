package imap_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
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

func passwords(human apptest.Agent) []api.AppPassword {
	human.Server.T.Helper()
	return apptest.Call[api.AppPasswordList](human, "list_app_passwords", Args{"inbox_id": human.Inbox.ID}).Items
}

func execute(srv *apptest.Server, sql string, args ...any) {
	srv.T.Helper()
	_, err := srv.DB.Pool.Exec(srv.T.Context(), sql, args...)
	srv.Must(err)
}

func TestTheThreeToolsShareTheirRefusals(t *testing.T) {
	t.Parallel()
	human, p := start(t)
	srv := human.Server
	allRefuse := func(code tools.Code, status int, c apptest.Client) {
		t.Helper()
		inbox := Args{"inbox_id": p.InboxID}
		for tool, args := range map[string]Args{"create_app_password": inbox, "list_app_passwords": inbox, "revoke_app_password": revocation(p)} {
			apptest.Equal(t, tool+" "+string(code), c.Refused(code, tool, args).Status, status)
		}
	}
	allRefuse(tools.Unauthorized, 401, srv.Client(""))
	allRefuse(tools.Forbidden, 403, human.WithPermissions(api.PermissionRead, api.PermissionSend, api.PermissionManageInboxes).Client)
	allRefuse(tools.NotFound, 404, srv.Init("eve").Human().Client)
	allRefuse(tools.AppPasswordsUnavailable, 503, human.On(srv.Node("IMAP_ADDR=off", "DAV=off")))
	human.On(srv.Node("IMAP_ADDR=off")).Refused(tools.AppPasswordsUnavailable, "create_app_password", Args{"inbox_id": p.InboxID, "access": "mail_read"})

	execute(srv, "UPDATE inboxes SET attached = true WHERE id = $1", p.InboxID)
	allRefuse(tools.InboxNotManaged, 409, human.Client)
	execute(srv, "UPDATE inboxes SET attached = false")

	for name, value := range (Args{"confirm": false, "unknown": 1}) {
		args := revocation(p)
		args[name] = value
		human.Refused(tools.InvalidArgument, "revoke_app_password", args)
	}
	open(srv, p, "INBOX") // none of this has revoked it

	human.Do("delete_inbox", Args{"inbox_id": p.InboxID, "confirm": true})
	allRefuse(tools.NotFound, 404, human.Client)
}

func TestAChangeThatTheStoreRefusesChangesNothing(t *testing.T) {
	t.Parallel()
	human, p := start(t)
	human.Server.ExpectFailures()
	execute(human.Server, `
		CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''disk full''; END';
		CREATE TRIGGER fail BEFORE INSERT OR DELETE ON app_passwords FOR EACH ROW EXECUTE FUNCTION fail()`)
	human.Refused(tools.ProvisioningFailed, "create_app_password", Args{"inbox_id": p.InboxID})
	apptest.Equal(t, "status", human.Refused(tools.ProvisioningFailed, "revoke_app_password", revocation(p)).Status, http.StatusBadGateway)
	apptest.Equal(t, "passwords", len(passwords(human)), 1)
	open(human.Server, p, "INBOX")

	execute(human.Server, "DROP TRIGGER fail ON app_passwords")
	for _, again := range []bool{false, true} {
		apptest.Equal(t, "result", apptest.Call[api.RevokeAppPasswordResult](human, "revoke_app_password", revocation(p)),
			api.RevokeAppPasswordResult{InboxID: p.InboxID, AppPasswordID: p.AppPassword.ID, Revoked: true, AlreadyRevoked: again})
	}
}

func TestCreationIsLimited(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "RATE_LIMITS=on")
	newcomer := srv.Unverified("eve").Human()
	newcomer.Refused(tools.SpaceUnverified, "create_app_password", Args{"inbox_id": newcomer.Inbox.ID})

	first := srv.Init("ada").Human()
	for _, human := range []apptest.Agent{first, first.NewInbox("second")} {
		for range 10 {
			newPassword(human, api.DeviceAccessMailRead)
		}
		human.Refused(tools.AppPasswordLimit, "create_app_password", Args{"inbox_id": human.Inbox.ID})
	}
	first.Refused(tools.SpaceRateLimited, "create_app_password", Args{"inbox_id": first.NewInbox("third").Inbox.ID})
}

func TestAPasswordOpensOnlyItsOwnInboxAndKind(t *testing.T) {
	t.Parallel()
	human, p := start(t)
	srv, other := human.Server, human.NewInbox("other")
	receive(other, "Not for ada", "")
	crossed := p
	crossed.Username = other.Inbox.Address

	c := dial(srv)
	c.no(loginWith(crossed), "AUTHENTICATIONFAILED")
	c.no(loginWith(newPassword(human, api.DeviceAccessCalendarContacts)), "AUTHENTICATIONFAILED")
	c.no(fmt.Sprintf("LOGIN %q %q", p.Username, human.Key), "AUTHENTICATIONFAILED")
	apptest.Contains(t, "before login", c.do("SELECT INBOX"), "t1 BAD")
	srv.Client(p.Password).Refused(tools.Unauthorized, "send_email", human.Letter("bob@example.net"))

	c.ok(strings.ToUpper(strings.ReplaceAll(loginWith(p), "-", " "))) // as a phone might type it
	c.ok("SELECT INBOX", "* 0 EXISTS")

	misplaced := revocation(p)
	misplaced["inbox_id"] = other.Inbox.ID
	human.Do("revoke_app_password", misplaced)
	c.ok("NOOP")
}

func TestFailuresAreSlowedAndLockNobodyOut(t *testing.T) {
	t.Parallel()
	human, p := start(t)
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
	human, p := start(t)
	srv := human.Server
	apptest.Contains(t, "notice", srv.LastTo(human.HumanEmail).Text, p.Username, "for reading")
	apptest.Equal(t, "address", net.JoinHostPort(p.IMAP.Host, fmt.Sprint(p.IMAP.Port)), srv.IMAPAddr.String())
	apptest.Equal(t, "before any use", passwords(human)[0].LastUsedAt, nil)

	usedSince := func(what string, moment time.Time) {
		t.Helper()
		if used := passwords(human)[0].LastUsedAt; used == nil || time.Time(*used).Before(moment.Truncate(time.Second)) {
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
			spared := open(node, newPassword(human, api.DeviceAccessMailRead), "INBOX")
			human.Do("revoke_app_password", revocation(p))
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
		p := newPassword(human, api.DeviceAccessMailRead)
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
	human, p := start(t)
	c := open(human.Server, p, "INBOX")
	execute(human.Server, "DELETE FROM app_passwords")
	c.send("t1 NOOP")
	c.cut()
}

func TestAnInboxHasALimitedNumberOfConnections(t *testing.T) {
	t.Parallel()
	human, p := start(t)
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

	p := newPassword(srv.Init("ada").Human(), api.DeviceAccessMailRead)
	apptest.Equal(t, "settings", p.IMAP.Host+" "+p.IMAP.Security, host+" tls")
	conn, err := (&tls.Dialer{Config: &tls.Config{RootCAs: roots, ServerName: host}}).DialContext(t.Context(), "tcp", srv.IMAPAddr.String())
	srv.Must(err)
	greeted(t, conn).ok(loginWith(p))
}
