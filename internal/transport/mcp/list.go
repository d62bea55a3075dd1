package mcp

import (
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
)

// describe returns a tool's entry in the list. The spec is in English; the French catalogue has its own words.
func describe(tool *tools.Tool, language text.Language) *sdk.Tool {
	title, description := tool.Title, tool.Description
	if language != text.English {
		title, description = text.Say(language, "tool."+tool.Name+".title"), text.Say(language, "tool."+tool.Name+".description")
	}
	return &sdk.Tool{
		Name: tool.Name, Title: title, Description: description, InputSchema: tool.InputSchema, OutputSchema: tool.OutputSchema,
		Annotations: &sdk.ToolAnnotations{
			Title: title, ReadOnlyHint: tool.Effect == tools.Reads, DestructiveHint: new(tool.Effect == tools.Irreversible),
		},
		Meta: viewMeta(tool),
	}
}

// listed reports whether a caller is shown a tool. One that waits for verification is shown, so that an agent
// need not reconnect after verify.
func listed(tool *tools.Tool, caller *access.Caller, toolsets []string) bool {
	if keyless := len(tool.Permissions) == 0; keyless || caller.Anonymous() {
		return keyless && caller.Anonymous()
	}
	if len(toolsets) > 0 && !slices.ContainsFunc(tool.Toolsets, func(set string) bool { return slices.Contains(toolsets, set) }) {
		return false
	}
	err := httpapi.Permits(caller, tool)
	return err == nil || refusal.Is(err, tools.SpaceUnverified)
}

// Toolsets lists the groups of tools that a client may narrow its list to.
func Toolsets() []string {
	names := []string{"core"}
	for _, tag := range tools.Tags {
		names = append(names, tag.Name)
	}
	return names
}

func readToolsets(list string) ([]string, error) {
	asked := strings.Fields(strings.ReplaceAll(list, ",", " "))
	if slices.ContainsFunc(asked, func(set string) bool { return !slices.Contains(Toolsets(), set) }) {
		return nil, refusal.Invalid("toolsets", "choice", "choices", Toolsets())
	}
	return asked, nil
}
