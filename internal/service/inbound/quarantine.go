package inbound

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const previewChars = 2000

// arrival is what a quarantined message needs in order to be filed later as it would have been at once.
type arrival struct {
	To             string             `json:"to"`
	NullSender     bool               `json:"null_sender"`
	Local          bool               `json:"local"`
	Cut            bool               `json:"cut"`
	Authentication api.Authentication `json:"authentication"`
}

// quarantine keeps a copy from the agents. The journal, which they read, holds none of its words.
func (f filing) quarantine(ctx context.Context, d *delivery, box access.Inbox, in thread.Incoming, reason api.QuarantineReason) error {
	facts, err := json.Marshal(arrival{To: in.To, NullSender: d.NullSender, Local: d.Local, Cut: d.Cut, Authentication: d.authentication})
	if err != nil {
		return err
	}
	added, err := f.tx.QuarantineInsert(ctx, db.QuarantineInsertParams{
		ID: id.New[id.Message](), InboxID: box.ID, Sender: d.mail.From.Addr, Subject: d.mail.Subject, Reason: reason,
		Preview: fmt.Sprintf("%.*s", previewChars, d.mail.Text), ReceivedAt: f.tx.Now(), Fingerprint: in.Fingerprint, Arrival: facts, Raw: opt.List(d.Raw),
	})
	if err != nil || added == 0 { // a sender's retry
		return err
	}
	journal.Record(f.tx, box.Space, access.Server(), journal.Entry{Kind: journal.Quarantined, Inbox: box.ID, Detail: string(reason)})
	return thread.CountStored(ctx, f.tx, box, len(d.Raw))
}

// endQuarantine ends a message's quarantine in its locked inbox: it files it with release, and else only deletes it.
func endQuarantine(ctx context.Context, tx *store.Tx, box access.Inbox, kept db.Quarantine, release bool) error {
	if deleted, err := tx.QuarantineDelete(ctx, kept.ID); err != nil || deleted == 0 {
		return cmp.Or(err, access.NotFound())
	}
	if err := thread.CountStored(ctx, tx, box, -len(kept.Raw)); err != nil || !release {
		return err
	}
	if stored, err := tx.MessageKnownFingerprints(ctx, [][]byte{kept.Fingerprint}); err != nil || len(stored) > 0 {
		return err // a retry got in after the rules changed
	}
	var facts arrival
	if err := json.Unmarshal(kept.Arrival, &facts); err != nil {
		return err
	}
	d := &delivery{Arrival: Arrival{Raw: kept.Raw, NullSender: facts.NullSender, Local: facts.Local, Cut: facts.Cut}, mail: parse.Read(kept.Raw)}
	d.authentication, d.mail.From.Addr = facts.Authentication, kept.Sender
	d.study()
	incoming := d.copyFor(box, Recipient{Address: facts.To})
	incoming.Fingerprint = kept.Fingerprint
	return filing{tx: tx}.admit(ctx, d, box, incoming)
}
