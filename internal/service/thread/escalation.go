package thread

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
)

const shownEscalations = 20

// EscalateThread implements escalate_thread.
func (t Tools) EscalateThread(ctx context.Context, req api.EscalateThreadRequestObject) (api.EscalateThreadResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	note := strings.TrimSpace(args.Note)
	if note == "" {
		return nil, refusal.Invalid("note", "blank")
	}
	result, err := t.handOver(ctx, args.ThreadID, journal.ThreadEscalated, func(tx *store.Tx, thread *db.Thread) error {
		if err := (Precondition{Claim: args.Claim, LastRead: args.LastMessageID}).Check(ctx, tx, *thread); err != nil {
			return err
		}
		thread.Escalated = true
		return tx.EscalationOpen(ctx, db.EscalationOpenParams{
			SpaceID: thread.SpaceID, ThreadID: thread.ID, Note: note, EscalatedBy: caller.Key.Name, EscalatedAt: tx.Now(),
		})
	})
	return api.EscalateThread200JSONResponse(result), err
}

// ReturnThread implements return_thread.
func (t Tools) ReturnThread(ctx context.Context, req api.ReturnThreadRequestObject) (api.ReturnThreadResponseObject, error) {
	instruction := strings.TrimSpace(req.Body.Instruction)
	if instruction == "" {
		return nil, refusal.Invalid("instruction", "blank")
	}
	result, err := t.handOver(ctx, req.Body.ThreadID, journal.ThreadReturned, func(tx *store.Tx, thread *db.Thread) error {
		if !thread.Escalated {
			return refusal.New(tools.NotEscalated)
		}
		people := People(*thread)
		people[0].Awaits = people[0].Awaits || !people.Awaiting() // they may only have been told to wait
		setPeople(thread, people)
		if thread.Unread = true; thread.Status == api.ThreadStatusClosed {
			thread.Status = api.ThreadStatusOpen
		}
		tx.Signal(ArrivalTopic(thread.SpaceID, thread.InboxID), ArrivalTopic(thread.SpaceID, id.Inbox{}))
		return endEscalation(ctx, tx, thread, instruction)
	})
	return api.ReturnThread200JSONResponse(result), err
}

// handOver passes a thread between the agents and the human, where whoever gets it will see it.
func (t Tools) handOver(ctx context.Context, threadID id.Thread, kind journal.Kind, edit func(*store.Tx, *db.Thread) error) (api.EscalationResult, error) {
	caller := access.From(ctx)
	return store.Result(ctx, t.DB, func(tx *store.Tx) (api.EscalationResult, error) {
		box, thread, err := caller.LockThread(ctx, tx, threadID)
		if err != nil {
			return api.EscalationResult{}, err
		}
		if box.Deleted() {
			return api.EscalationResult{}, refusal.New(tools.NotFound).Worded("deleted_inbox")
		}
		thread.Hidden, thread.Archived = false, false
		if err := edit(tx, &thread); err != nil {
			return api.EscalationResult{}, err
		}
		if err := errors.Join(save(ctx, tx, thread), tx.ThreadClaimDelete(ctx, thread.ID)); err != nil {
			return api.EscalationResult{}, err
		}
		journal.Record(tx, caller.Space, caller.Actor(), journal.OfThread(kind, thread))
		latest, err := LatestEscalations(ctx, tx.Session, caller.Space, thread.ID)
		if err != nil {
			return api.EscalationResult{}, err
		}
		return api.EscalationResult{Thread: View(caller.Space, thread), Escalation: latest[0]}, nil
	})
}

// endEscalation takes a thread back from the human, if it is with them. The caller saves it.
func endEscalation(ctx context.Context, tx *store.Tx, t *db.Thread, instruction string) error {
	if !t.Escalated {
		return nil
	}
	t.Escalated = false
	return tx.EscalationEnd(ctx, db.EscalationEndParams{ThreadID: t.ID, Instruction: instruction, Now: tx.Now()})
}

// Escalations returns the last times that a thread was handed to the human, oldest first.
func Escalations(ctx context.Context, q store.Session, space access.Space, thread id.Thread) ([]api.Escalation, error) {
	return escalations(ctx, q, space, db.EscalationListParams{ThreadIDs: []id.Thread{thread}, Most: shownEscalations})
}

// LatestEscalations returns the last escalation of each thread that has one.
func LatestEscalations(ctx context.Context, q store.Session, space access.Space, threads ...id.Thread) ([]api.Escalation, error) {
	return escalations(ctx, q, space, db.EscalationListParams{ThreadIDs: threads, Most: 1})
}

func escalations(ctx context.Context, q store.Session, space access.Space, which db.EscalationListParams) ([]api.Escalation, error) {
	rows, err := q.EscalationList(ctx, which)
	shown := make([]api.Escalation, len(rows))
	for i, e := range rows {
		shown[i] = api.Escalation{
			ThreadID: e.ThreadID, Note: e.Note, EscalatedBy: e.EscalatedBy, EscalatedAt: space.Instant(e.EscalatedAt),
			EndedAt: space.InstantOrNil(e.EndedAt), Instruction: opt.NonZero(e.Instruction),
		}
	}
	return shown, err
}

// Escalated counts the threads that are with the human, and returns the newest with their notes.
func Escalated(ctx context.Context, q store.Session, space access.Space, boxes []access.Inbox, limit int) (api.PendingEscalations, error) {
	count, threads, err := withTrait(ctx, q, space, boxes, "escalated", limit)
	pending := api.PendingEscalations{Count: count, Items: []api.EscalationResult{}}
	if err != nil || len(threads) == 0 {
		return pending, err
	}
	ids := make([]id.Thread, len(threads))
	for i, t := range threads {
		ids[i] = t.ID
	}
	latest, err := LatestEscalations(ctx, q, space, ids...)
	for _, t := range threads {
		if i := slices.IndexFunc(latest, func(e api.Escalation) bool { return e.ThreadID == t.ID }); i >= 0 {
			pending.Items = append(pending.Items, api.EscalationResult{Thread: t, Escalation: latest[i]})
		}
	}
	return pending, err
}
