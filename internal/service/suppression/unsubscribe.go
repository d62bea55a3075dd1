package suppression

import (
	"cmp"
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const linkPurpose = "unsubscribe"

// Channel is how someone asked to stop. It is the source of their block.
type Channel string

// The channels.
const (
	ByWords  Channel = "reply" // our reading of what they wrote, which the human may overrule
	ByLink   Channel = "link"
	ByMailto Channel = "mailto"
)

// Unsubscribe blocks someone at their own request. about names them and the message or thread in which they asked;
// the thread ends if they are its counterpart.
func Unsubscribe(ctx context.Context, tx *store.Tx, box access.Inbox, about journal.Entry, channel Channel) error {
	entry := Entry{Target: about.Contact, Reason: api.SuppressionReasonUnsubscribe, Source: string(channel)}
	isNew, _, err := Block(ctx, tx, box.Space, access.Server(), entry)
	if err != nil {
		return err
	}
	if about.Kind = journal.MessageUnsubscribed; isNew {
		journal.Record(tx, box.Space, access.Server(), about.Saying(entry.Source))
	}
	return thread.End(ctx, tx, about.Thread, about.Contact, api.ThreadStatusUnsubscribed)
}

// Links serves the unsubscribe links of outgoing mail.
type Links struct {
	DB     *store.DB
	Config *config.Config
}

// URL returns the link in one recipient's copy of a message; with no recipient, it does nothing. It never expires. It
// holds its inbox and recipient, encrypted, so that it still works once the thread is deleted.
func (l Links) URL(m db.Outbox, recipient string) string {
	return l.Config.Link("/u/" + l.Config.Keys.Wrap(linkPurpose, slices.Concat(m.MessageID[:], m.InboxID[:], []byte(recipient))))
}

// Subscription is what a link would end.
type Subscription struct {
	Recipient string // masked, since mail gets forwarded
	Sender    string
	Language  text.Language
	Test      bool // the link does nothing
}

// Follow describes a link's subscription and, with confirm, ends it. A link that is not ours is not found.
func (l Links) Follow(ctx context.Context, token string, confirm bool) (Subscription, error) {
	payload, signed := l.Config.Keys.Unwrap(linkPurpose, token)
	if !signed {
		return Subscription{}, access.NotFound()
	}
	return store.Result(ctx, l.DB, func(tx *store.Tx) (Subscription, error) {
		const size = len(id.Message{})
		inbox, recipient := id.Inbox(payload[size:]), string(payload[2*size:])
		box, err := access.LockInbox(ctx, tx, inbox)
		if err != nil {
			return Subscription{}, err
		}
		m, err := tx.OutboxGet(ctx, id.Message(payload))
		if store.IgnoreMissing(err) != nil {
			return Subscription{}, err
		}
		s := Subscription{Sender: box.Address, Language: box.Space.Language, Test: recipient == "" || box.Space.IsHuman(recipient)}
		if s.Recipient = address.Mask(cmp.Or(recipient, m.Recipient, box.Address)); !confirm || s.Test {
			return s, nil
		}
		about := journal.OfOutgoing(journal.MessageUnsubscribed, m).To(recipient)
		about.Inbox = inbox // the message may be gone
		return s, Unsubscribe(ctx, tx, box, about, ByLink)
	})
}
