package httpapi

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"runtime/debug"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/fair"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/requestid"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/space"
)

const keylessRate = 60 // calls a minute from one network

// Edge is what a request goes through before its handler: who sent it, from where, and how often.
type Edge struct {
	*Gate
	cfg                    *config.Config
	keys                   *access.Authenticator
	keyless, keyed         *limit.Limiter
	stops                  *limit.Limiter // for the calls that stop mail, once a key's others are refused
	requests               *fair.Budget[netip.Prefix]
	memory, waits, reserve *fair.Budget[fair.Party]
	reads                  limit.Reads
}

// NewEdge returns the edge in front of a gate.
func NewEdge(gate *Gate, database *store.DB, cfg *config.Config) *Edge {
	return &Edge{
		Gate: gate, cfg: cfg, keys: access.NewAuthenticator(database),
		keyless:  limit.NewLimiter(database, limit.Requests{Act: "call without a key", PerMinute: keylessRate, Lease: 5}),
		keyed:    limit.NewLimiter(database, limit.Requests{Act: "call", Lease: 30}),
		stops:    limit.NewLimiter(database, limit.Requests{Act: "stop", Lease: 30}),
		requests: fair.NewBudget[netip.Prefix](maxRequests), memory: fair.NewBudget[fair.Party](callMemory),
		waits: fair.NewBudget[fair.Party](maxWaits), reserve: fair.NewBudget[fair.Party](reservedCalls), reads: limit.NewReads(),
	}
}

// Name gives a request its id, and tells the caller.
func Name(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx := requestid.New(r.Context())
		w.Header().Set("X-Request-Id", requestid.From(ctx))
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// Receive makes the request an anonymous caller's. It refuses one for which the node has no room, and a Host that is
// not ours, which is how a page that has rebound its DNS name to this machine would ask.
func (e *Edge) Receive(next http.Handler) http.Handler {
	next = recoverPanics(e.Gate, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		visitor := &access.Caller{Language: language(r, e.cfg.Language), Addr: e.clientAddr(r)}
		network := limit.Network(visitor.Addr)
		r = r.WithContext(fair.For(access.WithCaller(r.Context(), visitor), fair.Party{Network: network}))
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		if !strings.EqualFold(strings.TrimSuffix(r.Host, ":443"), e.cfg.PublicURL.Host) && !config.Loopback(r.Host) {
			e.Refuse(w, r, refusal.New(tools.OriginRefused, "url", e.cfg.PublicURL).Worded("host"))
			return
		}
		if err := e.requests.TryTake(network, 1); err != nil {
			e.Refuse(w, r, overloaded(err))
			return
		}
		room := &room{edge: e, network: network}
		defer room.release()
		ctx, endReads := e.reads.Begin(r.Context())
		defer endReads()
		next.ServeHTTP(w, r.WithContext(context.WithValue(ctx, roomKey{}, room)))
	})
}

// SameOrigin refuses a request made by a page of another site.
func (e *Edge) SameOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		if origin != "" && origin != e.cfg.PublicURL.String() && (origin != "http://"+r.Host || !config.Loopback(r.Host)) {
			e.Refuse(w, r, refusal.New(tools.OriginRefused))
			return
		}
		next.ServeHTTP(w, r)
	})
}

// Charge counts one call against its key or, without one, its network.
func (e *Edge) Charge(caller *access.Caller) error {
	switch {
	case caller == nil:
		return nil
	case caller.Anonymous():
		return e.Count(e.keyless, caller)
	}
	return e.countKey(e.keyed, caller)
}

func (e *Edge) countKey(limiter *limit.Limiter, caller *access.Caller) error {
	if !e.cfg.RateLimits {
		return nil
	}
	return tooSoon(limiter.TakeFor(caller.Key.ID.String(), space.PacingFloor(e.cfg, caller.Space).Calls))
}

func tooSoon(wait time.Duration) error {
	if wait > 0 {
		return refusal.New(tools.RateLimited).After(wait)
	}
	return nil
}

// Count counts one request against a limit, unless rate limits are off.
func (e *Edge) Count(limiter *limit.Limiter, caller *access.Caller) error {
	if !e.cfg.RateLimits {
		return nil
	}
	return tooSoon(limiter.Take(caller.Addr))
}

func recoverPanics(g *Gate, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			switch cause := recover(); cause {
			case nil:
			case http.ErrAbortHandler:
				panic(cause)
			default:
				g.Refuse(w, r, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
			}
		}()
		next.ServeHTTP(w, r)
	})
}
