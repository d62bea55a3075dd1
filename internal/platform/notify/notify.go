// Package notify wakes goroutines, on this node and on the others, when something they wait for has changed.
// A signal is only a hint: it can be lost in a crash, so a waiter also looks by itself from time to time.
package notify

import (
	"context"
	"sync"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/secret"
)

// How long a wait goes without looking, should a signal be lost.
const lookAnyway = 10 * time.Second

// Hub passes signals on. A topic is a short name with no space in it.
type Hub struct {
	node string // so that we skip our own signals when PostgreSQL echoes them

	draining chan struct{}

	mu          sync.Mutex
	subscribers map[string]map[chan struct{}]struct{}
	unsent      map[string]struct{}
	hasUnsent   chan struct{}
}

// NewHub returns a hub that reaches other nodes once Run is called.
func NewHub() *Hub {
	return &Hub{
		node:        secret.Random(),
		draining:    make(chan struct{}),
		subscribers: map[string]map[chan struct{}]struct{}{},
		unsent:      map[string]struct{}{},
		hasUnsent:   make(chan struct{}, 1),
	}
}

// Subscribe returns a channel that is ready whenever one of the topics has been signalled since it was last read.
func (h *Hub) Subscribe(topics ...string) (signalled <-chan struct{}, cancel func()) {
	ch := make(chan struct{}, 1)
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, topic := range topics {
		if h.subscribers[topic] == nil {
			h.subscribers[topic] = map[chan struct{}]struct{}{}
		}
		h.subscribers[topic][ch] = struct{}{}
	}
	return ch, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		for _, topic := range topics {
			delete(h.subscribers[topic], ch)
			if len(h.subscribers[topic]) == 0 {
				delete(h.subscribers, topic)
			}
		}
	}
}

// Subscribers returns how many subscriptions to some topics this node holds.
func (h *Hub) Subscribers(topics ...string) (count int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, topic := range topics {
		count += len(h.subscribers[topic])
	}
	return count
}

// Signal wakes the topics' subscribers on every node. It never blocks.
func (h *Hub) Signal(topics ...string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, topic := range topics {
		h.wake(topic)
		h.unsent[topic] = struct{}{}
		Nudge(h.hasUnsent)
	}
}

// WakeAll wakes every subscriber of this node, for when any signal may have been missed.
func (h *Hub) WakeAll() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for topic := range h.subscribers {
		h.wake(topic)
	}
}

func (h *Hub) wake(topic string) {
	for ch := range h.subscribers[topic] {
		Nudge(ch)
	}
}

// Nudge makes a channel with a buffer of one ready, unless it already is.
func Nudge(ch chan<- struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}

// Await calls found at once and after each signal on topic, until it reports true, the timeout passes or the node
// starts to stop. Running out of time is no error. It holds nothing between two calls.
func (h *Hub) Await(ctx context.Context, topic string, timeout time.Duration, found func() (bool, error)) error {
	signalled, unsubscribe := h.Subscribe(topic)
	defer unsubscribe()
	deadline := time.NewTimer(timeout)
	defer deadline.Stop()
	for {
		if done, err := found(); done || err != nil {
			return err
		}
		select {
		case <-signalled:
		case <-time.After(lookAnyway):
		case <-deadline.C:
			return nil
		case <-h.draining:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Drain ends every Await, now and from now on, so that a node can stop without cutting its callers off.
func (h *Hub) Drain() { close(h.draining) }
