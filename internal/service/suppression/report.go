package suppression

import (
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/bounce"
	"github.com/facteur-mail/facteur/internal/mail/courier"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/outbox"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// Reported is the message of ours that a report is about.
type Reported struct {
	State      db.Outbox
	recipients []string
}

// MatchReport finds the message that a report is about, by the return path that it came to or a Message-ID that it quotes.
// Both are unguessable. It returns nil for a report on nothing that this inbox sent.
func MatchReport(ctx context.Context, tx *store.Tx, box access.Inbox, report bounce.Report, returnPathOf id.Message) (*Reported, error) {
	message := returnPathOf
	if message.IsZero() {
		cited, err := tx.MessageFindCited(ctx, db.MessageFindCitedParams{InboxID: box.ID, HeaderIDs: report.MessageIDs})
		if err != nil {
			return nil, err
		}
		cited = slices.DeleteFunc(cited, func(m db.MessageFindCitedRow) bool { return m.Direction != api.DirectionOutbound })
		if len(cited) == 0 {
			return nil, nil
		}
		message = slices.MinFunc(cited, func(a, b db.MessageFindCitedRow) int {
			return slices.Index(report.MessageIDs, a.HeaderID) - slices.Index(report.MessageIDs, b.HeaderID)
		}).ID
	}
	state, err := tx.OutboxGet(ctx, message)
	if err != nil || state.DepartedAt == nil || state.Status == api.MessageStatusCancelled {
		return nil, err
	}
	letter, err := thread.Letter(ctx, tx.Session, message)
	return &Reported{State: state, recipients: letter.Recipients()}, err
}

// Apply acts on a report, for the addresses that the message was really sent to, and once for each.
func (s *Reported) Apply(ctx context.Context, tx *store.Tx, box access.Inbox, report bounce.Report) error {
	if report.Kind == bounce.Complaint {
		return s.complain(ctx, tx, box, s.recipient(report.Recipient))
	}
	var seen []string
	for _, failure := range report.Failures {
		o := courier.Outcome{Recipient: s.recipient(failure.Recipient), Result: courier.Refused, Reply: failure.Diagnostic}
		if o.Recipient == "" && failure.Original != "" { // it was forwarded, and what is dead is not the address we wrote to
			o.Recipient = s.recipient(failure.Original)
		} else if failure.Dead {
			o.Result = courier.Dead
		}
		if o.Recipient == "" || slices.Contains(seen, o.Recipient) {
			continue
		}
		seen = append(seen, o.Recipient)
		if err := s.fail(ctx, tx, box, o); err != nil {
			return err
		}
	}
	return nil
}

// recipient returns the named address if the message went to it. Providers blank it out of complaints, so no name
// means the only recipient, if there was only one.
func (s *Reported) recipient(named string) string {
	if named == "" && len(s.recipients) == 1 {
		return s.recipients[0]
	}
	if slices.Contains(s.recipients, named) {
		return named
	}
	return ""
}

func (s *Reported) fail(ctx context.Context, tx *store.Tx, box access.Inbox, o courier.Outcome) error {
	kind := journal.MessageFailed
	if o.Result == courier.Dead {
		kind = journal.MessageBounced
	}
	if known, err := s.recorded(ctx, tx, kind, o.Recipient); err != nil || known {
		return err
	}
	if err := outbox.Returned(ctx, tx, box, &s.State, o); err != nil || o.Result != courier.Dead {
		return err
	}
	return BlockDead(ctx, tx, box, s.State, o)
}

func (s *Reported) complain(ctx context.Context, tx *store.Tx, box access.Inbox, who string) error {
	if known, err := s.recorded(ctx, tx, journal.MessageComplained, who); err != nil || known || who == "" {
		return err
	}
	journal.Record(tx, box.Space, access.Server(), journal.OfOutgoing(journal.MessageComplained, s.State).To(who))
	return blockRecipient(ctx, tx, box, s.State, Entry{Target: who, Reason: api.SuppressionReasonComplaint}, api.ThreadStatusUnsubscribed)
}

func (s *Reported) recorded(ctx context.Context, tx *store.Tx, kind journal.Kind, contact string) (bool, error) {
	return tx.EventExists(ctx, db.EventExistsParams{ThreadID: s.State.ThreadID, MessageID: s.State.MessageID, Kind: string(kind), Contact: contact})
}
