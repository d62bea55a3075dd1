package contact_test

import (
	"fmt"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/id"
)

type Args = apptest.Args

const bob, carl, dan = "bob@outside.test", "carl@outside.test", "dan@outside.test"

func TestMain(m *testing.M) { apptest.Main(m) }

func bobAsSeenBy(agent apptest.Agent) api.Contact {
	agent.Server.T.Helper()
	return apptest.Call[api.ContactResult](agent, "get_contact", Args{"email": bob}).Contact
}

func membersOf(agent apptest.Agent, audience id.Audience, offset int) api.MemberPage {
	agent.Server.T.Helper()
	return apptest.Call[api.MemberPage](agent, "get_audience", Args{"audience_id": audience, "offset": offset})
}

func TestAContactAndItsMembershipsKeepTheirOwnValues(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	kept := ada.Audience(Args{"email": "Bob@Outside.test", "name": "Bob", "fields": Args{"city": "Lyon"}, "labels": []string{"vip", "vip"}, "extra": 1})
	dropped, joined := ada.Audience(bob), ada.Audience()
	ada.Do("save_contact", Args{"email": bob, "fields": Args{"team": "Blue"}})
	saved := bobAsSeenBy(ada)
	apptest.Equal(t, "contact", []any{saved.Name, saved.Labels, saved.Fields}, []any{"Bob", []string{"vip"}, api.Fields{"team": "Blue"}})

	ada.Do("set_contact_audiences", Args{"email": bob, "audience_ids": []id.Audience{kept, joined, joined}})
	apptest.Equal(t, "kept values", membersOf(ada, kept, 0).Items[0].Fields, api.Fields{"city": "Lyon"})
	apptest.Equal(t, "copied values", membersOf(ada, joined, 0).Items[0].Fields, api.Fields{"team": "Blue"})
	apptest.Equal(t, "members left", membersOf(ada, dropped, 0).Audience.Contacts, 0)

	ada.Do("import_contacts", Args{"audience_id": kept, "contacts": []Args{{"email": bob, "name": "First"}, {"email": bob, "name": "Robert"}}})
	refreshed := membersOf(ada, kept, 0)
	apptest.Equal(t, "refreshed", []any{refreshed.Audience.Contacts, refreshed.Items[0].Name, refreshed.Items[0].Fields["city"]}, []any{1, "Robert", "Lyon"})
	ada.Do("save_contact", Args{"email": bob, "name": "", "labels": []string{}, "fields": Args{}})
	cleared := bobAsSeenBy(ada)
	apptest.Equal(t, "cleared", len(cleared.Name)+len(cleared.Labels)+len(cleared.Fields), 0)

	for _, want := range []bool{true, false} {
		removal := apptest.Call[struct{ Removed bool }](ada, "remove_audience_contact", Args{"audience_id": kept, "email": bob})
		apptest.Equal(t, "removed", removal.Removed, want)
	}
	ada.Do("save_audience", Args{"audience_id": joined, "name": "Renamed"})
	apptest.Equal(t, "audiences", bobAsSeenBy(ada).Audiences, []api.AudienceName{{ID: joined, Name: "Renamed"}})
}

func TestContactsAreFoundByWordsLabelAudienceAndBlock(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	audience := ada.Audience(Args{"email": bob, "name": "Éloïse", "labels": []string{"vip"}}, Args{"email": carl, "fields": Args{"company": `The "50%" Café`}})
	ada.Do("save_contact", Args{"email": dan, "fields": Args{"a": "x", "b": "y"}})
	ada.Send(bob)
	srv.ClickUnsubscribe(srv.LastTo(bob))
	ada.Do("add_suppression", Args{"address": carl})
	ada.Audience(bob) // lifts nothing

	for _, search := range []struct {
		filter string
		value  any
		want   []string
	}{
		{"query", "ELOISE", []string{bob}},
		{"query", `"50%" cafe`, []string{carl}},
		{"query", "dan@", []string{dan}},
		{"query", "company", nil},
		{"query", "[", nil},
		{"query", "_", nil},
		{"label", "vip", []string{bob}},
		{"label", "vi", nil},
		{"audience_id", audience, []string{bob, carl}},
		{"subscription", "unsubscribed", []string{bob}},
		{"subscription", "blocked", []string{carl}},
		{"subscription", "subscribed", []string{dan}},
		{"offset", 2, []string{dan}},
	} {
		apptest.Equal(t, fmt.Sprint(search.filter, " ", search.value), ada.Contacts(search.filter, search.value), search.want)
	}
	apptest.Equal(t, "block", bobAsSeenBy(ada).Suppression.Reason, api.SuppressionReasonUnsubscribe)
	page := apptest.Call[api.ContactPage](ada, "list_contacts", Args{"query": "outside", "limit": 1, "offset": 1})
	apptest.Equal(t, "page", []any{page.Items[0].Email, page.Total, page.NextOffset}, []any{carl, 3, new(2)})
	apptest.Equal(t, "another space's", srv.Init("eve").Contacts(), nil)

	many := ada.Audience(apptest.Crowd(201)...)
	apptest.Equal(t, "next offsets", []*int{membersOf(ada, many, 0).NextOffset, membersOf(ada, many, 200).NextOffset}, []*int{new(200), nil})
}

