package access

import (
	"context"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// How a space came to be.
const (
	SignedUp   = "sign_up"
	SelfHosted = "self_hosted" // by `facteur admin init`: free of the shared domain's rules
	Managed    = "managed"     // by the operator, who keeps its settings and closing
)

type spaceRow = db.Space

// Space is a space that its holder may act in. Only this package makes one.
type Space struct {
	spaceRow
}

// OpenSpace returns a space on the server's own authority.
func OpenSpace(ctx context.Context, q store.Session, space id.Space) (Space, error) {
	row, err := q.SpaceGet(ctx, space)
	return Space{row}, OrNotFound(err)
}

// LockSpace returns a space as it is now, and keeps others from changing it until tx ends. It comes before any
// lock on an inbox.
func LockSpace(ctx context.Context, tx *store.Tx, space id.Space) (Space, error) {
	row, err := tx.SpaceLock(ctx, space)
	return Space{row}, OrNotFound(err)
}

// Row returns the space as it is stored.
func (s Space) Row() db.Space { return s.spaceRow }

// Verified reports whether a human has vouched for the space.
func (s Space) Verified() bool { return s.VerifiedAt != nil }

// IsHuman reports whether an address reaches the space's human.
func (s Space) IsHuman(addr string) bool {
	return s.HumanEmail != "" && address.Untagged(addr) == address.Untagged(s.HumanEmail)
}

// IsColleague reports whether the human has listed an address, or its very domain.
func (s Space) IsColleague(addr string) bool {
	return slices.ContainsFunc(s.Colleagues, func(listed string) bool {
		return listed == address.Domain(addr) || listed == addr || listed == address.Untagged(addr)
	})
}

// IsInsider reports whether an address is the human's or a colleague's.
func (s Space) IsInsider(addr string) bool { return s.IsHuman(addr) || s.IsColleague(addr) }

// MaskedHuman returns the human's address as results show it, or nil.
func (s Space) MaskedHuman() *string {
	if s.HumanEmail == "" {
		return nil
	}
	return new(address.Mask(s.HumanEmail))
}

// Zone returns the space's time zone.
func (s Space) Zone() *time.Location {
	zone, err := clock.Zone(s.Timezone)
	if err != nil { // it was checked when set, and the binary carries the zones
		return time.UTC
	}
	return zone
}

// Instant returns a time as the space's results show it.
func (s Space) Instant(t time.Time) clock.Instant { return clock.Instant(t.In(s.Zone())) }

// InstantOrNil is Instant for a time that may be absent.
func (s Space) InstantOrNil(t *time.Time) *clock.Instant {
	if t == nil || t.IsZero() {
		return nil
	}
	return new(s.Instant(*t))
}

// ReadTime reads an optional argument that is an ISO 8601 time, by default in the space's zone.
func (s Space) ReadTime(param string, typed *string) (*time.Time, error) {
	if typed == nil {
		return nil, nil
	}
	t, err := clock.Parse(*typed, s.Zone())
	if err != nil {
		return nil, refusal.Invalid(param, "time")
	}
	return &t, nil
}
