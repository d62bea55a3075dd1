// Package fetch reads new mail from an account at another provider, over IMAP. It changes nothing there: the inbox is
// opened read-only, and no message is marked as seen.
package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
	"github.com/emersion/go-sasl"

	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/notify"
)

const (
	stepTimeout = 5 * time.Minute // time for the largest message on a slow line
	dialTimeout = 30 * time.Second
	pollEvery   = 30 * time.Second // without IDLE
	idleFor     = 4 * time.Minute  // then we look anyway, which also finds a connection that died in silence
)

// ErrWithheld means that the server will not give one message now. The connection still works.
var ErrWithheld = errors.New("the server withholds the message")

// Mailbox is an open inbox.
type Mailbox struct {
	Validity uint32 // when it changes, so do all the UIDs (RFC 9051 §2.3.1.1)
	LastUID  uint32 // when it was opened

	socket  net.Conn
	client  *imapclient.Client
	changed chan struct{}
	idled   time.Duration // in the last wait, if that brought no news
	release func() bool
}

// Message is one that was fetched.
type Message struct {
	Raw      []byte
	Received time.Time
	Cut      bool // it was larger than the limit
}

// Open logs in at an imaps:// or imap:// URL. TLS with a verified certificate is required, except for imap:// on
// loopback. The connection ends with ctx.
func Open(ctx context.Context, u *url.URL, resolver *net.Resolver, roots *x509.CertPool) (*Mailbox, error) {
	port := "143"
	if u.Scheme == "imaps" {
		port = "993"
	}
	dialer := net.Dialer{Timeout: dialTimeout, Resolver: resolver}
	socket, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port)))
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", u.Host, err)
	}
	m := &Mailbox{socket: socket, changed: make(chan struct{}, 1)}
	m.release = context.AfterFunc(ctx, m.hangUp)
	defer m.deadline(dialTimeout)()
	if err = m.greet(u, roots); err == nil {
		err = m.enter(u.User)
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

func (m *Mailbox) greet(u *url.URL, roots *x509.CertPool) (err error) {
	options := &imapclient.Options{
		TLSConfig: &tls.Config{ServerName: u.Hostname(), RootCAs: roots, MinVersion: tls.VersionTLS12},
		UnilateralDataHandler: &imapclient.UnilateralDataHandler{
			Mailbox: func(*imapclient.UnilateralDataMailbox) { notify.Nudge(m.changed) },
		},
	}
	switch {
	case u.Scheme == "imaps":
		secure := tls.Client(m.socket, options.TLSConfig)
		if err = secure.Handshake(); err == nil { //nolint:noctx // the socket closes with the context
			m.client = imapclient.New(secure, options)
		}
	case config.Loopback(u.Host):
		m.client = imapclient.New(m.socket, options)
	default:
		m.client, err = imapclient.NewStartTLS(m.socket, options)
	}
	if err != nil {
		return fmt.Errorf("start TLS with %s: %w", u.Host, err)
	}
	return nil
}

func (m *Mailbox) enter(user *url.Userinfo) error {
	password, _ := user.Password()
	var err error
	if m.client.Caps().Has(imap.AuthCap(sasl.Plain)) { // unlike LOGIN, it is defined for any UTF-8 password
		err = m.client.Authenticate(sasl.NewPlainClient("", user.Username(), password))
	} else {
		err = m.client.Login(user.Username(), password).Wait()
	}
	if err != nil {
		return fmt.Errorf("log in as %s: %w", user.Username(), err)
	}
	inbox, err := m.client.Select("INBOX", &imap.SelectOptions{ReadOnly: true}).Wait()
	if err != nil {
		return fmt.Errorf("open INBOX: %w", err)
	}
	m.Validity, m.LastUID = inbox.UIDValidity, uint32(max(inbox.UIDNext, 1)-1)
	if inbox.UIDNext == 0 { // a server may leave it out (RFC 3501 §6.3.1), and its old mail must not pass for new
		uids, err := m.After(0, time.Time{})
		m.LastUID = slices.Max(append(uids, 0))
		return err
	}
	return nil
}

// After lists the UIDs above last, in order. With a since, it leaves out what came on an earlier day.
func (m *Mailbox) After(last uint32, since time.Time) ([]uint32, error) {
	defer m.deadline(stepTimeout)()
	if err := m.client.Noop().Wait(); err != nil { // some servers show new mail to a search only after announcing it
		return nil, err
	}
	found, err := m.client.UIDSearch(&imap.SearchCriteria{UID: []imap.UIDSet{{{Start: imap.UID(last + 1)}}}, Since: since}, nil).Wait()
	if err != nil {
		return nil, fmt.Errorf("search: %w", err)
	}
	var uids []uint32
	for _, uid := range found.AllUIDs() {
		if uint32(uid) > last { // "n:*" always matches the last message
			uids = append(uids, uint32(uid))
		}
	}
	slices.Sort(uids)
	return uids, nil
}

// Fetch returns up to limit bytes of a message, or nil if it has just been deleted.
func (m *Mailbox) Fetch(uid uint32, limit int) (*Message, error) {
	defer m.deadline(stepTimeout)()
	section := &imap.FetchItemBodySection{Peek: true, Partial: &imap.SectionPartial{Size: int64(limit) + 1}}
	options := &imap.FetchOptions{UID: true, InternalDate: true, BodySection: []*imap.FetchItemBodySection{section}}
	fetched, err := m.client.Fetch(imap.UIDSetNum(imap.UID(uid)), options).Collect()
	if refused, ok := errors.AsType[*imap.Error](err); ok && refused.Type == imap.StatusResponseTypeNo {
		return nil, fmt.Errorf("%w: %w", ErrWithheld, err)
	}
	if err != nil {
		return nil, fmt.Errorf("fetch: %w", err)
	}
	for _, f := range fetched {
		if len(f.BodySection) > 0 {
			raw := f.BodySection[0].Bytes
			return &Message{Raw: raw[:min(len(raw), limit)], Received: f.InternalDate, Cut: len(raw) > limit}, nil
		}
	}
	return nil, nil
}

// Wait returns when there may be new mail. Some servers do not announce what came just before an IDLE, which is likeliest
// right after other mail, so waits start short and double.
func (m *Mailbox) Wait() error {
	defer m.deadline(idleFor + dialTimeout)()
	if !m.client.Caps().Has(imap.CapIdle) {
		return m.pause(pollEvery)
	}
	idle, err := m.client.Idle()
	if err != nil {
		return err
	}
	m.idled = min(max(2*m.idled, time.Second), idleFor)
	return errors.Join(m.pause(m.idled), idle.Close(), idle.Wait())
}

func (m *Mailbox) pause(d time.Duration) error {
	select {
	case <-m.changed:
		m.idled = 0
	case <-time.After(d):
	case <-m.client.Closed():
		return errors.New("the connection was closed")
	}
	return nil
}

// Close hangs up.
func (m *Mailbox) Close() {
	m.release()
	m.hangUp()
}

func (m *Mailbox) hangUp() { m.socket.Close() }

// deadline hangs up after d, unless lifted.
func (m *Mailbox) deadline(d time.Duration) (lift func() bool) {
	return time.AfterFunc(d, m.hangUp).Stop
}
