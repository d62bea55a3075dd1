// Package smtp receives mail for this server's inboxes. It takes no login and never relays.
package smtp

import (
	"context"
	"crypto/tls"
	"log/slog"
	"time"

	gosmtp "github.com/emersion/go-smtp"

	"github.com/facteur-mail/facteur/internal/platform/metrics"
	"github.com/facteur-mail/facteur/internal/platform/requestid"
	"github.com/facteur-mail/facteur/internal/service/inbound"
)

const (
	commandTimeout = 5 * time.Minute // RFC 5321 §4.5.3.2.7
	storeTimeout   = 2 * time.Minute
)

// NewServer returns a server that hands mail to intake. It serves a listener that Limit has wrapped.
func NewServer(intake *inbound.Intake, hostname string, starttls *tls.Config, log *slog.Logger, counts *metrics.Metrics) *gosmtp.Server {
	large := newBudget(spoolKiB, largeKiB)
	server := gosmtp.NewServer(gosmtp.BackendFunc(func(conn *gosmtp.Conn) (gosmtp.Session, error) {
		return &session{
			intake: intake, large: large, conn: conn, peer: underlying(conn.Conn()),
			log: log, metrics: counts, ctx: requestid.New(context.Background()),
		}, nil
	}))
	server.Domain, server.TLSConfig = hostname, starttls
	server.MaxMessageBytes, server.MaxRecipients = inbound.MaxBytes+1, inbound.MaxRecipients // go-smtp refuses a message of exactly its limit
	server.MaxLineLength = 2 * inbound.MaxBytes                                              // real HTML mail comes as one line; the size limit must be met first
	server.ReadTimeout, server.WriteTimeout = commandTimeout, commandTimeout
	server.ErrorLog = slog.NewLogLogger(log.Handler(), slog.LevelDebug) // strangers' broken connections
	return server
}
