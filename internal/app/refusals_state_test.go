package app_test

import (
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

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

func TestAnInboxCannotBeNamedAfterARoleOrASecret(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).SignUp("ada")
	inbox := Args{"inbox_id": ada.Inbox.ID, "display_name": "Ada"}
	ada.Refused(tools.ReservedUsername, "update_inbox", with(inbox, "aliases", []string{"postmaster@mail.test"}))
	ada.Refused(tools.SecretInMessage, "update_inbox", with(inbox, "display_name", ada.Key))
	ada.Server.Client("").Refused(tools.SecretInMessage, "sign_up", Args{"username": ada.Key[:32]})
	apptest.Equal(t, "name", ada.InboxNow().DisplayName, ada.Inbox.DisplayName)
}

func TestACodeIsVoidOnceItsAddressIsHostedHere(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Client(apptest.Call[api.SignUpResult](srv.Client(""), "sign_up", Args{"username": "ada", "human_email": "human@shop.test"}).APIKey)
	code := srv.Code("human@shop.test")
	srv.Init("grace").OwnDomain("shop.test")
	ada.Refused(tools.HumanEmailNotAllowed, "verify", Args{"otp_code": code})
}

func TestAnInboxThatTheStoreRefusesKeepsNoName(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, inbox := srv.Init("ada"), Args{"username": "sales", "display_name": "Sales"}
	srv.ExpectFailures()
	_, err := srv.DB.Pool.Exec(t.Context(), `ALTER TABLE inboxes ADD CONSTRAINT broken CHECK (display_name <> 'Sales')`)
	srv.Must(err)
	ada.Refused(tools.ProvisioningFailed, "create_inbox", inbox)
	ada.Do("create_inbox", with(inbox, "display_name", "Shop"))
}

func TestAViewDoesNotOpenOnAnotherSpacesThread(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	foreign := srv.Init("eve").Draft("bob@outside.test")
	srv.Init("ada").Refused(tools.NotFound, "open_workspace", Args{"page": "fils", "arguments": Args{"thread_id": foreign.ThreadID}})
}

func TestASnapshotIsWithheldFromAKeyRevokedDuringIt(t *testing.T) {
	t.Parallel()
	srv, ctx := apptest.Start(t), t.Context()
	human := srv.Init("ada").Human()
	issued := apptest.Call[api.IssuedKey](human, "create_key", Args{"name": "assistant"})
	srv.Settle()

	obstacle, err := srv.DB.Pool.Begin(ctx)
	srv.Must(err)
	defer obstacle.Rollback(ctx) //nolint:errcheck // for a test that stops early
	_, err = obstacle.Exec(ctx, `LOCK TABLE suppressions`)
	srv.Must(err)
	answer := make(chan apptest.Answer, 1)
	go func() { answer <- srv.Client(issued.APIKey).Try("workspace_snapshot", Args{}) }()
	srv.Await("the snapshot to reach the block list", func() (waits bool) {
		srv.Must(obstacle.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid)))`).Scan(&waits))
		return waits
	})
	human.Do("revoke_key", Args{"key_id": issued.Key.ID, "confirm": true})
	srv.Must(obstacle.Rollback(ctx))
	apptest.Equal(t, "refusal", (<-answer).Code, tools.AccessChanged)
}
