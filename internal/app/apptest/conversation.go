package apptest

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
)

// OnBothSurfaces runs a test over HTTP and over MCP. Each run has a live server with its default, careful pacing, on
// which mail from outside.test and from the human's domain is proven, and a space as Init makes one.
func OnBothSurfaces(t *testing.T, test func(*testing.T, *Server, Agent), settings ...string) {
	t.Helper()
	for surface, overMCP := range map[string]bool{"HTTP": false, "MCP": true} {
		t.Run(surface, func(t *testing.T) {
			t.Parallel()
			srv := Start(t, settings...)
			srv.Vouch("outside.test")
			srv.Vouch("home.test")
			ada := srv.Init("ada")
			ada.MCP = overMCP
			test(t, srv, ada)
		})
	}
}

// Hear delivers a mail to the agent, whoever its To field names, and returns it as the agent reads it.
func (a Agent) Hear(m Mail) api.Message {
	s := a.Server
	s.T.Helper()
	m.To, m.Body = cmp.Or(m.To, a.Inbox.Address), cmp.Or(m.Body, "Can you help?")
	from, err := address.Parse(m.From)
	s.Must(errors.Join(err, s.SMTP(from, []string{a.Inbox.Address}, m.Bytes())))
	return a.Latest()
}

// Citing returns the field that makes a mail an answer to an incoming message, followed by more fields.
func (a Agent) Citing(m api.Message, more ...string) []string {
	a.Server.T.Helper()
	return append([]string{"In-Reply-To: <" + parse.Read([]byte(a.Source(m.ID))).MessageID + ">"}, more...)
}

// Reached waits until the server is idle, and returns whom the relay was given a message for, sorted.
func (s *Server) Reached(m api.Message) (recipients []string) {
	s.T.Helper()
	s.Settle()
	for _, relayed := range s.Relay.Messages() {
		if strings.Contains(parse.Read(relayed.Raw).Text, strings.TrimSpace(m.Text)) {
			recipients = append(recipients, relayed.To...)
		}
	}
	slices.Sort(recipients)
	return recipients
}

// Outcomes waits until the server is idle, and lists a message's recipients as "address status code".
func (a Agent) Outcomes(message id.Message) (listed []string) {
	a.Server.T.Helper()
	a.Server.Settle()
	for _, o := range opt.Value(a.Message(message).Recipients) {
		listed = append(listed, strings.TrimSpace(o.Address+" "+string(o.Status)+" "+opt.Value(o.StatusCode)))
	}
	return listed
}

// People lists a thread's participants as "address role", with "wrote" and "awaits" where they apply.
func (a Agent) People(thread id.Thread) (listed []string) {
	a.Server.T.Helper()
	for _, p := range a.Thread(thread).Thread.Participants {
		line := p.Address + " " + string(p.Role)
		if p.HasWritten {
			line += " wrote"
		}
		if opt.Value(p.AwaitsAnswer) {
			line += " awaits"
		}
		listed = append(listed, line)
	}
	return listed
}

// Deliver has someone write to the agent, which does not read it.
func (a Agent) Deliver(from, subject, body string, headers ...string) {
	a.Server.T.Helper()
	a.Server.Receive(Mail{From: from, To: a.Inbox.Address, Subject: subject, Body: body, Headers: headers})
}

// HearBob has Bob write to the agent, and returns what the agent reads.
func (a Agent) HearBob(body string, headers ...string) api.Message {
	a.Server.T.Helper()
	a.Deliver("bob@outside.test", "", body, headers...)
	return a.Latest()
}

// HearFrom delivers a mail from the outside to the agent's inbox, and returns it as the agent reads it.
func (a Agent) HearFrom(from string, headers ...string) api.Message {
	a.Server.T.Helper()
	return a.Hear(Mail{From: from, Body: "A word from " + from, Headers: headers})
}

// Answer has someone answer the last mail that left for them.
func (s *Server) Answer(from, body string) {
	s.T.Helper()
	s.Receive(Answering(s.LastTo(from), body))
}
