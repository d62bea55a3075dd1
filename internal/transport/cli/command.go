package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/facteur-mail/facteur/gen/tools"
)

// Groups returns the headings of the tool commands, which their parent must add.
func Groups() []*cobra.Group {
	groups := make([]*cobra.Group, len(tools.Tags))
	for i, tag := range tools.Tags {
		groups[i] = &cobra.Group{ID: tag.Name, Title: tag.Description + ":"}
	}
	return groups
}

// ToolCommands returns one command per tool, for a root that Run executes.
func ToolCommands() []*cobra.Command {
	commands := make([]*cobra.Command, len(tools.All))
	for i, tool := range tools.All {
		commands[i] = toolCommand(tool)
	}
	return commands
}

// An invocation is what the command line says about one call.
type invocation struct {
	tool      *tools.Tool
	arguments []*argument
	json      string
	baseURL   string
	dryRun    bool
}

func toolCommand(tool *tools.Tool) *cobra.Command {
	inv := &invocation{tool: tool}
	cmd := inv.command()
	cmd.RunE = inv.run
	addBaseURL(cmd, &inv.baseURL)
	cmd.Flags().BoolVar(&inv.dryRun, "dry-run", false, "Print the HTTP request, and send nothing.")
	return cmd
}

func addBaseURL(cmd *cobra.Command, baseURL *string) {
	cmd.Flags().StringVar(baseURL, "base-url", "", "The server's `URL`. Default: FACTEUR_URL, else "+defaultURL+".")
	complete(cmd, "base-url", nil, false)
}

// LocalCommand returns a tool's command that goes through call instead of the network.
func LocalCommand(tool *tools.Tool, call func(cmd *cobra.Command, arguments []byte) (result []byte, err error)) *cobra.Command {
	inv := &invocation{tool: tool}
	cmd := inv.command()
	cmd.Long, cmd.Example = tool.Description, ""
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		body, err := inv.body(cmd)
		if err != nil {
			return failureError{exitUsage, err}
		}
		arguments, err := encode(body)
		if err != nil {
			return err
		}
		result, err := call(cmd, arguments)
		if err != nil {
			return err
		}
		return printResult(cmd.OutOrStdout(), tool, result)
	}
	return cmd
}

// command returns a command with the tool's help and flags.
func (inv *invocation) command() *cobra.Command {
	tool := inv.tool
	cmd := &cobra.Command{
		Use:               tool.Name,
		GroupID:           tool.Toolsets[0],
		Short:             tool.Title,
		Long:              longHelp(tool),
		Example:           fmt.Sprintf("  facteur %s --json '%s'", tool.Name, strings.ReplaceAll(string(tool.Example), "'", `'\''`)),
		Args:              noArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	if alias := dashed(tool.Name); alias != tool.Name {
		cmd.Aliases = []string{alias}
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	cmd.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(dashed(name))
	})
	for _, param := range tool.Params {
		arg := &argument{param: param}
		inv.arguments = append(inv.arguments, arg)
		if flag := flags.VarPF(arg, param.Flag, "", flagHelp(param)); param.Type == "boolean" {
			flag.NoOptDefVal = "true"
		}
		complete(cmd, param.Flag, param.Enum, param.Type == "array")
	}
	flags.StringVar(&inv.json, "json", "", "All arguments as one JSON `object`, or - to read it from standard input. Flags override it.")
	complete(cmd, "json", nil, false)
	return cmd
}

func noArguments(_ *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("unexpected %q: each value follows its --flag, in quotes if it has spaces", args[0])
	}
	return nil
}

func longHelp(tool *tools.Tool) string {
	if len(tool.Permissions) == 0 {
		return tool.Description
	}
	names := make([]string, len(tool.Permissions))
	for i, permission := range tool.Permissions {
		names[i] = string(permission)
	}
	return fmt.Sprintf("%s\n\nThe key comes from FACTEUR_KEY, in the environment or in ./.env, and needs the permission %s.",
		tool.Description, strings.Join(names, " or "))
}

func flagHelp(param tools.Param) string {
	var notes []string
	if param.Required {
		notes = append(notes, "Required.")
	}
	if param.Description != "" { // pflag would take a word in backquotes for the name of the value
		notes = append(notes, strings.Join(strings.Fields(strings.ReplaceAll(param.Description, "`", "")), " "))
	}
	if param.Enum != nil {
		notes = append(notes, "Values: "+strings.Join(param.Enum, ", ")+".")
	}
	if param.Type == "array" {
		notes = append(notes, "Comma-separated, or JSON.")
	}
	if param.Default != nil {
		notes = append(notes, fmt.Sprintf("Default: %s.", param.Default))
	}
	if isDryRun(param) {
		notes = append(notes, "This is the parameter dry_run, which the server answers; --dry-run does not call it.")
	}
	return strings.Join(notes, " ")
}

func isDryRun(param tools.Param) bool { return param.Name == "dry_run" }

func (inv *invocation) run(cmd *cobra.Command, _ []string) error {
	if cmd.Flags().Changed("dry-run") && !inv.dryRun && slices.ContainsFunc(inv.tool.Params, isDryRun) {
		return failureError{exitUsage, errors.New("--dry-run false is ambiguous here: leave it out to send, or pass --simulate to set dry_run")}
	}
	body, err := inv.body(cmd)
	if err != nil {
		return failureError{exitUsage, err}
	}
	req, err := newRequest(inv.baseURL, inv.tool, body)
	if err != nil {
		return err
	}
	if inv.dryRun {
		return req.print(cmd.OutOrStdout())
	}
	result, err := req.send(cmd.Context())
	if err != nil {
		return err
	}
	return printResult(cmd.OutOrStdout(), inv.tool, result)
}
