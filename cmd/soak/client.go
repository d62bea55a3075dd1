package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/textproto"
	"sync/atomic"
	"time"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

const (
	retryPause        = 100 * time.Millisecond // then twice as long each time
	longestRetryPause = time.Second
	persistence       = 10 * time.Minute // on a busy machine, PostgreSQL can take minutes to recover
)

// client does what a careful agent or mail server does: it tries again, on the next node, until it gets a final answer.
type client struct {
	servers        *cluster
	calls, retries atomic.Int64
}

type arguments map[string]any

// A refusedError is a final answer other than success.
type refusedError struct {
	code tools.Code
	said string
}

func (r refusedError) Error() string { return r.said }

func isRefusal(err error, code tools.Code) bool {
	r, ok := errors.AsType[refusedError](err)
	return ok && r.code == code
}

// call uses a tool, and decodes its result unless that is nil.
func (c *client) call(ctx context.Context, s *space, tool string, args arguments, result any) error {
	body, err := json.Marshal(args)
	if err != nil {
		return err
	}
	return c.persist(ctx, func(ctx context.Context, node *rig.Node) error {
		conn, err := rig.DialHTTP(ctx, node.HTTPAddr, s.Key)
		if err != nil {
			return err
		}
		status, answer, err := conn.Do("/v1/"+tool, string(body))
		switch {
		case err != nil, status == http.StatusOK && result == nil:
			return err
		case status == http.StatusOK:
			return json.Unmarshal(answer, result)
		}
		said := fmt.Sprintf("%s: %d %.300s", tool, status, bytes.TrimSpace(answer))
		var refusal struct{ Error struct{ Code tools.Code } }
		if status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || json.Unmarshal(answer, &refusal) != nil {
			return errors.New(said)
		}
		return refusedError{refusal.Error.Code, said}
	})
}

// mail hands a message over by SMTP, and returns nil once it is answered 250.
func (c *client) mail(ctx context.Context, from string, to []string, content []byte) error {
	return c.persist(ctx, func(ctx context.Context, node *rig.Node) error {
		s, err := rig.DialSMTP(ctx, node.SMTPAddr)
		if err == nil {
			err = s.Begin(from, to...)
		}
		if err == nil {
			err = s.Finish(content)
		}
		if reply, ok := errors.AsType[*textproto.Error](err); ok && reply.Code >= 500 {
			return refusedError{said: err.Error()}
		}
		return err
	})
}

func (c *client) persist(ctx context.Context, try func(context.Context, *rig.Node) error) error {
	c.calls.Add(1)
	ctx, cancel := context.WithTimeout(ctx, persistence)
	defer cancel()
	for pause := retryPause; ; pause = min(2*pause, longestRetryPause) {
		node, err := c.servers.next()
		if err == nil {
			connection, hangUp := context.WithCancel(ctx)
			err = try(connection, node)
			hangUp()
		}
		if _, final := errors.AsType[refusedError](err); final || err == nil {
			return err
		}
		if !clock.Sleep(ctx, pause) {
			return fmt.Errorf("no final answer: %w", err)
		}
		c.retries.Add(1)
	}
}
