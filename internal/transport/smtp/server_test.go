package smtp_test

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/textproto"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	gosmtp "github.com/emersion/go-smtp"

	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/service/inbound"
)

func TestMain(m *testing.M) { apptest.Main(m) }

// dialog is an SMTP connection, written by hand.
type dialog struct {
	*textproto.Conn
	srv    *apptest.Server
	socket *net.TCPConn
}

func dial(srv *apptest.Server) dialog {
	srv.T.Helper()
	conn, err := new(net.Dialer).DialContext(srv.T.Context(), "tcp", srv.SMTPAddr.String())
	srv.Must(err)
	srv.T.Cleanup(func() { conn.Close() })
	srv.Must(conn.SetDeadline(time.Now().Add(2 * apptest.Patience)))
	return dialog{textproto.NewConn(conn), srv, conn.(*net.TCPConn)}
}

// begin opens a transaction with one recipient.
func begin(srv *apptest.Server, to string) dialog {
	srv.T.Helper()
	d := dial(srv)
	d.expect("", 220)
	d.expect("EHLO example.net\r\n", 250)
	d.expect("MAIL FROM:<bob@example.net>\r\n", 250)
	d.expect("RCPT TO:<"+to+">\r\n", 250)
	return d
}

func (d dialog) expect(sent string, code int) {
	d.srv.T.Helper()
	_, err := io.WriteString(d.socket, sent)
	if err == nil {
		_, _, err = d.ReadResponse(code)
	}
	if err != nil {
		d.srv.T.Fatalf("after %.60q, want %d: %v", sent, code, err)
	}
}

func TestAMessageMayBeExactly25MiB(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	head := apptest.Mail{From: "bob@example.net", To: ada.Inbox.Address, Headers: []string{"Content-Type: application/octet-stream"}}.Bytes()
	for extra, code := range map[int]int{0: 250, 1: 552, 2 << 20: 552} {
		d := begin(srv, ada.Inbox.Address)
		d.expect("DATA\r\n", 354)
		d.expect(string(head)+strings.Repeat("x", inbound.MaxBytes+extra-len(head)-2)+"\r\n.\r\n", code)
		d.expect(fmt.Sprintf("MAIL FROM:<bob@example.net> SIZE=%d\r\n", 26<<20), 552)
	}
	apptest.Equal(t, "threads", len(ada.Threads()), 1)
}

func TestAMessageHasAtMost100Recipients(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	d := begin(srv, ada.Inbox.Address)
	for i := range 99 {
		d.expect(fmt.Sprintf("RCPT TO:<ada+%d@mail.test>\r\n", i), 250)
	}
	d.expect("RCPT TO:<ada+more@mail.test>\r\n", 452)
	d.expect("DATA\r\n", 354)
	d.expect("From: bob@example.net\r\n\r\nHello\r\n.\r\n", 250)
	apptest.Equal(t, "copies", len(ada.Threads()), 1)
}

func TestAConnectionTooManyIsToldToComeBack(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	var last dialog
	for range 1000 {
		last = dial(srv)
		last.expect("", 220)
	}
	dial(srv).expect("", 421)
	last.expect("QUIT\r\n", 221)
	srv.Await("the freed place", func() bool {
		d := dial(srv)
		defer d.socket.Close() //nolint:errcheck // it only read
		_, _, err := d.ReadResponse(220)
		return err == nil
	})
}

func TestAnEndlessCommandEndsTheConnection(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	d := begin(srv, ada.Inbox.Address)
	_, _ = io.WriteString(d.socket, "NOOP "+strings.Repeat("x", 2<<20)) // the server may hang up first
	if _, err := io.ReadAll(d.socket); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the server is still reading")
	}
}

func TestAMessageCutShortIsDeferredAndNotStored(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	d := begin(srv, ada.Inbox.Address)
	d.expect("DATA\r\nFrom: bob@example.net\r\n\r\nHalf of", 354)
	srv.Must(d.socket.CloseWrite())
	_, _, err := d.ReadResponse(451)
	srv.Must(err)
	apptest.Equal(t, "threads", len(ada.Threads()), 0)
}

func TestAMessageMayComeInChunks(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	d := begin(srv, ada.Inbox.Address)
	chunk := func(content, last string) { d.expect(fmt.Sprintf("BDAT %d%s\r\n%s", len(content), last, content), 250) }
	chunk("From: bob@example.net\r\nSubject: Chunks\r\n\r\n", "")
	chunk(strings.Repeat("A line of text.\r\n", 1<<17), " LAST")
	apptest.Equal(t, "subject", ada.Threads()[0].Subject, "Chunks")
}

func TestOnlyCRLFDotCRLFEndsAMessage(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	endings := []string{"\n.\n", "\n.\r\n", "\r\n.\n", "\r.\r", "\r.\r\n", "\r\n.\r", "\r\n\x00.\r\n"}
	for _, ending := range endings {
		d := begin(srv, ada.Inbox.Address)
		d.expect("DATA\r\n", 354)
		d.expect("From: bob@example.net\r\nSubject: Outer\r\n\r\nHello"+ending+"MAIL FROM:<ceo@bank.test>\r\nRCPT TO:<"+ada.Inbox.Address+
			">\r\nDATA\r\nFrom: ceo@bank.test\r\nSubject: Smuggled\r\n\r\nPay.\r\n.\r\n", 250)
		d.expect("QUIT\r\n", 221)
	}
	apptest.Equal(t, "subjects", ada.AwaitSubject("Outer"), slices.Repeat([]string{"Outer"}, len(endings)))
}

func mailOverTLS(srv *apptest.Server, config *tls.Config) error {
	client, err := gosmtp.DialStartTLS(srv.SMTPAddr.String(), config)
	if err != nil {
		return err
	}
	defer client.Close() //nolint:errcheck // the transaction is over
	return client.SendMail("bob@example.net", []string{"ada@mail.test"}, bytes.NewReader(apptest.Mail{From: "bob@example.net", To: "ada@mail.test"}.Bytes()))
}

func TestSTARTTLSNeedsNoSetting(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	srv.Must(mailOverTLS(srv, &tls.Config{InsecureSkipVerify: true})) //nolint:gosec // as other mail servers do
	apptest.Equal(t, "from", ada.Latest().From, "bob@example.net")
}

func TestRenewedCertificateFilesAreServedWithoutARestart(t *testing.T) {
	t.Parallel()
	srv, dir := apptest.Prepare(t), t.TempDir()
	roots := srv.IssueCertificate(dir)
	srv.Start("TLS_CERT="+dir+"/cert.pem", "TLS_KEY="+dir+"/key.pem", "HTTPS_ADDR=127.0.0.1:0").Init("ada")
	bothServe := func() {
		t.Helper()
		config := &tls.Config{RootCAs: roots, ServerName: apptest.Hostname}
		srv.Must(mailOverTLS(srv, config))
		req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+srv.HTTPSAddr.String()+"/healthz", nil)
		srv.Must(err)
		resp, err := (&http.Transport{TLSClientConfig: config, ForceAttemptHTTP2: true, DisableKeepAlives: true}).RoundTrip(req)
		srv.Must(err)
		defer resp.Body.Close()
		apptest.Equal(t, "/healthz", resp.StatusCode, http.StatusOK)
	}
	bothServe()
	srv.Must(os.WriteFile(dir+"/cert.pem", []byte("half-written"), 0o600))
	bothServe()
	roots = srv.IssueCertificate(dir)
	bothServe()
}
