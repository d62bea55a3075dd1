package imap

import (
	"context"
	"errors"
	"math"
	"net/netip"
	"sync"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/fair"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/credential"
)

const (
	forever     = time.Duration(math.MaxInt64)
	goodbyeTime = 200 * time.Millisecond // a client that is not reading is cut without its goodbye
	revoked     = "This app password has been revoked"
)

// session is one connection.
type session struct {
	readOnly
	server     *Server
	conn       *imapserver.Conn
	peer       netip.Addr
	ctx        context.Context // ends with the connection, and the reverse
	end        context.CancelFunc
	loginTimer *time.Timer
	device     credential.Device

	mu       sync.Mutex // the library runs IDLE in a goroutine that it does not always wait for
	selected *view      // nil when no folder is
}

func no(code imap.ResponseCode, text string) error {
	return &imap.Error{Type: imap.StatusResponseTypeNo, Code: code, Text: text}
}

func (s *session) Login(username, password string) error {
	device, err := s.server.Logins.Login(s.ctx, s.peer, username, password, api.DeviceAccessMailRead)
	if errors.Is(err, credential.ErrBadLogin) {
		return imapserver.ErrAuthFailed
	}
	if err != nil {
		return s.answer(err)
	}
	if !s.server.byInbox.take(s.ctx, device.Box.ID, maxPerInbox) {
		return no(imap.ResponseCodeLimit, "This inbox has too many connections")
	}
	s.device = device
	s.loginTimer.Stop()
	go s.watch()
	return nil
}

// watch cuts the connection when its password is revoked, whatever it is doing.
func (s *session) watch() {
	_ = s.server.DB.Hub.Await(s.ctx, credential.AppPasswordTopic(s.device.Box.ID), forever, func() (bool, error) {
		return errors.Is(s.recheck(), credential.ErrBadLogin), nil // after any other failure, it looks again
	})
}

func (s *session) recheck() error {
	err := s.server.Logins.Recheck(s.ctx, s.device)
	if errors.Is(err, credential.ErrBadLogin) {
		s.cut(revoked)
	}
	return err
}

// do runs a command, if the password still holds. It asks the database, since a signal may be late.
func (s *session) do(command func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.recheck()
	if err == nil {
		err = command()
	}
	return s.answer(err)
}

// reading returns the context of a command that may read large messages.
func (s *session) reading() (ctx context.Context, end func()) {
	return s.server.Reads.Begin(fair.For(s.ctx, fair.Party{Space: s.device.Box.Space.ID}))
}

// answer turns an error into what the client is told. Causes go to the log.
func (s *session) answer(err error) error {
	if _, worded := errors.AsType[*imap.Error](err); worded || err == nil {
		return err
	}
	if _, hungUp := errors.AsType[clientError](err); hungUp {
		s.end()
	}
	if s.ctx.Err() == nil && !refusal.Is(err, tools.RateLimited) {
		s.server.Log.Error("an IMAP command failed", "error", err)
	}
	return no(imap.ResponseCodeUnavailable, "The server could not do this, try again later")
}

// clientError is a failure to write to the client.
type clientError struct{ error }

func written(err error) error {
	if err == nil {
		return nil
	}
	return clientError{err}
}

// cut says goodbye and ends the connection.
func (s *session) cut(reason string) {
	defer s.end()
	defer time.AfterFunc(goodbyeTime, s.end).Stop()
	_ = s.conn.Bye(reason) // it is closed either way
}

func (s *session) Close() error {
	s.loginTimer.Stop()
	s.end()
	return nil
}
