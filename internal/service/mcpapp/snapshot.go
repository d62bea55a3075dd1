package mcpapp

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/call"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
)

// Quotas and windows change with time alone, so even a quiet space's snapshot grows stale.
const snapshotLife = 30 * time.Second

var sections = []string{
	call.InboxStatus{}.Tool(), call.ActivityReport{}.Tool(), call.ListDrafts{}.Tool(), call.ListThreads{}.Tool(), call.ListInboxes{}.Tool(),
	call.ListDomains{}.Tool(), call.ListSuppressions{}.Tool(), call.ListContacts{}.Tool(), call.ListAudiences{}.Tool(),
	call.ListCampaigns{}.Tool(), call.BillingStatus{}.Tool(), call.GetSettings{}.Tool(), call.ListKeys{}.Tool(),
}

// WorkspaceSnapshot implements workspace_snapshot. A revision names the access, the journal's place and the time, all
// taken before reading: any node can tell that it is current, and a write during the read makes it stale at once.
func (t Tools) WorkspaceSnapshot(ctx context.Context, req api.WorkspaceSnapshotRequestObject) (api.WorkspaceSnapshotResponseObject, error) {
	caller, now := access.From(ctx), t.db.Now()
	cursor, err := journal.Cursor(ctx, t.db.Session, caller.Space)
	if err != nil {
		return nil, err
	}
	result := api.WorkspaceSnapshot200JSONResponse{
		AccessKey: fmt.Sprintf("%.8x", secret.Hash(fmt.Sprint(caller.Key.ID, caller.Key.Permissions, caller.Key.InboxIDs))),
		Views:     map[string]json.RawMessage{}, Unavailable: map[string]string{},
	}
	place := result.AccessKey + "." + cursor + "."
	taken, current := takenAt(opt.Value(req.Body.KnownRevision), place)
	if result.Unchanged = current && now.Sub(taken).Abs() < snapshotLife; !result.Unchanged {
		taken = now
		for _, tool := range sections {
			if view, refused := t.workspace.Section(ctx, tool); refused == "" {
				result.Views[tool] = view
			} else {
				result.Unavailable[tool] = string(refused)
			}
		}
	}
	result.Revision, result.RefreshedAt = place+strconv.FormatInt(taken.Unix(), 10), caller.Space.Instant(taken)
	return result, sameAccess(ctx, t.db, caller)
}

// takenAt returns the time of a revision that was taken at place.
func takenAt(revision, place string) (time.Time, bool) {
	digits, samePlace := strings.CutPrefix(revision, place)
	seconds, err := strconv.ParseInt(digits, 10, 64)
	return time.Unix(seconds, 0), samePlace && err == nil
}
