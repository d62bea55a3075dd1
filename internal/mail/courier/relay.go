package courier

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/emersion/go-sasl"

	"github.com/facteur-mail/facteur/internal/platform/fair"
	"github.com/facteur-mail/facteur/internal/platform/id"
)

const (
	relayConnections = 40 // more than delivery sends to one domain at once, and under the 50 that Postfix grants one client
	relayPatience    = time.Minute
)

var (
	// relayFault matches a relay's refusal of us, our account or our sender, which the operator can mend.
	relayFault = regexp.MustCompile(`(?i)^53[0458] |^5\d\d 5\.(1\.[78]|3\.[0-35]|4\.5|7\.(8|9|11|57|60))\b|` +
		`relay(ing)?\b.{0,30}\b(denied|not|prohibited|disallowed)|(not|unable|n't|no)\b.{0,30}\brelay|rcpthosts|` +
		`\bsender\b|send ?as|\bfrom\b.{0,3}(address|header|domain)|client host|helo|authenticat|authori[sz]|credential|log ?in\b|` +
		`(not |un)verified|(sending|daily|hourly|monthly|rate|submission) ?(quota|limit)|sending (is )?(paused|suspended|disabled)|credits|your account`)
	quotedAddress = regexp.MustCompile(`\S*@\S*`)

	// queueID matches "queued as ID" (Postfix and most), "id=ID" (Exim) and "Ok ID" (Amazon SES).
	queueID = regexp.MustCompile(`(?i)(?:queued as |\bid=)<?([\w.@=+-]{1,200})|^ok ([\w-]{16,200})$`)
)

// Relay sends all mail through one server.
type Relay struct {
	addr     string
	user     *url.Userinfo
	hostname string
	resolver *net.Resolver
	security security
	pool     *pool
	budget   *fair.Budget[id.Space] // of its connections
}

// NewRelay returns a Relay for an smtp:// or smtps:// URL, which holds the credentials if any. It connects when first used.
// TLS with a verified certificate is required, except for smtp:// on loopback.
func NewRelay(u *url.URL, o Options) *Relay {
	host, port := u.Hostname(), "587"
	sec := verified(host, o.RootCAs)
	switch {
	case u.Scheme == "smtps":
		sec.implicit, port = true, "465"
	case host == "localhost" || net.ParseIP(host).IsLoopback():
		sec, port = opportunistic(host), "25"
	}
	return &Relay{
		addr:     net.JoinHostPort(host, cmp.Or(u.Port(), port)),
		user:     u.User,
		hostname: o.Hostname,
		resolver: o.Resolver,
		security: sec,
		pool:     newPool(relayConnections, relayPatience),
		budget:   fair.NewBudget[id.Space](relayConnections),
	}
}

// Send implements Courier. The relay's own failures are Deferred: they say nothing of a recipient.
func (r *Relay) Send(ctx context.Context, e Envelope) []Outcome {
	patience, cancel := context.WithTimeout(ctx, relayPatience)
	defer cancel()
	if r.budget.Take(patience, e.Space, 1) != nil {
		return All(e.To, Deferred, errBusy.Error())
	}
	defer r.budget.Give(e.Space, 1)
	outcomes := make([]Outcome, len(e.To))
	for i, a := range r.pool.send(ctx, r.addr, r.connect, e) {
		o := Outcome{Recipient: e.To[i], Result: a.result(Accepted), Reply: a.reply()}
		if o.Result == Refused && isRelayFault(a) {
			o.Result = Deferred
		}
		if o.Result == Accepted {
			o.QueueID = queueIDIn(a.text)
		}
		outcomes[i] = o
	}
	return outcomes
}

func isRelayFault(a answer) bool {
	if a.step == atMail {
		return a.code != 552 && !strings.HasPrefix(a.text, "5.3.4") // too large (RFC 1870 §6.1)
	}
	return relayFault.MatchString(quotedAddress.ReplaceAllString(a.reply(), ""))
}

func queueIDIn(reply string) string {
	if id := queueID.FindStringSubmatch(reply); id != nil {
		return id[1] + id[2]
	}
	return ""
}

// Check connects, starts TLS and logs in, and sends nothing.
func (r *Relay) Check(ctx context.Context) error {
	s, err := r.connect(ctx)
	if err != nil {
		return errors.New(oneLine(err.Error()))
	}
	s.quit()
	return nil
}

// Close hangs up idle connections. Sends in progress finish, then hang up theirs.
func (r *Relay) Close() { r.pool.close() }

func (r *Relay) connect(ctx context.Context) (*session, error) {
	s, err := open(ctx, net.Dialer{Resolver: r.resolver}, r.addr, r.hostname, r.security)
	if err != nil {
		return nil, fmt.Errorf("connect to the relay: %w", err)
	}
	if r.user == nil {
		return s, nil
	}
	defer s.watch(ctx)()
	if err := r.logIn(s); err != nil {
		s.drop()
		return nil, fmt.Errorf("log in to the relay: %w", err)
	}
	return s, nil
}

func (r *Relay) logIn(s *session) error {
	username := r.user.Username()
	password, _ := r.user.Password()
	var err error
	switch {
	case s.client.SupportsAuth(sasl.Plain):
		err = s.client.Auth(sasl.NewPlainClient("", username, password))
	case s.client.SupportsAuth(sasl.Login):
		err = s.client.Auth(&login{username, password})
	default:
		return errors.New("it offers neither PLAIN nor LOGIN")
	}
	if err == nil || password == "" {
		return err
	}
	// A server may quote what it was sent.
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	hide := strings.NewReplacer(encode("\x00"+username+"\x00"+password), "•••", encode(password), "•••", password, "•••")
	return errors.New(hide.Replace(err.Error()))
}

// login answers the prompts of AUTH LOGIN in turn. go-sasl's client insists on one wording of them, and servers differ.
type login []string

func (l *login) Start() (string, []byte, error) { return sasl.Login, nil, nil }

func (l *login) Next([]byte) ([]byte, error) {
	if len(*l) == 0 {
		return nil, sasl.ErrUnexpectedServerChallenge
	}
	next := (*l)[0]
	*l = (*l)[1:]
	return []byte(next), nil
}
