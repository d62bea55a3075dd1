package main

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app"
	"github.com/facteur-mail/facteur/internal/mail/plaintext"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/transport/cli"
)

func adminCommand() *cobra.Command {
	admin := &cobra.Command{
		Use:   "admin",
		Short: "Act as the server's operator",
		Long:  "Acts as the server's operator. It takes the same settings as serve, and works beside a running server or without one.",
	}
	addSettings(admin)
	admin.AddCommand(
		initCommand(), inviteCommand(), unblockCommand(), callCommand(), invoicesCommand(), backupCommand(), restoreCommand(),
		group("key", "Issue keys", keyCreateCommand()),
		group("space", "Create, list and close spaces", spaceCommands()...),
		group("inbox", "Attach, suspend and reinstate inboxes", inboxCommands()...),
		group("mail", "Read the mail for postmaster@ and abuse@", mailCommands()...),
		group("queue", "Show, drop and release what a restored server holds", queueCommands()...),
	)
	return admin
}

func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short}
	cmd.AddCommand(commands...)
	return cmd
}

// session is one run of an operator's command.
type session struct {
	*app.Console
	cmd  *cobra.Command
	args []string
}

// act returns a command that runs with the console open. Each word in capitals in use is one argument.
func act(use, short string, run func(context.Context, session) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.ExactArgs(strings.Count(use, " ")),
		RunE: func(cmd *cobra.Command, args []string) error { return withConsole(cmd, args, run) },
	}
}

func withConsole(cmd *cobra.Command, args []string, run func(context.Context, session) error) error {
	cfg, err := loadConfig(cmd)
	if err != nil {
		return err
	}
	console, err := app.OpenConsole(cmd.Context(), cfg, newLogger(cmd.ErrOrStderr(), slog.LevelWarn, false), app.Options{})
	if err != nil {
		return err
	}
	defer console.Stop()
	return run(cmd.Context(), session{console, cmd, args})
}

func (s session) printf(format string, a ...any) { fmt.Fprintf(s.cmd.OutOrStdout(), format, a...) }

// addressArg reads the command's one argument as a mail address.
func (s session) addressArg() (string, error) {
	addr, err := address.Parse(s.args[0])
	if err != nil {
		return "", fmt.Errorf("%q is %w", s.args[0], err)
	}
	return addr, nil
}

// table prints rows in columns. Agents choose some of the cells, so none can move the terminal's cursor.
func (s session) table(rows [][]any) error {
	w := tabwriter.NewWriter(s.cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = plaintext.OneLine(fmt.Sprint(cell))
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	return w.Flush()
}

// spaceFlag adds the required --space to a command and those under it.
func spaceFlag(cmd *cobra.Command, into *id.Space) *cobra.Command {
	cmd.PersistentFlags().Func("space", "The space's `ID`. Required.", func(typed string) error { return into.UnmarshalText([]byte(typed)) })
	_ = cmd.MarkPersistentFlagRequired("space") // it was just added
	return cmd
}

// addressFlag adds a flag whose value is one mail address.
func addressFlag(cmd *cobra.Command, name, help string, into *string) {
	cmd.Flags().Func(name, help, func(typed string) (err error) { *into, err = address.Parse(typed); return err })
}

func require(cmd *cobra.Command, flags ...string) *cobra.Command {
	for _, name := range flags {
		_ = cmd.MarkFlagRequired(name) // the caller has added it
	}
	return cmd
}

func inviteCommand() *cobra.Command {
	var withdraw bool
	cmd := act("invite EMAIL", "Let an address be the human of a sign-up", func(ctx context.Context, s session) error {
		email, err := s.addressArg()
		if err != nil {
			return err
		}
		return s.Operator.Invite(ctx, email, withdraw)
	})
	cmd.Flags().BoolVar(&withdraw, "withdraw", false, "End the invitation instead.")
	return cmd
}

func unblockCommand() *cobra.Command {
	var spaceID id.Space
	return spaceFlag(act("unblock ADDRESS", "Lift a block, even an unsubscribe, a complaint or a dead address",
		func(ctx context.Context, s session) error { return s.Operator.Unblock(ctx, spaceID, s.args[0]) }), &spaceID)
}

// callCommand runs tools as the operator, to whom a managed space's settings are open.
func callCommand() *cobra.Command {
	var spaceID id.Space
	call := spaceFlag(group("call", "Call a tool in a space, such as update_settings or list_events"), &spaceID)
	call.AddGroup(cli.Groups()...)
	for _, tool := range tools.All {
		if len(tool.Permissions) == 0 {
			continue
		}
		call.AddCommand(cli.LocalCommand(tool, func(cmd *cobra.Command, arguments []byte) (result []byte, err error) {
			err = withConsole(cmd, nil, func(ctx context.Context, s session) error {
				result, err = s.Call(ctx, spaceID, tool.Name, arguments)
				return err
			})
			return result, err
		}))
	}
	return call
}
