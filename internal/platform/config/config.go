// Package config reads the operator's settings. Each is an environment variable and a flag.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/platform/secret"
)

// A sandbox's shared domain, and that of its simulated correspondents.
const (
	SandboxDomain = "facteur.test"
	SandboxWorld  = "sandbox.test"
)

// The values of FACTEUR_SIGNUPS.
const (
	SignupsOpen   = "open"
	SignupsInvite = "invite"
	SignupsClosed = "closed"
)

// Config is the settings, checked, with defaults filled in.
type Config struct {
	Live              bool // else a sandbox, from which nothing leaves
	DataDir           string
	DatabaseURL       string // empty: the embedded server
	SecretKey         string // empty: kept in DataDir
	Domain            string // empty on a live server with attached mailboxes only
	PublicURL         *url.URL
	Hostname          string // this server's name in SMTP and in MX records
	HTTPAddr          string
	HTTPSAddr         string // empty: off
	TLSCert, TLSKey   string
	ACMEURL           string // empty: off
	SMTPAddr          string // empty: off
	IMAPAddr          string // empty: off
	MetricsAddr       string // empty: off
	DAV               bool
	RelayURL          *url.URL
	SPFInclude        string
	DNS               string
	MXAllow           []netip.Prefix
	WebhookAllow      []netip.Prefix
	TrustedProxies    []netip.Prefix
	OperatorEmail     string
	Signups           string
	Pacing            Pacing
	RateLimits        bool
	StorageBytes      int64
	OutgoingFileBytes int64
	S3                S3
	EventsKept        time.Duration
	Language          api.Language
	Timezone          string
	LogLevel          slog.Level
	LogJSON           bool

	StripeKey           string // empty: no plans
	StripeWebhookSecret string
	StripeURL           string
	Plans               []Plan // cheapest first

	Keys *secret.Keyring // derived from the secret key once the data folder is open
}

// Load reads the settings through lookup, which returns "" for one that is not set. An error names the setting.
func Load(lookup func(Setting) string) (*Config, error) {
	c := &Config{}
	for _, s := range Settings {
		if s.makesLive && bare(lookup(s)) != "" {
			c.Live = true
		}
	}
	for _, s := range Settings {
		value := cmp.Or(bare(lookup(s)), s.defaultIn(c.Live))
		if value == "" {
			continue
		}
		if err := s.read(c, value); err != nil {
			return nil, fmt.Errorf("%s: %w", s.Variable(), err)
		}
	}
	if c.DataDir == "" {
		dir, err := defaultDataDir()
		if err != nil {
			return nil, fmt.Errorf("FACTEUR_DATA_DIR is needed: %w", err)
		}
		c.DataDir = dir
	}
	if err := cmp.Or(c.checkBilling(), c.S3.check()); err != nil {
		return nil, err
	}
	if !c.Live {
		return c, c.confineSandbox()
	}
	if c.Domain == "" {
		c.Signups = SignupsClosed
		if bare(lookup(Setting{Name: "SMTP_ADDR"})) == "" {
			c.SMTPAddr = "" // no MX points here
		}
	}
	return c, c.completeLive()
}

// completeLive checks the settings that depend on one another.
func (c *Config) completeLive() error {
	switch {
	case c.PublicURL == nil:
		return errors.New("FACTEUR_PUBLIC_URL is required on a live server: the https address that links point to")
	case (c.TLSCert == "") != (c.TLSKey == ""):
		return errors.New("FACTEUR_TLS_CERT and FACTEUR_TLS_KEY go together")
	case c.ACMEURL != "" && (c.TLSCert != "" || c.HTTPSAddr == "" || Loopback(c.PublicURL.Host)):
		return errors.New("FACTEUR_ACME needs a public name in FACTEUR_PUBLIC_URL, the listener of FACTEUR_HTTPS_ADDR, and no FACTEUR_TLS_CERT")
	case c.IMAPAddr != "" && !Loopback(c.IMAPAddr) && !c.HasCertificate():
		return errors.New("FACTEUR_IMAP_ADDR: without a certificate, IMAP serves loopback only; set FACTEUR_ACME or FACTEUR_TLS_CERT")
	case !c.HasCertificate():
		c.HTTPSAddr = ""
	}
	if Loopback(c.PublicURL.Host) {
		c.Hostname = cmp.Or(c.Hostname, c.Domain, "localhost")
	}
	c.Hostname = cmp.Or(c.Hostname, c.PublicURL.Hostname())
	return nil
}

// confineSandbox keeps a sandbox on loopback, since it shows sign-up codes to whoever asks.
func (c *Config) confineSandbox() error {
	const remedy = "a sandbox stays on loopback; set FACTEUR_DOMAIN or FACTEUR_RELAY_URL to go live"
	c.Domain, c.Hostname = SandboxDomain, "mx."+SandboxDomain
	c.HTTPSAddr, c.ACMEURL, c.TLSCert = "", "", ""
	if c.PublicURL == nil {
		c.PublicURL = &url.URL{Scheme: "http", Host: c.HTTPAddr}
	}
	for _, listener := range [][2]string{{"HTTP_ADDR", c.HTTPAddr}, {"SMTP_ADDR", c.SMTPAddr}, {"IMAP_ADDR", c.IMAPAddr}, {"PUBLIC_URL", c.PublicURL.Host}} {
		if listener[1] != "" && !Loopback(listener[1]) {
			return fmt.Errorf("FACTEUR_%s: %s", listener[0], remedy)
		}
	}
	return nil
}

// HasCertificate reports whether the server has one that clients can verify.
func (c *Config) HasCertificate() bool { return c.ACMEURL != "" || c.TLSCert != "" }

// Mode is "live" or "sandbox".
func (c *Config) Mode() string {
	if c.Live {
		return "live"
	}
	return "sandbox"
}

// Link returns the public address of a path.
func (c *Config) Link(path string) string { return c.PublicURL.String() + path }

// MailCarriesLinks reports whether a recipient could follow a link to this server.
func (c *Config) MailCarriesLinks() bool { return !c.Live || c.PublicURL.Scheme == "https" }

// Operator is how to name the operator in a hint: their address, or nothing.
func (c *Config) Operator() string {
	if c.OperatorEmail == "" || c.Domain == "" {
		return c.OperatorEmail
	}
	return "postmaster@" + c.Domain
}

// Loopback reports whether a host, with or without a port, is this machine's loopback.
func Loopback(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}
