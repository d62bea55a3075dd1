package rig

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/textproto"
)

// A Sender is one SMTP connection. It waits for each reply, as a client without pipelining does.
// A refusal is a *textproto.Error.
type Sender struct {
	conn    net.Conn
	replies *textproto.Reader
}

// DialSMTP returns a Sender that has said hello, and hangs up when ctx ends.
func DialSMTP(ctx context.Context, addr string) (*Sender, error) {
	conn, err := Dial(ctx, addr)
	if err != nil {
		return nil, err
	}
	s := &Sender{conn, textproto.NewReader(bufio.NewReader(conn))}
	if err := s.exchange(nil, 220); err != nil {
		return nil, err
	}
	return s, s.exchange([]byte("EHLO mx."+OutsideZone+"\r\n"), 250)
}

// Begin takes a transaction as far as the server's invitation to write the message.
func (s *Sender) Begin(from string, to ...string) error {
	if err := s.exchange([]byte("MAIL FROM:<"+from+">\r\n"), 250); err != nil {
		return err
	}
	for _, recipient := range to {
		if err := s.exchange([]byte("RCPT TO:<"+recipient+">\r\n"), 250); err != nil {
			return err
		}
	}
	return s.exchange([]byte("DATA\r\n"), 354)
}

// Finish writes a message as it goes on the wire, final dot included, and returns nil if the server answers 250.
func (s *Sender) Finish(content []byte) error { return s.exchange(content, 250) }

func (s *Sender) exchange(data []byte, want int) error {
	err := Write(s.conn, data)
	if err == nil {
		_, _, err = s.replies.ReadResponse(want)
	}
	if err != nil {
		return fmt.Errorf("SMTP %.40q: %w", data, err)
	}
	return nil
}
