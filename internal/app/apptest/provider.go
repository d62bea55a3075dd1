package apptest

import (
	"bytes"
	"crypto/tls"
	"io"
	"log"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"

	"github.com/facteur-mail/facteur/internal/mail/mailtest"
)

// Account is the address of a Provider's one account.
const Account = "desk@provider.test"

// Provider is another host's IMAP and SMTP servers, with one account.
type Provider struct {
	t    testing.TB
	Addr string
	User *imapmemserver.User
	SMTP *mailtest.Server

	// Withheld is a UID to whose FETCH the server answers NO.
	Withheld atomic.Uint32

	mu    sync.Mutex
	conns []net.Conn
}

// StartProvider offers STARTTLS when it has a certificate.
func StartProvider(t testing.TB, certificates ...tls.Certificate) *Provider {
	t.Helper()
	p := &Provider{t: t, User: imapmemserver.NewUser("desk", "sésame"), SMTP: mailtest.Start(t, mailtest.WithAuth("desk", "sésame"))}
	p.must(p.User.Create("INBOX", nil))
	accounts := imapmemserver.New()
	accounts.AddUser(p.User)
	options := &imapserver.Options{
		InsecureAuth: true, Logger: log.New(io.Discard, "", 0),
		NewSession: func(conn *imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.conns = append(p.conns, conn.NetConn())
			return providerSession{accounts.NewSession(), p}, nil, nil
		},
	}
	if len(certificates) > 0 {
		options.TLSConfig = &tls.Config{Certificates: certificates}
	}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	p.must(err)
	p.Addr = listener.Addr().String()
	server := imapserver.New(options)
	go func() { _ = server.Serve(listener) }() // it ends at Close
	t.Cleanup(func() { _ = server.Close() })
	return p
}

type providerSession struct {
	imapserver.Session
	provider *Provider
}

func (s providerSession) Fetch(w *imapserver.FetchWriter, set imap.NumSet, options *imap.FetchOptions) error {
	if uids, ok := set.(imap.UIDSet); ok && len(options.BodySection) > 0 && uids.Contains(imap.UID(s.provider.Withheld.Load())) {
		return &imap.Error{Type: imap.StatusResponseTypeNo, Text: "Some of the requested messages could not be fetched"}
	}
	return s.Session.Fetch(w, set, options)
}

func (p *Provider) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// URL is the account's IMAP server, with its login.
func (p *Provider) URL() string { return "imap://desk:s%C3%A9same@" + p.Addr }

// AttachTo attaches the account, and returns the agent working from it.
func (p *Provider) AttachTo(agent Agent) Agent {
	p.t.Helper()
	agent, err := agent.Attach(Account, p.URL(), p.SMTP.URL())
	p.must(err)
	return agent
}

// Deliver puts a message into the account's INBOX.
func (p *Provider) Deliver(raw []byte, at time.Time) {
	p.t.Helper()
	_, err := p.User.Append("INBOX", bytes.NewReader(raw), &imap.AppendOptions{Time: at})
	p.must(err)
}

// Receive delivers a short mail now, and returns it.
func (p *Provider) Receive(subject string) []byte {
	p.t.Helper()
	raw := Mail{From: "bob@example.net", To: Account, Subject: subject}.Bytes()
	p.Deliver(raw, time.Now())
	return raw
}

// HangUp cuts every IMAP connection.
func (p *Provider) HangUp() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.conns {
		conn.Close()
	}
}

// Unseen counts the messages that are still there, and unread.
func (p *Provider) Unseen() int {
	status, err := p.User.Status("INBOX", &imap.StatusOptions{NumUnseen: true})
	p.must(err)
	return int(*status.NumUnseen)
}
