package credential

import (
	"context"
	"errors"

	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
)

// TicketPath comes before a ticket in the address of the page that offers to spend it.
const TicketPath = "/signin/link/"

const addressPurpose = "address that signs in"

// SignIn signs humans in and out.
type SignIn struct {
	DB     *store.DB
	Config *config.Config
	Codes  Codes
}

// AskCode has a code mailed to an address, if it is a human's. Only the job finds that out, so that this takes the
// same time for any address.
func (d SignIn) AskCode(ctx context.Context, addr string) error {
	sealed, err := d.Config.Keys.Seal(addressPurpose, addr)
	if err != nil {
		return err
	}
	return d.DB.Enqueue(ctx, jobs.SignInCode{Address: sealed})
}

// Work mails the code that AskCode asked for.
func (d SignIn) Work(ctx context.Context, job jobs.SignInCode) error {
	var addr string
	if err := d.Config.Keys.Open(addressPurpose, job.Address, &addr); err != nil {
		return err
	}
	spaces, err := store.Result(ctx, d.DB, func(tx *store.Tx) ([]access.Space, error) { return lockSpacesOf(ctx, tx, addr) })
	if err != nil {
		return err
	}
	return d.Codes.MailSignIn(ctx, addr, spaces)
}

// SpaceChoice is a space that a human may enter, and the ticket to it.
type SpaceChoice struct {
	Space   access.Space
	Inboxes []access.Inbox // which tell it from another of the same name
	Ticket  string
}

// Redeem spends a code, and returns a choice for each of the human's spaces. Any failure of the code gives none.
func (d SignIn) Redeem(ctx context.Context, addr, code string) ([]SpaceChoice, error) {
	return store.Result(ctx, d.DB, func(tx *store.Tx) ([]SpaceChoice, error) {
		if right, err := d.Codes.RedeemSignIn(ctx, tx, addr, code); err != nil || !right {
			return nil, err
		}
		spaces, err := lockSpacesOf(ctx, tx, addr)
		if err != nil {
			return nil, err
		}
		choices := make([]SpaceChoice, len(spaces))
		for i, s := range spaces {
			boxes, err := s.Inboxes(ctx, tx.Session)
			if err != nil {
				return nil, err
			}
			choices[i] = SpaceChoice{Space: s, Inboxes: access.Live(boxes)}
			if choices[i].Ticket, err = access.IssueTicket(ctx, tx, s); err != nil {
				return nil, err
			}
		}
		return choices, nil
	})
}

// lockSpacesOf returns the spaces that a human has vouched for, which stay theirs until tx ends.
func lockSpacesOf(ctx context.Context, tx *store.Tx, human string) ([]access.Space, error) {
	ids, err := tx.SignInSpaces(ctx, human)
	if err != nil {
		return nil, err
	}
	var spaces []access.Space
	for _, spaceID := range ids {
		s, err := access.LockSpace(ctx, tx, spaceID)
		if access.IgnoreNotFound(err) != nil {
			return nil, err
		}
		if err == nil && s.HumanEmail == human {
			spaces = append(spaces, s)
		}
	}
	return spaces, nil
}

// Enter spends a ticket and returns the secret of a new session, or not_found.
func (d SignIn) Enter(ctx context.Context, ticket string) (string, error) {
	return store.Result(ctx, d.DB, func(tx *store.Tx) (string, error) {
		human, token, err := access.OpenSession(ctx, tx, ticket)
		if err == nil {
			journal.Record(tx, human.Space, human.Actor(), journal.Entry{Kind: journal.SessionOpened})
		}
		return token, err
	})
}

// Prune forgets what has run out.
func (d SignIn) Prune(ctx context.Context) error {
	q := d.DB.Session
	return errors.Join(access.Prune(ctx, q), pruneSignInCodes(ctx, q), pruneReminders(ctx, q))
}
