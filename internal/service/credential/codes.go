package credential

import (
	"cmp"
	"context"
	"crypto/hmac"
	"errors"
	"log/slog"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/notice"
)

const (
	digits   = 6
	maxTries = 10
	maxCodes = 5
	cooldown = time.Minute
)

// CodePurpose is what a code allows.
type CodePurpose struct {
	Name string
	Tool string // the one that sends a new code, for hints
	Life time.Duration
	Span time.Duration // over which maxCodes counts
}

// The purposes.
var (
	ToVerify = CodePurpose{Name: "verify", Tool: "attach_human", Life: clock.Day, Span: 365 * clock.Day} // longer than an unverified space lives
	ToClose  = CodePurpose{Name: "close", Tool: "close_space", Life: 15 * time.Minute, Span: clock.Day}
)

// Codes issues and checks codes.
type Codes struct {
	DB     *store.DB
	Config *config.Config
	Mailer notice.Mailer
	Log    *slog.Logger
}

// PendingCode is a code that has been counted but not yet mailed.
type PendingCode struct {
	ExpiresAt time.Time
	id        int64
	code      string
	purpose   CodePurpose
	space     access.Space
}

// Reserve draws a code if the limits allow one. space is locked.
func (c Codes) Reserve(ctx context.Context, tx *store.Tx, space access.Space, p CodePurpose) (PendingCode, error) {
	now := tx.Now()
	sent, err := tx.CodeTimes(ctx, db.CodeTimesParams{SpaceID: space.ID, Purpose: p.Name, Since: now.Add(-p.Span)})
	if err != nil {
		return PendingCode{}, err
	}
	if len(sent) >= maxCodes {
		return PendingCode{}, p.refuse(tools.CodeLimit).After(min(sent[0].Add(p.Span).Sub(now), clock.Day))
	}
	if len(sent) > 0 {
		if wait := sent[len(sent)-1].Add(cooldown).Sub(now); wait > 0 {
			return PendingCode{}, p.refuse(tools.CodeTooSoon).After(wait)
		}
	}
	pending := PendingCode{ExpiresAt: now.Add(p.Life), code: secret.Digits(digits), purpose: p, space: space}
	pending.id, err = tx.CodeInsert(ctx, db.CodeInsertParams{
		SpaceID: space.ID, Purpose: p.Name, Hash: c.hash(space, p, pending.code), CreatedAt: now, ExpiresAt: pending.ExpiresAt,
	})
	return pending, err
}

// Send mails a reserved code, then calls finish with the space locked. If the mail left, the code replaces any
// earlier one in that same transaction. If not, it is as if it had never been drawn, and the error is code_not_sent.
func (c Codes) Send(ctx context.Context, p PendingCode, to string, finish func(tx *store.Tx, space access.Space, sent bool) error) error {
	ctx = context.WithoutCancel(ctx) // a caller who hangs up must not leave the human with a dead code
	failure := c.Mailer.SendCode(ctx, p.space, to, p.purpose.Name+"_code", p.code)
	err := c.DB.InTx(ctx, func(tx *store.Tx) error {
		space, err := access.LockSpace(ctx, tx, p.space.ID)
		if err != nil {
			return err
		}
		if failure != nil {
			return errors.Join(tx.CodeDelete(ctx, p.id), finish(tx, space, false))
		}
		if err := tx.CodeVoid(ctx, db.CodeVoidParams{SpaceID: space.ID, Purpose: p.purpose.Name, ExceptID: p.id}); err != nil {
			return err
		}
		if live, err := tx.CodeActivate(ctx, p.id); err != nil || live == 0 { // voided while on its way
			return cmp.Or(err, error(p.purpose.refuse(tools.CodeNotSent)))
		}
		return finish(tx, space, true)
	})
	if err == nil && failure != nil {
		c.Log.WarnContext(ctx, "a code could not be mailed", "space", p.space.ID, "error", failure)
		return p.purpose.refuse(tools.CodeNotSent)
	}
	return err
}

// Redeem checks a code and, if it is right, spends it and calls granted with the space locked. A wrong try is
// counted although the call fails.
func (c Codes) Redeem(ctx context.Context, spaceID id.Space, p CodePurpose, code string, granted func(*store.Tx, access.Space) error) error {
	var wrong error
	err := c.DB.InTx(ctx, func(tx *store.Tx) error {
		space, err := access.LockSpace(ctx, tx, spaceID)
		if err != nil {
			return err
		}
		live, err := tx.CodeLive(ctx, db.CodeLiveParams{SpaceID: spaceID, Purpose: p.Name})
		switch {
		case store.Missing(err):
			return p.refuse(tools.NoPendingCode)
		case err != nil:
			return err
		case live.Tries >= maxTries:
			return p.refuse(tools.TooManyAttempts).After(cooldown)
		case !tx.Now().Before(live.ExpiresAt):
			return p.refuse(tools.CodeExpired)
		case !hmac.Equal(live.Hash, c.hash(space, p, code)):
			wrong = refusal.New(tools.InvalidCode, "tries", live.Tries+1, "max", maxTries)
			return tx.CodeCountTry(ctx, live.ID)
		}
		if err := VoidCode(ctx, tx, space, p); err != nil {
			return err
		}
		return granted(tx, space)
	})
	return cmp.Or(err, wrong)
}

// VoidCode ends any code that a space has for a purpose.
func VoidCode(ctx context.Context, tx *store.Tx, space access.Space, p CodePurpose) error {
	return tx.CodeVoid(ctx, db.CodeVoidParams{SpaceID: space.ID, Purpose: p.Name})
}

// The hash is keyed: six digits would not survive a plain one.
func (c Codes) hash(space access.Space, p CodePurpose, code string) []byte {
	return c.Config.Keys.MAC("code "+p.Name, space.ID.String()+code)
}

func (p CodePurpose) refuse(code tools.Code) *refusal.Error {
	return refusal.New(code, "tool", p.Tool, "purpose", p.Name)
}
