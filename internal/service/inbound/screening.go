package inbound

import (
	"context"
	"fmt"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/cursor"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/inbox"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/notice"
)

// Tools are the tools of sender rules.
type Tools struct {
	DB     *store.DB
	Config *config.Config
}

// SetSenderRules implements set_sender_rules.
func (t Tools) SetSenderRules(ctx context.Context, req api.SetSenderRulesRequestObject) (api.SetSenderRulesResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	view, err := store.Result(ctx, t.DB, func(tx *store.Tx) (api.Inbox, error) {
		box, err := caller.LockInbox(ctx, tx, args.InboxID)
		if err != nil {
			return api.Inbox{}, err
		}
		loosened, err := edit(&box, args)
		if err != nil {
			return api.Inbox{}, err
		}
		journal.Record(tx, box.Space, caller.Actor(), journal.OfInbox(journal.RulesChanged, box))
		if err := inbox.Save(ctx, tx, box); err != nil {
			return api.Inbox{}, err
		}
		if len(loosened) > 0 {
			notice.Tell(tx, box.Space, "loosened", "settings", text.List(loosened)+" ("+box.Address+")", "by", caller.Key.Name)
		}
		return inbox.View(ctx, tx.Session, t.Config, caller, box)
	})
	return api.SetSenderRules200JSONResponse(view), err
}

// edit replaces the lists that are given, and names those that now let more through.
func edit(box *access.Inbox, args *api.SetSenderRulesArgs) (loosened []string, err error) {
	for _, list := range []struct {
		param  string
		stored *[]string
		given  *[]string
		allows bool
	}{
		{"hear_allow", &box.HearAllow, args.HearAllow, true},
		{"hear_block", &box.HearBlock, args.HearBlock, false},
		{"write_allow", &box.WriteAllow, args.WriteAllow, true},
		{"write_block", &box.WriteBlock, args.WriteBlock, false},
	} {
		if list.given == nil {
			continue
		}
		before, after := *list.stored, make([]string, len(*list.given))
		for i, typed := range *list.given {
			if after[i], err = address.ParseParty(typed); err != nil {
				return nil, refusal.Invalid(fmt.Sprintf("%s.%d", list.param, i), "target")
			}
		}
		*list.stored = opt.Distinct(after)
		if list.allows && len(before) > 0 && (len(after) == 0 || hasOthers(after, before)) || !list.allows && hasOthers(before, after) {
			loosened = append(loosened, list.param)
		}
	}
	return loosened, nil
}

func hasOthers(list, than []string) bool {
	return slices.ContainsFunc(list, func(party string) bool { return !slices.Contains(than, party) })
}

// ListQuarantine implements list_quarantine.
func (t Tools) ListQuarantine(ctx context.Context, req api.ListQuarantineRequestObject) (api.ListQuarantineResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	before, err := cursor.Read(args.Cursor, id.Message{0xff})
	if err != nil {
		return nil, err
	}
	boxes, err := caller.OpenInboxes(ctx, t.DB.Session, args.InboxID)
	if err != nil {
		return nil, err
	}
	rows, err := t.DB.QuarantineList(ctx, db.QuarantineListParams{InboxIDs: access.IDs(boxes), Before: before, PageSize: *args.Limit + 1})
	rows, next := cursor.Page(rows, *args.Limit, func(row db.QuarantineListRow) id.Message { return row.ID })
	page := api.ListQuarantine200JSONResponse{Items: make([]api.Quarantined, len(rows)), NextCursor: next}
	for i, row := range rows {
		page.Items[i] = api.Quarantined{
			ID: row.ID, InboxID: row.InboxID, From: row.Sender, Subject: row.Subject, Preview: row.Preview, Reason: row.Reason,
			Untrusted: true, ReceivedAt: caller.Space.Instant(row.ReceivedAt),
		}
	}
	return page, err
}

// ResolveQuarantine implements resolve_quarantine.
func (t Tools) ResolveQuarantine(ctx context.Context, req api.ResolveQuarantineRequestObject) (api.ResolveQuarantineResponseObject, error) {
	caller, release := access.From(ctx), req.Body.Action == api.ResolveQuarantineArgsActionRelease
	kept, err := t.DB.QuarantineGet(ctx, req.Body.QuarantineID)
	if err != nil {
		return nil, access.OrNotFound(err)
	}
	if _, err := caller.OpenInbox(ctx, t.DB.Session, kept.InboxID); err != nil {
		return nil, err
	}
	err = t.DB.InTx(ctx, func(tx *store.Tx) error {
		box, err := access.LockInbox(ctx, tx, kept.InboxID) // even a deleted one
		if err != nil {
			return err
		}
		kind := journal.QuarantineDiscarded
		if release {
			kind = journal.QuarantineReleased
		}
		journal.Record(tx, box.Space, caller.Actor(), journal.Entry{Kind: kind, Inbox: box.ID})
		return endQuarantine(ctx, tx, box, kept, release)
	})
	return api.ResolveQuarantine200JSONResponse{Released: release}, err
}
