package credential

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

const (
	lastUsePrecision = time.Minute
	freeFailures     = 10 // a minute, from one network address
	failureDelay     = 2 * time.Second
)

// ErrBadLogin is the one answer to a wrong name, a wrong password, and a password of another kind.
var ErrBadLogin = errors.New("wrong address or app password")

// AppPasswordTopic is signalled when one of an inbox's passwords has been revoked.
func AppPasswordTopic(inbox id.Inbox) string { return "revoked:" + inbox.String() }

// Device is a login that has succeeded.
type Device struct {
	Box   access.Inbox
	Label string
	hash  []byte
}

// Actor returns the device as the journal records it.
func (d Device) Actor() access.Actor { return access.Actor{Kind: api.ActorKindHuman, Name: d.Label} }

// Logins checks app passwords. It caches nothing, so a revocation holds at once on every node.
type Logins struct {
	db       *store.DB
	failures *limit.Limiter
}

// NewLogins returns a Logins.
func NewLogins(database *store.DB) *Logins {
	return &Logins{database, limit.NewLimiter(database, limit.Requests{Act: "fail to log in", PerMinute: freeFailures, Lease: 1})}
}

// Login returns the inbox that a password opens for one kind of access, or ErrRefused. An address that keeps failing
// is answered slowly; a right password never is, so nobody can lock a device out.
func (l *Logins) Login(ctx context.Context, from netip.Addr, username, password string, kind api.DeviceAccess) (Device, error) {
	device, err := l.find(ctx, username, hashOf(password), kind)
	if !errors.Is(err, ErrBadLogin) {
		return device, err
	}
	if l.failures.Take(from) > 0 {
		clock.Sleep(ctx, failureDelay)
	}
	return Device{}, ErrBadLogin
}

// Recheck returns ErrRefused once a device's password has been revoked, for a connection that outlives its login.
// It counts as a use.
func (l *Logins) Recheck(ctx context.Context, d Device) error {
	row, err := l.db.AppPasswordFind(ctx, d.hash)
	if err != nil {
		return cmp.Or(store.IgnoreMissing(err), ErrBadLogin)
	}
	return l.touch(ctx, row)
}

func (l *Logins) touch(ctx context.Context, row db.AppPassword) error {
	now := l.db.Now()
	if now.Sub(opt.Value(row.LastUsedAt)) < lastUsePrecision {
		return nil
	}
	return l.db.AppPasswordTouch(ctx, db.AppPasswordTouchParams{Hash: row.Hash, Now: now})
}

func (l *Logins) find(ctx context.Context, username string, hash []byte, kind api.DeviceAccess) (Device, error) {
	row, err := l.db.AppPasswordFind(ctx, hash)
	if err != nil || row.Access != kind {
		return Device{}, cmp.Or(store.IgnoreMissing(err), ErrBadLogin)
	}
	box, err := access.OpenInbox(ctx, l.db.Session, row.InboxID)
	if err != nil {
		return Device{}, cmp.Or(access.IgnoreNotFound(err), ErrBadLogin)
	}
	if !strings.EqualFold(strings.TrimSpace(username), box.Address) {
		return Device{}, ErrBadLogin
	}
	return Device{Box: box, Label: row.Label, hash: hash}, l.touch(ctx, row)
}

// RevokeAppPasswords ends a locked inbox's passwords.
func RevokeAppPasswords(ctx context.Context, tx *store.Tx, box access.Inbox) error {
	tx.Signal(AppPasswordTopic(box.ID))
	return tx.AppPasswordDeleteByInbox(ctx, box.ID)
}

// newPassword has 120 random bits, in groups that a person can type on a phone.
func newPassword() string {
	var groups []string
	for group := range slices.Chunk([]byte(secret.Random()[:24]), 4) {
		groups = append(groups, string(group))
	}
	return strings.Join(groups, "-")
}

// hashOf ignores what typing adds or drops: dashes, spaces and capitals.
func hashOf(typed string) []byte {
	return secret.Hash(strings.ToLower(strings.NewReplacer("-", "", " ", "").Replace(typed)))
}
