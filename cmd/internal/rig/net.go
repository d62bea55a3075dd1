package rig

import (
	"context"
	"net"
	"time"
)

const anyPort = "127.0.0.1:0"

// Listen listens on a free port of loopback.
func Listen(ctx context.Context) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp", anyPort)
}

func listening(ctx context.Context, addr string) bool {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	return err == nil && conn.Close() == nil
}

// FreeAddrs returns n distinct loopback addresses that nobody listens on.
func FreeAddrs(ctx context.Context, n int) ([]string, error) {
	addrs := make([]string, n)
	for i := range addrs {
		listener, err := Listen(ctx)
		if err != nil {
			return nil, err
		}
		defer listener.Close() //nolint:errcheck // it only held the port
		addrs[i] = listener.Addr().String()
	}
	return addrs, nil
}

// Dial returns a connection that is closed when ctx ends.
func Dial(ctx context.Context, addr string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	if err == nil {
		context.AfterFunc(ctx, func() { conn.Close() })
	}
	return conn, err
}

// Write sends data, and bounds the wait for its answer too.
func Write(conn net.Conn, data []byte) error {
	if err := conn.SetDeadline(time.Now().Add(Patience)); err != nil {
		return err
	}
	_, err := conn.Write(data)
	return err
}
