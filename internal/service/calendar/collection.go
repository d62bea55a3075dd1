package calendar

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/ical"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// The limits of one object, and of one collection.
const (
	MaxObjectSize = 2 << 20 // bytes: room for a card's photograph
	MaxUID        = 1000    // bytes, which an index entry can hold
	MaxItems      = 200_000
	MaxBytes      = 1 << 30
)

const (
	memory = 2 * MaxItems  // changes for which a tombstone is kept: enough to empty a collection and fill it again
	brief  = 7 * clock.Day // the longest span of an event that is found by its start
)

// Why a write is turned down. None of them has written anything.
var (
	ErrInvalid  = errors.New("it cannot be stored")
	ErrTooLarge = fmt.Errorf("an object takes %d bytes at most", MaxObjectSize)
	ErrFull     = fmt.Errorf("a collection holds %d objects and %d bytes at most", MaxItems, MaxBytes)
)

// UIDTakenError turns down a second object with one UID.
type UIDTakenError struct{ By string }

func (UIDTakenError) Error() string { return "another object has that UID" }

// CollectionKind tells an inbox's two collections apart.
type CollectionKind string

// The kinds.
const (
	Events CollectionKind = "calendar"
	Cards  CollectionKind = "contacts"
)

// Collection is an inbox's calendar, or its address book.
type Collection struct {
	Box  access.Inbox
	Kind CollectionKind
}

// Object is an event, a to-do or a card. Listings leave its Content out.
type Object struct {
	db.DavObject
	Content []byte
}

// Exists is false for a tombstone, and for a name that is free.
func (o Object) Exists() bool { return o.Etag != "" }

// State returns the collection's counters and properties.
func (c Collection) State(ctx context.Context, q store.Session) (db.DavCollection, error) {
	state, err := q.DavCollectionGet(ctx, db.DavCollectionGetParams{InboxID: c.Box.ID, Kind: string(c.Kind)})
	if store.Missing(err) {
		return db.DavCollection{InboxID: c.Box.ID, Kind: string(c.Kind), Properties: []byte("{}")}, nil
	}
	return state, err
}

// SetProperties sets some of the collection's properties. An empty value removes one.
func (c Collection) SetProperties(ctx context.Context, tx *store.Tx, changed map[string]string) error {
	state, err := c.State(ctx, tx.Session)
	if err != nil {
		return err
	}
	var properties map[string]string
	if err := json.Unmarshal(state.Properties, &properties); err != nil {
		return err
	}
	for name, value := range changed {
		if properties[name] = value; value == "" {
			delete(properties, name)
		}
	}
	if state.Properties, err = json.Marshal(properties); err != nil {
		return err
	}
	return tx.DavCollectionSave(ctx, db.DavCollectionSaveParams(state))
}

// Get returns the object of a name, with its content, or a blank one of that name.
func (c Collection) Get(ctx context.Context, q store.Session, name string) (Object, error) {
	found, err := c.whole(ctx, q, []string{name})
	if len(found) == 0 {
		return Object{DavObject: db.DavObject{Name: name}}, err
	}
	return found[0], err
}

// Find returns the object of a UID, with its content, or a blank one under a new name.
func (c Collection) Find(ctx context.Context, q store.Session, uid string) (Object, error) {
	name, err := c.nameOf(ctx, q, uid)
	if name == "" {
		return Object{DavObject: db.DavObject{Name: secret.Random() + ".ics"}}, err
	}
	return c.Get(ctx, q, name)
}

func (c Collection) nameOf(ctx context.Context, q store.Session, uid string) (string, error) {
	name, err := q.DavObjectFindName(ctx, db.DavObjectFindNameParams{InboxID: c.Box.ID, Kind: string(c.Kind), UID: uid})
	return name, store.IgnoreMissing(err)
}

