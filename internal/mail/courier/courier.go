// Package courier hands finished mail to the outside world over SMTP: to a relay, or to each recipient's MX.
package courier

import (
	"context"
	"crypto/x509"
	"net"
	"net/netip"

	"github.com/facteur-mail/facteur/internal/mail/plaintext"
	"github.com/facteur-mail/facteur/internal/platform/id"
)

// Courier makes one attempt at sending. Retries are the caller's.
type Courier interface {
	// Send returns one Outcome for each of e.To, in the same order. It is safe for concurrent use, and returns soon after ctx ends.
	Send(ctx context.Context, e Envelope) []Outcome
}

// Envelope is a message and where it goes.
type Envelope struct {
	From  string // the return path; empty for a null sender
	To    []string
	Raw   []byte
	Space id.Space // whose mail it is; none for the server's own
	// Confirm, if set, is called just before the final dot. An error abandons the message unsent, as Deferred.
	// A Send that needs several SMTP transactions calls it for each, one call at a time.
	Confirm func(context.Context) error
}

// Options are the operator's settings.
type Options struct {
	Hostname string         // our name in EHLO
	RootCAs  *x509.CertPool // who may vouch for a relay; the system's roots when nil
	Resolver *net.Resolver  // finds a relay; the system's when nil
	Allow    []netip.Prefix // the ranges, besides public ones, where Direct may reach an MX
	Port     int            // where Direct reaches an MX; 25 when zero
}

// Result is what became of a message for one recipient.
type Result int

// The zero Result is none of these, so that an Outcome never filled in does not pass for a success.
const (
	Accepted  Result = iota + 1 // a relay took it
	Delivered                   // the recipient's MX took it
	Deferred                    // not sent: try later
	Unknown                     // no reply to the final dot: it may have been taken
	Refused                     // for good, but the address may exist: policy, size, a full mailbox
	Dead                        // no such address or host
)

func (r Result) String() string {
	if r < Accepted || r > Dead {
		return "invalid"
	}
	return [...]string{"accepted", "delivered", "deferred", "unknown", "refused", "dead"}[r-Accepted]
}

// Outcome is a Result with its evidence.
type Outcome struct {
	Recipient string
	Result    Result
	Reply     string // the server's words or our own: one short line of UTF-8, free of credentials
	FromMX    bool   // the recipient's own MX said so in SMTP
	QueueID   string // the id in a relay's 250 reply; Amazon SES makes it the Message-ID's left half
}

const maxReply = 500 // bytes: about one SMTP reply line (RFC 5321 §4.5.3.1.5)

// oneLine makes a server's reply one short line.
func oneLine(text string) string {
	return plaintext.Cut(plaintext.OneLine(text), maxReply)
}

// All gives every recipient the same outcome.
func All(recipients []string, result Result, reply string) []Outcome {
	outcomes := make([]Outcome, len(recipients))
	for i, recipient := range recipients {
		outcomes[i] = Outcome{Recipient: recipient, Result: result, Reply: reply}
	}
	return outcomes
}
