package mcpapp_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/text"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

// view is an instance, and a client that holds it.
type view struct {
	apptest.Client
	id string
}

func open(c apptest.Client) view {
	return view{c, apptest.Call[api.WorkspaceState](c, "open_workspace", Args{}).InstanceID}
}

func (v view) args(more ...any) Args {
	return text.Pairs(append([]any{"instance_id", v.id}, more...)...)
}

func (v view) events(more ...any) api.WorkspaceState {
	return apptest.Call[api.WorkspaceState](v.Client, "workspace_events", v.args(append([]any{"after_sequence", 0}, more...)...))
}

func (v view) start(node *apptest.Server, more ...any) <-chan apptest.Answer {
	answer, args := make(chan apptest.Answer, 1), v.args(append([]any{"after_sequence", 0}, more...)...)
	go func() { answer <- v.On(node).Try("workspace_events", args) }()
	return answer
}

// wait starts a wait on a node, and returns once the server has n running.
func (v view) wait(node *apptest.Server, n int, more ...any) <-chan apptest.Answer {
	defer awaitWaits(node, n)
	return v.start(node, more...)
}

func awaitWaits(srv *apptest.Server, n int) {
	srv.Await("the waits", func() bool {
		var running int
		srv.Must(srv.DB.Pool.QueryRow(srv.T.Context(), `SELECT sum(cardinality(waits)) FROM views`).Scan(&running))
		return running == n
	})
}

func TestAViewOnOneNodeIsSteeredFromAnother(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, other := srv.Init("ada"), srv.Node()
	v, thread := open(ada.OverMCP()), ada.Draft("bob@outside.test").ThreadID

	first, second := v.wait(other, 1), v.wait(srv, 2)
	v.On(other).Refused(tools.WorkspaceBusy, "workspace_events", v.args("after_sequence", 0))
	v.Do("navigate_workspace", v.args("page", "fils", "arguments", Args{"thread_id": thread}))
	<-second
	state := apptest.Decode[api.WorkspaceState](t, <-first)
	apptest.Equal(t, "command", []any{state.Sequence, state.Status, *state.UnderscoreNavigation.Path}, []any{1, api.WorkspaceStateStatusPending, "/threads?thread_id=" + thread.String()})

	waiting := v.wait(other, 1, "after_sequence", 1, "ack_sequence", 1, "cursor", *state.Cursor)
	ada.Draft("carol@outside.test")
	moved := apptest.Decode[api.WorkspaceState](t, <-waiting)
	apptest.Equal(t, "after a change in the space", []any{moved.Status, moved.Unchanged, *moved.Cursor != *state.Cursor}, []any{api.WorkspaceStateStatusApplied, true, true})

	v.Do("navigate_workspace", v.args("page", "boites"))
	apptest.Equal(t, "after the human's own move", v.events("local_navigation", true).Status, api.WorkspaceStateStatusSuperseded)
	apptest.Equal(t, "the voided page is withheld", v.events("cursor", "0").Unchanged, true)
	apptest.Equal(t, "closed", v.events("close", true).Closed, true)
	v.On(other).Refused(tools.WorkspaceExpired, "navigate_workspace", v.args("page", "jour"))
}

func TestAViewBelongsToOneKeyAndEndsWithIt(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	human := srv.Init("ada").Human()
	issued := apptest.Call[api.IssuedKey](human, "create_key", Args{"name": "assistant"})
	v := open(srv.Client(issued.APIKey))
	human.Refused(tools.WorkspaceExpired, "navigate_workspace", v.args("page", "jour"))
	human.Refused(tools.WorkspaceExpired, "workspace_events", v.args("after_sequence", 0, "close", true))

	foreign := srv.Init("eve").Draft("bob@outside.test")
	for _, arguments := range []Args{{"thread_id": foreign.ThreadID}, {"message_id": foreign.ID}, {"thread_id": "x"}} {
		v.Refused(tools.NotFound, "navigate_workspace", v.args("page", "fils", "arguments", arguments))
	}
	waiting := v.wait(srv.Node(), 1)
	human.Do("revoke_key", Args{"key_id": issued.Key.ID, "confirm": true})
	apptest.Equal(t, "the wait", (<-waiting).Code, tools.AccessChanged)
}

