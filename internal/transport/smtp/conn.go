package smtp

import (
	"crypto/tls"
	"errors"
	"math"
	"net"
	"sync/atomic"
)

// What may come between two parts of a message, or around it: far more than any sender's commands.
const smallTransaction = 4 * smallMessage

var errOverrun = errors.New("too many bytes outside a message")

// peerConn is a connection that Limit let in. It bounds what one transaction can make us read, because the long lines
// that we allow in a message would otherwise be allowed in a command, on every connection at once.
type peerConn struct {
	net.Conn
	leave   func()
	left    atomic.Int64
	failure error
}

func newPeerConn(conn net.Conn, leave func()) *peerConn {
	c := &peerConn{Conn: conn, leave: leave}
	c.allowSmall()
	return c
}

// underlying returns the peerConn under a connection that STARTTLS may have wrapped.
func underlying(conn net.Conn) *peerConn {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	return conn.(*peerConn)
}

func (c *peerConn) allowSmall() { c.left.Store(smallTransaction) }

// allowLarge is unbounded, so that a message past the size limit can be read to its end and refused in words.
func (c *peerConn) allowLarge() { c.left.Store(math.MaxInt64) }

// Read keeps failing once it has. After a time-out in a message, go-smtp would read the rest of it as commands.
func (c *peerConn) Read(p []byte) (n int, err error) {
	if c.failure == nil && c.left.Load() <= 0 {
		c.failure = errOverrun
	}
	if c.failure == nil {
		n, c.failure = c.Conn.Read(p)
		c.left.Add(int64(-n))
	}
	return n, c.failure
}

func (c *peerConn) Close() error {
	c.leave()
	return c.Conn.Close()
}
