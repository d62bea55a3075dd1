package credential_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func keysOf(human apptest.Agent) []api.Key {
	human.Server.T.Helper()
	return apptest.Call[api.KeyList](human, "list_keys", Args{}).Items
}

func TestAKeyIsShownOnceAndNeverApproves(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.SignUp("ada")
	human := ada.Human()
	ada.Refused(tools.Forbidden, "create_key", Args{"name": "mine"})
	srv.Unverified("new").Human().Refused(tools.SpaceUnverified, "create_key", Args{"name": "early"})
	for _, bad := range []Args{
		{"name": "boss", "permissions": []string{"approve"}},
		{"name": "idle", "permissions": []string{}},
		{"name": " "},
		{"name": "two\nlines"},
		{"name": "late", "expires_at": "2026-01-01"},
		{"name": "vague", "expires_at": "soon"},
		{"name": "mute", "daily_cap": 0},
	} {
		human.Refused(tools.InvalidArgument, "create_key", bad)
	}
	human.Refused(tools.NotFound, "create_key", Args{"name": "spy", "inbox_ids": []any{srv.Init("eve").Inbox.ID}})

	bot, key := human.IssueKey(Args{"name": "bot"})
	apptest.Equal(t, "default permissions", key.Permissions, []api.Permission{api.PermissionSend, api.PermissionRead})
	apptest.Equal(t, "prefix", strings.HasPrefix(bot.Key, *key.Prefix), true)
	apptest.Contains(t, "notice", srv.LastTo(ada.HumanEmail).Text, `"bot"`, "revoke_key")
	apptest.Contains(t, "journal", ada.LastAct(), "key.created")
	for where, text := range map[string]string{
		"list_keys": string(human.Do("list_keys", Args{}).Body), "the notice": srv.LastTo(ada.HumanEmail).Text, "the database": fmt.Sprint(apptest.Dump(t, srv.DB)),
	} {
		apptest.Equal(t, "the secret is in "+where, strings.Contains(text, bot.Key), false)
	}
	bot.Refused(tools.Forbidden, "create_inbox", Args{"username": "more", "display_name": "More"})
	human.Refused(tools.KeyNameTaken, "create_key", Args{"name": "BOT"})
}

func TestASpaceHoldsTwentyKeysHoweverTheyAreAskedFor(t *testing.T) {
	t.Parallel()
	human := apptest.Start(t).Init("ada").Human()
	apptest.Together(25, func(n int) {
		if code := human.Try("create_key", Args{"name": fmt.Sprint("bot ", n)}).Code; code != "" && code != tools.KeyLimit {
			t.Errorf("refused with %s", code)
		}
	})
	apptest.Equal(t, "keys", len(keysOf(human)), 20)
}

func TestNewSecretsAreLimitedToFiftyADay(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "RATE_LIMITS=on")
	human := srv.Init("ada").Human()
	bot, key := human.IssueKey(Args{"name": "bot"})
	for range 49 {
		bot.Key = apptest.Call[api.IssuedKey](human, "rotate_key", Args{"key_id": key.ID, "confirm": true}).APIKey
	}
	human.Refused(tools.SpaceRateLimited, "create_key", Args{"name": "another"})
	human.Refused(tools.SpaceRateLimited, "rotate_key", Args{"key_id": key.ID, "confirm": true})
	bot.Do("get_settings", Args{})
	srv.Advance(clock.Day)
	human.IssueKey(Args{"name": "another"})
}

