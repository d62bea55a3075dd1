package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
)

const (
	httpConns = 16
	pageSize  = 20
)

// An endpoint is where an HTTP server listens, and the key that it takes.
type endpoint struct{ addr, key string }

// A request is a GET, or a POST when it has a body.
type request struct {
	path, body string
	check      func(answer []byte) bool // it searches the bytes, since decoding would cost as much as serving
}

// A client is one connection, whose answers are checked.
type client struct{ *rig.Client }

func (e endpoint) dial(ctx context.Context) (*client, error) {
	c, err := rig.DialHTTP(ctx, e.addr, e.key)
	return &client{c}, err
}

// do returns the body of a right answer, which is valid until the next call.
func (c *client) do(r request) ([]byte, error) {
	status, answer, err := c.Do(r.path, r.body)
	if err == nil && (status != http.StatusOK || r.check != nil && !r.check(answer)) {
		return nil, fmt.Errorf("%s %.100s: wrong answer: %d %.400s", r.path, r.body, status, answer)
	}
	return answer, err
}

// fetch makes one request and decodes its answer, unless into is nil.
func (e endpoint) fetch(ctx context.Context, r request, into any) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	c, err := e.dial(ctx)
	if err != nil {
		return err
	}
	answer, err := c.do(r)
	if err != nil || into == nil {
		return err
	}
	return json.Unmarshal(answer, into)
}

// load makes request number n for job number n.
func (e endpoint) load(nth func(n int) request) *load {
	return &load{conns: httpConns, connect: func(ctx context.Context) (operation, error) {
		c, err := e.dial(ctx)
		return func(n int) error {
			_, err := c.do(nth(n))
			return err
		}, err
	}}
}

func holds(answer []byte, text string) bool { return bytes.Contains(answer, []byte(text)) }

// fullPage checks that an answer has a page of items, by a field that each has once, and holds a text.
func fullPage(field, text string) func([]byte) bool {
	key := []byte(`"` + field + `":`)
	return func(answer []byte) bool { return bytes.Count(answer, key) == pageSize && holds(answer, text) }
}

// wholeMessage checks that an answer is the message that was asked for, with its body.
func wholeMessage(id string) func([]byte) bool {
	return func(answer []byte) bool { return len(answer) > bodyBytes && holds(answer, id) }
}
