package netguard

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/dns"
)

const dialTimeout = 5 * time.Second

// ErrForbiddenURL is for a URL that is not https on a public address, and not within the operator's allowed ranges.
var ErrForbiddenURL = errors.New("the address is not allowed")

// HTTPClient makes requests. It follows no redirect and uses no proxy, and it judges the very address that it dials,
// so a name that changes its answer gains nothing.
type HTTPClient struct {
	allow         []netip.Prefix
	secure, plain *http.Transport
}

// NewHTTPClient returns a client that may also reach the allowed ranges, and there over plain HTTP. With a nil resolver, as in
// a sandbox, it looks up no name and reaches only those ranges.
func NewHTTPClient(resolver dns.Resolver, allow []netip.Prefix, roots *x509.CertPool) *HTTPClient {
	c := &HTTPClient{allow: allow}
	transport := func(control func(string, string, syscall.RawConn) error) *http.Transport {
		dialer := &net.Dialer{Timeout: dialTimeout, Control: control}
		return &http.Transport{
			TLSClientConfig: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}, IdleConnTimeout: 30 * time.Second,
			MaxIdleConns: 100, MaxIdleConnsPerHost: 16, MaxResponseHeaderBytes: 64 << 10,
			DialContext: func(ctx context.Context, network, hostPort string) (net.Conn, error) {
				if host, _, _ := net.SplitHostPort(hostPort); resolver == nil && literal(host) == nil {
					return nil, errors.New("a sandbox looks up no name")
				}
				return dns.Dial(ctx, resolver, dialer, network, hostPort)
			},
		}
	}
	c.plain = transport(c.allowedOnly)
	if c.secure = c.plain; resolver != nil {
		c.secure = transport(Control(allow))
	}
	return c
}

// Check returns a URL unless it is plain from its text that Do would refuse it.
func (c *HTTPClient) Check(typed string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(typed))
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && (u.Scheme != "http" || len(c.allow) == 0) {
		return nil, ErrForbiddenURL
	}
	if port, err := strconv.ParseUint(cmp.Or(u.Port(), "443"), 10, 16); err != nil || port == 0 {
		return nil, ErrForbiddenURL
	}
	if ip := literal(u.Hostname()); ip != nil && !c.allowed(*ip) && (u.Scheme == "http" || !Permitted(*ip, nil)) {
		return nil, ErrForbiddenURL
	}
	return u, nil
}

// Do makes one request.
func (c *HTTPClient) Do(req *http.Request) (*http.Response, error) {
	if password, has := req.URL.User.Password(); has {
		req.SetBasicAuth(req.URL.User.Username(), password)
	}
	if req.URL.Scheme == "https" {
		return c.secure.RoundTrip(req)
	}
	return c.plain.RoundTrip(req)
}

// Close hangs up idle connections.
func (c *HTTPClient) Close() {
	c.secure.CloseIdleConnections()
	c.plain.CloseIdleConnections()
}

func (c *HTTPClient) allowedOnly(_, hostPort string, _ syscall.RawConn) error {
	if target, err := netip.ParseAddrPort(hostPort); err != nil || !c.allowed(target.Addr()) {
		return ErrForbiddenURL
	}
	return nil
}

func (c *HTTPClient) allowed(ip netip.Addr) bool {
	return slices.ContainsFunc(c.allow, func(p netip.Prefix) bool { return p.Contains(ip.Unmap()) })
}

// literal returns the address that a host stands for without any look-up, or nil.
func literal(host string) *netip.Addr {
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		return &ip
	}
	return nil
}
