package rig

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"

	"github.com/emersion/go-smtp"
)

// ErrHangUp has the relay close the connection instead of replying to the final dot.
var ErrHangUp = errors.New("hang up")

// A Reception is called at RCPT, and returns what to call once the message is whole. Each is replied to when it
// returns, and as its error says. The content is valid until then.
type Reception func(to string) (take func(content []byte) error, err error)

// Relay is an SMTP server for outgoing mail with one recipient.
type Relay struct {
	Addr   string
	server *smtp.Server
}

// StartRelay starts a relay that leaves each message's fate to receive.
func StartRelay(ctx context.Context, receive Reception) (*Relay, error) {
	listener, err := Listen(ctx)
	if err != nil {
		return nil, err
	}
	server := smtp.NewServer(smtp.BackendFunc(func(c *smtp.Conn) (smtp.Session, error) {
		return &relaySession{conn: c, receive: receive}, nil
	}))
	server.ErrorLog = log.New(io.Discard, "", 0) // it would report each connection of a killed node
	go func() { _ = server.Serve(listener) }()   // it ends at Stop
	return &Relay{listener.Addr().String(), server}, nil
}

// Stop ends the relay.
func (r *Relay) Stop() { _ = r.server.Close() } // nothing is kept

type relaySession struct {
	conn    *smtp.Conn
	receive Reception
	take    func([]byte) error
	content bytes.Buffer
}

func (*relaySession) Mail(string, *smtp.MailOptions) error { return nil }
func (*relaySession) Reset()                               {}
func (*relaySession) Logout() error                        { return nil }

func (s *relaySession) Rcpt(to string, _ *smtp.RcptOptions) (err error) {
	s.take, err = s.receive(to)
	return err
}

func (s *relaySession) Data(r io.Reader) error {
	s.content.Reset()
	if _, err := s.content.ReadFrom(r); err != nil { // no final dot came
		return err
	}
	err := s.take(s.content.Bytes())
	if errors.Is(err, ErrHangUp) {
		s.conn.Conn().Close()
	}
	return err
}
