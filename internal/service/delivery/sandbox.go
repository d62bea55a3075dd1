package delivery

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/facteur-mail/facteur/internal/mail/courier"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/inbound"
)

// SandboxDomain is where the simulated correspondents are.
const SandboxDomain = config.SandboxWorld

const (
	keptMessages = 200
	keptChars    = 20_000
)

// SandboxMail is a message that would have left.
type SandboxMail struct {
	At      time.Time `json:"at"`
	From    string    `json:"from"`
	To      []string  `json:"to"`
	Subject string    `json:"subject"`
	Text    string    `json:"text"`
	Codes   []string  `json:"codes"`
}

// Sandbox takes the place of the internet.
type Sandbox struct {
	DB     *store.DB
	Intake *inbound.Intake
	Log    *slog.Logger

	mu   sync.Mutex
	mail []SandboxMail // newest first
}

// Send implements courier.Courier.
func (o *Sandbox) Send(ctx context.Context, e courier.Envelope) []courier.Outcome {
	if err := o.take(ctx, e); err != nil {
		return courier.All(e.To, courier.Deferred, "the sandbox did not take it")
	}
	return courier.All(e.To, courier.Delivered, "kept in the sandbox")
}

func (o *Sandbox) take(ctx context.Context, e courier.Envelope) error {
	if e.Confirm != nil {
		if err := e.Confirm(ctx); err != nil {
			return err
		}
	}
	parsed := parse.Read(e.Raw)
	for _, written := range e.To {
		to := address.Written(written).Folded()
		if correspondentAt(to) == nil {
			continue
		}
		if err := o.queueAnswer(ctx, parsed.From.Addr, jobs.SandboxAnswer{Correspondent: to, ReturnPath: e.From, Raw: e.Raw}); err != nil {
			return err
		}
	}
	mail := SandboxMail{
		At: o.DB.Now(), From: parsed.From.Addr, To: e.To, Subject: parsed.Subject,
		Text: fmt.Sprintf("%.*s", keptChars, parsed.Text), Codes: opt.List(parsed.Codes),
	}
	o.Log.InfoContext(ctx, "sandbox mail", "to", strings.Join(mail.To, ","), "subject", mail.Subject, "text", fmt.Sprintf("%.400s", mail.Text))

	o.mu.Lock()
	defer o.mu.Unlock()
	o.mail = slices.Insert(o.mail[:min(len(o.mail), keptMessages-1)], 0, mail)
	return nil
}

// queueAnswer names the sender's space in the job, which holds the whole message and must be erased with that space.
func (o *Sandbox) queueAnswer(ctx context.Context, sender string, job jobs.SandboxAnswer) error {
	hosted, err := o.DB.AddressResolve(ctx, []string{address.Untagged(sender)})
	if err != nil {
		return err
	}
	if len(hosted) > 0 {
		job.SpaceID = hosted[0].SpaceID
	}
	return o.DB.Enqueue(ctx, job)
}

// Mail returns the latest messages since the server started, newest first.
func (o *Sandbox) Mail() []SandboxMail {
	o.mu.Lock()
	defer o.mu.Unlock()
	return opt.List(slices.Clone(o.mail))
}

// Work has a correspondent answer.
func (o *Sandbox) Work(ctx context.Context, job jobs.SandboxAnswer) error {
	original := received{SandboxAnswer: job, mail: parse.Read(job.Raw), at: o.DB.Now()}
	answer, err := correspondentAt(job.Correspondent)(original)
	if err != nil {
		return err
	}
	recipient, err := o.Intake.Resolve(ctx, answer.to)
	if err == nil {
		err = o.Intake.Receive(ctx, inbound.Arrival{Raw: answer.raw, Recipients: []inbound.Recipient{recipient}, NullSender: answer.isReport})
	}
	if errors.Is(err, inbound.ErrUnknown) || errors.Is(err, inbound.ErrForeign) {
		return nil
	}
	return err
}
