package main

import (
	"context"
	"fmt"
	"time"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
)

const (
	smtpConns = 20
	domain    = "bench.test" // that of the inboxes, on every server
)

func username(inbox int) string  { return fmt.Sprint("box", inbox) }
func addressOf(inbox int) string { return username(inbox) + "@" + domain }

// A sender mails the corpus on one connection.
type sender struct {
	*rig.Sender
	mail corpus
	buf  []byte
}

func dialSMTP(ctx context.Context, addr string, mail corpus) (*sender, error) {
	s, err := rig.DialSMTP(ctx, addr)
	return &sender{Sender: s, mail: mail}, err
}

// deliver sends message number n, and returns when its content, final dot included, was written.
func (s *sender) deliver(n int, to string) (dot time.Time, err error) {
	if err := s.Begin(s.mail.at(n).address, to); err != nil {
		return dot, err
	}
	s.buf = s.mail.appendMessage(s.buf[:0], n, to)
	dot = time.Now()
	return dot, s.Finish(s.buf)
}

// smtpLoad mails the first inboxes in turn.
func (b *bench) smtpLoad(addr string, conns, inboxes int) *load {
	return b.smtpLoadTo(addr, conns, func(n int) string { return addressOf(n % inboxes) })
}

func (b *bench) smtpLoadTo(addr string, conns int, recipient func(n int) string) *load {
	return &load{conns: conns, connect: func(ctx context.Context) (operation, error) {
		s, err := dialSMTP(ctx, addr, b.mail)
		return func(n int) error {
			_, err := s.deliver(n, recipient(n))
			return err
		}, err
	}}
}
