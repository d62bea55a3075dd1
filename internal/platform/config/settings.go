package config

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

// Setting is one thing that the operator can set.
type Setting struct {
	Name        string // without FACTEUR_
	Help        string
	Default     string
	LiveDefault string // where it differs
	makesLive   bool
	read        func(c *Config, value string) error
}

// Variable is the setting's environment variable.
func (s Setting) Variable() string { return "FACTEUR_" + s.Name }

// Flag is the setting's command-line flag, without its dashes.
func (s Setting) Flag() string { return strings.ToLower(strings.ReplaceAll(s.Name, "_", "-")) }

func (s Setting) defaultIn(live bool) string {
	if live {
		return cmp.Or(s.LiveDefault, s.Default)
	}
	return s.Default
}

// Settings lists them all, in the manual's order.
var Settings = []Setting{
	{
		Name: "DATA_DIR", Help: "Folder for the embedded PostgreSQL and the secret key. By default, the platform's state folder.",
		read: func(c *Config, v string) (err error) { c.DataDir, err = filepath.Abs(v); return err },
	},
	{
		Name: "DATABASE_URL", Help: "An outside PostgreSQL, version 15 or later. By default, Facteur runs its own.",
		read: func(c *Config, v string) error { c.DatabaseURL = v; return nil },
	},
	{
		Name: "SECRET_KEY", Help: "Encrypts stored secrets; at least 32 characters. By default, one is generated in the data folder.",
		read: func(c *Config, v string) (err error) { c.SecretKey, err = readSecretKey(v); return err },
	},
	{
		Name: "DOMAIN", Help: "The shared mail domain. Setting it makes the server live.", makesLive: true,
		read: func(c *Config, v string) (err error) { c.Domain, err = address.ParseDomain(v); return err },
	},
	{
		Name: "PUBLIC_URL", Help: "Base of every link: https, or http on loopback, in which case outgoing mail carries no links. Required when live.",
		read: func(c *Config, v string) (err error) { c.PublicURL, err = readPublicURL(v); return err },
	},
	{
		Name: "HTTP_ADDR", Default: "127.0.0.1:8787", Help: "Where the API and MCP listen.",
		read: func(c *Config, v string) (err error) { c.HTTPAddr, err = readHostPort(v); return err },
	},
	{
		Name: "HTTPS_ADDR", Default: ":443", Help: "Where they also listen with TLS, when there is a certificate; or off.",
		read: func(c *Config, v string) (err error) { c.HTTPSAddr, err = readListener(v); return err },
	},
	{
		Name: "ACME", Default: "off",
		Help: "on gets and renews the certificate from Let's Encrypt, whose terms you thereby accept. A directory URL names another authority.",
		read: func(c *Config, v string) (err error) { c.ACMEURL, err = readAuthority(v); return err },
	},
	{
		Name: "TLS_CERT", Help: "A PEM certificate chain, instead of ACME. It is read again when it changes.",
		read: func(c *Config, v string) error { c.TLSCert = v; return nil },
	},
	{
		Name: "TLS_KEY", Help: "The PEM key of that certificate.",
		read: func(c *Config, v string) error { c.TLSKey = v; return nil },
	},
	{
		Name: "HOSTNAME", Help: "This server's name in SMTP and in MX records. By default, that of the public URL.",
		read: func(c *Config, v string) (err error) { c.Hostname, err = address.ParseDomain(v); return err },
	},
	{
		Name: "SMTP_ADDR", Default: "127.0.0.1:2525", LiveDefault: ":25", Help: "Where incoming mail is received, or off. Off by default with no domain.",
		read: func(c *Config, v string) (err error) { c.SMTPAddr, err = readListener(v); return err },
	},
	{
		Name: "IMAP_ADDR", Default: "127.0.0.1:1143", Help: "Where IMAP listens, or off. With a certificate it speaks TLS, usually on :993; without, it serves loopback only.",
		read: func(c *Config, v string) (err error) { c.IMAPAddr, err = readListener(v); return err },
	},
	{
		Name: "METRICS_ADDR", Default: "off", Help: "Where Prometheus metrics are served, or off. It asks for no key, so keep it private, as with 127.0.0.1:9464.",
		read: func(c *Config, v string) (err error) { c.MetricsAddr, err = readListener(v); return err },
	},
	{
		Name: "DAV", Default: "on", Help: "on or off: CalDAV and CardDAV, under /dav/.",
		read: func(c *Config, v string) (err error) { c.DAV, err = readSwitch(v); return err },
	},
	{
		Name: "RELAY_URL", makesLive: true,
		Help: "smtp:// (STARTTLS required except on loopback) or smtps://, with credentials. Setting it makes the server live. By default, mail goes straight to each MX.",
		read: func(c *Config, v string) (err error) { c.RelayURL, err = ReadServerURL(v, "smtp"); return err },
	},
	{
		Name: "SPF_INCLUDE", Help: "The domain that your relay asks you to include in SPF. Those of the large relays are known.",
		read: func(c *Config, v string) (err error) { c.SPFInclude, err = readInclude(v); return err },
	},
	{
		Name: "DNS", Help: "host:port of the resolver for every look-up. By default, the system's.",
		read: func(c *Config, v string) (err error) { c.DNS, err = readHostPort(v); return err },
	},
	{
		Name: "MX_ALLOW", Help: "Private ranges, as CIDRs, in which a recipient's MX may be.",
		read: func(c *Config, v string) (err error) { c.MXAllow, err = readPrefixes(v); return err },
	},
	{
		Name: "WEBHOOK_ALLOW", Help: "Private ranges, as CIDRs, that webhooks may reach, also over plain HTTP. A sandbox reaches no other.",
		read: func(c *Config, v string) (err error) { c.WebhookAllow, err = readPrefixes(v); return err },
	},
	{
		Name: "TRUSTED_PROXIES", Help: "Reverse proxies, as CIDRs, whose X-Forwarded-For is believed.",
		read: func(c *Config, v string) (err error) { c.TrustedProxies, err = readPrefixes(v); return err },
	},
	{
		Name: "OPERATOR_EMAIL", Help: "Your own address. Mail to postmaster@ and abuse@ reaches it. By default, the human of the first admin init.",
		read: func(c *Config, v string) (err error) { c.OperatorEmail, err = address.Parse(v); return err },
	},
	{
		Name: "SIGNUPS", Default: SignupsOpen, LiveDefault: SignupsInvite, Help: "Who may call sign_up: open, invite or closed.",
		read: func(c *Config, v string) (err error) {
			c.Signups, err = oneOf(v, SignupsOpen, SignupsInvite, SignupsClosed)
			return err
		},
	},
	{
		Name: "PACING", Default: "off", LiveDefault: "careful", Help: "careful or off, and figures to change, like careful,warmup=20/50/100,spacing=2.",
		read: func(c *Config, v string) (err error) { c.Pacing, err = Careful().With(v); return err },
	},
	{
		Name: "RATE_LIMITS", Default: "on", Help: "off drops request, sign-up and creation rate limits, never a code's cooldown or tries.",
		read: func(c *Config, v string) (err error) { c.RateLimits, err = readSwitch(v); return err },
	},
	{
		Name: "STORAGE_MB", Default: "10240", Help: "Megabytes of raw mail per space, past which incoming mail is deferred.",
		read: func(c *Config, v string) (err error) { c.StorageBytes, err = readMegabytes(v); return err },
	},
	{
		Name: "OUTGOING_FILES_MB", Default: "51200", Help: "Megabytes of outgoing files kept for all spaces together, past which no more can be attached.",
		read: func(c *Config, v string) (err error) { c.OutgoingFileBytes, err = readMegabytes(v); return err },
	},
	{
		Name: "S3_URL", Help: "An S3-compatible bucket that raw mail and files are moved to, like https://s3.example.org/bucket. By default, they stay in PostgreSQL.",
		read: func(c *Config, v string) (err error) { c.S3.URL, err = readBucketURL(v); return err },
	},
	{
		Name: "S3_ACCESS_KEY", Help: "The id of a key that can get, put and delete that bucket's objects.",
		read: func(c *Config, v string) error { c.S3.AccessKey = v; return nil },
	},
	{
		Name: "S3_SECRET_KEY", Help: "That key's secret.",
		read: func(c *Config, v string) error { c.S3.SecretKey = v; return nil },
	},
	{
		Name: "S3_REGION", Help: "That bucket's region. By default, the provider is asked.",
		read: func(c *Config, v string) error { c.S3.Region = v; return nil },
	},
	{
		Name: "EVENT_DAYS", Default: "90", Help: "How many days events are kept, for the feed, the logs and the reports; at least 32.",
		read: func(c *Config, v string) (err error) { c.EventsKept, err = readEventDays(v); return err },
	},
	{
		Name: "STRIPE_KEY", Help: "A Stripe secret key. Setting it makes those who sign up pay for a plan.",
		read: func(c *Config, v string) error { c.StripeKey = v; return nil },
	},
	{
		Name: "STRIPE_WEBHOOK_SECRET", Help: "The signing secret of the Stripe endpoint that posts to /stripe/events.",
		read: func(c *Config, v string) error { c.StripeWebhookSecret = v; return nil },
	},
	{
		Name: "STRIPE_URL", Default: "https://api.stripe.com", Help: "Where Stripe's API is, or a stand-in for it.",
		read: func(c *Config, v string) error { c.StripeURL = v; return nil },
	},
	{
		Name: "PLANS", Default: "9/3/2000,19/10/6000,49/30/20000", Help: "The three plans, each as euros a month/inboxes/e-mails a month.",
		read: func(c *Config, v string) (err error) { c.Plans, err = readPlans(v); return err },
	},
	{
		Name: "LANGUAGE", Default: "fr", Help: "What a new space starts with: fr or en.",
		read: func(c *Config, v string) (err error) {
			c.Language, err = oneOf(v, api.LanguageFr, api.LanguageEn)
			return err
		},
	},
	{
		Name: "TIMEZONE", Default: "Europe/Paris", Help: "What a new space starts with.",
		read: func(c *Config, v string) error { c.Timezone = v; _, err := clock.Zone(v); return err },
	},
	{
		Name: "LOG_LEVEL", Default: "info", Help: "debug, info, warn or error.",
		read: func(c *Config, v string) error { return c.LogLevel.UnmarshalText([]byte(v)) },
	},
	{
		Name: "LOG_FORMAT", Default: "text", Help: "text or json.",
		read: func(c *Config, v string) error {
			format, err := oneOf(v, "text", "json")
			c.LogJSON = format == "json"
			return err
		},
	},
}
