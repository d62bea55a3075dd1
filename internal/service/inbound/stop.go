package inbound

import (
	"cmp"
	"context"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/suppression"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// judgeStop marks a copy that asks to stop, or may, and returns its place if so. Only a plain request unsubscribes, and
// only a proven sender whom we have written to. A "stop" from inside the space is an order to the agent, not that.
func (f filing) judgeStop(ctx context.Context, d *delivery, box access.Inbox, incoming *thread.Incoming) (thread.Filed, error) {
	from := d.mail.From.Addr
	if d.stop == parse.NoStop || from == "" || box.Space.IsInsider(from) && !d.mail.Relayed {
		return thread.Filed{}, nil
	}
	if siblings, err := box.Space.Hosts(ctx, f.tx.Session, from); err != nil || len(siblings) > 0 {
		return thread.Filed{}, err
	}
	placed, err := thread.Place(ctx, f.tx, box, *incoming)
	granted := d.stop != parse.MaybeStop && placed.Proven && !d.mail.Relayed
	if granted && !placed.Addressed && err == nil {
		granted, err = f.tx.MessageEverTo(ctx, db.MessageEverToParams{SpaceID: box.SpaceID, Address: from})
	}
	incoming.Unsubscribes, incoming.MayUnsubscribe = granted, !granted
	return placed, err
}

// heedStop acts on what judgeStop found.
func (f filing) heedStop(ctx context.Context, d *delivery, box access.Inbox, incoming thread.Incoming, filed thread.Filed) error {
	who := d.mail.From.Addr
	if d.mail.Relayed {
		who = d.mail.ReplyTo
	}
	if incoming.MayUnsubscribe && d.authentication.DMARC != "fail" {
		f.tx.Enqueue(jobs.CampaignExit{SpaceID: box.SpaceID, Email: who})
	}
	if !incoming.Unsubscribes {
		return nil
	}
	about := journal.Entry{Inbox: box.ID, Message: cmp.Or(filed.Answers, filed.Message), Contact: who, Domain: address.Domain(incoming.To), Campaign: filed.Campaign}
	if filed.Thread.MessageCount > 0 { // else it is in quarantine, and its thread was never stored
		about.Thread = filed.Thread.ID
	}
	channel := suppression.ByWords
	if d.stop == parse.MailtoStop {
		channel = suppression.ByMailto
	}
	return suppression.Unsubscribe(ctx, f.tx, box, about, channel)
}
