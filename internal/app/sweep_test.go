package app_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/service/access"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

// within returns the server as a subtest uses it.
func within(t *testing.T, srv *apptest.Server) *apptest.Server {
	t.Helper()
	shared := *srv
	shared.T = t
	return &shared
}

// limitedTo returns an access with every permission that reaches only the agent's current inbox.
func limitedTo(a apptest.Agent) apptest.Agent {
	a = a.Human()
	a.Server.Exec(`UPDATE keys SET inbox_ids = $1 WHERE hash = $2`, []id.Inbox{a.Inbox.ID}, secret.Hash(a.Key))
	return a
}

func TestEveryToolKeepsOutWhoeverItShould(t *testing.T) {
	t.Parallel()
	apptest.Equal(t, "tools with a case", slices.Sorted(maps.Keys(sweepCases)), slices.Sorted(func(yield func(string) bool) {
		for _, tool := range tools.All {
			yield(tool.Name)
		}
	}))
	for surface, overMCP := range map[string]bool{"http": false, "mcp": true} {
		t.Run(surface, func(t *testing.T) {
			t.Parallel()
			srv := apptest.Start(t, "PACING=off")
			stranger := newFixture(srv, "stranger", tools.AnySpace)
			for _, tool := range tools.All {
				t.Run(tool.Name, func(t *testing.T) {
					f := newFixture(within(t, srv), tool.Name, tool.Space)
					f.MCP = overMCP
					sweep(t, tool, f, stranger)
				})
			}
		})
	}
}

func sweep(t *testing.T, tool *tools.Tool, f, stranger *fixture) {
	t.Helper()
	neighbour := f.Agent
	if tool.Space != tools.UnverifiedSpace { // which has only its first inbox
		neighbour = limitedTo(f.NewInbox(f.name + ".other"))
	}
	if prepare := sweepCases[tool.Name]; prepare != nil {
		prepare(f)
	}
	args, before := f.call(tool), f.JournalHead()+stranger.JournalHead()

	impostor := f.Client
	impostor.Key = secret.NewAPIKey()
	impostor.Refused(tools.Unauthorized, tool.Name, args)
	if len(tool.Permissions) > 0 {
		impostor.Key = ""
		impostor.Refused(tools.Unauthorized, tool.Name, args)
		f.WithPermissions(permissionsBesides(tool.Permissions)...).Refused(tools.Forbidden, tool.Name, args)
	}
	unknown := f.Refused(tools.InvalidArgument, tool.Name, apptest.With(args, "colour", "blue"))
	apptest.Contains(t, "refusal of an unknown parameter", unknown.Message, "colour")

	for _, param := range tool.Params {
		if foreign, has := stranger.values[param.Name]; has && isID(param) {
			f.Refused(tools.NotFound, tool.Name, apptest.With(args, param.Name, foreign))
		} else if param.Required && isID(param) {
			t.Errorf("the fixture has no %s", param.Name)
		}
		if slices.Contains(inboxScoped, param.Name) {
			neighbour.Refused(tools.NotFound, tool.Name, apptest.With(args, param.Name, f.values[param.Name]))
		}
	}
	if tool.Effect == tools.Reads {
		showsNoneOf(t, neighbour.Try(tool.Name, args), f)
	}
	apptest.Equal(t, "journals after the refusals", f.JournalHead()+stranger.JournalHead(), before)

	showsNoneOf(t, f.Do(tool.Name, args), stranger)
}

func isID(param tools.Param) bool {
	return strings.HasSuffix(strings.TrimSuffix(param.Name, "s"), "_id") && !slices.Contains(opaqueIDs, param.Name)
}

func permissionsBesides(admitted []tools.Permission) []api.Permission {
	return slices.DeleteFunc(append(access.AgentPermissions(), api.PermissionApprove), func(p api.Permission) bool {
		return slices.Contains(admitted, tools.Permission(p))
	})
}

func showsNoneOf(t *testing.T, answer apptest.Answer, other *fixture) {
	t.Helper()
	for _, name := range inboxScoped {
		if hidden := fmt.Sprint(other.values[name]); strings.Contains(string(answer.Body), hidden) {
			t.Errorf("the answer shows the %s of an inbox out of reach: %s", name, answer.Body)
		}
	}
}

func TestAnUnverifiedSpaceIsKeptFromEveryToolThatNeedsAHuman(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Unverified("ada").Human()
	for _, tool := range tools.All {
		if tool.Space == tools.VerifiedSpace {
			ada.Refused(tools.SpaceUnverified, tool.Name, string(tool.Example))
		}
	}
	ada.Refused(tools.SpaceUnverified, "update_inbox", Args{"inbox_id": ada.Inbox.ID, "display_name": "Ada", "aliases": []string{"lovelace@mail.test"}})
}

