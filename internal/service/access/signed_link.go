package access

import (
	"context"
	"encoding/binary"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// SignedLinks are a kind of link that is stored nowhere. One acts as the key that asked for it, and dies when that key
// is revoked or rotated.
type SignedLinks struct {
	Keys    *secret.Keyring
	Purpose string
	Needs   api.Permission
}

const signedLinkLife = time.Hour

type signedLink struct {
	Space, Key, Subject [16]byte
	KeyMark             [8]byte
	Expires             int64
}

// Sign returns the token of a link about a subject, and when it runs out.
func (s SignedLinks) Sign(caller *Caller, subject [16]byte, now time.Time) (token string, expires time.Time) {
	expires = now.Add(signedLinkLife)
	link := signedLink{caller.Space.ID, caller.Key.ID, subject, s.keyMark(caller), expires.Unix()}
	payload, _ := binary.Append(nil, binary.BigEndian, link) // its size is fixed
	return s.Keys.Sign(s.Purpose, payload), expires
}

// Open returns whom a link acts as, and its subject. One that is not ours, or is dead, is not found.
func (s SignedLinks) Open(ctx context.Context, q store.Session, token string) (*Caller, [16]byte, error) {
	var link signedLink
	payload, signed := s.Keys.Verify(s.Purpose, token)
	if _, err := binary.Decode(payload, binary.BigEndian, &link); err != nil || !signed || q.Now().Unix() > link.Expires {
		return nil, link.Subject, NotFound()
	}
	caller, err := Reopen(ctx, q, link.Space, link.Key)
	if refusal.Is(err, tools.Unauthorized) || err == nil && (s.keyMark(caller) != link.KeyMark || !caller.Has(s.Needs) || caller.Restricted()) {
		return nil, link.Subject, NotFound()
	}
	return caller, link.Subject, err
}

// keyMark changes with an API key's secret. A connection's token changes by itself, and stays the same access.
func (s SignedLinks) keyMark(caller *Caller) (mark [8]byte) {
	if caller.Key.Kind == api.KeyKindKey {
		copy(mark[:], s.Keys.MAC("link key", string(caller.Key.Hash)))
	}
	return mark
}
