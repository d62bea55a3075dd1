package smtp

import (
	"fmt"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/metrics"
)

const (
	maxConnections = 1000
	maxPerNetwork  = 50               // what Postfix grants one client
	maxLife        = 30 * time.Minute // of a connection, however busy it keeps
)

// Limit bounds a listener's connections in number and in time. One too many is told to come back later.
func Limit(inner net.Listener, counts *metrics.Metrics) net.Listener {
	return &listener{Listener: inner, metrics: counts, byNetwork: map[netip.Prefix]int{}}
}

type listener struct {
	net.Listener
	metrics *metrics.Metrics

	mu        sync.Mutex
	open      int
	byNetwork map[netip.Prefix]int
}

func (l *listener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		network := limit.Network(peerOf(conn))
		if l.enter(network) {
			expiry := time.AfterFunc(maxLife, func() { conn.Close() })
			return newPeerConn(conn, sync.OnceFunc(func() { expiry.Stop(); l.leave(network) })), nil
		}
		l.metrics.Replied("connection", 421)
		fmt.Fprint(conn, "421 4.7.0 too many connections, try again later\r\n") // a new socket's buffer takes it at once
		conn.Close()
	}
}

// enter counts a connection if there is room. Loopback has no limit of its own: it may be a proxy for everyone.
func (l *listener) enter(network netip.Prefix) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open >= maxConnections || l.byNetwork[network] >= maxPerNetwork && !isLocal(network) {
		return false
	}
	l.open++
	l.byNetwork[network]++
	return true
}

func (l *listener) leave(network netip.Prefix) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open--
	if l.byNetwork[network]--; l.byNetwork[network] == 0 {
		delete(l.byNetwork, network)
	}
}

func isLocal(network netip.Prefix) bool {
	return network.Contains(netip.IPv6Loopback()) || network.Contains(netip.AddrFrom4([4]byte{127, 0, 0, 1}))
}

func peerOf(conn net.Conn) netip.Addr {
	peer, _ := netip.ParseAddrPort(conn.RemoteAddr().String())
	return peer.Addr().Unmap()
}
