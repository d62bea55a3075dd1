package erasure

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/credential"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/notice"
	"github.com/facteur-mail/facteur/internal/service/space"
)

// Grace is the time between a confirmed closing and the erasure.
const Grace = 48 * time.Hour

// CloseSpace implements close_space.
func (t Tools) CloseSpace(ctx context.Context, req api.CloseSpaceRequestObject) (api.CloseSpaceResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	if opt.Value(args.Cancel) && args.ConfirmationCode != nil {
		return nil, refusal.Invalid("cancel", "exclusive", "other", "confirmation_code")
	}
	if err := space.Unmanaged(caller); err != nil {
		return nil, err
	}
	if caller.Space.HumanEmail == "" {
		return nil, refusal.New(tools.NoHuman)
	}
	var (
		result api.CloseSpaceResult
		err    error
	)
	switch {
	case opt.Value(args.Cancel):
		result.Cancelled, err = t.Cancel(ctx, caller)
	case args.ConfirmationCode != nil:
		code := strings.NewReplacer(" ", "", "-", "").Replace(*args.ConfirmationCode)
		err = t.confirm(ctx, caller, code)
	case caller.Space.ClosesAt == nil: // once it is confirmed, asking again only tells when
		result.ExpiresAt, err = t.sendCode(ctx, caller)
		result.CodeSent = true
	}
	if err == nil {
		err = t.describe(ctx, caller.Space.ID, &result)
	}
	return api.CloseSpace200JSONResponse(result), err
}

var errRightCode = errors.New("the code is right, and not yet spent")

// confirm stops the charge only for the right code, and spends the code only once the charge is stopped.
func (t Tools) confirm(ctx context.Context, caller *access.Caller, code string) error {
	redeem := func(granted func(*store.Tx, access.Space) error) error {
		return t.Codes.Redeem(ctx, caller.Space.ID, credential.ToClose, code, granted)
	}
	if err := redeem(func(*store.Tx, access.Space) error { return errRightCode }); !errors.Is(err, errRightCode) {
		return err
	}
	return t.Billing.WhileStopped(ctx, caller.Space.ID, func() error {
		return redeem(func(tx *store.Tx, s access.Space) error { return Schedule(ctx, tx, s, caller.Actor(), Grace) })
	})
}

func (t Tools) sendCode(ctx context.Context, caller *access.Caller) (*clock.Instant, error) {
	var human string
	pending, err := store.Result(ctx, t.DB, func(tx *store.Tx) (credential.PendingCode, error) {
		s, err := access.LockSpace(ctx, tx, caller.Space.ID)
		if err != nil {
			return credential.PendingCode{}, err
		}
		human = s.HumanEmail
		return t.Codes.Reserve(ctx, tx, s, credential.ToClose)
	})
	if err != nil {
		return nil, err
	}
	err = t.Codes.Send(ctx, pending, human, func(tx *store.Tx, s access.Space, sent bool) error {
		if sent {
			journal.Record(tx, s, caller.Actor(), journal.Entry{Kind: journal.ClosingRequested})
		}
		return nil
	})
	return new(caller.Space.Instant(pending.ExpiresAt)), err
}

// Schedule has a locked space erased after a delay, and tells its human.
func Schedule(ctx context.Context, tx *store.Tx, s access.Space, by access.Actor, delay time.Duration) error {
	s.ClosesAt = new(tx.Now().Add(delay))
	if err := space.Save(ctx, tx, s); err != nil {
		return err
	}
	at := s.Instant(*s.ClosesAt)
	journal.Record(tx, s, by, journal.Entry{Kind: journal.ClosingScheduled, Detail: at.String()})
	notice.Tell(tx, s, "closing", "at", at, "by", by.Name)
	return nil
}

// Cancel calls off the closing of the caller's space and voids any code. Either it comes before the erasure and the
// space is kept whole, or it comes after and is refused.
func (t Tools) Cancel(ctx context.Context, caller *access.Caller) (wasScheduled bool, err error) {
	return store.Result(ctx, t.DB, func(tx *store.Tx) (bool, error) {
		s, err := access.LockSpace(ctx, tx, caller.Space.ID)
		if err != nil {
			return false, err
		}
		if err := credential.VoidCode(ctx, tx, s, credential.ToClose); err != nil || s.ClosesAt == nil {
			return false, err
		}
		s.ClosesAt = nil
		journal.Record(tx, s, caller.Actor(), journal.Entry{Kind: journal.ClosingCancelled})
		if err := space.Save(ctx, tx, s); err != nil {
			return false, err
		}
		tx.Enqueue(jobs.Billing{SpaceID: s.ID}) // to restore the renewal; an outage there must not cost the space
		notice.Tell(tx, s, "closing_cancelled", "by", caller.Key.Name)
		return true, nil
	})
}

func (t Tools) describe(ctx context.Context, spaceID id.Space, result *api.CloseSpaceResult) error {
	s, err := access.OpenSpace(ctx, t.DB.Session, spaceID)
	if err != nil {
		return err
	}
	boxes, err := s.Inboxes(ctx, t.DB.Session)
	result.HumanEmail, result.Scheduled, result.ClosesAt = s.MaskedHuman(), s.ClosesAt != nil, s.InstantOrNil(s.ClosesAt)
	domains, domainsErr := t.DB.DomainList(ctx, s.ID)
	subscription, invoices, billingErr := t.Billing.Removes(ctx, s.ID)
	result.Removes = api.Removes{Inboxes: len(access.Live(boxes)), Domains: len(domains), Subscription: subscription, InvoicesKept: invoices}
	return errors.Join(err, domainsErr, billingErr)
}
