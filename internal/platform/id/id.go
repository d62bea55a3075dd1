// Package id holds the typed identifiers: a UUID in PostgreSQL, a prefix and 32 hex digits on the wire.
package id

import (
	"bytes"
	"encoding/hex"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
)

// The identifiers. Each is its own type, so that one cannot be passed for another.
//
//nolint:revive // their names say it all
type (
	Space      = ID[space]
	Key        = ID[key]
	Inbox      = ID[inbox]
	Thread     = ID[thread]
	Message    = ID[message]
	Attachment = ID[attachment]
	Domain     = ID[domain]
	Audience   = ID[audience]
	Campaign   = ID[campaign]
	Event      = ID[event]
)

// ID identifies one object of kind K. Its zero value is SQL's NULL.
type ID[K kind] [16]byte

// New returns an identifier that sorts after those this process made before.
func New[T ~[16]byte]() T { return T(uuid.Must(uuid.NewV7())) }

// IsZero reports whether the identifier is absent.
func (i ID[K]) IsZero() bool { return i == ID[K]{} }

// Compare orders identifiers as PostgreSQL does.
func (i ID[K]) Compare(other ID[K]) int { return bytes.Compare(i[:], other[:]) }

// OrNil returns nil for an absent identifier.
func (i ID[K]) OrNil() *ID[K] {
	if i.IsZero() {
		return nil
	}
	return &i
}

func (i ID[K]) String() string {
	text, _ := i.MarshalText()
	return string(text)
}

// MarshalText writes the wire form.
func (i ID[K]) MarshalText() ([]byte, error) {
	var k K
	return hex.AppendEncode(append(make([]byte, 0, len(k.prefix())+2*len(i)), k.prefix()...), i[:]), nil
}

// UnmarshalText reads the wire form.
func (i *ID[K]) UnmarshalText(text []byte) error {
	var k K
	digits, ok := bytes.CutPrefix(text, []byte(k.prefix()))
	if ok && len(digits) == hex.EncodedLen(len(i)) {
		if _, err := hex.Decode(i[:], digits); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%q is not %s followed by 32 hex digits", text, k.prefix())
}

// UUIDValue lets pgx write the identifier.
func (i ID[K]) UUIDValue() (pgtype.UUID, error) {
	return pgtype.UUID{Bytes: i, Valid: !i.IsZero()}, nil
}

// ScanUUID lets pgx read the identifier.
func (i *ID[K]) ScanUUID(v pgtype.UUID) error {
	*i = v.Bytes
	return nil
}

type kind interface{ prefix() string }

type (
	space      struct{}
	key        struct{}
	inbox      struct{}
	thread     struct{}
	message    struct{}
	attachment struct{}
	domain     struct{}
	audience   struct{}
	campaign   struct{}
	event      struct{}
)

func (space) prefix() string      { return "ten_" }
func (key) prefix() string        { return "key_" }
func (inbox) prefix() string      { return "inb_" }
func (thread) prefix() string     { return "thr_" }
func (message) prefix() string    { return "msg_" }
func (attachment) prefix() string { return "att_" }
func (domain) prefix() string     { return "dom_" }
func (audience) prefix() string   { return "aud_" }
func (campaign) prefix() string   { return "cmp_" }
func (event) prefix() string      { return "evt_" }