func TestCostlyActsAreCountedByTheDay(t *testing.T) {
	t.Parallel()
	for tool, c := range map[string]struct {
		allowed int
		args    func(ada apptest.Agent, n int) Args // and makes room for the call
	}{
		"export_space": {10, func(apptest.Agent, int) Args { return Args{} }},
		"set_webhook": {30, func(ada apptest.Agent, _ int) Args {
			ada.Server.Clock.Jump(10 * time.Second)
			return Args{"url": "https://hooks.test/"}
		}},
		"import_contacts_file": {200, func(ada apptest.Agent, n int) Args {
			if n == 0 {
				ada.Audience()
			}
			return Args{"audience_id": apptest.Call[api.AudienceList](ada, "list_audiences", Args{}).Items[0].ID}
		}},
		"add_domain": {30, func(ada apptest.Agent, n int) Args {
			if n > 0 {
				ada.Do("remove_domain", Args{"domain": "shop.test", "confirm": true})
			}
			return Args{"domain": "shop.test"}
		}},
		"create_inbox": {4, func(ada apptest.Agent, n int) Args {
			for _, box := range apptest.Call[api.InboxPage](ada, "list_inboxes", Args{}).Items {
				ada.Do("delete_inbox", Args{"inbox_id": box.ID, "confirm": true})
			}
			return Args{"username": fmt.Sprint("box", n), "display_name": "Box"}
		}},
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			ada := apptest.Start(t, "RATE_LIMITS=on", "PACING=careful,inboxes=2").Init("ada").Human()
			for n := range c.allowed {
				ada.Do(tool, c.args(ada, n))
			}
			last := c.args(ada, c.allowed)
			ada.Refused(tools.SpaceRateLimited, tool, last)
			ada.Server.Clock.Jump(24 * time.Hour)
			ada.Do(tool, last)
		})
	}
}

func TestBadInputNamesItsParameterAndChangesNothing(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	f := newFixture(srv, "ada", tools.AnySpace)
	before, injected := f.JournalHead(), "a\r\nBcc: eve@outside.test"
	for tool, params := range map[string]map[string][]any{
		"send_email": {
			"inbox_id": {nil, "inb_1", "INB_00000000000000000000000000000001", f.values["thread_id"]},
			"to":       {nil, "", "bob", "a@b.test, c@d.test", injected, []string{"a@b.test"}},
			"subject":  {nil, 1, injected, "a\u2028b", strings.Repeat("é", 301)},
			"text":     {nil, "", " \n", "a\x00"},
			"to_name":  {injected}, "reply_to": {injected, "bob"}, "from_address": {"eve@mail.test"}, "test": {"true"},
			"metadata":   {"a", Args{"a": strings.Repeat("a", 8000)}, Args{"\x00": 1}},
			"send_after": {"tomorrow", "2027-02-30"}, "idempotency_key": {"", strings.Repeat("k", 256)},
		},
		"reply_to_thread": {"subject": {injected}, "cc": {[]string{injected}, slices.Repeat([]string{"a@b.test"}, 6)}},
		"list_threads":    {"limit": {0, 101, "5"}, "status": {"new"}, "cursor": {"abc", "!"}, "since": {"Monday"}},
		"get_thread":      {"cursor": {"abc"}},
		"list_inboxes":    {"cursor": {"abc"}},
		"classify_thread": {"labels": {"a", []string{""}, []any{nil}, []string{strings.Repeat("a", 41)}}},
		"create_inbox":    {"username": {"Bea", "be..a", "bea."}, "display_name": {injected}, "domain": {"a b"}},
		"update_inbox":    {"display_name": {injected}, "aliases": {[]string{"bea"}, []string{"bea+1@mail.test"}}},
		"sign_up":         {"username": {"ab", "a..b"}, "human_email": {"marie"}, "agent_name": {"see evil.test"}, "timezone": {"Mars", "Local"}},
	} {
		for param, values := range params {
			for _, value := range values {
				args := apptest.With(f.call(tools.Find(tool)), param, value)
				apptest.Contains(t, tool, f.Refused(tools.InvalidArgument, tool, args).Message, param)
			}
		}
	}
	apptest.Equal(t, "journal", f.JournalHead(), before)
	apptest.Equal(t, "mail that left", len(srv.MailTo("bob@example.net")), 0)
}
