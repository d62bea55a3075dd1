package inbound

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/bounce"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/calendar"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/suppression"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// commit stores several deliveries in one transaction.
func (in *Intake) commit(ctx context.Context, lockWait time.Duration, deliveries []*delivery) ([]outcome, error) {
	var (
		inboxes      []id.Inbox
		fingerprints [][]byte
	)
	for _, d := range deliveries {
		for _, r := range d.Recipients {
			inboxes, fingerprints = append(inboxes, r.Inbox), append(fingerprints, d.fingerprint(r.Inbox))
		}
	}
	return store.Result(ctx, in.db, func(tx *store.Tx) ([]outcome, error) {
		if err := tx.LimitLockWait(ctx, lockWait); err != nil {
			return nil, err
		}
		boxes, err := access.LockInboxes(ctx, tx, inboxes...)
		if err != nil {
			return nil, err
		}
		stored, err := tx.MessageKnownFingerprints(ctx, fingerprints)
		if err != nil {
			return nil, err
		}
		f := filing{tx: tx, cfg: in.cfg, boxes: boxes, stored: map[string]bool{}}
		for _, fingerprint := range stored {
			f.stored[string(fingerprint)] = true
		}
		outcomes := make([]outcome, len(deliveries))
		for i, d := range deliveries {
			if outcomes[i].takers, err = f.deliver(ctx, d); err != nil {
				return nil, err
			}
		}
		return outcomes, nil
	})
}

// fingerprint identifies one inbox's copy.
func (d *delivery) fingerprint(inbox id.Inbox) []byte {
	if d.digest == nil {
		return nil
	}
	return slices.Concat(inbox[:], d.digest[:16])
}

// filing is one transaction's work.
type filing struct {
	tx     *store.Tx
	cfg    *config.Config
	boxes  map[id.Inbox]access.Inbox
	stored map[string]bool // by fingerprint
}

func (f filing) deliver(ctx context.Context, d *delivery) (takers int, err error) {
	served := map[id.Inbox]bool{} // an inbox that is named twice gets one copy
	for _, r := range d.Recipients {
		if r.operator && !served[r.Inbox] {
			served[r.Inbox] = true
			err := keepForOperator(ctx, f.tx, f.cfg, db.OperatorMailInsertParams{
				ReceivedAt: f.tx.Now(), Sender: d.mail.From.Addr, Recipient: r.Address, Subject: d.mail.Subject, Digest: d.digest, Raw: opt.List(d.Raw),
			})
			if err != nil {
				return 0, err
			}
		}
		box, found := f.boxes[r.Inbox]
		if !found || box.Deleted() || served[r.Inbox] {
			continue
		}
		served[r.Inbox] = true
		fingerprint := d.fingerprint(r.Inbox)
		if fingerprint != nil && f.stored[string(fingerprint)] {
			continue
		}
		f.stored[string(fingerprint)] = true
		if err := f.file(ctx, d, box, r); err != nil {
			return 0, err
		}
	}
	return len(served), nil
}

func (d *delivery) copyFor(box access.Inbox, r Recipient) thread.Incoming {
	return thread.Incoming{
		Mail: d.mail, Raw: d.Raw, Words: d.words, To: cmp.Or(r.Address, box.Address), Fingerprint: d.fingerprint(box.ID),
		Local: d.Local, Cut: d.Cut, Authentication: d.authentication,
		Automatic: d.mail.Automatic || d.NullSender || d.report.Kind != bounce.NotAReport,
	}
}

// file stores one inbox's copy. A report or a STOP takes effect even when the inbox's rules keep its text from the agents.
func (f filing) file(ctx context.Context, d *delivery, box access.Inbox, r Recipient) error {
	incoming := d.copyFor(box, r)
	if !r.returnPathOf.IsZero() || len(d.report.MessageIDs) > 0 {
		subject, err := suppression.MatchReport(ctx, f.tx, box, d.report, r.returnPathOf)
		if err == nil && subject != nil {
			incoming.About = subject.State.ThreadID
			err = subject.Apply(ctx, f.tx, box, d.report)
		}
		if err != nil {
			return fmt.Errorf("act on report: %w", err)
		}
	}
	reason := policy.Screen(box, d.mail.From.Addr, d.authentication.Aligned)
	if reason == "" {
		return f.admit(ctx, d, box, incoming)
	}
	placed, err := f.judgeStop(ctx, d, box, &incoming)
	if err != nil {
		return err
	}
	return errors.Join(f.quarantine(ctx, d, box, incoming, reason), f.heedStop(ctx, d, box, incoming, placed))
}

func (f filing) admit(ctx context.Context, d *delivery, box access.Inbox, incoming thread.Incoming) error {
	if _, err := f.judgeStop(ctx, d, box, &incoming); err != nil {
		return err
	}
	filed, err := thread.File(ctx, f.tx, box, incoming)
	if err != nil {
		return fmt.Errorf("file message: %w", err)
	}
	if err := calendar.Receive(ctx, f.tx, box, incoming, filed); err != nil {
		return fmt.Errorf("read invitation: %w", err)
	}
	return f.heedStop(ctx, d, box, incoming, filed)
}
