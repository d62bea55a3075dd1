package main

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

const (
	drainLimit = 6 * time.Minute // enough for the backoff of a message or an event that met fault after fault
	drainPoll  = 500 * time.Millisecond
	auditors   = 4
)

// startReaders has two readers follow each feed. finish lets them reach its end, and returns what they read.
func (l *load) startReaders(ctx context.Context) (finish func() []reading) {
	var (
		readers  sync.WaitGroup
		readings = make([]reading, 2*len(l.spaces()))
	)
	following, stopFollowing := context.WithCancel(ctx)
	for i := range readings {
		s, pageSize := l.spaces()[i/2], []int{500, 7}[i%2]
		readers.Go(func() {
			feed := feedReader{client: l.client, space: s, pageSize: pageSize, cursor: "0"}
			var err error
			for err == nil && clock.Sleep(following, 20*time.Millisecond) {
				_, err = feed.next(ctx, 1)
			}
			if err == nil {
				err = feed.catchUp(ctx)
			}
			if err != nil {
				l.surprise("a reader", err)
			}
			readings[i] = reading{s.ID, feed.events}
		})
	}
	return func() []reading {
		stopFollowing()
		readers.Wait()
		return readings
	}
}

type feedReader struct {
	*client
	space    *space
	pageSize int
	cursor   string
	events   []event
}

func (f *feedReader) next(ctx context.Context, waitSeconds int) (moved bool, err error) {
	var page struct {
		Events []event
		Next   string `json:"next_cursor"`
	}
	if err := f.call(ctx, f.space, "event_feed", arguments{"after": f.cursor, "limit": f.pageSize, "timeout_seconds": waitSeconds}, &page); err != nil {
		return false, err
	}
	moved, f.cursor, f.events = page.Next != f.cursor, page.Next, append(f.events, page.Events...)
	return moved, nil
}

func (f *feedReader) catchUp(ctx context.Context) error {
	for {
		if moved, err := f.next(ctx, 0); !moved {
			return err
		}
	}
}

// drain waits until no mail is on its way, reads the feeds, and waits until the webhook has had them.
// Past drainLimit it goes on, and leaves the audit to say what is missing.
func (l *load) drain(ctx context.Context, r *record, hooks *receiver) error {
	patience, cancel := context.WithTimeout(ctx, drainLimit)
	defer cancel()
	for _, m := range r.Letters {
		if err := l.awaitEnd(ctx, patience, m); err != nil {
			return err
		}
	}
	r.Feeds = map[string][]event{}
	for _, s := range l.spaces() {
		feed := feedReader{client: l.client, space: s, pageSize: 100, cursor: "0"}
		if err := feed.catchUp(ctx); err != nil {
			return err
		}
		r.Feeds[s.ID] = feed.events
		for slices.ContainsFunc(feed.events, hooks.lacks) {
			if !clock.Sleep(patience, drainPoll) {
				break
			}
		}
	}
	return nil
}

func (l *load) awaitEnd(ctx, patience context.Context, m *letter) error {
	for m.ID != "" {
		state, err := l.state(ctx, l.spaceOf(m), m.ID)
		if err != nil && !isRefusal(err, tools.NotFound) { // which is for the audit to report
			return err
		}
		if !state.onItsWay() || !clock.Sleep(patience, drainPoll) {
			break
		}
	}
	return nil
}

// state is what get_message says of a send.
type state struct {
	Message message
	Events  []struct{ Kind string }
	Waiting struct{ Reason api.Rule }
}

func (l *load) state(ctx context.Context, from *space, id string) (s state, err error) {
	err = l.call(ctx, from, "get_message", arguments{"message_id": id}, &s)
	return s, err
}

func (s state) onItsWay() bool {
	return s.Message.Status == api.MessageStatusSending || s.Message.Status == api.MessageStatusQueued && s.Waiting.Reason != api.RuleDailyQuota
}

// readMail reads every message of every thread, whether or not the load knows of it.
func (l *load) readMail(ctx context.Context, r *record) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(auditors)
	var mu sync.Mutex
	for _, s := range l.spaces() {
		threads, err := l.threads(ctx, s)
		if err != nil {
			return errors.Join(err, group.Wait())
		}
		for _, thread := range threads {
			group.Go(func() error {
				messages, err := l.readThread(ctx, s, thread)
				mu.Lock()
				defer mu.Unlock()
				r.Stored = append(r.Stored, messages...)
				return err
			})
		}
	}
	return group.Wait()
}

func (l *load) threads(ctx context.Context, s *space) (ids []string, err error) {
	for args := (arguments{"limit": 100}); ; {
		var page struct {
			Items []struct{ ID string }
			Next  string `json:"next_cursor"`
		}
		if err := l.call(ctx, s, "list_threads", args, &page); err != nil {
			return nil, err
		}
		for _, thread := range page.Items {
			ids = append(ids, thread.ID)
		}
		if args["cursor"] = page.Next; page.Next == "" {
			return ids, nil
		}
	}
}

func (l *load) readThread(ctx context.Context, s *space, id string) ([]message, error) {
	var thread struct{ Messages []message }
	if err := l.call(ctx, s, "get_thread", arguments{"thread_id": id, "max_chars": 200_000}, &thread); err != nil {
		return nil, err
	}
	for i, m := range thread.Messages {
		if m.incoming() {
			continue
		}
		state, err := l.state(ctx, s, m.ID)
		if err != nil {
			return nil, err
		}
		for _, entry := range state.Events {
			if entry.Kind == "message.outcome_unknown" {
				thread.Messages[i].Unknown++
			}
		}
	}
	return thread.Messages, nil
}
