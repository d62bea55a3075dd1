// Package inbound takes in mail, by whatever way it came: it says who can receive, judges the sender, and stores each
// inbox's copy, or keeps it in quarantine or for the operator.
package inbound

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/netip"
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/mail/auth"
	"github.com/facteur-mail/facteur/internal/mail/bounce"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/batch"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/dns"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/notice"
	"github.com/facteur-mail/facteur/internal/service/suppression"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// Limits on incoming mail.
const (
	MaxBytes      = 25 << 20
	MaxRecipients = 100
)

// Why a message is refused.
var (
	ErrForged     = errors.New("the message fails its From domain's DMARC policy")
	ErrUnverified = errors.New("the sender could not be checked")
)

// Intake receives mail.
type Intake struct {
	db       *store.DB
	cfg      *config.Config
	resolver dns.Resolver // nil in a sandbox
	log      *slog.Logger
	codeMark string
	lookups  *batch.Batcher[string, resolution]
	commits  *batch.Batcher[*delivery, outcome]
	retries  *batch.Keyed[string, *delivery, outcome] // by the inboxes that they are for
}

// New returns an Intake. With a nil resolver, it checks no sender.
func New(database *store.DB, cfg *config.Config, resolver dns.Resolver, log *slog.Logger) *Intake {
	in := &Intake{db: database, cfg: cfg, resolver: resolver, log: log, codeMark: notice.CodeMark(cfg)}
	in.lookups = batch.New(1, in.lookUp)
	in.commits, in.retries = batch.New(committers, in.committer(batchLockWait)), batch.NewKeyed[string](1, in.committer(retryLockWait))
	return in
}

// Arrival is a message and how it came.
type Arrival struct {
	Raw        []byte
	Recipients []Recipient
	NullSender bool // its return path is empty, as that of a report is
	Local      bool // an inbox of this server sent it
	Fetched    bool // another provider accepted it, for an attached mailbox
	Cut        bool // it was over MaxBytes there
	Peer       Peer
}

// Peer is the other end of the SMTP session. It is zero for mail that came another way.
type Peer struct {
	IP             netip.Addr
	Helo, MailFrom string
}

// delivery is an arrival that has been read and judged, which is done before it waits for the database.
type delivery struct {
	Arrival
	mail           *parse.Message
	report         bounce.Report
	authentication api.Authentication
	stop           parse.Stop
	digest         []byte
	words          thread.Words
}

// Receive returns nil only once every copy is durable. A sender's retry is stored once. It returns ErrForged or
// ErrUnknown for mail that is refused for good; any other error is temporary.
func (in *Intake) Receive(ctx context.Context, a Arrival) error {
	d := &delivery{Arrival: a, mail: parse.Read(a.Raw)}
	if in.carriesOurCode(d) {
		in.log.WarnContext(ctx, "dropped a message that carries one of our one-time codes", "from", d.mail.From.Addr)
		return nil
	}
	if err := in.authenticate(ctx, d); err != nil {
		return err
	}
	if d.mail.From.Addr == "" {
		d.mail.From.Addr, _ = address.Parse(a.Peer.MailFrom) // or nobody
	}
	d.NullSender = a.NullSender || a.Fetched && d.mail.Header.Get("Return-Path") == "<>"
	d.study()
	if err := in.addComplainedOf(ctx, d); err != nil {
		return err
	}

	takers, err := in.store(ctx, d)
	if err == nil && takers == 0 { // deleted since it was resolved
		return ErrUnknown
	}
	return err
}

func (d *delivery) study() {
	d.report, d.digest, d.words = bounce.Classify(d.mail), digest(d.mail, d.Arrival), thread.WordsOf(d.mail)
	if d.report.Kind == bounce.AutoReply || d.report.Kind == bounce.NotAReport && !d.NullSender {
		d.stop = d.mail.AsksToStop()
	}
}

// carriesOurCode catches a human's forwarding rule, which would hand an agent the code that makes it the human.
func (in *Intake) carriesOurCode(d *delivery) bool {
	mark := []byte(in.codeMark)
	return bytes.Contains(d.Raw, mark) || strings.Contains(d.mail.Text, in.codeMark) || strings.Contains(d.mail.HTML, in.codeMark) ||
		slices.ContainsFunc(d.mail.Attachments, func(file parse.Attachment) bool { return bytes.Contains(file.Content, mark) })
}

func (in *Intake) authenticate(ctx context.Context, d *delivery) error {
	if d.Local || in.resolver == nil {
		d.authentication = api.Authentication{SPF: "none", DKIM: "none", DMARC: "none", Aligned: d.Local}
		return nil
	}
	verdict := auth.Check(ctx, in.resolver, auth.Incoming{
		IP: d.Peer.IP, Helo: d.Peer.Helo, MailFrom: d.Peer.MailFrom, Raw: d.Raw, From: d.mail.Header["From"],
	})
	d.authentication = api.Authentication{SPF: verdict.SPF, DKIM: verdict.DKIM, DMARC: verdict.DMARC, Aligned: verdict.Aligned}
	switch {
	case d.Fetched: // its provider judged it; we never saw the sender's address, so it cannot be said to have failed
		if verdict.DMARC == "fail" {
			d.authentication.DMARC = "none"
		}
	case verdict.Temporary:
		return ErrUnverified
	case verdict.Reject:
		return ErrForged
	}
	return nil
}

// addComplainedOf gives a complaint that came to abuse@, where providers send them, to the inbox that it is about too.
func (in *Intake) addComplainedOf(ctx context.Context, d *delivery) error {
	if d.report.Kind != bounce.Complaint || !slices.ContainsFunc(d.Recipients, func(r Recipient) bool { return r.operator }) {
		return nil
	}
	sender, err := in.Resolve(ctx, suppression.QuotedReturnPath(d.Raw))
	if err == nil {
		d.Recipients = append(slices.Clone(d.Recipients), sender)
	} else if errors.Is(err, ErrUnknown) || errors.Is(err, ErrForeign) {
		return nil
	}
	return err
}

// digest is the same for a sender's retry, whose trace fields differ. It is nil for a message with neither
// Message-ID nor Date, of which two alike may well be two; unless it was fetched, when its bytes tell.
func digest(m *parse.Message, a Arrival) []byte {
	anonymous := m.MessageID == "" && m.Date == ""
	if anonymous && !a.Fetched {
		return nil
	}
	hash := sha256.New()
	for _, field := range []string{m.MessageID, m.From.Addr, m.Date, m.Subject, m.Text, m.HTML} {
		fmt.Fprintf(hash, "%d:", len(field))
		_, _ = io.WriteString(hash, field) // a hash takes everything
	}
	for _, file := range m.Attachments {
		fmt.Fprintf(hash, "%q%d:", file.Filename, len(file.Content))
		hash.Write(file.Content)
	}
	if m.Unreadable || anonymous {
		hash.Write(a.Raw)
	}
	return hash.Sum(nil)
}
