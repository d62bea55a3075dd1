package account

import (
	"context"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/credential"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/space"
)

// AttachHuman implements attach_human.
func (t Tools) AttachHuman(ctx context.Context, req api.AttachHumanRequestObject) (api.AttachHumanResponseObject, error) {
	caller, human := access.From(ctx), string(req.Body.HumanEmail)
	replaces := func(s access.Space) bool { return s.HumanEmail != "" && s.HumanEmail != human }
	code, err := store.Result(ctx, t.DB, func(tx *store.Tx) (credential.PendingCode, error) {
		s, err := access.LockSpace(ctx, tx, caller.Space.ID)
		if err != nil {
			return credential.PendingCode{}, err
		}
		if err := t.admitHuman(ctx, tx, human); err != nil {
			return credential.PendingCode{}, err
		}
		if replaces(s) && s.HumanChanges >= maxHumanChanges {
			return credential.PendingCode{}, refusal.New(tools.HumanChangeLimit, "address", address.Mask(s.HumanEmail))
		}
		return t.reserveCode(ctx, tx, s, human)
	})
	if err != nil {
		return nil, err
	}

	result := api.AttachHuman200JSONResponse{HumanEmail: address.Mask(human), CodeSent: true, CodeExpiresAt: caller.Space.Instant(code.ExpiresAt)}
	err = t.Codes.Send(ctx, code, human, func(tx *store.Tx, s access.Space, sent bool) error {
		switch {
		case !sent || s.HumanEmail == human:
			return t.uncountUnsent(ctx, tx, human, sent)
		case s.Verified(): // by the earlier human's code, while this one was on its way
			return refusal.New(tools.AlreadyVerified)
		case replaces(s):
			result.Replaced = true
			s.HumanChanges++
		}
		s.HumanEmail = human
		journal.Record(tx, s, caller.Actor(), journal.Entry{Kind: journal.HumanChanged, Detail: result.HumanEmail})
		return space.Save(ctx, tx, s)
	})
	return result, err
}

// Verify implements verify.
func (t Tools) Verify(ctx context.Context, req api.VerifyRequestObject) (api.VerifyResponseObject, error) {
	caller := access.From(ctx)
	result := api.Verify200JSONResponse{SpaceID: caller.Space.ID, Verified: true, TrialLimits: space.TrialLimits(t.Config, caller.Space)}
	err := t.Codes.Redeem(ctx, caller.Space.ID, credential.ToVerify, req.Body.OtpCode, func(tx *store.Tx, s access.Space) error {
		if err := space.CheckHuman(ctx, tx, t.Config, s.HumanEmail); err != nil { // it may have become an inbox since
			return err
		}
		s.VerifiedAt = new(tx.Now())
		result.VerifiedAt = s.Instant(*s.VerifiedAt)
		journal.Record(tx, s, caller.Actor(), journal.Entry{Kind: journal.SpaceVerified})
		return space.Save(ctx, tx, s)
	})
	return result, err
}
