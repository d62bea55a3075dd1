package smtp

import (
	"context"
	"errors"
	"io"
	"log/slog"

	gosmtp "github.com/emersion/go-smtp"

	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/metrics"
	"github.com/facteur-mail/facteur/internal/platform/requestid"
	"github.com/facteur-mail/facteur/internal/service/inbound"
)

// replies maps the intake's refusals. Any other failure is ours, and temporary.
var replies = []struct {
	cause error
	code  int
	class gosmtp.EnhancedCode
}{
	{inbound.ErrUnknown, 550, gosmtp.EnhancedCode{5, 1, 1}},
	{inbound.ErrForeign, 550, gosmtp.EnhancedCode{5, 7, 1}},
	{inbound.ErrFull, 452, gosmtp.EnhancedCode{4, 2, 2}},
	{inbound.ErrForged, 550, gosmtp.EnhancedCode{5, 7, 26}}, // RFC 7372
	{inbound.ErrUnverified, 451, gosmtp.EnhancedCode{4, 4, 3}},
}

type session struct {
	intake  *inbound.Intake
	large   budget
	conn    *gosmtp.Conn
	peer    *peerConn
	log     *slog.Logger
	metrics *metrics.Metrics
	ctx     context.Context // holds the id that the log and our failures give

	from       string
	recipients []inbound.Recipient
}

func (s *session) Mail(from string, _ *gosmtp.MailOptions) error {
	s.from = from
	return nil
}

func (s *session) Rcpt(to string, _ *gosmtp.RcptOptions) error {
	ctx, cancel := context.WithTimeout(s.ctx, storeTimeout)
	defer cancel()
	recipient, err := s.intake.Resolve(ctx, to)
	if err == nil {
		s.recipients = append(s.recipients, recipient)
	}
	return s.reply("recipient", err)
}

// Data returns nil, which is the 250, only once the message is durable.
func (s *session) Data(r io.Reader) error {
	message, addr := arriving{r, s.peer}, peerOf(s.peer)
	err := s.large.read(s.ctx, message, limit.Network(addr), func(raw []byte) error {
		ctx, cancel := context.WithTimeout(s.ctx, storeTimeout)
		defer cancel()
		return s.intake.Receive(ctx, inbound.Arrival{
			Raw: raw, Recipients: s.recipients, NullSender: s.from == "",
			Peer: inbound.Peer{IP: addr, Helo: s.conn.Hostname(), MailFrom: s.from},
		})
	})
	if err != nil {
		_, _ = io.Copy(io.Discard, message) // the sender reads our reply only after its final dot
	}
	return s.reply("message", err)
}

func (s *session) Reset() {
	s.from, s.recipients = "", nil
	s.peer.allowSmall()
}

func (s *session) Logout() error { return nil }

// reply counts and returns the reply to a step.
func (s *session) reply(step string, err error) error {
	if err == nil {
		s.metrics.Replied(step, 250)
		return nil
	}
	refused := s.word(err)
	s.metrics.Replied(step, refused.Code)
	return refused
}

func (s *session) word(err error) *gosmtp.SMTPError {
	for _, known := range replies {
		if errors.Is(err, known.cause) {
			return &gosmtp.SMTPError{Code: known.code, EnhancedCode: known.class, Message: known.cause.Error()}
		}
	}
	if worded, ok := errors.AsType[*gosmtp.SMTPError](err); ok {
		return worded
	}
	s.log.ErrorContext(s.ctx, "could not take mail", "error", err)
	return &gosmtp.SMTPError{
		Code: 451, EnhancedCode: gosmtp.EnhancedCode{4, 3, 0}, Message: "temporary failure, try again later (request " + requestid.From(s.ctx) + ")",
	}
}
