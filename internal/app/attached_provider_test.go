package app_test

import (
	"bytes"
	"crypto/tls"
	"io"
	"log"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"

	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
)

const account = "desk@provider.test"

// provider is another host's IMAP and SMTP servers, with one account.
type provider struct {
	t    *testing.T
	addr string
	user *imapmemserver.User
	smtp *mailtest.Server

	mu    sync.Mutex
	conns []net.Conn
}

// startProvider offers STARTTLS when it has a certificate.
func startProvider(t *testing.T, certificates ...tls.Certificate) *provider {
	t.Helper()
	p := &provider{t: t, user: imapmemserver.NewUser("desk", "sésame"), smtp: mailtest.Start(t, mailtest.WithAuth("desk", "sésame"))}
	p.must(p.user.Create("INBOX", nil))
	accounts := imapmemserver.New()
	accounts.AddUser(p.user)
	options := &imapserver.Options{
		InsecureAuth: true, Logger: log.New(io.Discard, "", 0),
		NewSession: func(conn *imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.conns = append(p.conns, conn.NetConn())
			return accounts.NewSession(), nil, nil
		},
	}
	if len(certificates) > 0 {
		options.TLSConfig = &tls.Config{Certificates: certificates}
	}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	p.must(err)
	p.addr = listener.Addr().String()
	server := imapserver.New(options)
	go func() { _ = server.Serve(listener) }() // it ends at Close
	t.Cleanup(func() { _ = server.Close() })
	return p
}

func (p *provider) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *provider) url() string { return "imap://desk:s%C3%A9same@" + p.addr }

func (p *provider) attachTo(agent apptest.Agent) apptest.Agent {
	p.t.Helper()
	agent, err := agent.Attach(account, p.url(), p.smtp.URL())
	p.must(err)
	return agent
}

func (p *provider) deliver(raw []byte, at time.Time) {
	p.t.Helper()
	_, err := p.user.Append("INBOX", bytes.NewReader(raw), &imap.AppendOptions{Time: at})
	p.must(err)
}

func (p *provider) receive(subject string) []byte {
	p.t.Helper()
	raw := apptest.Mail{From: "bob@example.net", To: account, Subject: subject}.Bytes()
	p.deliver(raw, time.Now())
	return raw
}

func (p *provider) hangUp() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.conns {
		conn.Close()
	}
}

// unseen counts the messages that are still there, and unread.
func (p *provider) unseen() int {
	status, err := p.user.Status("INBOX", &imap.StatusOptions{NumUnseen: true})
	p.must(err)
	return int(*status.NumUnseen)
}
