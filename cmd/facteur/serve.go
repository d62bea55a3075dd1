package main

import (
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app"
	"github.com/facteur-mail/facteur/internal/platform/config"
)

const gcPercent = 250

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the server",
		Long: "Runs the server. With no settings it is a sandbox, from which nothing leaves. " +
			"Setting FACTEUR_DOMAIN or FACTEUR_RELAY_URL makes it live.",
		Args: cobra.NoArgs,
		RunE: serve,
	}
	addSettings(cmd)
	return cmd
}

func serve(cmd *cobra.Command, _ []string) error {
	cfg, err := loadConfig(cmd)
	if err != nil {
		return err
	}
	log := newLogger(cmd.ErrOrStderr(), cfg.LogLevel, cfg.LogJSON)
	for _, name := range strayVariables() {
		log.Warn("this variable is not a setting, and is ignored; `facteur serve --help` lists them", "name", name)
	}
	server, err := app.Start(cmd.Context(), cfg, log, app.Options{})
	if err != nil {
		return err
	}
	if os.Getenv("GOGC") == "" { // the live heap is small, so the default collects many times a second under load
		debug.FreeOSMemory()
		debug.SetGCPercent(gcPercent)
	}
	log.Info("ready", "mode", cfg.Mode(), "http", server.HTTPAddr, "smtp", server.SMTPAddr, "version", tools.Version)
	welcome(cmd.OutOrStdout(), cfg)

	defer server.Stop()
	if err := server.Wait(cmd.Context()); err != nil {
		log.Error("stopping", "reason", err)
		return err
	}
	log.Info("stopping")
	return nil
}

// welcome says what to do next.
func welcome(w io.Writer, cfg *config.Config) {
	program, url := os.Args[0], cfg.PublicURL.String()
	if cfg.Live {
		fmt.Fprintf(w, `
Facteur is live at %[2]s

  First space and agent key, with the same settings:
    %[1]s admin init --human you@your-domain
`, program, url)
	} else {
		fmt.Fprintf(w, `
Facteur is running as a sandbox at %[2]s
Nothing leaves this machine: outside mail is shown at %[2]s/sandbox, and reply@sandbox.test answers.

  Get an inbox and a key, in another terminal:
    %[1]s admin init --human you@example.com
`, program, url)
	}
	fmt.Fprintf(w, `
  Connect an MCP client (without the header, the agent can sign itself up where the server allows it):
    %s

`, connectLine(cfg, "$FACTEUR_KEY"))
}

func connectLine(cfg *config.Config, key string) string {
	return fmt.Sprintf(`claude mcp add --transport http facteur %s --header "Authorization: Bearer %s"`, cfg.Link("/mcp"), key)
}
