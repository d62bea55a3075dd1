// Facteur gives AI agents real mailboxes, with a human in charge.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/transport/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(cli.Run(ctx, rootCommand(), os.Args[1:]))
}

func rootCommand() *cobra.Command {
	const serverGroup = "server"
	root := &cobra.Command{Use: "facteur", Short: "Real mailboxes for AI agents, with a human in charge", Version: tools.Version}
	root.AddGroup(&cobra.Group{ID: serverGroup, Title: "Running a server:"})
	for _, cmd := range []*cobra.Command{serveCommand(), adminCommand(), doctorCommand(), inspectCommand()} {
		cmd.GroupID = serverGroup
		root.AddCommand(cmd)
	}
	root.AddGroup(cli.Groups()...)
	root.AddCommand(cli.ToolCommands()...)
	root.AddCommand(cli.ContactsCommand(), cli.MCPCommand())
	return root
}
