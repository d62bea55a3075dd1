package httpapi

import (
	"context"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// Finding a key is one read by index. If it takes this long, the database is stalled.
const authenticateTimeout = 15 * time.Second

// Identify replaces the anonymous caller with the holder of the request's key, if it has an Authorization header,
// and counts the request against the rate limit. A bad key is refused, never taken for no key.
func (e *Edge) Identify(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		caller, err := Bearer(r, e.keys.Authenticate)
		if err = e.ServeTools(caller, err, next, w, r); err != nil {
			e.Refuse(w, r, err)
		}
	})
}

// Bearer returns the caller that authenticate finds for the request's token. Without a token, or with the refusal of
// a bad one, it returns the anonymous caller.
func Bearer(r *http.Request, authenticate func(context.Context, string) (*access.Caller, error)) (*access.Caller, error) {
	visitor := access.From(r.Context())
	if r.Header["Authorization"] == nil {
		return visitor, nil
	}
	scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return visitor, refusal.New(tools.Unauthorized)
	}
	ctx, cancel := context.WithTimeout(r.Context(), authenticateTimeout)
	defer cancel()
	caller, err := authenticate(ctx, strings.TrimSpace(key))
	if refusal.Is(err, tools.Unauthorized) {
		return visitor, err
	}
	if err != nil { // an outage says nothing against the key, so it must not use up the keyless allowance
		return nil, err
	}
	return Locate(r, caller), nil
}

// Locate gives a caller the language and the network address of their request.
func Locate(r *http.Request, caller *access.Caller) *access.Caller {
	caller.Language, caller.Addr = language(r, caller.Language), access.From(r.Context()).Addr
	return caller
}

func language(r *http.Request, fallback text.Language) text.Language {
	return text.Negotiate(r.Header.Get("Accept-Language"), fallback)
}

// clientAddr is the nearest address that is not one of our own proxies. What lies beyond it is the client's to invent.
func (e *Edge) clientAddr(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	addr := peer.Addr().Unmap()
	isProxy := func(proxies netip.Prefix) bool { return proxies.Contains(addr) }
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		forwarded, err := parseHop(strings.TrimSpace(hop))
		if err != nil || !slices.ContainsFunc(e.cfg.TrustedProxies, isProxy) {
			break
		}
		addr = forwarded.Unmap()
	}
	return addr
}

// parseHop reads one address of X-Forwarded-For, to which some proxies add the port.
func parseHop(hop string) (netip.Addr, error) {
	if withPort, err := netip.ParseAddrPort(hop); err == nil {
		return withPort.Addr(), nil
	}
	return netip.ParseAddr(hop)
}