func TestRevocationIsImmediateAndKeepsTheKeysMail(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	human := srv.Init("ada").Human()
	bot, key := human.IssueKey(Args{"name": "bot"})
	draft := bot.Draft("bob@outside.test")
	bot.Send("carl@outside.test", "send_after", "2027-01-04T11:00")

	human.Refused(tools.InvalidArgument, "revoke_key", Args{"key_id": key.ID, "confirm": false})
	srv.Init("eve").Human().Refused(tools.NotFound, "revoke_key", Args{"key_id": key.ID, "confirm": true})
	own := keysOf(human)[slices.IndexFunc(keysOf(human), func(key api.Key) bool { return key.Current })]
	human.Refused(tools.OwnAccess, "revoke_key", Args{"key_id": own.ID, "confirm": true})

	other := srv.Node()
	bot.On(other).Do("get_settings", Args{})
	human.Do("revoke_key", Args{"key_id": key.ID, "confirm": true})
	bot.On(other).Refused(tools.Unauthorized, "get_settings", Args{})
	apptest.Contains(t, "journal", human.LastAct(), "key.revoked")
	srv.Advance(time.Hour)
	srv.LastTo("carl@outside.test")
	apptest.Equal(t, "draft", human.Message(draft.ID).Message.Status, api.MessageStatusDraft)
	human.IssueKey(Args{"name": "bot"})
}

func TestRotationChangesOnlyTheSecret(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	human := srv.Init("ada").Human()
	bot, key := human.IssueKey(Args{"name": "bot", "daily_cap": 1, "expires_at": "2027-01-06T12:00"})
	bot.Send("bob@outside.test")

	rotated := apptest.Call[api.IssuedKey](human, "rotate_key", Args{"key_id": key.ID, "confirm": true})
	bot.Refused(tools.Unauthorized, "get_settings", Args{})
	bot.Key = rotated.APIKey
	bot.Refused(tools.KeyDailyCap, "send_email", bot.Letter("carl@outside.test"))
	apptest.Equal(t, "expiry", rotated.Key.ExpiresAt.String(), "2027-01-06T12:00:00+01:00")
	apptest.Equal(t, "notices", len(human.Told("new secret")), 1)
	apptest.Contains(t, "journal", strings.Join(apptest.Kinds(human.Journal(Args{})), " "), "key.rotated")

	peer := keysOf(human)[1]
	human.Human().Refused(tools.Forbidden, "rotate_key", Args{"key_id": peer.ID, "confirm": true})
}

func TestAKeyExpires(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	human := srv.Init("ada").Human()
	bot, key := human.IssueKey(Args{"name": "bot", "expires_at": "2027-01-04T11:00"})
	srv.Advance(58 * time.Minute)
	bot.Do("get_settings", Args{})
	apptest.Within(t, "last use", keysOf(human)[2].LastUsedAt, srv.Clock.Now(), time.Minute)
	srv.Advance(2 * time.Minute)
	bot.Refused(tools.Unauthorized, "get_settings", Args{})
	human.Refused(tools.NotFound, "rotate_key", Args{"key_id": key.ID, "confirm": true})
	apptest.Equal(t, "keys", len(keysOf(human)), 2)
}

func TestARestrictedKeySeesOnlyItsInboxes(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada")
	grace := ada.NewInbox("grace")
	hidden := ada.Draft("bob@outside.test")
	bot, key := grace.Human().IssueKey(Args{"name": "bot", "inbox_ids": []any{grace.Inbox.ID}})
	own := bot.Draft("carl@outside.test")
	apptest.Equal[any](t, "inboxes", key.Inboxes, []any{grace.Inbox.Address})

	bot.Refused(tools.NotFound, "send_email", ada.Letter("dan@outside.test"))
	bot.Refused(tools.NotFound, "update_draft", Args{"message_id": hidden.ID, "text": "Mine now."})
	bot.Refused(tools.NotFound, "list_events", Args{"thread_id": hidden.ThreadID})
	bot.Refused(tools.Forbidden, "pause_inbox", Args{})
	for _, tool := range []string{"list_drafts", "activity_report", "list_events", "pause_inbox"} {
		bot.Refused(tools.NotFound, tool, Args{"inbox_id": ada.Inbox.ID})
	}
	for _, tool := range []string{"list_drafts", "activity_report", "list_events"} {
		body := string(bot.Do(tool, Args{}).Body)
		apptest.Contains(t, tool, body, own.ID.String())
		apptest.Equal(t, tool+" names the other inbox", strings.Contains(body, ada.Inbox.ID.String()), false)
	}
}

