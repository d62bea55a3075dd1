// Package operator is the work of whoever runs the server: acts on spaces, each of which is in the space's journal,
// the doctor's checks, and the pruning of old rows.
package operator

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/account"
	"github.com/facteur-mail/facteur/internal/service/billing"
	"github.com/facteur-mail/facteur/internal/service/credential"
	"github.com/facteur-mail/facteur/internal/service/erasure"
	"github.com/facteur-mail/facteur/internal/service/inbox"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/notice"
	"github.com/facteur-mail/facteur/internal/service/space"
	"github.com/facteur-mail/facteur/internal/service/suppression"
)

// Operator acts on any space.
type Operator struct {
	DB      *store.DB
	Config  *config.Config
	Billing billing.Subscriptions
}

// In returns the operator as a caller in a space.
func (o Operator) In(ctx context.Context, spaceID id.Space) (*access.Caller, error) {
	s, err := access.OpenSpace(ctx, o.DB.Session, spaceID)
	if refusal.Is(err, tools.NotFound) {
		return nil, fmt.Errorf("there is no space %s; `facteur admin space list` shows them", spaceID)
	}
	return access.AsOperator(s), err
}

// Founded is a new space.
type Founded struct {
	Space    id.Space
	Inbox    access.Inbox // zero on a server with no domain
	AgentKey string
}

// Found makes a verified space with an agent key and, if the server has a domain, a first inbox. It sends no mail.
func (o Operator) Found(ctx context.Context, f space.Founding, username string) (Founded, error) {
	return store.Result(ctx, o.DB, func(tx *store.Tx) (Founded, error) {
		if f.Human != "" {
			if err := space.CheckHuman(ctx, tx, o.Config, f.Human); err != nil {
				return Founded{}, err
			}
		}
		s, err := space.Create(ctx, tx, o.Config, f)
		if err != nil {
			return Founded{}, err
		}
		caller, founded := access.AsOperator(s), Founded{Space: s.ID}
		journal.Record(tx, s, caller.Actor(), journal.Entry{Kind: journal.SpaceCreated})
		key, token, err := access.IssueKey(ctx, tx, s, access.Grant{Name: "first agent", Permissions: access.AgentPermissions()})
		if founded.AgentKey = token; err != nil {
			return Founded{}, err
		}
		journal.Record(tx, s, caller.Actor(), journal.Entry{Kind: journal.KeyCreated, Detail: key.Name})
		if o.Config.Domain != "" && username != "" {
			founded.Inbox, err = inbox.Create(ctx, tx, o.Config, caller, inbox.Opening{Address: username + "@" + o.Config.Domain, DisplayName: f.Name})
		}
		return founded, err
	})
}

// Invite lets an address be the human of a sign-up, or with withdraw ends that.
func (o Operator) Invite(ctx context.Context, email string, withdraw bool) error {
	return o.DB.InTx(ctx, func(tx *store.Tx) error {
		if withdraw {
			return tx.InvitationDelete(ctx, email)
		}
		if err := space.CheckHuman(ctx, tx, o.Config, email); err != nil {
			return err
		}
		return tx.InvitationInsert(ctx, db.InvitationInsertParams{Email: email, CreatedAt: tx.Now()})
	})
}

// SetHuman hands a space to another human, and tells both. The former one's codes, sessions and connections end,
// as does the subscription on their card.
func (o Operator) SetHuman(ctx context.Context, spaceID id.Space, email string) error {
	if err := o.DB.InTx(ctx, func(tx *store.Tx) error { return space.CheckHuman(ctx, tx, o.Config, email) }); err != nil {
		return err
	}
	if err := o.Billing.End(ctx, spaceID); err != nil {
		return err
	}
	return o.inSpace(ctx, spaceID, func(tx *store.Tx, s access.Space, by access.Actor) error {
		if err := space.CheckHuman(ctx, tx, o.Config, email); err != nil {
			return err
		}
		former := s
		s.HumanEmail = email
		journal.Record(tx, s, by, journal.Entry{Kind: journal.HumanChanged, Detail: address.Mask(email)})
		notice.Tell(tx, former, "human_changed", "address", address.Mask(email))
		notice.Tell(tx, s, "human_changed", "address", email)
		return errors.Join(
			space.Save(ctx, tx, s), credential.VoidCode(ctx, tx, s, credential.ToVerify), credential.VoidCode(ctx, tx, s, credential.ToClose), access.DismissHuman(ctx, tx, s),
		)
	})
}

