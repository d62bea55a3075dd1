package main

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"sync"
	"sync/atomic"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
)

// receiver is the spaces' webhook endpoint. It counts an event only when it is rightly signed and answered 200.
type receiver struct {
	url    string
	server *http.Server
	seed   uint64
	unruly *atomic.Bool

	stall   stall
	refused atomic.Int64

	mu        sync.Mutex
	verifiers map[string]*standardwebhooks.Webhook // by space
	tried     map[string]bool                      // by event
	events    map[string]event
}

func startReceiver(ctx context.Context, seed uint64, unruly *atomic.Bool) (*receiver, error) {
	listener, err := rig.Listen(ctx)
	if err != nil {
		return nil, err
	}
	r := &receiver{
		url: "http://" + listener.Addr().String(), seed: seed, unruly: unruly,
		verifiers: map[string]*standardwebhooks.Webhook{}, tried: map[string]bool{}, events: map[string]event{},
	}
	r.server = &http.Server{Handler: r, ReadHeaderTimeout: rig.Patience}
	go func() { _ = r.server.Serve(listener) }() // it ends at stop
	return r, nil
}

func (r *receiver) stop() { _ = r.server.Close() } // nothing is kept

func (r *receiver) trust(space, secret string) (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.verifiers[space], err = standardwebhooks.NewWebhook(secret)
	return err
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	var e event
	body, err := io.ReadAll(req.Body)
	if err != nil || json.Unmarshal(body, &e) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	r.mu.Lock()
	verifier, again := r.verifiers[e.Account], r.tried[e.ID]
	r.tried[e.ID] = true
	r.mu.Unlock()

	if !again && r.unruly.Load() { // retries back off, and the run has to end
		if r.stall.wait(req.Context()); newDice(r.seed, e.ID).percent(5) {
			r.refused.Add(1)
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
	}
	if req.Context().Err() != nil || verifier == nil || verifier.Verify(body, req.Header) != nil {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events[e.ID] = e
}

func (r *receiver) received() map[string]event {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.events)
}

func (r *receiver) lacks(e event) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, found := r.events[e.ID]
	return !found
}