func TestANodeHoldsOnlySoManyWaits(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	var waits []<-chan apptest.Answer
	for range 2 {
		holder := ada.WithPermissions(api.PermissionRead)
		for range 16 {
			v := open(holder.Client)
			cursor := *v.events("local_navigation", true).Cursor
			waits = append(waits, v.start(srv, "cursor", cursor), v.start(srv, "cursor", cursor))
		}
	}
	awaitWaits(srv, 64)
	late := open(ada.Client)
	late.Refused(tools.WorkspaceBusy, "workspace_events", late.args("after_sequence", 0))
	ada.Draft("bob@outside.test")
	for _, wait := range waits {
		apptest.Equal(t, "status", (<-wait).Status, http.StatusOK)
	}
	late.events("cursor", "0")
}

func TestIdleViewsLapseAndMakeRoom(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	idle := open(ada.Client)
	for range 15 {
		open(ada.Client)
	}
	ada.Refused(tools.WorkspaceCapacity, "open_workspace", Args{})
	srv.Clock.Jump(31 * time.Minute)
	ada.Refused(tools.WorkspaceExpired, "navigate_workspace", idle.args("page", "jour"))
	open(ada.Client)
}

func TestASnapshotIsCurrentOnAnyNodeUntilSomethingChanges(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, other := srv.Init("ada"), srv.Node()
	since := func(c apptest.Client, known api.WorkspaceSnapshot) api.WorkspaceSnapshot {
		return apptest.Call[api.WorkspaceSnapshot](c.OverMCP(), "workspace_snapshot", Args{"known_revision": known.Revision})
	}
	human := ada.Human()
	first := since(ada.Client, api.WorkspaceSnapshot{})
	apptest.Contains(t, "audiences", string(first.Views["list_audiences"]), "items")
	apptest.Equal(t, "unavailable", first.Unavailable, map[string]string{"list_keys": "forbidden"})
	same := since(ada.On(other), first)
	apptest.Equal(t, "known", []any{same.Unchanged, same.Revision, len(same.Views)}, []any{true, first.Revision, 0})
	apptest.Equal(t, "known to another key", since(human.Client, first).Unchanged, false)

	draft := ada.Draft("bob@outside.test")
	changed := since(ada.On(other), first)
	apptest.Contains(t, "drafts", string(changed.Views["list_drafts"]), draft.ID.String())
	srv.Clock.Jump(30 * time.Second)
	apptest.Equal(t, "known 30 s later", since(ada.Client, changed).Unchanged, false)
}

func TestTheViewIsAResourceThatItsToolNames(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada")
	ask := func(method, params string) string {
		return string(ada.Fetch(http.MethodPost, "/mcp", `{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":`+params+`}`).Body)
	}
	apptest.Contains(t, "tools", ask("tools/list", "{}"), `"resourceUri":"ui://facteur/workspace"`, `"visibility":["app"]`)
	apptest.Contains(t, "resource", ask("resources/read", `{"uri":"ui://facteur/workspace"}`), "text/html;profile=mcp-app", "ui/initialize", ".notice")
}

func TestAViewDoesNotOpenOnAnotherSpacesThread(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	foreign := srv.Init("eve").Draft("bob@outside.test")
	srv.Init("ada").Refused(tools.NotFound, "open_workspace", Args{"page": "fils", "arguments": Args{"thread_id": foreign.ThreadID}})
}

func TestASnapshotIsWithheldFromAKeyRevokedDuringIt(t *testing.T) {
	t.Parallel()
	srv, ctx := apptest.Start(t), t.Context()
	human := srv.Init("ada").Human()
	issued := apptest.Call[api.IssuedKey](human, "create_key", Args{"name": "assistant"})
	srv.Settle()

	obstacle, err := srv.DB.Pool.Begin(ctx)
	srv.Must(err)
	defer obstacle.Rollback(ctx) //nolint:errcheck // for a test that stops early
	_, err = obstacle.Exec(ctx, `LOCK TABLE suppressions`)
	srv.Must(err)
	answer := make(chan apptest.Answer, 1)
	go func() { answer <- srv.Client(issued.APIKey).Try("workspace_snapshot", Args{}) }()
	srv.Await("the snapshot to reach the block list", func() (waits bool) {
		srv.Must(obstacle.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid)))`).Scan(&waits))
		return waits
	})
	human.Do("revoke_key", Args{"key_id": issued.Key.ID, "confirm": true})
	srv.Must(obstacle.Rollback(ctx))
	apptest.Equal(t, "refusal", (<-answer).Code, tools.AccessChanged)
}
