package credential

import (
	"context"
	"crypto/hmac"
	"encoding/hex"
	"errors"
	"regexp"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// Anyone can ask for a sign-in code and try it, so no limit here may leave the human without one:
//   - a new code ends no earlier one, and each works in any browser, so when no more are sent the human holds some;
//   - an address that is guessed at or pestered gets long codes, which cannot be guessed, so wrong tries need not end them.
//
// That leaves a stranger fewer than 60 chances in a million a month.
const (
	maxUsable  = 3
	maxGuesses = 3 * maxTries // over guessSpan
	guessSpan  = 30 * clock.Day
	maxIgnored = 6 // codes that were never used, in a day

	shortLife = 15 * time.Minute
	longLife  = time.Hour
	longHalf  = 8 // digits
)

var notDigit = regexp.MustCompile(`\D`)

// signInCodes are those of one address, oldest first.
type signInCodes []db.SigninCode

// MailSignIn draws a code for an address if the limits allow one, and mails it in the name of the first of its
// spaces. An address without a space gets no mail, but the same code and limits.
func (c Codes) MailSignIn(ctx context.Context, addr string, spaces []access.Space) error {
	var code, topic string
	drawn, err := store.Result(ctx, c.DB, func(tx *store.Tx) (int64, error) {
		earlier, err := c.lockSignIn(ctx, tx, addr)
		now := tx.Now()
		if err != nil || !earlier.allowAnother(now) {
			return 0, err
		}
		row := db.SignInCodeInsertParams{Address: c.signInSubject(addr), Long: earlier.besieged(now), CreatedAt: now}
		code, topic, row.ExpiresAt = secret.Digits(digits), "signin_code", now.Add(shortLife)
		if row.Long {
			code, topic, row.ExpiresAt = secret.Digits(longHalf)+" "+secret.Digits(longHalf), "signin_long_code", now.Add(longLife)
		}
		row.Hash = c.signInHash(addr, code)
		return tx.SignInCodeInsert(ctx, row)
	})
	if err != nil || drawn == 0 || len(spaces) == 0 {
		return err
	}
	if err := c.Mailer.SendCode(ctx, spaces[0], addr, topic, code); err != nil {
		return errors.Join(err, c.DB.SignInCodeSpend(context.WithoutCancel(ctx), []int64{drawn})) // or it would delay the next
	}
	return nil
}

// RedeemSignIn reports whether a code is one of an address's, and if so spends them all. If not, it counts a try
// against each, which holds once tx commits.
func (c Codes) RedeemSignIn(ctx context.Context, tx *store.Tx, addr, typed string) (bool, error) {
	codes, err := c.lockSignIn(ctx, tx, addr)
	if err != nil {
		return false, err
	}
	var ids []int64
	right, hash := false, c.signInHash(addr, typed)
	for _, code := range codes.usable(tx.Now()) {
		ids, right = append(ids, code.ID), right || hmac.Equal(code.Hash, hash)
	}
	if right {
		return true, tx.SignInCodeSpend(ctx, ids)
	}
	return false, tx.SignInCodeCountTry(ctx, ids)
}

// pruneSignInCodes forgets the codes that no limit counts any more.
func pruneSignInCodes(ctx context.Context, q store.Session) error {
	return q.SignInCodePrune(ctx, db.SignInCodePruneParams{Before: q.Now().Add(-clock.Day), TriedBefore: q.Now().Add(-guessSpan)})
}

func (c Codes) lockSignIn(ctx context.Context, tx *store.Tx, addr string) (signInCodes, error) {
	subject := c.signInSubject(addr)
	if err := tx.NameLock(ctx, hex.EncodeToString(subject)); err != nil {
		return nil, err
	}
	return tx.SignInCodeList(ctx, subject)
}

func (c Codes) signInSubject(addr string) []byte { return c.Config.Keys.MAC("sign-in address", addr) }

func (c Codes) signInHash(addr, code string) []byte {
	return c.Config.Keys.MAC("sign-in code", addr+" "+notDigit.ReplaceAllString(code, ""))
}

func (codes signInCodes) usable(now time.Time) signInCodes {
	return slices.DeleteFunc(slices.Clone(codes), func(code db.SigninCode) bool {
		return code.Spent || code.Tries >= maxTries || !now.Before(code.ExpiresAt)
	})
}

func (codes signInCodes) allowAnother(now time.Time) bool {
	tooSoon := slices.ContainsFunc(codes, func(code db.SigninCode) bool { return !code.Spent && now.Sub(code.CreatedAt) < cooldown })
	return !tooSoon && len(codes.usable(now)) < maxUsable
}

func (codes signInCodes) besieged(now time.Time) bool {
	var guesses, ignored int
	for _, code := range codes {
		guesses += code.Tries
		if !code.Spent && now.Sub(code.CreatedAt) < clock.Day {
			ignored++
		}
	}
	return guesses >= maxGuesses || ignored >= maxIgnored
}
