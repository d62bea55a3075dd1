package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
)

const (
	waiters     = 1000 // one for each inbox
	longestWait = 55   // seconds
)

// A waking is the return of a wait with mail, or its failure.
type waking struct {
	inbox    int
	at       time.Time
	subjects []string
	err      error
}

// A waitingRoom is a server with a call waiting on each inbox. A call that returns is made again at once.
type waitingRoom struct {
	*facteur
	wakings chan waking
}

func (b *bench) wakeup(ctx context.Context) error {
	p, err := b.startPostfix(ctx)
	if err != nil {
		return err
	}
	defer p.stop()
	f, err := b.startFacteur(ctx, waiters)
	if err != nil {
		return err
	}
	defer f.stop()
	ctx, leave := context.WithCancel(ctx)
	defer leave()

	room := &waitingRoom{facteur: f, wakings: make(chan waking, waiters)}
	if err := room.fill(ctx); err != nil {
		return err
	}
	oneByOne := b.postfixIntake(p, 1, 1)
	return b.compare(ctx, line{"wake-up, p99", millis, "Postfix, one message", 10}, b.waking(room),
		func(ctx context.Context) (sample, error) {
			s, err := oneByOne(ctx)
			return s.asTime(), err
		})
}

type waitResult struct {
	Messages   []struct{ Subject string }
	NextCursor string `json:"next_cursor"`
}

func (r *waitingRoom) fill(ctx context.Context) error {
	var start waitResult
	if err := r.call(ctx, "wait_for_message", `{"timeout_seconds":0}`, &start); err != nil {
		return err
	}
	for inbox := range r.inboxes {
		c, err := r.api.dial(ctx)
		if err != nil {
			return err
		}
		go func() { r.tell(ctx, waking{err: r.keepWaiting(ctx, c, inbox, start.NextCursor)}) }()
	}
	return r.settle(ctx)
}

// keepWaiting ends only with an error, which it gets at the latest when ctx ends and closes its connection.
func (r *waitingRoom) keepWaiting(ctx context.Context, c *client, inbox int, cursor string) error {
	for {
		arguments := fmt.Sprintf(`{"inbox_id":%q,"after":%q,"timeout_seconds":%d}`, r.inboxes[inbox], cursor, longestWait)
		answer, err := c.do(overHTTP(call{tool: "wait_for_message", arguments: arguments}))
		woke := waking{inbox: inbox, at: time.Now()}
		var result waitResult
		if err != nil {
			return err
		}
		if err := json.Unmarshal(answer, &result); err != nil {
			return err
		}
		for _, message := range result.Messages {
			woke.subjects = append(woke.subjects, message.Subject)
		}
		if cursor = result.NextCursor; len(woke.subjects) > 0 {
			r.tell(ctx, woke)
		}
	}
}

func (r *waitingRoom) tell(ctx context.Context, w waking) {
	select {
	case r.wakings <- w:
	case <-ctx.Done():
	}
}

// waking mails one inbox after another, and times each from the final dot until its call has returned.
func (b *bench) waking(r *waitingRoom) trial {
	var delays []time.Duration
	mail := &load{conns: 1, connect: func(ctx context.Context) (operation, error) {
		s, err := dialSMTP(ctx, r.smtpAddr, b.mail)
		return func(n int) error {
			delay, err := r.wake(ctx, s, n)
			delays = append(delays, delay)
			return err
		}, err
	}}
	return func(ctx context.Context) (sample, error) {
		delays = nil
		s, err := b.throughput(r.server, mail)(ctx)
		if err != nil {
			return s, err
		}
		slices.Sort(delays)
		return sample{milliseconds(delays[len(delays)*99/100]), s.cost}, nil
	}
}

func (r *waitingRoom) wake(ctx context.Context, s *sender, n int) (time.Duration, error) {
	inbox, subject := n%waiters, s.mail.at(n).subject
	dot, err := s.deliver(n, addressOf(inbox))
	if err != nil {
		return 0, err
	}
	select {
	case woke := <-r.wakings:
		if woke.err == nil && (woke.inbox != inbox || !slices.Equal(woke.subjects, []string{subject})) {
			woke.err = fmt.Errorf("%q went to inbox %d, and the call on inbox %d returned %q", subject, inbox, woke.inbox, woke.subjects)
		}
		return woke.at.Sub(dot), woke.err
	case <-time.After(patience):
		return 0, errors.New("a message woke no call")
	case <-ctx.Done():
		return 0, context.Cause(ctx)
	}
}
