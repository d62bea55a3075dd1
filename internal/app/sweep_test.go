package app_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/service/access"
)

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
	args, before := f.call(tool), journalHead(f.Agent)+journalHead(stranger.Agent)

	impostor := f.Client
	impostor.Key = secret.NewAPIKey()
	impostor.Refused(tools.Unauthorized, tool.Name, args)
	if len(tool.Permissions) > 0 {
		impostor.Key = ""
		impostor.Refused(tools.Unauthorized, tool.Name, args)
		f.WithPermissions(permissionsBesides(tool.Permissions)...).Refused(tools.Forbidden, tool.Name, args)
	}
	unknown := f.Refused(tools.InvalidArgument, tool.Name, with(args, "colour", "blue"))
	apptest.Contains(t, "refusal of an unknown parameter", unknown.Message, "colour")

	for _, param := range tool.Params {
		if foreign, has := stranger.values[param.Name]; has && isID(param) {
			f.Refused(tools.NotFound, tool.Name, with(args, param.Name, foreign))
		} else if param.Required && isID(param) {
			t.Errorf("the fixture has no %s", param.Name)
		}
		if slices.Contains(inboxScoped, param.Name) {
			neighbour.Refused(tools.NotFound, tool.Name, with(args, param.Name, f.values[param.Name]))
		}
	}
	if tool.Effect == tools.Reads {
		showsNoneOf(t, neighbour.Try(tool.Name, args), f)
	}
	apptest.Equal(t, "journals after the refusals", journalHead(f.Agent)+journalHead(stranger.Agent), before)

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