// Put gives new content to an object that Get or Find has returned in tx.
func (c Collection) Put(ctx context.Context, tx *store.Tx, before Object, content []byte) (Object, error) {
	if len(content) > MaxObjectSize {
		return before, ErrTooLarge
	}
	sum := sha256.Sum256(content)
	after := Object{db.DavObject{
		Name: before.Name, Etag: hex.EncodeToString(sum[:16]), Size: len(content), InvitedIn: before.InvitedIn, Proven: before.Proven,
	}, content}
	if err := c.index(&after); err != nil {
		return before, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	if after.UID != before.UID {
		if holder, err := c.nameOf(ctx, tx.Session, after.UID); err != nil || holder != "" {
			return before, cmp.Or[error](err, UIDTakenError{holder})
		}
	}
	if err := c.record(ctx, tx, before, &after); err != nil {
		return before, err
	}
	return after, tx.DavContentSave(ctx, db.DavContentSaveParams{InboxID: c.Box.ID, Kind: string(c.Kind), Name: after.Name, Content: content})
}

// Delete leaves a tombstone in the place of an object that Get has returned in tx.
func (c Collection) Delete(ctx context.Context, tx *store.Tx, o Object) error {
	tombstone := Object{DavObject: db.DavObject{Name: o.Name}}
	if err := c.record(ctx, tx, o, &tombstone); err != nil {
		return err
	}
	return errors.Join(
		tx.DavContentDelete(ctx, db.DavContentDeleteParams{InboxID: c.Box.ID, Kind: string(c.Kind), Name: o.Name}),
		tx.DavTombstonesForget(ctx, db.DavTombstonesForgetParams{InboxID: c.Box.ID, Kind: string(c.Kind), UpTo: tombstone.Change - memory}),
	)
}

// record counts one change, and stores its row.
func (c Collection) record(ctx context.Context, tx *store.Tx, before Object, after *Object) error {
	state, err := c.State(ctx, tx.Session)
	if err != nil {
		return err
	}
	if before.Exists() {
		state.Items--
	}
	if after.Exists() {
		state.Items++
	}
	if state.Bytes += int64(after.Size - before.Size); state.Items > MaxItems || state.Bytes > MaxBytes {
		return ErrFull
	}
	state.Changes++
	after.InboxID, after.Kind, after.Change, after.ModifiedAt = state.InboxID, state.Kind, state.Changes, tx.Now()
	return errors.Join(tx.DavCollectionSave(ctx, db.DavCollectionSaveParams(state)), tx.DavObjectSave(ctx, db.DavObjectSaveParams(after.DavObject)))
}

// index reads from an object's content what it is found by.
func (c Collection) index(o *Object) error {
	read := c.indexCalendar
	if c.Kind == Cards {
		read = indexCard
	}
	err := read(o)
	if len(o.UID) > MaxUID || strings.ContainsRune(o.UID, 0) {
		return fmt.Errorf("a UID is text of %d bytes at most", MaxUID)
	}
	return err
}

// indexCard asks for no UID, which many programs leave out.
func indexCard(o *Object) error {
	card, err := ical.Parse(o.Content)
	if err != nil || card.Name != "VCARD" {
		return cmp.Or(err, errors.New("it is not a vCard"))
	}
	o.UID = strings.TrimSpace(card.Get("UID").Text())
	return nil
}

func (c Collection) indexCalendar(o *Object) error {
	cal, err := ical.Read(o.Content, c.Box.Space.Zone())
	if err != nil || !cal.Dated() {
		return cmp.Or(err, errors.New("an event has no DTSTART that can be read"))
	}
	o.UID = cal.UID
	if events := cal.Events(); len(events) > 0 {
		from, to := cal.Span()
		o.StartsAt, o.EndsAt, o.Lasting = &from, &to, to.Sub(from) > brief
		o.Awaiting = slices.ContainsFunc(events, func(event *ical.Component) bool { return ical.Awaits(event, c.Box.Owns) })
	}
	return nil
}
