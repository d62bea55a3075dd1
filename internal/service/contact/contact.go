// Package contact owns a space's contacts and audiences, and imports files of them. Nothing here sends mail or lifts a block.
package contact

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
)

const (
	maxContacts      = 1_000_000
	longestFieldName = 80
)

// Tools are the tools of contacts and audiences.
type Tools struct {
	DB     *store.DB
	Config *config.Config
}

// Lock keeps others from changing a space's contacts and audiences until tx ends. It comes before any lock on an inbox.
func Lock(ctx context.Context, tx *store.Tx, space id.Space) error {
	return tx.NameLock(ctx, "contacts "+space.String())
}

// Scoped returns the caller, or the refusal code if its key is limited to some inboxes.
func Scoped(ctx context.Context, code tools.Code) (*access.Caller, error) {
	caller := access.From(ctx)
	if caller.Restricted() {
		return nil, refusal.New(code)
	}
	return caller, nil
}

// change runs work with the contacts of the caller's space locked.
func change[T any](ctx context.Context, database *store.DB, code tools.Code, work func(*store.Tx, *access.Caller) (T, error)) (T, error) {
	caller, err := Scoped(ctx, code)
	if err != nil {
		return *new(T), err
	}
	return store.Result(ctx, database, func(tx *store.Tx) (T, error) {
		if err := Lock(ctx, tx, caller.Space.ID); err != nil {
			return *new(T), err
		}
		return work(tx, caller)
	})
}

// ListContacts implements list_contacts.
func (t Tools) ListContacts(ctx context.Context, req api.ListContactsRequestObject) (api.ListContactsResponseObject, error) {
	args := req.Body
	caller, err := Scoped(ctx, tools.ContactScope)
	if err == nil && args.AudienceID != nil {
		_, err = OpenAudience(ctx, t.DB.Session, caller, *args.AudienceID)
	}
	if err != nil {
		return nil, err
	}
	found, err := t.DB.ContactList(ctx, db.ContactListParams{
		SpaceID: caller.Space.ID, Label: opt.Value(args.Label), AudienceID: opt.Value(args.AudienceID), Query: strings.TrimSpace(opt.Value(args.Query)),
		Subscription: string(opt.Value(args.Subscription)), Now: t.DB.Now(), Skip: opt.Value(args.Offset), PageSize: *args.Limit,
	})
	if err != nil {
		return nil, err
	}
	page := api.ListContacts200JSONResponse{Total: found.Total}
	if next := opt.Value(args.Offset) + *args.Limit; next < page.Total {
		page.NextOffset = &next
	}
	page.Items, err = views(ctx, t.DB.Session, caller.Space, found.Emails)
	return page, err
}

// GetContact implements get_contact.
func (t Tools) GetContact(ctx context.Context, req api.GetContactRequestObject) (api.GetContactResponseObject, error) {
	caller, err := Scoped(ctx, tools.ContactScope)
	if err != nil {
		return nil, err
	}
	found, err := view(ctx, t.DB.Session, caller.Space, string(req.Body.Email))
	return api.GetContact200JSONResponse{Contact: found}, err
}

// SaveContact implements save_contact.
func (t Tools) SaveContact(ctx context.Context, req api.SaveContactRequestObject) (api.SaveContactResponseObject, error) {
	args, email := req.Body, string(req.Body.Email)
	saved, err := change(ctx, t.DB, tools.ContactScope, func(tx *store.Tx, caller *access.Caller) (api.Contact, error) {
		if err := checkFields("fields", args.Fields); err != nil {
			return api.Contact{}, err
		}
		row := db.ContactSaveParams{SpaceID: caller.Space.ID, Email: email, Name: args.Name, Now: tx.Now()}
		if args.Labels != nil {
			row.Labels = opt.Distinct(*args.Labels)
		}
		var err error
		if args.Fields != nil {
			row.Fields, err = json.Marshal(*args.Fields)
		}
		if err := errors.Join(err, tx.ContactSave(ctx, row)); err != nil {
			return api.Contact{}, err
		}
		if err := checkRoom(ctx, tx, caller.Space); err != nil {
			return api.Contact{}, err
		}
		journal.Record(tx, caller.Space, caller.Actor(), journal.Entry{Kind: journal.ContactSaved, Contact: email})
		return view(ctx, tx.Session, caller.Space, email)
	})
	return api.SaveContact200JSONResponse{Contact: saved}, err
}

// SetContactAudiences implements set_contact_audiences.
func (t Tools) SetContactAudiences(ctx context.Context, req api.SetContactAudiencesRequestObject) (api.SetContactAudiencesResponseObject, error) {
	email := string(req.Body.Email)
	saved, err := change(ctx, t.DB, tools.ContactScope, func(tx *store.Tx, caller *access.Caller) (api.Contact, error) {
		if err := setAudiences(ctx, tx, caller, email, opt.Distinct(req.Body.AudienceIds)); err != nil {
			return api.Contact{}, err
		}
		journal.Record(tx, caller.Space, caller.Actor(), journal.Entry{Kind: journal.ContactSaved, Contact: email})
		return view(ctx, tx.Session, caller.Space, email)
	})
	return api.SetContactAudiences200JSONResponse{Contact: saved}, err
}

func setAudiences(ctx context.Context, tx *store.Tx, caller *access.Caller, email string, wanted []id.Audience) error {
	before, err := view(ctx, tx.Session, caller.Space, email)
	if err != nil {
		return err
	}
	for _, audience := range before.Audiences {
		if i := slices.Index(wanted, audience.ID); i >= 0 {
			wanted = slices.Delete(wanted, i, i+1)
		} else if _, err := removeMember(ctx, tx, audience.ID, email); err != nil {
			return err
		}
	}
	for _, audience := range wanted {
		if _, err := OpenAudience(ctx, tx.Session, caller, audience); err != nil {
			return err
		}
		err := tx.MemberCopyContact(ctx, db.MemberCopyContactParams{AudienceID: audience, SpaceID: caller.Space.ID, Email: email, Now: tx.Now()})
		if err := errors.Join(err, touch(ctx, tx, audience, 1)); err != nil {
			return err
		}
	}
	return nil
}

// Forget deletes a contact and its memberships, with the contacts locked.
func Forget(ctx context.Context, tx *store.Tx, caller *access.Caller, email string) error {
	if err := setAudiences(ctx, tx, caller, email, nil); err != nil {
		return err
	}
	return tx.ContactDelete(ctx, db.ContactDeleteParams{SpaceID: caller.Space.ID, Email: email})
}

func checkFields(param string, fields *api.Fields) error {
	for name := range opt.Value(fields) {
		if !ValidFieldName(name) {
			return refusal.Invalid(param, "field_name")
		}
	}
	return nil
}

// ValidFieldName reports whether a name can stand in a placeholder.
func ValidFieldName(name string) bool {
	breaks := func(r rune) bool { return r == '{' || r == '}' || unicode.IsControl(r) }
	return strings.TrimSpace(name) != "" && utf8.RuneCountInString(name) <= longestFieldName && !strings.ContainsFunc(name, breaks)
}

func checkRoom(ctx context.Context, tx *store.Tx, space access.Space) error {
	over, err := tx.ContactBeyond(ctx, db.ContactBeyondParams{SpaceID: space.ID, Most: maxContacts})
	if over {
		return refusal.New(tools.OutreachLimit, "limit", maxContacts)
	}
	return err
}
