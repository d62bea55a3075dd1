package main

import (
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/transport/cli"
)

// addSettings gives a command and those under it a flag for each setting.
func addSettings(cmd *cobra.Command) {
	for _, s := range config.Settings {
		help := s.Help
		if s.Default != "" {
			help += " Default: " + s.Default + "."
		}
		if s.LiveDefault != "" {
			help += " When live: " + s.LiveDefault + "."
		}
		cmd.PersistentFlags().String(s.Flag(), "", help+" ["+s.Variable()+"]")
	}
}

// setting returns a setting's flag, or else its variable. A tool's own flag of the same name is not the setting.
func setting(cmd *cobra.Command, s config.Setting) string {
	for ; cmd != nil; cmd = cmd.Parent() {
		if flag := cmd.PersistentFlags().Lookup(s.Flag()); flag != nil && flag.Changed {
			return flag.Value.String()
		}
	}
	return os.Getenv(s.Variable())
}

func loadConfig(cmd *cobra.Command) (*config.Config, error) {
	return config.Load(func(s config.Setting) string { return setting(cmd, s) })
}

// What admin init exports for the command line's own use.
var clientVariables = []string{"FACTEUR_URL", "FACTEUR_KEY", "FACTEUR_SPACE", "FACTEUR_INBOX"}

// strayVariables lists those that look like a setting and are none. They are no error: Kubernetes adds some of its own.
func strayVariables() (stray []string) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		known := slices.Contains(clientVariables, name) || slices.ContainsFunc(config.Settings, func(s config.Setting) bool { return s.Variable() == name })
		if !known && strings.Contains(strings.ToUpper(name), "FACTEUR_") { // a byte order mark may come first
			stray = append(stray, name)
		}
	}
	return stray
}

func newLogger(w io.Writer, level slog.Level, asJSON bool) *slog.Logger {
	options := &slog.HandlerOptions{Level: level}
	if asJSON {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}

// machineLanguage is the locale's, if Facteur speaks it.
func machineLanguage() text.Language { return text.Negotiate(cli.AcceptLanguage(), text.English) }

// machineZone names the machine's time zone, which Go only knows as "Local".
func machineZone() string {
	target, _ := os.Readlink("/etc/localtime")
	_, linked, _ := strings.Cut(target, "zoneinfo/")
	for _, name := range []string{strings.TrimPrefix(os.Getenv("TZ"), ":"), linked} {
		if _, err := clock.Zone(name); err == nil {
			return name
		}
	}
	return "UTC"
}
