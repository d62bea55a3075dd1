// Package notice sends the server's own mail to a space's human. It ignores blocks and pacing.
package notice

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/mail/courier"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/dkim"
)

// A caller waits for a code's mail, and the official clients give up after 30 seconds.
const sendTimeout = 20 * time.Second

// Mailer sends notices.
type Mailer struct {
	DB      *store.DB
	Config  *config.Config
	Keys    *dkim.Keyring
	Courier courier.Courier
}

// Tell mails the space's human once tx has committed. topic names the catalogue's entry under "notice"; facts are
// pairs of name and value.
func Tell(tx *store.Tx, space access.Space, topic string, facts ...any) {
	if space.HumanEmail == "" {
		return
	}
	job := jobs.Notice{SpaceID: space.ID, To: space.HumanEmail, Topic: topic, Facts: map[string]string{}}
	for name, value := range text.Pairs(facts...) {
		job.Facts[name] = fmt.Sprint(value)
	}
	tx.Enqueue(job)
}

// Work sends a notice that Tell queued.
func (m Mailer) Work(ctx context.Context, job jobs.Notice) error {
	space, err := access.OpenSpace(ctx, m.DB.Session, job.SpaceID)
	if err != nil {
		return access.IgnoreNotFound(err)
	}
	return m.send(ctx, space, job, "")
}

// SendCode mails a one-time code now, with the mark that keeps it from coming back in.
func (m Mailer) SendCode(ctx context.Context, space access.Space, to, topic, code string) error {
	facts := map[string]string{"code": code}
	return m.send(ctx, space, jobs.Notice{To: to, Topic: topic, Facts: facts}, CodeMark(m.Config))
}

// CodeMark is a word that stands in the header and the body of every mail that carries a code from this server.
// Forwarding keeps at least one of them.
func CodeMark(cfg *config.Config) string { return "facteur-" + cfg.Keys.Sign("code mail", nil) }

func (m Mailer) send(ctx context.Context, space access.Space, n jobs.Notice, mark string) error {
	from, err := m.sender(ctx, space)
	if err != nil {
		return err
	}
	facts := map[string]string{"space": space.Name, "space_id": space.ID.String(), "server": m.Config.PublicURL.Host, "mark": mark}
	maps.Copy(facts, n.Facts)
	say := func(key string) string { return text.Render(space.Language, "notice."+key, facts) }
	return m.Post(ctx, from, compose.Letter{
		From: compose.Person{Name: "Facteur", Address: from}, To: compose.Person{Address: n.To},
		Subject: say(n.Topic + ".subject"), Text: say(n.Topic+".body") + "\n\n" + say("signature") + "\n",
		Date: m.DB.Now().In(space.Zone()), MessageID: mark + compose.NewMessageID(address.Domain(from)),
	})
}

// Post signs a letter of the server's own and makes one attempt at sending it.
func (m Mailer) Post(ctx context.Context, returnPath string, letter compose.Letter) error {
	letter.Headers = map[string]string{"Auto-Submitted": "auto-generated"} // RFC 3834: no out-of-office in return
	raw, err := letter.Bytes()
	if err == nil {
		raw, err = m.Keys.Sign(ctx, raw, address.Domain(letter.From.Address))
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	outcome := m.Courier.Send(ctx, courier.Envelope{From: returnPath, To: []string{letter.To.Address}, Raw: raw})[0]
	if outcome.Result != courier.Accepted && outcome.Result != courier.Delivered {
		return fmt.Errorf("send the server's own mail: %s: %s", outcome.Result, outcome.Reply)
	}
	return nil
}

// sender is the postmaster. A server with no domain has only its attached mailboxes to write from, or its relay.
func (m Mailer) sender(ctx context.Context, space access.Space) (string, error) {
	if m.Config.Domain != "" {
		return "postmaster@" + m.Config.Domain, nil
	}
	boxes, err := space.Inboxes(ctx, m.DB.Session)
	if live := access.Live(boxes); len(live) > 0 {
		return live[0].Address, nil
	}
	return cmp.Or(m.Config.OperatorEmail, space.HumanEmail), err
}
