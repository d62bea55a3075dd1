// Package imap lets a mail program read an inbox, with an app password. It changes nothing.
package imap

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"

	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/credential"
)

// The library itself drops a client that is silent for 35 minutes, or takes nothing of an answer.
const (
	maxConnections = 1000
	maxPerNetwork  = 100 // an office behind one address
	maxPerInbox    = 30  // ten passwords, three folders
	handshakeTime  = 10 * time.Second
	loginTime      = time.Minute
)

// Server serves IMAP4rev1.
type Server struct {
	DB     *store.DB
	Logins *credential.Logins
	Log    *slog.Logger
	Reads  limit.Reads

	total     seats[struct{}]
	byNetwork seats[netip.Prefix]
	byInbox   seats[id.Inbox]
}

// Serve answers on a listener, which is either TLS or on loopback, until ctx ends. Its connections end then too.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	context.AfterFunc(ctx, func() { _ = listener.Close() }) // its owner may have closed it
	return imapserver.New(&imapserver.Options{
		NewSession: func(conn *imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
			opened, err := s.admit(ctx, conn)
			return opened, nil, err
		},
		Caps: imap.CapSet{
			imap.CapIMAP4rev1: {}, imap.CapNamespace: {}, imap.CapESearch: {}, imap.CapSpecialUse: {},
			imap.CapListExtended: {}, imap.CapListStatus: {}, imap.CapChildren: {},
		},
		InsecureAuth: true,
		Logger:       libraryLog{s.Log},
	}).Serve(listener)
}

func (s *Server) admit(ctx context.Context, conn *imapserver.Conn) (*session, error) {
	socket := conn.NetConn()
	if err := socket.SetReadDeadline(time.Now().Add(handshakeTime)); err != nil { // the library sets none before its greeting
		return nil, err
	}
	peer, _ := netip.ParseAddrPort(socket.RemoteAddr().String()) // it is TCP
	c := &session{server: s, conn: conn, peer: peer.Addr().Unmap()}
	c.ctx, c.end = context.WithCancel(ctx)

	// Loopback has no limit of its own: it may be a proxy for everyone.
	if !s.total.take(c.ctx, struct{}{}, maxConnections) || !c.peer.IsLoopback() && !s.byNetwork.take(c.ctx, limit.Network(c.peer), maxPerNetwork) {
		c.end()
		return nil, &imap.Error{Type: imap.StatusResponseTypeBye, Code: imap.ResponseCodeUnavailable, Text: "Too many connections, try again later"}
	}
	context.AfterFunc(c.ctx, func() { socket.Close() })
	c.loginTimer = time.AfterFunc(loginTime, func() { c.cut("No login in time") })
	return c, nil
}

// seats counts connections by some key.
type seats[K comparable] struct {
	mu    sync.Mutex
	taken map[K]int
}

// take holds a seat until ctx ends, if one is free.
func (s *seats[K]) take(ctx context.Context, key K, limit int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.taken[key] >= limit {
		return false
	}
	if s.taken == nil {
		s.taken = map[K]int{}
	}
	s.taken[key]++
	context.AfterFunc(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.taken[key]--; s.taken[key] == 0 {
			delete(s.taken, key)
		}
	})
	return true
}

// libraryLog takes the library's lines, which but for a panic are about clients' broken connections.
type libraryLog struct{ log *slog.Logger }

func (l libraryLog) Printf(format string, args ...any) {
	level := slog.LevelDebug
	if strings.HasPrefix(format, "panic") {
		level = slog.LevelError
	}
	l.log.Log(context.Background(), level, "IMAP", "says", fmt.Sprintf(format, args...))
}
