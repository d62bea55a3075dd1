package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/credential"
	"github.com/facteur-mail/facteur/internal/service/erasure"
	"github.com/facteur-mail/facteur/internal/service/space"
)

func initCommand() *cobra.Command {
	founding := space.Founding{Origin: access.SelfHosted}
	cmd := foundCommand("init", "Create your own space, with a first inbox and an agent key", &founding, "agent")
	cmd.PreRun = func(cmd *cobra.Command, _ []string) {
		if setting(cmd, config.Setting{Name: "LANGUAGE"}) == "" {
			founding.Language = machineLanguage()
		}
		if setting(cmd, config.Setting{Name: "TIMEZONE"}) == "" {
			founding.Timezone = machineZone()
		}
	}
	return require(cmd, "human")
}

// foundCommand prints lines that a shell can evaluate, and that also make a .env file.
func foundCommand(use, short string, founding *space.Founding, username string) *cobra.Command {
	cmd := act(use, short, func(ctx context.Context, s session) error {
		if strings.ContainsFunc(founding.Name, unicode.IsControl) {
			return errors.New("--name must be one line")
		}
		founded, err := s.Operator.Found(ctx, *founding, strings.ToLower(username))
		if refusal.Is(err, tools.AddressTaken) {
			return fmt.Errorf("%w; choose another with --inbox", err)
		}
		if err != nil {
			return err
		}
		s.printf("# The space is ready. Keep the agent key: it is shown once.\n")
		s.printf("export FACTEUR_URL=%s\nexport FACTEUR_KEY=%s\nexport FACTEUR_SPACE=%s\n", s.Config.PublicURL, founded.AgentKey, founded.Space)
		if !founded.Inbox.ID.IsZero() {
			s.printf("export FACTEUR_INBOX=%s # %s\n", founded.Inbox.ID, founded.Inbox.Address)
		}
		s.printf("# To connect an MCP client:\n#   %s\n", connectLine(s.Config, founded.AgentKey))
		if founding.Origin == access.Managed {
			return nil
		}
		return printSignInLink(ctx, s, founded.Space)
	})
	addressFlag(cmd, "human", "The `EMAIL` of the human in charge.", &founding.Human)
	cmd.Flags().StringVar(&founding.Name, "name", "Agent", "The space's name, and the first inbox's name in From.")
	cmd.Flags().StringVar(&username, "inbox", username, "The first inbox's address, before the @.")
	return cmd
}

func printSignInLink(ctx context.Context, s session, spaceID id.Space) error {
	link, err := s.Operator.SignInLink(ctx, spaceID)
	if err == nil {
		s.printf("# To sign in to the workspace, once and within %.0f minutes (keep this link from agents):\n#   %s\n", access.TicketLife.Minutes(), link)
	}
	return err
}

func spaceCommands() []*cobra.Command {
	var spaceID id.Space
	inSpace := func(use, short string, run func(context.Context, session) error) *cobra.Command {
		return spaceFlag(act(use, short, run), &spaceID)
	}
	var delay time.Duration
	closeSpace := inSpace("close", "Have a space erased, and tell its human", func(ctx context.Context, s session) error {
		return s.Operator.Close(ctx, spaceID, delay)
	})
	closeSpace.Flags().DurationVar(&delay, "after", erasure.Grace, "How long from now. The running server does the erasing.")

	return []*cobra.Command{
		require(foundCommand("create", "Create a space whose settings and closing you keep", &space.Founding{Origin: access.Managed}, ""), "name"),
		act("list", "List the spaces", listSpaces),
		closeSpace,
		inSpace("keep", "Call off a space's closing", func(ctx context.Context, s session) error { return s.Operator.Keep(ctx, spaceID) }),
		inSpace("signin", "Print a link that signs in to a space's workspace, once", func(ctx context.Context, s session) error {
			return printSignInLink(ctx, s, spaceID)
		}),
		inSpace("human EMAIL", "Hand a space to another human", func(ctx context.Context, s session) error {
			email, err := s.addressArg()
			if err != nil {
				return err
			}
			return s.Operator.SetHuman(ctx, spaceID, email)
		}),
		inSpace("pacing FIGURES", `Set a space's changes to FACTEUR_PACING, like "warmup=20/50,spacing=2", "off", or "" for none`,
			func(ctx context.Context, s session) error { return s.Operator.SetPacing(ctx, spaceID, s.args[0]) }),
	}
}

func listSpaces(ctx context.Context, s session) error {
	spaces, err := s.DB.SpaceList(ctx)
	if err != nil {
		return err
	}
	rows := [][]any{{"ID", "NAME", "HUMAN", "ORIGIN", "INBOXES", "STATE", "PACING"}}
	for _, row := range spaces {
		rows = append(rows, []any{row.Space.ID, row.Space.Name, row.Space.HumanEmail, row.Space.Origin, row.Inboxes, stateOf(row.Space), row.Space.Pacing})
	}
	return s.table(rows)
}

func stateOf(s db.Space) string {
	switch {
	case s.Erasing:
		return "being erased"
	case s.ClosesAt != nil:
		return "closes " + clock.Instant(*s.ClosesAt).String()
	case s.VerifiedAt == nil:
		return "unverified"
	case s.Paused:
		return "paused"
	}
	return "active"
}

func keyCreateCommand() *cobra.Command {
	var (
		spaceID     id.Space
		grant       access.Grant
		permissions []string
	)
	cmd := act("create", "Print a new key, which can hold approve", func(ctx context.Context, s session) error {
		caller, err := s.Operator.In(ctx, spaceID)
		if err != nil {
			return err
		}
		for _, typed := range permissions {
			permission := api.Permission(strings.TrimSpace(typed))
			if !caller.Has(permission) {
				return fmt.Errorf("--permissions: %q is not one of %v", typed, caller.Key.Permissions)
			}
			grant.Permissions = append(grant.Permissions, permission)
		}
		if len(permissions) == 0 || strings.TrimSpace(grant.Name) == "" {
			return errors.New("a key needs a name and at least one permission")
		}
		issued, err := credential.Tools{DB: s.DB, Config: s.Config}.Issue(ctx, caller, grant)
		if err == nil {
			s.printf("%s\n", issued.APIKey)
		}
		return err
	})
	cmd.Flags().StringVar(&grant.Name, "name", "", "Who holds the key. Required.")
	cmd.Flags().StringSliceVar(&permissions, "permissions", []string{"send", "read"}, "Among read, send, manage_inboxes and approve.")
	return require(spaceFlag(cmd, &spaceID), "name")
}
