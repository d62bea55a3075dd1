package app

import (
	"context"
	"errors"
	"log/slog"

	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/dns"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/postgres"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/attached"
	"github.com/facteur-mail/facteur/internal/service/operator"
)

// Console is the operator's side. It works beside a running server or without one, and listens on nothing.
// Mail that its acts call for is queued, and the server sends it.
type Console struct {
	base
	Operator operator.Operator
	parts    *services
}

// OpenConsole connects to the server's database. The caller calls Stop.
func OpenConsole(ctx context.Context, cfg *config.Config, log *slog.Logger, opts Options) (*Console, error) {
	c := &Console{base: base{Config: cfg, log: log}}
	err := c.open(ctx, opts, postgres.Attach)
	if err == nil {
		c.parts, err = c.wire(opts)
	}
	if err != nil {
		c.Stop()
		return nil, err
	}
	c.Operator = operator.Operator{DB: c.DB, Config: cfg, Billing: c.Billing()}
	return c, nil
}

// Call runs a tool in a space, as the operator.
func (c *Console) Call(ctx context.Context, space id.Space, tool string, arguments []byte) ([]byte, error) {
	caller, err := c.Operator.In(ctx, space)
	if err != nil {
		return nil, err
	}
	answer := c.parts.gate.Call(access.WithCaller(ctx, caller), tool, arguments)
	if answer.Refusal != nil {
		return nil, errors.New(answer.Refusal.String())
	}
	return answer.Result, nil
}

// Mailboxes attaches accounts at other providers.
func (c *Console) Mailboxes() attached.Mailboxes { return c.parts.mailboxes }

// Doctor returns the checks of a server's set-up.
func (c *Console) Doctor() operator.Doctor {
	return operator.Doctor{DB: c.DB, Config: c.Config, Keys: c.parts.keys, Resolver: dns.New(c.Config.DNS), Options: c.parts.mailboxes.Options}
}
