// Package attached makes an account at another provider an inbox: its new mail is fetched, and its sends go through
// its own server. It needs no domain and no port 25.
package attached

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/courier"
	"github.com/facteur-mail/facteur/internal/mail/fetch"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/inbound"
	"github.com/facteur-mail/facteur/internal/service/inbox"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/suppression"
)

const (
	sealPurpose = "attached mailbox"
	topic       = "attached" // signalled when the set of mailboxes changes
)

// Account is where a mailbox lives. Both URLs hold their credentials.
type Account struct {
	IMAP, SMTP *url.URL
}

type storedAccount struct {
	IMAP string `json:"imap"`
	SMTP string `json:"smtp"`
}

// Mailboxes attaches accounts, fetches from them and sends through them.
type Mailboxes struct {
	DB      *store.DB
	Config  *config.Config
	Intake  *inbound.Intake
	Options courier.Options
	Others  courier.Courier // for mail that is not from an attached mailbox
	Log     *slog.Logger
}

// Attach checks that both logins work, then makes the inbox. For an address that the space has already attached,
// it replaces the servers and passwords.
func (m Mailboxes) Attach(ctx context.Context, caller *access.Caller, addr, displayName string, account Account) (access.Inbox, error) {
	if !m.Config.Live {
		return access.Inbox{}, errors.New("nothing leaves a sandbox; set FACTEUR_RELAY_URL or FACTEUR_DOMAIN to go live")
	}
	if address.Domain(addr) == m.Config.Domain || addr != address.Untagged(addr) {
		return access.Inbox{}, fmt.Errorf("%s is not an account at another provider", addr)
	}
	row, err := m.try(ctx, account)
	if err != nil {
		return access.Inbox{}, err
	}
	if row.Sealed, err = m.Config.Keys.Seal(sealPurpose, storedAccount{account.IMAP.String(), account.SMTP.String()}); err != nil {
		return access.Inbox{}, err
	}
	return store.Result(ctx, m.DB, func(tx *store.Tx) (access.Inbox, error) {
		box, err := m.findOrCreate(ctx, tx, caller, inbox.Opening{Address: addr, DisplayName: displayName, Attached: true})
		if err != nil {
			return box, err
		}
		row.InboxID = box.ID
		tx.Signal(topic)
		return box, tx.AttachedUpsert(ctx, row)
	})
}

// try logs in to both servers, and returns the place after the mail that is already there.
func (m Mailboxes) try(ctx context.Context, account Account) (db.AttachedUpsertParams, error) {
	mailbox, err := fetch.Open(ctx, account.IMAP, m.Options.Resolver, m.Options.RootCAs)
	if err != nil {
		return db.AttachedUpsertParams{}, fmt.Errorf("IMAP: %w", err)
	}
	mailbox.Close()
	relay := courier.NewRelay(account.SMTP, m.Options)
	defer relay.Close()
	if err := relay.Check(ctx); err != nil {
		return db.AttachedUpsertParams{}, fmt.Errorf("SMTP: %w", err)
	}
	return db.AttachedUpsertParams{UIDValidity: int64(mailbox.Validity), LastUID: int64(mailbox.LastUID)}, nil
}

func (m Mailboxes) findOrCreate(ctx context.Context, tx *store.Tx, caller *access.Caller, o inbox.Opening) (access.Inbox, error) {
	s, err := access.LockSpace(ctx, tx, caller.Space.ID)
	if err != nil {
		return access.Inbox{}, err
	}
	if s.IsHuman(o.Address) {
		return access.Inbox{}, errors.New("the human's own mailbox cannot be attached: the agent would read the codes that are sent to them")
	}
	boxes, err := s.LockInboxes(ctx, tx)
	if err != nil {
		return access.Inbox{}, err
	}
	for _, box := range access.Live(boxes) {
		if box.Attached && box.Address == o.Address {
			journal.Record(tx, s, caller.Actor(), journal.OfInbox(journal.InboxUpdated, box))
			return box, nil
		}
	}
	return inbox.Create(ctx, tx, m.Config, caller, o)
}

// Detach forgets a locked inbox's account, if it has one. Nothing is done to the account.
func Detach(ctx context.Context, tx *store.Tx, box access.Inbox) error {
	if !box.Attached {
		return nil
	}
	tx.Signal(topic)
	return tx.AttachedDelete(ctx, box.ID)
}

// Send implements courier.Courier. Mail from an attached address goes through that account's server.
func (m Mailboxes) Send(ctx context.Context, e courier.Envelope) []courier.Outcome {
	if _, ours := suppression.ReadReturnPath(m.Config, e.From); ours {
		return m.Others.Send(ctx, e)
	}
	row, err := m.DB.AttachedByAddress(ctx, e.From)
	if store.Missing(err) {
		return m.Others.Send(ctx, e)
	}
	var account Account
	if err == nil {
		account, err = m.open(row)
	}
	if err != nil {
		m.Log.ErrorContext(ctx, "could not read an attached account", "address", e.From, "error", err)
		return courier.All(e.To, courier.Deferred, "the server failed")
	}
	relay := courier.NewRelay(account.SMTP, m.Options) // a personal account sends too little for a connection to be worth keeping
	defer relay.Close()
	return relay.Send(ctx, e)
}

func (m Mailboxes) open(row db.AttachedMailbox) (account Account, err error) {
	var stored storedAccount
	if err := m.Config.Keys.Open(sealPurpose, row.Sealed, &stored); err != nil {
		return account, err
	}
	if account.IMAP, err = config.ReadServerURL(stored.IMAP, "imap"); err != nil {
		return account, err
	}
	account.SMTP, err = config.ReadServerURL(stored.SMTP, "smtp")
	return account, err
}