func TestBadContactsAreRefusedWholeAndLimitsHold(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	audience := ada.Audience()
	for _, bad := range []Args{
		{"email": "nobody"},
		{"email": carl, "fields": Args{"a{b": "x"}},
		{"email": carl, "fields": Args{" ": "x"}},
		{"email": carl, "fields": Args{"age": 3}},
		{"email": carl, "fields": Args{"a": "\x00"}},
		{"email": carl, "name": "Carl\r\nBcc: x@y.test"},
	} {
		ada.Refused(tools.InvalidArgument, "import_contacts", Args{"audience_id": audience, "contacts": []Args{{"email": bob}, bad}})
		ada.Refused(tools.InvalidArgument, "save_contact", bad)
	}
	apptest.Equal(t, "contacts", ada.Contacts(), nil)
	ada.Refused(tools.NotFound, "get_contact", Args{"email": bob})
	ada.Refused(tools.NotFound, "set_contact_audiences", Args{"email": bob, "audience_ids": []id.Audience{audience}})
	ada.Refused(tools.NotFound, "delete_contact", Args{"email": bob, "confirm": true})

	ada.Do("import_contacts", Args{"audience_id": audience, "contacts": []Args{{"email": bob}}})
	ada.Refused(tools.NotFound, "set_contact_audiences", Args{"email": bob, "audience_ids": []id.Audience{id.New[id.Audience]()}})
	apptest.Equal(t, "memberships after a refusal", len(bobAsSeenBy(ada).Audiences), 1)
	for range 199 {
		ada.Audience()
	}
	ada.Refused(tools.OutreachLimit, "save_audience", Args{"name": "One too many"})
}

func TestAKeyLimitedToSomeInboxesReachesNoContact(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	audience := ada.Audience(bob)
	own, other := ada.Campaign(audience, apptest.Steps(0)), ada.NewInbox("grace").Campaign(audience, apptest.Steps(0))
	bot, _ := ada.Human().IssueKey(Args{"name": "bot", "inbox_ids": []id.Inbox{ada.Inbox.ID}})
	for code, calls := range map[tools.Code]map[string]Args{
		tools.ContactScope: {
			"list_contacts": {}, "get_contact": {"email": bob}, "save_contact": {"email": bob}, "delete_contact": {"email": bob, "confirm": true},
			"set_contact_audiences": {"email": bob, "audience_ids": []string{}},
		},
		tools.AudienceScope: {
			"list_audiences": {}, "get_audience": {"audience_id": audience}, "save_audience": {"name": "Mine"},
			"import_contacts":         {"audience_id": audience, "contacts": []Args{{"email": bob}}},
			"remove_audience_contact": {"audience_id": audience, "email": bob}, "delete_audience": {"audience_id": audience, "confirm": true},
			"preview_campaign": own.Args(), "campaign_action": own.Starting(),
			"save_campaign": {"name": "Mine", "inbox_id": ada.Inbox.ID, "audience_id": audience, "steps": apptest.Steps(0)},
		},
		tools.Forbidden: {
			"list_campaign_templates": {}, "save_campaign_template": {"name": "a", "subject": "b", "text": "c"},
			"delete_campaign_template": {"template_id": "a", "confirm": true},
		},
		tools.NotFound: {
			"get_campaign": other.Args(), "campaign_history": other.Args(), "campaign_metrics": other.Args(), "list_events": other.Args(),
			"campaign_action": other.Args("action", "archive"),
		},
	} {
		for tool, args := range calls {
			bot.Refused(code, tool, args)
		}
	}
	apptest.Equal(t, "campaigns listed", len(apptest.Call[api.CampaignPage](bot, "list_campaigns", Args{}).Items), 1)
}

func TestASpaceHoldsAMillionContacts(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada")
	audience := ada.Audience()
	// A child table's rows count as the parent's, and it has no index, key or search words to pay for.
	ada.Server.Exec(`
		ALTER TABLE contacts ALTER words DROP EXPRESSION, ALTER words SET DEFAULT '';
		CREATE UNLOGGED TABLE filler () INHERITS (contacts);
		INSERT INTO filler (space_id, email, name, fields, labels, created_at, updated_at)
		SELECT s.id, '', '', '{}', '{}', now(), now() FROM spaces s, generate_series(1, 999999)`)
	ada.Do("save_contact", Args{"email": "bob@outside.test"})
	ada.Refused(tools.OutreachLimit, "save_contact", Args{"email": "carol@outside.test"})
	ada.Refused(tools.OutreachLimit, "import_contacts", Args{"audience_id": audience, "contacts": []Args{{"email": "carol@outside.test"}}})
	ada.Do("save_contact", Args{"email": "bob@outside.test", "name": "Bob"})
}
