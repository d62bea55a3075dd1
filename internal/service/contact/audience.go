package contact

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/cursor"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
)

// Source is where every audience, template and campaign comes from. The wire contract allows for other sources.
const Source = "facteur"

const (
	maxAudiences = 200
	membersPage  = 200
	importChunk  = 5000 // rows a statement
)

// OpenAudience returns one of the caller's audiences.
func OpenAudience(ctx context.Context, q store.Session, caller *access.Caller, audience id.Audience) (db.Audience, error) {
	if caller.Restricted() {
		return db.Audience{}, refusal.New(tools.AudienceScope)
	}
	row, err := q.AudienceGet(ctx, db.AudienceGetParams{ID: audience, SpaceID: caller.Space.ID})
	return row, access.OrNotFound(err)
}

// ListAudiences implements list_audiences.
func (t Tools) ListAudiences(ctx context.Context, _ api.ListAudiencesRequestObject) (api.ListAudiencesResponseObject, error) {
	caller, err := Scoped(ctx, tools.AudienceScope)
	if err != nil {
		return nil, err
	}
	rows, err := t.DB.AudienceList(ctx, caller.Space.ID)
	list := api.ListAudiences200JSONResponse{Items: make([]api.Audience, len(rows))}
	for i, row := range rows {
		list.Items[i] = audienceView(caller.Space, row)
	}
	return list, err
}

// GetAudience implements get_audience.
func (t Tools) GetAudience(ctx context.Context, req api.GetAudienceRequestObject) (api.GetAudienceResponseObject, error) {
	caller, offset := access.From(ctx), opt.Value(req.Body.Offset)
	audience, err := OpenAudience(ctx, t.DB.Session, caller, req.Body.AudienceID)
	if err != nil {
		return nil, err
	}
	rows, err := t.DB.MemberList(ctx, db.MemberListParams{AudienceID: audience.ID, Skip: offset, PageSize: membersPage + 1})
	rows, next := cursor.Offset(rows, offset, membersPage)
	page := api.GetAudience200JSONResponse{Audience: audienceView(caller.Space, audience), Items: make([]api.Member, len(rows)), NextOffset: next}
	for i, row := range rows {
		page.Items[i] = api.Member{Email: row.Email, Name: row.Name, Labels: row.Labels, CreatedAt: caller.Space.Instant(row.CreatedAt)}
		err = errors.Join(err, json.Unmarshal(row.Fields, &page.Items[i].Fields))
	}
	return page, err
}

// SaveAudience implements save_audience.
func (t Tools) SaveAudience(ctx context.Context, req api.SaveAudienceRequestObject) (api.SaveAudienceResponseObject, error) {
	args := req.Body
	saved, err := change(ctx, t.DB, tools.AudienceScope, func(tx *store.Tx, caller *access.Caller) (api.Audience, error) {
		audienceID := opt.Or(args.AudienceID, id.New[id.Audience]())
		if args.AudienceID == nil {
			if err := createAudience(ctx, tx, caller.Space, audienceID); err != nil {
				return api.Audience{}, err
			}
		}
		audience, err := OpenAudience(ctx, tx.Session, caller, audienceID)
		if err != nil {
			return api.Audience{}, err
		}
		audience.Name, audience.UpdatedAt = args.Name, tx.Now()
		journal.Record(tx, caller.Space, caller.Actor(), journal.Entry{Kind: journal.AudienceSaved, Audience: audience.ID, Detail: audience.Name})
		return audienceView(caller.Space, audience), tx.AudienceRename(ctx, db.AudienceRenameParams{ID: audience.ID, Name: audience.Name, Now: audience.UpdatedAt})
	})
	return api.SaveAudience200JSONResponse{Audience: saved}, err
}

func createAudience(ctx context.Context, tx *store.Tx, space access.Space, audience id.Audience) error {
	if held, err := tx.AudienceList(ctx, space.ID); err != nil || len(held) >= maxAudiences {
		return cmp.Or(err, error(refusal.New(tools.OutreachLimit, "limit", maxAudiences)))
	}
	return tx.AudienceInsert(ctx, db.AudienceInsertParams{ID: audience, SpaceID: space.ID, Now: tx.Now()})
}

