package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/facteur-mail/facteur/internal/app"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/service/backup"
)

func backupCommand() *cobra.Command {
	return archiveCommand("backup FILE", "Write the whole server to a new file, while it runs or not", app.Backup, func(w io.Writer, m backup.Manifest) {
		fmt.Fprintf(w, "Backed up %s.\n", contents(m))
		if m.SecretKey != "" {
			fmt.Fprintln(w, "The file is not encrypted, and holds the secret key: whoever has it can read the mail and sign as your domains.")
		} else {
			fmt.Fprintln(w, "The file is not encrypted. FACTEUR_SECRET_KEY is not in it, and it cannot be restored without that key.")
		}
		fmt.Fprintln(w, "Your settings and TLS certificates are not in it.")
	})
}

func restoreCommand() *cobra.Command {
	return archiveCommand("restore FILE", "Fill an empty data folder or database from a backup", app.Restore, func(w io.Writer, m backup.Manifest) {
		fmt.Fprintf(w, "Restored %s.\nIts queue is held, since some of it may have left already. %s\n", contents(m), backup.FreezeRemedy)
		if m.Bucket != "" {
			fmt.Fprintf(w, "It neither needs nor erases what is in %s: delete that once the former server is gone for good.\n", m.Bucket)
		}
	})
}

type archiveWork func(ctx context.Context, cfg *config.Config, log *slog.Logger, path string) (backup.Manifest, error)

// archiveCommand opens no console, which would make a server where there is none.
func archiveCommand(use, short string, work archiveWork, report func(io.Writer, backup.Manifest)) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1), RunE: func(cmd *cobra.Command, args []string) error {
		cfg, err := loadConfig(cmd)
		if err != nil {
			return err
		}
		manifest, err := work(cmd.Context(), cfg, newLogger(cmd.ErrOrStderr(), slog.LevelWarn, false), args[0])
		if err == nil {
			report(cmd.OutOrStdout(), manifest)
		}
		return err
	}}
}

func contents(m backup.Manifest) string {
	return fmt.Sprintf("a %s server as of %s (spaces: %d, messages: %d)", m.Mode, clock.Instant(m.TakenAt), m.Rows("spaces"), m.Rows("messages"))
}
