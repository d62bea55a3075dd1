package main

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

const (
	maxStories    = 400 // under way at once; past that, the next one waits
	killsPerBurst = 3
)

// load is the agents, humans and correspondents. It notes what it asked and what it was answered.
type load struct {
	*client
	seed               uint64
	busy, quiet, paced space

	mu        sync.Mutex
	letters   []*letter
	pauses    []pause
	surprises []string
}

// run begins stories at a steady rate until over is closed, then lets them end.
func (l *load) run(ctx context.Context, rate int, over <-chan struct{}) {
	var stories errgroup.Group
	stories.SetLimit(maxStories)
	stories.Go(func() error {
		every(over, 2*time.Second, func(n int) { l.tell(ctx, fmt.Sprint("pause", n), l.pauseInbox) })
		return nil
	})
	stories.Go(func() error {
		every(over, killsPerBurst*killEvery, func(n int) {
			if n < len(l.paced.inboxes) {
				l.tell(ctx, fmt.Sprint("burst", n), func(ctx context.Context, s story) error { return l.overrunQuota(ctx, s, l.paced.inboxes[n]) })
			}
		})
		return nil
	})
	every(over, time.Second/time.Duration(rate), func(n int) {
		stories.Go(func() error {
			l.tell(ctx, fmt.Sprint("story", n), l.anyStory)
			return nil
		})
	})
	_ = stories.Wait() // their errors are surprises
}

// every calls step now, and then no more often than once an interval.
func every(over <-chan struct{}, interval time.Duration, step func(n int)) {
	for n := 0; ; n++ {
		next := time.After(interval)
		step(n)
		select {
		case <-over:
			return
		default:
		}
		select {
		case <-over:
			return
		case <-next:
		}
	}
}

// A story is a few calls that belong together. Its name is in the subjects and addresses of its mail.
type story struct {
	dice
	name string
}

func (l *load) tell(ctx context.Context, name string, plot func(context.Context, story) error) {
	if err := plot(ctx, story{newDice(l.seed, name), name}); err != nil {
		l.surprise(name, err)
	}
}

func (l *load) surprise(who string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.surprises = append(l.surprises, fmt.Sprint(who, ": ", err))
}

// stranger returns the story's own correspondent, whose own domain makes each of their mails wait for DNS.
func (s story) stranger() string { return fmt.Sprintf("%s@%[1]s.%s", s.name, rig.OutsideZone) }

// linger waits about as long as a departure takes, or a stall, or a retry.
func (s story) linger(ctx context.Context) {
	clock.Sleep(ctx, s.upTo(oneOf(s.dice, []time.Duration{5 * time.Millisecond, 40 * time.Millisecond, 2 * time.Second, 8 * time.Second})))
}

// write notes a new letter, of up to 6 KB. Only its story changes it afterwards.
func (l *load) write(s story, part string, m letter) *letter {
	m.Subject, m.Asked = s.name+"-"+part, time.Now()
	var body strings.Builder
	for range s.IntN(150) {
		fmt.Fprintf(&body, "line %x %x\n", s.Uint64(), s.Uint64())
	}
	m.Body = body.String() + lastLine(m.Subject)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.letters = append(l.letters, &m)
	return &m
}

func lastLine(subject string) string { return "End of " + subject + "." }
