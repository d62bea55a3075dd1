package inbox

import (
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/cursor"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/space"
)

// Deleting and creating in a loop would otherwise use up the shared domain's names, and restart the daily quota at will.
func creations(inboxes int) limit.Acts {
	return limit.Acts{Act: "create inbox", Count: 2 * inboxes, Per: clock.Day}
}

// Tools are the tools that read and change inboxes.
type Tools struct {
	DB     *store.DB
	Config *config.Config
}

// InboxStatus implements inbox_status.
func (t Tools) InboxStatus(ctx context.Context, req api.InboxStatusRequestObject) (api.InboxStatusResponseObject, error) {
	caller, q := access.From(ctx), t.DB.Session
	boxes, err := OpenLive(ctx, q, caller, req.Body.InboxID)
	if err != nil {
		return nil, err
	}
	views, err := Views(ctx, q, t.Config, caller, boxes...)
	if err != nil {
		return nil, err
	}
	tenant, err := Tenant(ctx, q, t.Config, caller.Space)
	if err != nil {
		return nil, err
	}
	trial, err := space.TrialOf(ctx, q, t.Config, caller.Space)
	if err != nil {
		return nil, err
	}
	s := caller.Space
	billing, err := space.PlanSummary(ctx, q, t.Config, s)
	return api.InboxStatus200JSONResponse{
		Now: s.Instant(q.Now()), Tenant: tenant, Key: caller.CallingKey(), Verified: s.Verified(), HumanEmail: s.MaskedHuman(),
		RequireApproval: s.RequireApproval, SendWindow: space.WindowText(caller, space.Pacing(t.Config, s)),
		ClosesAt: s.InstantOrNil(s.ClosesAt), Trial: trial.View(s), Billing: billing, Inboxes: views,
	}, err
}

// ListInboxes implements list_inboxes.
func (t Tools) ListInboxes(ctx context.Context, req api.ListInboxesRequestObject) (api.ListInboxesResponseObject, error) {
	caller := access.From(ctx)
	after, err := cursor.Read(req.Body.Cursor, id.Inbox{})
	if err != nil {
		return nil, err
	}
	boxes, err := OpenLive(ctx, t.DB.Session, caller, nil)
	if err != nil {
		return nil, err
	}
	boxes = slices.DeleteFunc(boxes, func(box access.Inbox) bool { return box.ID.Compare(after) <= 0 })
	boxes, next := cursor.Page(boxes, *req.Body.Limit, func(box access.Inbox) id.Inbox { return box.ID })
	views, err := Views(ctx, t.DB.Session, t.Config, caller, boxes...)
	return api.ListInboxes200JSONResponse{Items: views, NextCursor: next}, err
}

// CreateInbox implements create_inbox.
func (t Tools) CreateInbox(ctx context.Context, req api.CreateInboxRequestObject) (api.CreateInboxResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	if caller.Restricted() {
		return nil, access.WholeSpaceOnly()
	}
	asked, err := address.ParseDomain(opt.Value(args.Domain))
	if err != nil && opt.Value(args.Domain) != "" {
		return nil, refusal.Invalid("domain", "domain")
	}
	created, err := store.Result(ctx, t.DB, func(tx *store.Tx) (api.Inbox, error) {
		if _, err := access.LockSpace(ctx, tx, caller.Space.ID); err != nil {
			return api.Inbox{}, err
		}
		host, err := chooseDomain(ctx, tx, t.Config, caller.Space, asked)
		if err != nil {
			return api.Inbox{}, err
		}
		box, err := Create(ctx, tx, t.Config, caller, Opening{Address: args.Username + "@" + host, DisplayName: args.DisplayName})
		if err != nil {
			return api.Inbox{}, err
		}
		if figures := space.PacingFloor(t.Config, caller.Space); !figures.Off {
			if err := space.Throttle(ctx, tx, t.Config, caller, creations(figures.Inboxes)); err != nil {
				return api.Inbox{}, err
			}
		}
		return View(ctx, tx.Session, t.Config, caller, box)
	})
	return api.CreateInbox200JSONResponse(created), refusal.OrProvisioningFailed(err)
}

// UpdateInbox implements update_inbox.
func (t Tools) UpdateInbox(ctx context.Context, req api.UpdateInboxRequestObject) (api.UpdateInboxResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	updated, err := store.Result(ctx, t.DB, func(tx *store.Tx) (api.Inbox, error) {
		box, err := caller.LockInbox(ctx, tx, args.InboxID)
		if err != nil {
			return api.Inbox{}, err
		}
		if secret.Spotted(args.DisplayName) {
			return api.Inbox{}, refusal.New(tools.SecretInMessage)
		}
		box.DisplayName = args.DisplayName
		if args.Aliases != nil {
			if err := setAliases(ctx, tx, t.Config, &box, address.Strings(*args.Aliases)); err != nil {
				return api.Inbox{}, err
			}
		}
		if err := Save(ctx, tx, box); err != nil {
			return api.Inbox{}, err
		}
		journal.Record(tx, box.Space, caller.Actor(), journal.OfInbox(journal.InboxUpdated, box))
		return View(ctx, tx.Session, t.Config, caller, box)
	})
	return api.UpdateInbox200JSONResponse(updated), err
}

// RequestInboxReview implements request_inbox_review.
func (t Tools) RequestInboxReview(ctx context.Context, req api.RequestInboxReviewRequestObject) (api.RequestInboxReviewResponseObject, error) {
	caller := access.From(ctx)
	result := api.RequestInboxReview200JSONResponse{Requested: true}
	err := t.DB.InTx(ctx, func(tx *store.Tx) error {
		box, err := caller.LockInbox(ctx, tx, req.Body.InboxID)
		if err != nil {
			return err
		}
		if !box.Suspended() {
			return refusal.New(tools.InboxNotSuspended)
		}
		if result.AlreadyRequested = box.ReviewRequestedAt != nil; !result.AlreadyRequested {
			box.ReviewRequestedAt, box.ReviewNote = new(tx.Now()), opt.Value(req.Body.Note)
			if err := Save(ctx, tx, box); err != nil {
				return err
			}
			journal.Record(tx, box.Space, caller.Actor(), journal.OfInbox(journal.ReviewRequested, box).Saying(box.ReviewNote))
		}
		result.RequestedAt = box.Space.Instant(*box.ReviewRequestedAt)
		result.Inbox, err = View(ctx, tx.Session, t.Config, caller, box)
		return err
	})
	return result, err
}
