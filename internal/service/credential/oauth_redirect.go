package credential

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/internal/platform/config"
)

// ASCII only, so that no host on the consent page passes for another; and no fragment (RFC 6749 §3.1.2), nor the
// backslash that browsers read as a slash.
var plainURI = regexp.MustCompile(`^[!$-\[\]-~]+$`)

const maxURI = 1000 // bytes; far more than any client's

// A browser handles these itself, so they are no application's own (RFC 8252 §7.1).
var browserSchemes = strings.Fields("about blob data file filesystem ftp intent javascript vbscript view-source ws wss")

// Redirect is an address to which a human may be sent with a code.
type Redirect struct {
	URI    string // as the client wrote it
	parsed *url.URL
}

// parseRedirect accepts https, http on loopback, and an application's own scheme.
func parseRedirect(uri string) (Redirect, bool) {
	u, err := url.Parse(uri)
	if err != nil || len(uri) > maxURI || !plainURI.MatchString(uri) || u.User != nil || u.Opaque != "" {
		return Redirect{}, false
	}
	r := Redirect{URI: uri, parsed: u}
	switch u.Scheme {
	case "https":
		return r, u.Hostname() != ""
	case "http":
		return r, config.Loopback(u.Host)
	}
	return r, u.Scheme != "" && !slices.Contains(browserSchemes, u.Scheme)
}

// matches reports whether this is a registered address, to the letter. Only a loopback port may differ (RFC 8252 §7.3).
func (r Redirect) matches(registered string) bool {
	other, ok := parseRedirect(registered)
	return ok && r.portless() == other.portless()
}

func (r Redirect) portless() string {
	if r.parsed.Scheme != "http" {
		return r.URI
	}
	return strings.Replace(r.URI, r.parsed.Host, strings.TrimSuffix(r.parsed.Host, ":"+r.parsed.Port()), 1)
}

// Destination is the part that says who receives the code: a site's name, or else the scheme too.
func (r Redirect) Destination() string {
	if r.parsed.Scheme == "https" {
		return r.parsed.Host
	}
	return r.parsed.Scheme + "://" + r.parsed.Host
}

// Local reports whether the code goes to a program on the human's device, which could be any.
func (r Redirect) Local() bool { return r.parsed.Scheme != "https" || config.Loopback(r.parsed.Host) }

// With returns the address with more parameters after its own.
func (r Redirect) With(params url.Values) string {
	if strings.Contains(r.URI, "?") {
		return r.URI + "&" + params.Encode()
	}
	return r.URI + "?" + params.Encode()
}
