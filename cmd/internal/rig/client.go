package rig

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
)

const mcpVersion = "2025-11-25"

// A Client is one HTTP connection, kept alive. net/http's client would spend two goroutines and their hand-offs on it.
type Client struct {
	addr, authorization string
	conn                net.Conn
	reader              *bufio.Reader
	out, in             bytes.Buffer
	Closed              bool // the last answer said that the server would hang up
}

// DialHTTP returns a Client that posts with a key, if it has one, and hangs up when ctx ends.
func DialHTTP(ctx context.Context, addr, key string) (*Client, error) {
	conn, err := Dial(ctx, addr)
	c := &Client{addr: addr, conn: conn, reader: bufio.NewReaderSize(conn, 32<<10)}
	if key != "" {
		c.authorization = "Authorization: Bearer " + key + "\r\n"
	}
	return c, err
}

// Do makes a GET, or a POST when there is a body. The answer is valid until the next call.
func (c *Client) Do(path, body string) (status int, answer []byte, err error) {
	c.out.Reset()
	if body == "" {
		fmt.Fprintf(&c.out, "GET %s HTTP/1.1\r\nHost: %s\r\n\r\n", path, c.addr)
	} else {
		fmt.Fprintf(&c.out, "POST %s HTTP/1.1\r\nHost: %s\r\n%sContent-Type: application/json\r\n"+
			"Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: %s\r\nContent-Length: %d\r\n\r\n%s",
			path, c.addr, c.authorization, mcpVersion, len(body), body)
	}
	if err := Write(c.conn, c.out.Bytes()); err != nil {
		return 0, nil, err
	}
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return 0, nil, fmt.Errorf("%s: %w", path, err)
	}
	c.Closed = response.Close
	c.in.Reset()
	_, err = c.in.ReadFrom(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return 0, nil, fmt.Errorf("%s: %w", path, err)
	}
	return response.StatusCode, c.in.Bytes(), nil
}