func TestTheThreeToolsShareTheirRefusals(t *testing.T) {
	t.Parallel()
	human, p := apptest.StartWithPassword(t)
	srv := human.Server
	allRefuse := func(code tools.Code, status int, c apptest.Client) {
		t.Helper()
		inbox := Args{"inbox_id": p.InboxID}
		for tool, args := range map[string]Args{"create_app_password": inbox, "list_app_passwords": inbox, "revoke_app_password": apptest.Revocation(p)} {
			apptest.Equal(t, tool+" "+string(code), c.Refused(code, tool, args).Status, status)
		}
	}
	allRefuse(tools.Unauthorized, 401, srv.Client(""))
	allRefuse(tools.Forbidden, 403, human.WithPermissions(api.PermissionRead, api.PermissionSend, api.PermissionManageInboxes).Client)
	allRefuse(tools.NotFound, 404, srv.Init("eve").Human().Client)
	allRefuse(tools.AppPasswordsUnavailable, 503, human.On(srv.Node("IMAP_ADDR=off", "DAV=off")))
	human.On(srv.Node("IMAP_ADDR=off")).Refused(tools.AppPasswordsUnavailable, "create_app_password", Args{"inbox_id": p.InboxID, "access": "mail_read"})

	srv.Exec("UPDATE inboxes SET attached = true WHERE id = $1", p.InboxID)
	allRefuse(tools.InboxNotManaged, 409, human.Client)
	srv.Exec("UPDATE inboxes SET attached = false")

	for name, value := range (Args{"confirm": false, "unknown": 1}) {
		args := apptest.Revocation(p)
		args[name] = value
		human.Refused(tools.InvalidArgument, "revoke_app_password", args)
	}
	srv.OpenFolder(p, "INBOX") // none of this has revoked it

	human.Do("delete_inbox", Args{"inbox_id": p.InboxID, "confirm": true})
	allRefuse(tools.NotFound, 404, human.Client)
}

func TestAChangeThatTheStoreRefusesChangesNothing(t *testing.T) {
	t.Parallel()
	human, p := apptest.StartWithPassword(t)
	human.Server.ExpectFailures()
	human.Server.Exec(`
		CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''disk full''; END';
		CREATE TRIGGER fail BEFORE INSERT OR DELETE ON app_passwords FOR EACH ROW EXECUTE FUNCTION fail()`)
	human.Refused(tools.ProvisioningFailed, "create_app_password", Args{"inbox_id": p.InboxID})
	apptest.Equal(t, "status", human.Refused(tools.ProvisioningFailed, "revoke_app_password", apptest.Revocation(p)).Status, http.StatusBadGateway)
	apptest.Equal(t, "passwords", len(human.AppPasswords()), 1)
	human.Server.OpenFolder(p, "INBOX")

	human.Server.Exec("DROP TRIGGER fail ON app_passwords")
	for _, again := range []bool{false, true} {
		apptest.Equal(t, "result", apptest.Call[api.RevokeAppPasswordResult](human, "revoke_app_password", apptest.Revocation(p)),
			api.RevokeAppPasswordResult{InboxID: p.InboxID, AppPasswordID: p.AppPassword.ID, Revoked: true, AlreadyRevoked: again})
	}
}

func TestCreationIsLimited(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "RATE_LIMITS=on")
	newcomer := srv.Unverified("eve").Human()
	newcomer.Refused(tools.SpaceUnverified, "create_app_password", Args{"inbox_id": newcomer.Inbox.ID})

	first := srv.Init("ada").Human()
	for _, human := range []apptest.Agent{first, first.NewInbox("second")} {
		for range 10 {
			human.AppPassword(api.DeviceAccessMailRead)
		}
		human.Refused(tools.AppPasswordLimit, "create_app_password", Args{"inbox_id": human.Inbox.ID})
	}
	first.Refused(tools.SpaceRateLimited, "create_app_password", Args{"inbox_id": first.NewInbox("third").Inbox.ID})
}