// SignInLink returns a link that signs its holder in as a space's human, once and without any mail.
func (o Operator) SignInLink(ctx context.Context, spaceID id.Space) (link string, err error) {
	err = o.inSpace(ctx, spaceID, func(tx *store.Tx, s access.Space, _ access.Actor) error {
		if !s.Verified() { // its agent could still name another human
			return refusal.New(tools.SpaceUnverified)
		}
		ticket, err := access.IssueTicket(ctx, tx, s)
		link = o.Config.Link(credential.TicketPath + ticket)
		return err
	})
	return link, err
}

// SetPacing replaces a space's changes to the server's figures. changes has the syntax of FACTEUR_PACING.
func (o Operator) SetPacing(ctx context.Context, spaceID id.Space, changes string) error {
	if _, err := o.Config.Pacing.With(changes); err != nil {
		return err
	}
	return o.inSpace(ctx, spaceID, func(tx *store.Tx, s access.Space, by access.Actor) error {
		s.Pacing = changes
		if err := account.ApplySettings(ctx, tx, s, by, journal.Entry{Kind: journal.PacingChanged, Detail: changes}); err != nil {
			return err
		}
		notice.Tell(tx, s, "pacing", "figures", changes)
		return nil
	})
}

// Close has a space erased after a delay.
func (o Operator) Close(ctx context.Context, spaceID id.Space, delay time.Duration) error {
	if delay < 0 {
		return errors.New("the delay must not be negative; 0 erases the space at once")
	}
	if _, err := o.In(ctx, spaceID); err != nil {
		return err
	}
	return o.Billing.WhileStopped(ctx, spaceID, func() error {
		return o.inSpace(ctx, spaceID, func(tx *store.Tx, s access.Space, by access.Actor) error {
			return erasure.Schedule(ctx, tx, s, by, delay)
		})
	})
}

// Keep calls off a space's closing.
func (o Operator) Keep(ctx context.Context, spaceID id.Space) error {
	caller, err := o.In(ctx, spaceID)
	if err != nil {
		return err
	}
	_, err = erasure.Tools{DB: o.DB}.Cancel(ctx, caller)
	return err
}

// Suspend stops an inbox from sending. name is its id or its address.
func (o Operator) Suspend(ctx context.Context, name, reason string) error {
	if strings.TrimSpace(reason) == "" {
		return errors.New("a suspension needs a reason")
	}
	return o.inInbox(ctx, name, func(tx *store.Tx, box access.Inbox, by access.Actor) error {
		return suppression.Suspend(ctx, tx, box, by, reason)
	})
}

// Reinstate lifts an inbox's suspension. name is its id or its address.
func (o Operator) Reinstate(ctx context.Context, name string) error {
	return o.inInbox(ctx, name, func(tx *store.Tx, box access.Inbox, by access.Actor) error {
		if !box.Suspended() {
			return refusal.New(tools.InboxNotSuspended)
		}
		return suppression.Reinstate(ctx, tx, box, by)
	})
}

// Unblock lifts every block that keeps a space from writing to an address or domain, protected ones included.
func (o Operator) Unblock(ctx context.Context, spaceID id.Space, typed string) error {
	target, err := suppression.ReadTarget(typed)
	if err != nil {
		return err
	}
	return o.inSpace(ctx, spaceID, func(tx *store.Tx, s access.Space, _ access.Actor) error {
		return suppression.Lift(ctx, tx, access.AsOperator(s), target)
	})
}

func (o Operator) inSpace(ctx context.Context, spaceID id.Space, act func(*store.Tx, access.Space, access.Actor) error) error {
	caller, err := o.In(ctx, spaceID)
	if err != nil {
		return err
	}
	return o.DB.InTx(ctx, func(tx *store.Tx) error {
		s, err := access.LockSpace(ctx, tx, spaceID)
		if err != nil {
			return err
		}
		return act(tx, s, caller.Actor())
	})
}

func (o Operator) inInbox(ctx context.Context, name string, act func(*store.Tx, access.Inbox, access.Actor) error) error {
	return o.DB.InTx(ctx, func(tx *store.Tx) error {
		var inboxID id.Inbox
		if inboxID.UnmarshalText([]byte(name)) != nil {
			found, err := tx.AddressResolve(ctx, []string{strings.ToLower(name)})
			if err != nil {
				return err
			}
			if len(found) > 0 {
				inboxID = found[0].InboxID
			}
		}
		box, err := access.LockInbox(ctx, tx, inboxID)
		if refusal.Is(err, tools.NotFound) || box.Deleted() {
			return fmt.Errorf("there is no inbox %s", name)
		}
		if err != nil {
			return err
		}
		return act(tx, box, access.AsOperator(box.Space).Actor())
	})
}
