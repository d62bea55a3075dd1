package main

import (
	"bytes"
	"context"
	"net/mail"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emersion/go-smtp"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
)

// outside is the world around the nodes: the relay, DNS and the webhooks' receiver.
type outside struct {
	seed  uint64
	relay *rig.Relay
	dns   *rig.Resolver
	hooks *receiver

	unruly                           atomic.Bool
	beforeContent, afterDot, lookups stall
	deferred, hungUp                 atomic.Int64

	mu     sync.Mutex
	tried  map[string]bool // by recipient
	copies []relayed
}

func startOutside(ctx context.Context, seed uint64) (w *outside, err error) {
	w = &outside{seed: seed, tried: map[string]bool{}}
	if w.hooks, err = startReceiver(ctx, seed, &w.unruly); err != nil {
		return nil, err
	}
	if w.dns, err = rig.StartResolver(ctx, func() { w.lookups.wait(ctx) }); err != nil {
		w.hooks.stop()
		return nil, err
	}
	if w.relay, err = rig.StartRelay(ctx, func(to string) (func([]byte) error, error) { return w.receive(ctx, to) }); err != nil {
		w.hooks.stop()
		w.dns.Stop()
		return nil, err
	}
	return w, nil
}

func (w *outside) stop() {
	w.relay.Stop()
	w.dns.Stop()
	w.hooks.stop()
}

// misbehave has the world stall and fail until calm is called.
func (w *outside) misbehave(ctx context.Context) (calm func()) {
	ctx, cancel := context.WithCancel(ctx)
	w.unruly.Store(true)
	go w.beforeContent.recur(ctx, newDice(w.seed, "relay"), 2*time.Second, 12*time.Second)
	go w.afterDot.recur(ctx, newDice(w.seed, "dot"), time.Second, 12*time.Second)
	go w.lookups.recur(ctx, newDice(w.seed, "dns"), 6*time.Second, 24*time.Second)          // a resolver waits 5 s
	go w.hooks.stall.recur(ctx, newDice(w.seed, "webhook"), 12*time.Second, 36*time.Second) // a node waits 10 s
	return func() {
		w.unruly.Store(false)
		cancel()
	}
}

// A fate is what the relay does with one attempt.
type fate int

const (
	taken fate = iota
	deferredAtOnce
	deferredAtTheDot
	takenInSilence // it keeps the message and hangs up, so a retry makes a second copy
	lostInSilence  // which the sender cannot tell from that, so giving up loses the mail
)

// fateOf spares all but a recipient's first attempt, since retries back off and the run has to end.
func (w *outside) fateOf(to string) fate {
	w.mu.Lock()
	defer w.mu.Unlock()
	d, again := newDice(w.seed, to), w.tried[to]
	if w.tried[to] = true; again || !w.unruly.Load() || !d.percent(16) {
		return taken
	}
	return oneOf(d, []fate{deferredAtOnce, deferredAtTheDot, takenInSilence, lostInSilence})
}

func (w *outside) receive(ctx context.Context, to string) (take func([]byte) error, err error) {
	if strings.HasPrefix(to, humanPrefix) { // the server's notices are not part of the load
		return func([]byte) error { return nil }, nil
	}
	w.beforeContent.wait(ctx)
	end := w.fateOf(to)
	if end == deferredAtOnce {
		return nil, w.tryLater()
	}
	invited := time.Now()
	return func(content []byte) error {
		if end == taken || end == takenInSilence {
			w.keep(to, invited, content)
		}
		w.afterDot.wait(ctx)
		switch end {
		case taken:
			return nil
		case deferredAtTheDot:
			return w.tryLater()
		default:
			w.hungUp.Add(1)
			return rig.ErrHangUp
		}
	}, nil
}

func (w *outside) tryLater() error {
	w.deferred.Add(1)
	return &smtp.SMTPError{Code: 451, EnhancedCode: smtp.EnhancedCode{4, 3, 0}, Message: "Try again later"}
}

func (w *outside) keep(to string, invited time.Time, content []byte) {
	c := relayed{To: to, Invited: invited}
	if m, err := mail.ReadMessage(bytes.NewReader(content)); err == nil {
		c.Subject, c.MessageID = m.Header.Get("Subject"), m.Header.Get("Message-ID")
		c.Whole = m.Header.Get("DKIM-Signature") != "" && bytes.Contains(content, []byte(lastLine(c.Subject)))
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.copies = append(w.copies, c)
}

func (w *outside) relayed() []relayed {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.copies)
}
