package app

import (
	"context"

	"github.com/facteur-mail/facteur/internal/mail/courier"
	"github.com/facteur-mail/facteur/internal/mail/filetext"
	"github.com/facteur-mail/facteur/internal/platform/dns"
	"github.com/facteur-mail/facteur/internal/platform/safehttp"
	"github.com/facteur-mail/facteur/internal/service/attached"
	"github.com/facteur-mail/facteur/internal/service/attachment"
	"github.com/facteur-mail/facteur/internal/service/billing"
	"github.com/facteur-mail/facteur/internal/service/calendar"
	"github.com/facteur-mail/facteur/internal/service/campaign"
	"github.com/facteur-mail/facteur/internal/service/closing"
	"github.com/facteur-mail/facteur/internal/service/connection"
	"github.com/facteur-mail/facteur/internal/service/contact"
	"github.com/facteur-mail/facteur/internal/service/credential"
	"github.com/facteur-mail/facteur/internal/service/dkim"
	"github.com/facteur-mail/facteur/internal/service/domain"
	"github.com/facteur-mail/facteur/internal/service/draft"
	"github.com/facteur-mail/facteur/internal/service/export"
	"github.com/facteur-mail/facteur/internal/service/importing"
	"github.com/facteur-mail/facteur/internal/service/inbound"
	"github.com/facteur-mail/facteur/internal/service/inbox"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/keys"
	"github.com/facteur-mail/facteur/internal/service/mcpapp"
	"github.com/facteur-mail/facteur/internal/service/notice"
	"github.com/facteur-mail/facteur/internal/service/otp"
	"github.com/facteur-mail/facteur/internal/service/outbox"
	"github.com/facteur-mail/facteur/internal/service/reading"
	"github.com/facteur-mail/facteur/internal/service/report"
	"github.com/facteur-mail/facteur/internal/service/sandbox"
	"github.com/facteur-mail/facteur/internal/service/screening"
	"github.com/facteur-mail/facteur/internal/service/settings"
	"github.com/facteur-mail/facteur/internal/service/signin"
	"github.com/facteur-mail/facteur/internal/service/signup"
	"github.com/facteur-mail/facteur/internal/service/suppression"
	"github.com/facteur-mail/facteur/internal/service/thread"
	"github.com/facteur-mail/facteur/internal/service/webhook"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
	"github.com/facteur-mail/facteur/internal/transport/workspace"
)

// Every service calls its tools Tools, so each is embedded under another name.
type (
	attachmentTools  = attachment.Tools
	calendarTools    = calendar.Tools
	billingTools     = billing.Tools
	closingTools     = closing.Tools
	contactTools     = contact.Tools
	campaignTools    = campaign.Tools
	credentialTools  = credential.Tools
	domainTools      = domain.Tools
	draftTools       = draft.Tools
	exportTools      = export.Tools
	importingTools   = importing.Tools
	inboxTools       = inbox.Tools
	journalTools     = journal.Tools
	keysTools        = keys.Tools
	outboxTools      = outbox.Tools
	readingTools     = reading.Tools
	reportTools      = report.Tools
	screeningTools   = screening.Tools
	settingsTools    = settings.Tools
	signupTools      = signup.Tools
	suppressionTools = suppression.Tools
	threadTools      = thread.Tools
	mcpappTools      = mcpapp.Tools
	webhookTools     = webhook.Tools
)

// allTools is the strict server. A tool that is in the spec and in no service does not compile.
type allTools struct {
	attachmentTools
	calendarTools
	billingTools
	closingTools
	contactTools
	campaignTools
	credentialTools
	domainTools
	draftTools
	exportTools
	importingTools
	inboxTools
	journalTools
	keysTools
	outboxTools
	readingTools
	reportTools
	screeningTools
	settingsTools
	signupTools
	suppressionTools
	threadTools
	mcpappTools
	webhookTools
}

// services are the parts that more than one way in needs.
type services struct {
	intake      *inbound.Intake
	sandbox     *sandbox.Outside // nil when live
	keys        *dkim.Keyring
	domains     domain.Tools
	mailboxes   attached.Mailboxes // the way out for all mail
	attachments attachment.Tools
	webhooks    webhook.Tools
	logins      *credential.Logins
	mailer      notice.Mailer
	signIn      signin.Desk
	connections connection.Desk
	workspace   workspace.Workspace
	gate        *httpapi.Gate
}

