package app_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func TestCostlyActsAreCountedByTheDay(t *testing.T) {
	t.Parallel()
	for tool, c := range map[string]struct {
		allowed int
		args    func(ada apptest.Agent, n int) Args // and makes room for the call
	}{
		"export_space": {10, func(apptest.Agent, int) Args { return Args{} }},
		"set_webhook": {30, func(ada apptest.Agent, _ int) Args {
			ada.Server.Clock.Jump(10 * time.Second)
			return Args{"url": "https://hooks.test/"}
		}},
		"import_contacts_file": {200, func(ada apptest.Agent, n int) Args {
			if n == 0 {
				ada.Audience()
			}
			return Args{"audience_id": apptest.Call[api.AudienceList](ada, "list_audiences", Args{}).Items[0].ID}
		}},
		"add_domain": {30, func(ada apptest.Agent, n int) Args {
			if n > 0 {
				ada.Do("remove_domain", Args{"domain": "shop.test", "confirm": true})
			}
			return Args{"domain": "shop.test"}
		}},
		"create_inbox": {4, func(ada apptest.Agent, n int) Args {
			for _, box := range apptest.Call[api.InboxPage](ada, "list_inboxes", Args{}).Items {
				ada.Do("delete_inbox", Args{"inbox_id": box.ID, "confirm": true})
			}
			return Args{"username": fmt.Sprint("box", n), "display_name": "Box"}
		}},
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			ada := apptest.Start(t, "RATE_LIMITS=on", "PACING=careful,inboxes=2").Init("ada").Human()
			for n := range c.allowed {
				ada.Do(tool, c.args(ada, n))
			}
			last := c.args(ada, c.allowed)
			ada.Refused(tools.SpaceRateLimited, tool, last)
			ada.Server.Clock.Jump(24 * time.Hour)
			ada.Do(tool, last)
		})
	}
}

func TestOneHumanGetsFiveCodesADayWhicheverSpacesAsk(t *testing.T) {
	t.Parallel()
	srv, human := apptest.Start(t, "RATE_LIMITS=on"), Args{"human_email": "human@home.test"}
	var last apptest.Client
	for n := range 5 {
		last = srv.Client(apptest.Call[api.SignUpResult](srv.Client(""), "sign_up", with(human, "username", fmt.Sprint("agent", n))).APIKey)
	}
	srv.Clock.Jump(time.Minute)
	last.Refused(tools.SignupRateLimited, "attach_human", human)
	apptest.Equal(t, "codes", len(srv.MailTo("human@home.test")), 5)
}

func TestAnInboxHasFiftyAddressesInItsLife(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada")
	named := func(first, count int) Args {
		aliases := make([]string, count)
		for i := range aliases {
			aliases[i] = fmt.Sprintf("alias%d@%s", first+i, apptest.Domain)
		}
		return Args{"inbox_id": ada.Inbox.ID, "display_name": "Ada", "aliases": aliases}
	}
	for first := 0; first < 49; first += 7 {
		ada.Do("update_inbox", named(first, 7))
	}
	ada.Refused(tools.InboxLimit, "update_inbox", named(49, 1))
	apptest.Equal(t, "aliases", len(ada.InboxNow().Aliases), 7)
}

func TestASpaceHoldsAThousandCampaigns(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada")
	audience := ada.Audience()
	first := ada.Campaign(audience, apptest.Steps(0))
	_, err := ada.Server.DB.Pool.Exec(t.Context(), `INSERT INTO campaigns SELECT twin.* FROM campaigns c, generate_series(1, 998) n,
		jsonb_populate_record(c, jsonb_build_object('id', md5(n::text))) twin`)
	ada.Server.Must(err)
	first.Act("duplicate")
	ada.Refused(tools.OutreachLimit, "campaign_action", first.Args("action", "duplicate"))
	ada.Refused(tools.OutreachLimit, "save_campaign", Args{"name": "More", "inbox_id": ada.Inbox.ID, "audience_id": audience, "steps": apptest.Steps(0)})
}

func TestASpaceHoldsAMillionContacts(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada")
	audience := ada.Audience()
	// A child table's rows count as the parent's, and it has no index, key or search words to pay for.
	_, err := ada.Server.DB.Pool.Exec(t.Context(), `
		ALTER TABLE contacts ALTER words DROP EXPRESSION, ALTER words SET DEFAULT '';
		CREATE UNLOGGED TABLE filler () INHERITS (contacts);
		INSERT INTO filler (space_id, email, name, fields, labels, created_at, updated_at)
		SELECT s.id, '', '', '{}', '{}', now(), now() FROM spaces s, generate_series(1, 999999)`)
	ada.Server.Must(err)
	ada.Do("save_contact", Args{"email": "bob@outside.test"})
	ada.Refused(tools.OutreachLimit, "save_contact", Args{"email": "carol@outside.test"})
	ada.Refused(tools.OutreachLimit, "import_contacts", Args{"audience_id": audience, "contacts": []Args{{"email": "carol@outside.test"}}})
	ada.Do("save_contact", Args{"email": "bob@outside.test", "name": "Bob"})
}
