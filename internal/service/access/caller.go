// Package access knows who is calling and what they may reach. It owns the keys, and hands out the typed
// handles that every operation on a space or an inbox requires.
package access

import (
	"context"
	"net/netip"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
)

// Caller is whoever makes a call. Without a key, only Language and Addr are set.
type Caller struct {
	Space    Space
	Key      db.Key
	Operator bool // the command line of the server's operator, which no managed setting is closed to
	Language text.Language
	Addr     netip.Addr
}

// Actor is who did something, as the journal records it.
type Actor struct {
	Kind api.ActorKind
	Name string
	ID   id.Key
}

// Server is the actor of what Facteur does by itself.
func Server() Actor { return Actor{Kind: api.ActorKindService, Name: "Facteur"} }

// AsOperator returns the operator as a caller in a space, with every permission.
func AsOperator(space Space) *Caller {
	return &Caller{Space: space, Key: db.Key{Name: "operator", Permissions: HumanPermissions()}, Operator: true, Language: text.English}
}

type callerKey struct{}

// WithCaller returns a context that carries the caller.
func WithCaller(ctx context.Context, caller *Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// From returns the caller. Inside a tool there always is one.
func From(ctx context.Context) *Caller {
	caller, _ := ctx.Value(callerKey{}).(*Caller)
	return caller
}

// Anonymous reports whether the call came without a key.
func (c *Caller) Anonymous() bool { return c.Space.ID.IsZero() }

// Has reports whether the caller has a permission.
func (c *Caller) Has(permission api.Permission) bool {
	return slices.Contains(c.Key.Permissions, permission)
}

// Reaches reports whether an inbox of the caller's space is within its key's scope.
func (c *Caller) Reaches(inbox id.Inbox) bool {
	return !c.Restricted() || slices.Contains(c.Key.InboxIDs, inbox)
}

// Restricted reports whether the key is limited to some inboxes.
func (c *Caller) Restricted() bool { return c.Key.InboxIDs != nil }

// Actor returns the caller as the journal records it.
func (c *Caller) Actor() Actor {
	actor := Actor{Kind: api.ActorKindAgent, Name: c.Key.Name, ID: c.Key.ID}
	if c.Has(api.PermissionApprove) {
		actor.Kind = api.ActorKindHuman
	}
	return actor
}

// CallingKey describes the caller's key in a result.
func (c *Caller) CallingKey() api.CallingKey {
	return api.CallingKey{Name: c.Key.Name, Permissions: c.Key.Permissions}
}

// Say words a catalogue entry in the caller's language.
func (c *Caller) Say(key string, facts ...any) string { return text.Say(c.Language, key, facts...) }

// WholeSpaceOnly is the refusal of an act on the whole space to a key that is limited to some inboxes.
func WholeSpaceOnly() error { return refusal.New(tools.Forbidden).Worded("restricted") }

// NoteReading remembers that the caller has been shown a message with these warnings, if they suggest that it was
// written to mislead.
func (c *Caller) NoteReading(ctx context.Context, q store.Session, warnings []api.Warning) error {
	if !slices.Contains(warnings, api.WarningHiddenContent) && !slices.Contains(warnings, api.WarningDMARCFailed) {
		return nil
	}
	c.Key.ReadFlaggedAt = new(q.Now())
	return q.KeyMarkMisled(ctx, db.KeyMarkMisledParams{ID: c.Key.ID, Now: *c.Key.ReadFlaggedAt})
}
