package app

import (
	"context"

	"github.com/facteur-mail/facteur/internal/mail/courier"
	"github.com/facteur-mail/facteur/internal/mail/filetext"
	"github.com/facteur-mail/facteur/internal/platform/dns"
	"github.com/facteur-mail/facteur/internal/platform/netguard"
	"github.com/facteur-mail/facteur/internal/service/account"
	"github.com/facteur-mail/facteur/internal/service/attached"
	"github.com/facteur-mail/facteur/internal/service/attachment"
	"github.com/facteur-mail/facteur/internal/service/billing"
	"github.com/facteur-mail/facteur/internal/service/calendar"
	"github.com/facteur-mail/facteur/internal/service/campaign"
	"github.com/facteur-mail/facteur/internal/service/contact"
	"github.com/facteur-mail/facteur/internal/service/credential"
	"github.com/facteur-mail/facteur/internal/service/delivery"
	"github.com/facteur-mail/facteur/internal/service/dkim"
	"github.com/facteur-mail/facteur/internal/service/domain"
	"github.com/facteur-mail/facteur/internal/service/erasure"
	"github.com/facteur-mail/facteur/internal/service/inbound"
	"github.com/facteur-mail/facteur/internal/service/inbox"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/mcpapp"
	"github.com/facteur-mail/facteur/internal/service/message"
	"github.com/facteur-mail/facteur/internal/service/notice"
	"github.com/facteur-mail/facteur/internal/service/outbox"
	"github.com/facteur-mail/facteur/internal/service/suppression"
	"github.com/facteur-mail/facteur/internal/service/thread"
	"github.com/facteur-mail/facteur/internal/service/webhook"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
	"github.com/facteur-mail/facteur/internal/transport/workspace"
)

// Every service calls its tools Tools, so each is embedded under another name.
type (
	accountTools     = account.Tools
	attachmentTools  = attachment.Tools
	billingTools     = billing.Tools
	calendarTools    = calendar.Tools
	campaignTools    = campaign.Tools
	contactTools     = contact.Tools
	credentialTools  = credential.Tools
	domainTools      = domain.Tools
	erasureTools     = erasure.Tools
	inboundTools     = inbound.Tools
	inboxTools       = inbox.Tools
	journalTools     = journal.Tools
	mcpappTools      = mcpapp.Tools
	messageTools     = message.Tools
	outboxTools      = outbox.Tools
	suppressionTools = suppression.Tools
	threadTools      = thread.Tools
	webhookTools     = webhook.Tools
)

// allTools is the strict server. A tool that is in the spec and in no service does not compile.
type allTools struct {
	accountTools
	attachmentTools
	billingTools
	calendarTools
	campaignTools
	contactTools
	credentialTools
	domainTools
	erasureTools
	inboundTools
	inboxTools
	journalTools
	mcpappTools
	messageTools
	outboxTools
	suppressionTools
	threadTools
	webhookTools
}

// services are the parts that more than one way in needs.
type services struct {
	intake      *inbound.Intake
	sandbox     *delivery.Sandbox // nil when live
	keys        *dkim.Keyring
	domains     domain.Tools
	mailboxes   attached.Mailboxes // the way out for all mail
	attachments attachment.Tools
	webhooks    webhook.Tools
	logins      *credential.Logins
	mailer      notice.Mailer
	signIn      credential.SignIn
	connections credential.OAuth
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
		s.sandbox = &delivery.Sandbox{DB: database, Intake: s.intake, Log: b.log}
		outside = s.sandbox
	}
	s.mailboxes = attached.Mailboxes{DB: database, Config: cfg, Intake: s.intake, Options: options, Others: outside, Log: b.log}
	s.mailer = notice.Mailer{DB: database, Config: cfg, Keys: s.keys, Courier: s.mailboxes}
	return s
}

func (b *base) wire(opts Options) (*services, error) {
	database, cfg, s := b.DB, b.Config, b.connect(opts)
	codes := credential.Codes{DB: database, Config: cfg, Mailer: s.mailer, Log: b.log}
	s.attachments = attachment.Tools{DB: database, Config: cfg, Texts: filetext.New()}
	b.onStop(s.attachments.Texts.Close)
	s.webhooks = webhook.Tools{DB: database, Config: cfg, Client: netguard.NewHTTPClient(s.domains.Resolver, cfg.WebhookAllow, opts.RootCAs), Log: b.log}
	b.onStop(s.webhooks.Client.Close)
	s.signIn = credential.SignIn{DB: database, Config: cfg, Codes: codes}
	s.connections = credential.OAuth{DB: database, Config: cfg, Web: s.webhooks.Client}
	// It reaches the gate only when called, since its own tools are among those that the gate is made from.
	s.workspace = workspace.Workspace{DB: database, Config: cfg, Call: func(ctx context.Context, tool string, arguments []byte) httpapi.Answer {
		return s.gate.Call(ctx, tool, arguments)
	}}

	var err error
	s.gate, err = httpapi.NewGate(allTools{
		accountTools:     account.Tools{DB: database, Config: cfg, Codes: codes, Domains: s.domains},
		attachmentTools:  s.attachments,
		billingTools:     billing.Tools{Subscriptions: b.Billing()},
		calendarTools:    calendar.Tools{DB: database, Config: cfg},
		campaignTools:    campaign.Tools{DB: database, Config: cfg},
		contactTools:     contact.Tools{DB: database, Config: cfg},
		credentialTools:  credential.Tools{DB: database, Config: cfg},
		domainTools:      s.domains,
		erasureTools:     erasure.Tools{DB: database, Codes: codes, Billing: b.Billing()},
		inboundTools:     inbound.Tools{DB: database, Config: cfg},
		inboxTools:       inbox.Tools{DB: database, Config: cfg},
		journalTools:     journal.Tools{DB: database},
		mcpappTools:      mcpapp.New(database, s.workspace),
		messageTools:     message.Tools{DB: database, Config: cfg, Waits: message.NewWaits(database)},
		outboxTools:      outbox.Tools{DB: database, Config: cfg},
		suppressionTools: suppression.Tools{DB: database},
		threadTools:      thread.Tools{DB: database},
		webhookTools:     s.webhooks,
	}, b.log)
	return s, err
}

// Billing is the way to the payment provider.
func (b *base) Billing() billing.Subscriptions {
	return billing.Subscriptions{DB: b.DB, Config: b.Config, Log: b.log}
}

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