// DeleteAudience implements delete_audience.
func (t Tools) DeleteAudience(ctx context.Context, req api.DeleteAudienceRequestObject) (api.DeleteAudienceResponseObject, error) {
	deleted, err := change(ctx, t.DB, tools.AudienceScope, func(tx *store.Tx, caller *access.Caller) (string, error) {
		audience, err := OpenAudience(ctx, tx.Session, caller, req.Body.AudienceID)
		if err != nil {
			return "", err
		}
		journal.Record(tx, caller.Space, caller.Actor(), journal.Entry{Kind: journal.AudienceDeleted, Audience: audience.ID, Detail: audience.Name})
		return audience.ID.String(), tx.AudienceDelete(ctx, audience.ID)
	})
	return api.DeleteAudience200JSONResponse{Deleted: deleted}, err
}

// ImportContacts implements import_contacts.
func (t Tools) ImportContacts(ctx context.Context, req api.ImportContactsRequestObject) (api.ImportContactsResponseObject, error) {
	for i, row := range req.Body.Contacts {
		if err := checkFields(fmt.Sprintf("contacts.%d.fields", i), row.Fields); err != nil {
			return nil, err
		}
	}
	updated, err := t.Import(ctx, req.Body.AudienceID, req.Body.Contacts)
	return api.ImportContacts200JSONResponse{Updated: updated}, err
}

// Import adds or refreshes members for the caller in ctx, all or none, and counts them. Of rows with the same address
// the last counts. A member who is new to the directory is added there; one who is not is left as they are.
func (t Tools) Import(ctx context.Context, audienceID id.Audience, rows []api.ImportedContact) (int, error) {
	rows = slices.Clone(rows)
	slices.Reverse(rows)
	slices.SortStableFunc(rows, func(a, b api.ImportedContact) int { return cmp.Compare(a.Email, b.Email) })
	rows = slices.CompactFunc(rows, func(a, b api.ImportedContact) bool { return a.Email == b.Email })
	return change(ctx, t.DB, tools.AudienceScope, func(tx *store.Tx, caller *access.Caller) (int, error) {
		audience, err := OpenAudience(ctx, tx.Session, caller, audienceID)
		if err != nil {
			return 0, err
		}
		for chunk := range slices.Chunk(rows, importChunk) {
			if err := importRows(ctx, tx, audience, chunk); err != nil {
				return 0, err
			}
		}
		journal.Record(tx, caller.Space, caller.Actor(), journal.Entry{Kind: journal.AudienceImported, Audience: audience.ID, Detail: strconv.Itoa(len(rows))})
		return len(rows), checkRoom(ctx, tx, caller.Space)
	})
}

func importRows(ctx context.Context, tx *store.Tx, audience db.Audience, rows []api.ImportedContact) error {
	for i, row := range rows {
		if row.Labels != nil {
			rows[i].Labels = new(opt.Distinct(*row.Labels))
		}
	}
	encoded, err := json.Marshal(rows)
	if err != nil {
		return err
	}
	added, err := tx.MemberImport(ctx, db.MemberImportParams{AudienceID: audience.ID, Rows: encoded, Now: tx.Now()})
	if err == nil && added > 0 {
		err = tx.ContactAddMissing(ctx, db.ContactAddMissingParams{SpaceID: audience.SpaceID, Rows: encoded, Now: tx.Now()})
	}
	return cmp.Or(err, touch(ctx, tx, audience.ID, added))
}

// RemoveAudienceContact implements remove_audience_contact.
func (t Tools) RemoveAudienceContact(ctx context.Context, req api.RemoveAudienceContactRequestObject) (api.RemoveAudienceContactResponseObject, error) {
	audience, email := req.Body.AudienceID, string(req.Body.Email)
	removed, err := change(ctx, t.DB, tools.AudienceScope, func(tx *store.Tx, caller *access.Caller) (bool, error) {
		if _, err := OpenAudience(ctx, tx.Session, caller, audience); err != nil {
			return false, err
		}
		removed, err := removeMember(ctx, tx, audience, email)
		if removed {
			journal.Record(tx, caller.Space, caller.Actor(), journal.Entry{Kind: journal.MemberRemoved, Audience: audience, Contact: email})
		}
		return removed, err
	})
	return api.RemoveAudienceContact200JSONResponse{Removed: removed}, err
}

func removeMember(ctx context.Context, tx *store.Tx, audience id.Audience, email string) (bool, error) {
	removed, err := tx.MemberDelete(ctx, db.MemberDeleteParams{AudienceID: audience, Email: email})
	if err != nil || removed == 0 {
		return false, err
	}
	return true, touch(ctx, tx, audience, -1)
}

func touch(ctx context.Context, tx *store.Tx, audience id.Audience, added int) error {
	return tx.AudienceTouch(ctx, db.AudienceTouchParams{ID: audience, Added: added, Now: tx.Now()})
}