// connect wires the two ends of the mail to the internet, or to the sandbox.
func (b *base) connect(opts Options) *services {
	database, cfg := b.DB, b.Config
	s := &services{keys: dkim.NewKeyring(database, cfg), logins: credential.NewLogins(database)}
	s.domains = domain.Tools{DB: database, Config: cfg, Keys: s.keys}
	options := courier.Options{Hostname: cfg.Hostname, RootCAs: opts.RootCAs, Allow: cfg.MXAllow, Port: opts.MXPort, Resolver: dns.ForDialing(cfg.DNS)}
	var outside courier.Courier
	if cfg.Live {
		s.domains.Resolver = dns.New(cfg.DNS)
		s.intake = inbound.New(database, cfg, dns.Cached(s.domains.Resolver), b.log)
		outside = b.internet(s.domains.Resolver, options)
	} else {
		s.intake = inbound.New(database, cfg, nil, b.log)
		s.sandbox = &sandbox.Outside{DB: database, Intake: s.intake, Log: b.log}
		outside = s.sandbox
	}
	s.mailboxes = attached.Mailboxes{DB: database, Config: cfg, Intake: s.intake, Options: options, Others: outside, Log: b.log}
	s.mailer = notice.Mailer{DB: database, Config: cfg, Keys: s.keys, Courier: s.mailboxes}
	return s
}

func (b *base) wire(opts Options) (*services, error) {
	database, cfg, s := b.DB, b.Config, b.connect(opts)
	codes := otp.Codes{DB: database, Config: cfg, Mailer: s.mailer, Log: b.log}
	s.attachments = attachment.Tools{DB: database, Config: cfg, Texts: filetext.New()}
	b.onStop(s.attachments.Texts.Close)
	s.webhooks = webhook.Tools{DB: database, Config: cfg, Client: safehttp.New(s.domains.Resolver, cfg.WebhookAllow, opts.RootCAs), Log: b.log}
	b.onStop(s.webhooks.Client.Close)
	s.signIn = signin.Desk{DB: database, Config: cfg, Codes: codes}
	s.connections = connection.Desk{DB: database, Config: cfg, Web: s.webhooks.Client}
	// It reaches the gate only when called, since its own tools are among those that the gate is made from.
	s.workspace = workspace.Workspace{DB: database, Config: cfg, Call: func(ctx context.Context, tool string, arguments []byte) httpapi.Answer {
		return s.gate.Call(ctx, tool, arguments)
	}}

	var err error
	s.gate, err = httpapi.NewGate(allTools{
		attachmentTools:  s.attachments,
		calendarTools:    calendar.Tools{DB: database, Config: cfg},
		billingTools:     billing.Tools{Desk: b.Billing()},
		closingTools:     closing.Tools{DB: database, Codes: codes, Billing: b.Billing()},
		contactTools:     contact.Tools{DB: database},
		campaignTools:    campaign.Tools{DB: database, Config: cfg},
		credentialTools:  credential.Tools{DB: database, Config: cfg},
		domainTools:      s.domains,
		draftTools:       draft.Tools{DB: database, Config: cfg},
		exportTools:      export.Tools{DB: database, Config: cfg},
		importingTools:   importing.Tools{DB: database, Config: cfg},
		inboxTools:       inbox.Tools{DB: database, Config: cfg},
		journalTools:     journal.Tools{DB: database},
		keysTools:        keys.Tools{DB: database, Config: cfg},
		outboxTools:      outbox.Tools{DB: database, Config: cfg},
		readingTools:     reading.Tools{DB: database, Config: cfg, Waits: reading.NewWaits(database)},
		reportTools:      report.Tools{DB: database, Config: cfg, Domains: s.domains},
		screeningTools:   screening.Tools{DB: database, Config: cfg},
		settingsTools:    settings.Tools{DB: database, Config: cfg},
		signupTools:      signup.Tools{DB: database, Config: cfg, Codes: codes},
		suppressionTools: suppression.Tools{DB: database},
		threadTools:      thread.Tools{DB: database},
		mcpappTools:      mcpapp.New(database, s.workspace),
		webhookTools:     s.webhooks,
	}, b.log)
	return s, err
}

// Billing is the way to the payment provider.
func (b *base) Billing() billing.Desk { return billing.Desk{DB: b.DB, Config: b.Config, Log: b.log} }

// internet is the relay if there is one, and else each recipient's MX.
func (b *base) internet(resolver dns.Resolver, options courier.Options) courier.Courier {
	if b.Config.RelayURL != nil {
		relay := courier.NewRelay(b.Config.RelayURL, options)
		b.onStop(relay.Close)
		return relay
	}
	direct := courier.NewDirect(resolver, options)
	b.onStop(direct.Close)
	return direct
}
