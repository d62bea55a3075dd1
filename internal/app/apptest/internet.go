package apptest

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"net/netip"
	"os"
	"slices"
	"testing"

	"github.com/emersion/go-msgauth/dkim"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
	"github.com/facteur-mail/facteur/internal/mail/records"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/dns"
	"github.com/facteur-mail/facteur/internal/service/attached"
)

// StartDirect starts a prepared server with no relay and no pacing. Every MX is reached on the port of hostPort.
func (s *Server) StartDirect(hostPort string, settings ...string) *Server {
	s.T.Helper()
	s.Options.MXPort = int(netip.MustParseAddrPort(hostPort).Port())
	return s.Start(append([]string{"RELAY_URL=", "MX_ALLOW=127.0.0.0/8", "PACING=off"}, settings...)...)
}

// PublishMX gives each domain an MX on loopback.
func (s *Server) PublishMX(domains ...string) {
	for _, domain := range domains {
		s.DNS.Add(domain+". MX 10 mx."+domain+".", "mx."+domain+". A 127.0.0.1")
	}
}

// SharedZone returns the records that `facteur doctor` asks for, and the server's address.
func (s *Server) SharedZone() string {
	s.T.Helper()
	wanted, err := s.Console().Doctor().Records(s.T.Context())
	s.Must(err)
	return records.ZoneFile(wanted) + s.Config.Hostname + ". A 127.0.0.1\n"
}

// Signature returns a message's one DKIM signature, which must verify against the test's DNS.
func (s *Server) Signature(raw []byte) *dkim.Verification {
	s.T.Helper()
	found, err := dkim.VerifyWithOptions(bytes.NewReader(raw), &dkim.VerifyOptions{
		LookupTXT: func(name string) ([]string, error) { return dns.New(s.DNS.Addr()).LookupTXT(s.T.Context(), name) },
	})
	if err != nil || len(found) != 1 {
		s.T.Fatalf("%d signatures (%v) in:\n%s", len(found), err, raw)
	}
	s.Must(found[0].Err)
	return found[0]
}

// OwnDomain adds a domain, publishes its records and verifies it.
func (a Agent) OwnDomain(name string) api.Domain {
	a.Server.T.Helper()
	a.Server.DNS.Add(Call[api.Domain](a, "add_domain", Args{"domain": name}).ZoneFile)
	return Call[api.Domain](a, "verify_domain", Args{"domain": name})
}

// Attach does what `facteur admin inbox attach` does, and returns the agent working from the new inbox.
func (a Agent) Attach(addr, imapURL, smtpURL string) (Agent, error) {
	s := a.Server
	s.T.Helper()
	var account attached.Account
	caller, err := s.Operator().In(s.T.Context(), a.Space)
	s.Must(err)
	account.IMAP, err = config.ReadServerURL(imapURL, "imap")
	s.Must(err)
	account.SMTP, err = config.ReadServerURL(smtpURL, "smtp")
	s.Must(err)
	console := s.Console()
	defer console.Stop() // which is when the server hears of it
	box, err := console.Mailboxes().Attach(s.T.Context(), caller, addr, "Agent", account)
	if err == nil {
		a.Inbox.ID = box.ID
		a.Inbox = a.InboxNow()
	}
	return a, err
}

// AwaitSubject waits for a thread with that subject, and returns the subjects of all threads, newest first.
func (a Agent) AwaitSubject(subject string) (subjects []string) {
	a.Server.T.Helper()
	a.Server.Await("mail about "+subject, func() bool {
		subjects = nil
		for _, thread := range a.Threads() {
			subjects = append(subjects, thread.Subject)
		}
		return slices.Contains(subjects, subject)
	})
	return subjects
}

// FreeAddr returns a loopback host:port that nothing listens on, for a server whose port must be known before it starts.
func FreeAddr(t testing.TB) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close() //nolint:errcheck // it served nothing
	return listener.Addr().String()
}

// Hostname is the name of a live test server.
const Hostname = "facteur." + Domain

// IssueCertificate writes a new certificate and its key into dir.
func (s *Server) IssueCertificate(dir string) *x509.CertPool {
	s.T.Helper()
	certificate, roots := mailtest.Certificate(s.T, Hostname)
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	s.Must(errors.Join(err,
		os.WriteFile(dir+"/cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}), 0o600),
		os.WriteFile(dir+"/key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600)))
	return roots
}
