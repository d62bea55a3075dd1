package app_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net/http"
	"os"
	"testing"

	gosmtp "github.com/emersion/go-smtp"

	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
)

const hostname = "facteur." + apptest.Domain

// issue writes a new certificate and its key into dir.
func issue(srv *apptest.Server, dir string) *x509.CertPool {
	srv.T.Helper()
	certificate, roots := mailtest.Certificate(srv.T, hostname)
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	srv.Must(errors.Join(err,
		os.WriteFile(dir+"/cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}), 0o600),
		os.WriteFile(dir+"/key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600)))
	return roots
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
	roots := issue(srv, dir)
	srv.Start("TLS_CERT="+dir+"/cert.pem", "TLS_KEY="+dir+"/key.pem", "HTTPS_ADDR=127.0.0.1:0").Init("ada")
	bothServe := func() {
		t.Helper()
		config := &tls.Config{RootCAs: roots, ServerName: hostname}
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
	roots = issue(srv, dir)
	bothServe()
}
