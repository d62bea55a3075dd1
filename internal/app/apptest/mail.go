package apptest

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	gosmtp "github.com/emersion/go-smtp"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/service/delivery"
	"github.com/facteur-mail/facteur/internal/service/notice"
)

// Mail is a message from the outside. Headers are whole lines; a Message-ID and a Date are added unless given.
type Mail struct {
	From, To, Subject, Body string
	Headers                 []string
}

// Answering returns a reply, from its recipient, to a message that the relay took.
func Answering(original *parse.Message, body string) Mail {
	return Mail{From: original.To[0], To: original.From.Addr, Subject: "Re: " + original.Subject, Body: body, Headers: []string{
		"In-Reply-To: <" + original.MessageID + ">",
		"References: <" + strings.Join(append(original.References, original.MessageID), "> <") + ">",
	}}
}

// Bytes returns the message as it travels.
func (m Mail) Bytes() []byte {
	lines := slices.Concat([]string{"From: " + m.From, "To: " + m.To, "Subject: " + cmp.Or(m.Subject, "A question")}, m.Headers)
	for _, field := range []string{
		"Message-ID: <" + secret.Random() + "@outside.test>", "Date: " + Epoch.Format(time.RFC1123Z), "Content-Type: text/plain; charset=utf-8",
	} {
		name, _, _ := strings.Cut(field, " ")
		if !slices.ContainsFunc(m.Headers, func(line string) bool { return strings.HasPrefix(line, name) }) {
			lines = append(lines, field)
		}
	}
	return []byte(strings.Join(lines, "\r\n") + "\r\n\r\n" + strings.ReplaceAll(m.Body, "\n", "\r\n") + "\r\n")
}

// Receive delivers a message over SMTP, which must be accepted.
func (s *Server) Receive(m Mail) {
	s.T.Helper()
	from, fromErr := address.Parse(m.From)
	to, toErr := address.Parse(m.To)
	s.Must(errors.Join(fromErr, toErr))
	s.Must(s.SMTP(from, []string{to}, m.Bytes()))
}

// SMTP makes one SMTP transaction, and returns its first failure.
func (s *Server) SMTP(from string, to []string, raw []byte) error {
	client, err := gosmtp.Dial(s.SMTPAddr.String())
	if err != nil {
		return err
	}
	defer client.Close() //nolint:errcheck // the transaction is over
	return client.SendMail(from, to, bytes.NewReader(raw))
}

// ReplyCode returns the code of an SMTP failure, 250 for none, and 0 for a failure that is not a reply.
func ReplyCode(err error) int {
	if err == nil {
		return 250
	}
	if reply, ok := errors.AsType[*gosmtp.SMTPError](err); ok {
		return reply.Code
	}
	return 0
}

// Vouch publishes an SPF record under which this machine may send for a domain, which makes its mail proven.
func (s *Server) Vouch(domain string) { s.DNS.Add(domain + `. 60 IN TXT "v=spf1 ip4:127.0.0.1 -all"`) }

// MailTo waits until the server is idle, and returns what the relay has taken for an address, oldest first.
func (s *Server) MailTo(addr string) []*parse.Message {
	s.T.Helper()
	s.Settle()
	return s.relayed(addr)
}

// LastTo is the last of MailTo, of which there must be one.
func (s *Server) LastTo(addr string) *parse.Message {
	s.T.Helper()
	return parse.Read(s.LastRelayed(addr).Raw)
}

// LastRelayed is LastTo with its envelope and its bytes.
func (s *Server) LastRelayed(addr string) mailtest.Message {
	s.T.Helper()
	s.Settle()
	for _, m := range slices.Backward(s.Relay.Messages()) {
		if slices.Contains(m.To, addr) {
			return m
		}
	}
	s.T.Fatalf("nothing has left for %s", addr)
	return mailtest.Message{}
}

// SendOut sends a Letter, and returns it as the agent and the relay have it.
func (a Agent) SendOut(to string) (api.Message, mailtest.Message) {
	a.Server.T.Helper()
	sent := a.Send(to).Message
	return sent, a.Server.LastRelayed(to)
}

// Told returns the texts of the mail to the agent's human whose subject has these words.
func (a Agent) Told(words string) (texts []string) {
	a.Server.T.Helper()
	for _, mail := range a.Server.MailTo(a.HumanEmail) {
		if strings.Contains(mail.Subject, words) {
			texts = append(texts, mail.Text)
		}
	}
	return texts
}

func (s *Server) relayed(addr string) []*parse.Message {
	var found []*parse.Message
	for _, m := range s.Relay.Messages() {
		if slices.Contains(m.To, addr) {
			found = append(found, parse.Read(m.Raw))
		}
	}
	return found
}

var sixDigits = regexp.MustCompile(`\b[0-9]{6}\b`)

// Code returns the last one-time code mailed to a human.
func (s *Server) Code(human string) string {
	s.T.Helper()
	var texts []string // newest first
	if s.Relay != nil {
		for _, m := range slices.Backward(s.relayed(human)) {
			texts = append(texts, m.Text)
		}
	} else {
		for _, m := range Decode[struct{ Mail []delivery.SandboxMail }](s.T, s.Client("").Fetch(http.MethodGet, "/sandbox", "")).Mail {
			if slices.Contains(m.To, human) {
				texts = append(texts, m.Text)
			}
		}
	}
	for _, body := range texts {
		if strings.Contains(body, notice.CodeMark(s.Config)) {
			return sixDigits.FindString(body)
		}
	}
	s.T.Fatalf("no code was mailed to %s", human)
	return ""
}
