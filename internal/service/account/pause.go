package account

import (
	"context"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/inbox"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/notice"
)

// PauseInbox implements pause_inbox.
func (t Tools) PauseInbox(ctx context.Context, req api.PauseInboxRequestObject) (api.PauseInboxResponseObject, error) {
	result, err := t.setPause(ctx, req.Body.InboxID, true)
	return api.PauseInbox200JSONResponse(result), err
}

// ResumeInbox implements resume_inbox.
func (t Tools) ResumeInbox(ctx context.Context, req api.ResumeInboxRequestObject) (api.ResumeInboxResponseObject, error) {
	result, err := t.setPause(ctx, req.Body.InboxID, false)
	return api.ResumeInbox200JSONResponse(result), err
}

func (t Tools) setPause(ctx context.Context, only *id.Inbox, paused bool) (api.PauseResult, error) {
	caller := access.From(ctx)
	return store.Result(ctx, t.DB, func(tx *store.Tx) (api.PauseResult, error) {
		if only != nil {
			return pauseInbox(ctx, tx, caller, *only, paused)
		}
		return pauseSpace(ctx, tx, caller, paused)
	})
}

func pauseInbox(ctx context.Context, tx *store.Tx, caller *access.Caller, inboxID id.Inbox, paused bool) (api.PauseResult, error) {
	box, err := caller.LockInbox(ctx, tx, inboxID)
	result := api.PauseResult{Paused: paused || box.Space.Paused, SpacePaused: box.Space.Paused, Changed: box.Paused != paused}
	if err != nil || !result.Changed {
		return result, err
	}
	box.Paused = paused
	kind := journal.InboxResumed
	if paused {
		kind = journal.InboxPaused
	}
	journal.Record(tx, box.Space, caller.Actor(), journal.OfInbox(kind, box))
	if err := inbox.Save(ctx, tx, box); err != nil {
		return result, err
	}
	tellOfPause(tx, caller, box.Address, paused)
	return result, follow(ctx, tx, paused, box.ID)
}

func pauseSpace(ctx context.Context, tx *store.Tx, caller *access.Caller, paused bool) (api.PauseResult, error) {
	if caller.Restricted() {
		return api.PauseResult{}, access.WholeSpaceOnly()
	}
	s, err := access.LockSpace(ctx, tx, caller.Space.ID)
	result := api.PauseResult{Paused: paused, SpacePaused: paused, Changed: s.Paused != paused}
	if err != nil || !result.Changed {
		return result, err
	}
	s.Paused = paused
	kind := journal.SpaceResumed
	if paused {
		kind = journal.SpacePaused
	}
	tellOfPause(tx, caller, s.Name, paused)
	return result, ApplySettings(ctx, tx, s, caller.Actor(), journal.Entry{Kind: kind})
}

// tellOfPause mails the human of a resumption, which loosens a guard, and of an agent's pause, which only they can lift.
func tellOfPause(tx *store.Tx, caller *access.Caller, what string, paused bool) {
	switch {
	case !caller.Space.Verified(), paused && caller.Has(api.PermissionApprove):
	case paused:
		notice.Tell(tx, caller.Space, "paused", "what", what, "by", caller.Key.Name)
	default:
		notice.Tell(tx, caller.Space, "resumed", "what", what, "by", caller.Key.Name)
	}
}
