package workspace_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

// linked returns what a browser gets at the first link that leaves the workspace.
func (s screen) linked() string {
	links, _ := all(s.root, "target")
	target, _ := attribute(links[0], "href")
	return string(s.client.With("Accept", "text/html").Fetch(http.MethodGet, target, "").Body)
}

func TestAHumanExportsTheSpace(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Managed("ada")
	apptest.Contains(t, "the archive's names", open(srv.SignIn(ada), "/space").follow("Export").do("export_space").linked(), "contacts.csv")
	open(ada.Client, "/space?tab=closing").lacks("Export")
}

func TestAHumanKeepsContactsAndAudiences(t *testing.T) {
	ada, browser := signedIn(t)
	bob := Args{"email": "bob@outside.test"}
	audience := open(browser, "/audiences").shows("No audience yet").do("save_audience/new", "name", "Prospects").
		do("import_contacts", "email", "carl@outside.test", "name", "Carl").do("save_audience", "name", "Clients").shows("Clients", "1 member", "Carl")
	apptest.Contains(t, "the import page", audience.do("import_contacts_file").linked(), `type="file"`)

	page := open(browser, "/contacts").do("save_contact/new", "email", "bob@outside.test", "name", "Bob").shows("Record")
	ada.Do("save_contact", Args{"email": "bob@outside.test", "fields": Args{"a: b": "two\nlines"}})
	page = page.refresh().do("save_contact", "fields.1.name", "city", "fields.1.value", "Le Mans", "labels", "key account\r\nvip\r\n")
	saved := apptest.Call[api.ContactResult](ada, "get_contact", bob).Contact
	apptest.Equal(t, "contact", []any{saved.Name, saved.Fields, saved.Labels},
		[]any{"Bob", api.Fields{"a: b": "two\nlines", "city": "Le Mans"}, []string{"key account", "vip"}})
	page.do("set_contact_audiences", "audience_ids", strings.TrimPrefix(audience.path(), "/audiences?audience_id="))
	audience.refresh().shows("2 members", "Le Mans").do("remove_audience_contact").lacks("bob@").do("delete_audience").shows("No audience yet")

	ada.Do("add_suppression", Args{"address": "carl@outside.test"})
	open(browser, "/contacts").shows("2 contacts").follow("Blocked").shows("carl@").lacks("bob@")
	open(browser, "/contacts?query=mans").lacks("carl@").follow("bob@").do("delete_contact").shows("1 contact")
	ada.Refused(tools.NotFound, "get_contact", bob)
}

func TestAHumanWritesStartsAndFollowsACampaign(t *testing.T) {
	ada, browser := signedIn(t, "PACING=off")
	srv := ada.Server
	ada.Human().Do("update_settings", Args{"require_approval": true})
	ada.Audience(Args{"email": "bob@outside.test", "name": "Bob"}, Args{"email": "carl@outside.test", "name": "Carl"}, "dan@outside.test")
	ada.Do("save_campaign_template", Args{"name": "Intro", "subject": "Hello {{name}}", "text": "One\nTwo"})

	editor := open(browser, "/campaigns").follow("Start from it")
	apptest.Equal(t, "a variant without text is refused", editor.try("save_campaign", "steps.0.variants.1.subject", "Other").refused(), true)
	draft := editor.do("save_campaign", "steps.2.variants.1.subject", "Any news?", "steps.2.variants.1.text", "Well?", "steps.2.delay_days", "2").
		shows("Hello Bob", "Step 2 · 2 days after the previous step", `The field "name" is empty.`).lacks("Start the campaign").
		follow("Edit").do("save_campaign", "name", "Spring").do("remove_audience_contact").shows("Spring", "One\nTwo", "Any news?", "2 people")
	apptest.Equal(t, "a start without confirmation is refused", draft.try("campaign_action/start").refused(), true)
	results := draft.do("campaign_action/start", "confirm", "true")

	srv.Receive(apptest.Answering(srv.LastTo("bob@outside.test"), "Yes."))
	results.refresh().shows("2 sent, 1 reply (50%)").follow("bob@outside.test").shows("Yes.")
	_, widths := all(results.refresh().root, "width")
	apptest.Contains(t, "bars", strings.Join(widths, " "), "100.0% 50.0%", "0.0% 0.0%")
	results.do("campaign_action/pause").shows("A human paused it.").do("campaign_action/resume")

	srv.Advance(60 * clock.Day) // the session has ended by then, and the campaign must not have
	apptest.Equal(t, "follow-up", srv.LastTo("carl@outside.test").Subject, "Any news?")
	twin := open(srv.SignIn(ada), "/results").follow("Spring").shows("Completed").do("campaign_action/archive").
		follow("See the messages").do("campaign_action/duplicate").shows("Draft")
	twin.do("campaign_action/start", "confirm", "true", "starts_at", "2027-12-01T10:00").shows("1 Dec, 10:00").do("campaign_action/stop").shows("Stopped")
	open(twin.client, "/campaigns").do("delete_campaign_template").lacks("Templates").follow("Archived").shows("Completed")
}

func TestAHumanCannotStartACampaignThatChangedUnderTheirEyes(t *testing.T) {
	ada, browser := signedIn(t)
	audience := ada.Audience("bob@outside.test")
	c := ada.Campaign(audience, apptest.Steps(0))
	page := open(browser, "/campaigns").follow("Launch")
	ada.Campaign(audience, apptest.Steps(0, 1), "campaign_id", c.ID)
	apptest.Equal(t, "the old form is refused", page.try("campaign_action/start", "confirm", "true").refused(), true)
	page.refresh().shows("has changed").lacks("Start the campaign").follow("I have read this version").do("campaign_action/start", "confirm", "true")
}

func TestTheOutreachPagesAreInBothLanguagesAndShowMarkupAsText(t *testing.T) {
	ada, browser := signedIn(t, "PACING=off")
	audience := ada.Audience(Args{"email": "bob@outside.test", "name": hostile, "fields": Args{hostile: hostile}, "labels": []string{hostile}})
	ada.Do("save_audience", Args{"audience_id": audience, "name": hostile})
	ada.Do("save_campaign_template", Args{"name": hostile, "subject": hostile, "text": hostile})
	variant := Args{"subject": hostile, "text": hostile + "{{name}}", "html": hostile}
	steps := []Args{{"variants": []Args{variant, variant}}, {"variants": []Args{variant}}}
	draft, started := ada.Campaign(audience, steps, "name", hostile), ada.Campaign(audience, steps, "name", hostile).Start()
	ada.Server.Settle()
	reader := ada.WithPermissions(api.PermissionRead)
	for _, path := range []string{
		"/contacts", "/contacts?email=bob@outside.test", "/audiences", "/audiences?audience_id=" + audience.String(), "/campaigns",
		"/campaigns?edit=true", "/campaigns?campaign_id=" + draft.ID.String(), "/campaigns?edit=true&campaign_id=" + draft.ID.String(),
		"/campaigns?campaign_id=" + started.ID.String(), "/results", "/results?campaign_id=" + started.ID.String(),
	} {
		for language, word := range map[string]string{"en": "Campaigns", "fr": "Campagnes"} {
			open(browser.With("Accept-Language", language), path).shows(word, hostile).escapesMarkup()
		}
		_, acts := open(reader.Client, path).shows(hostile).acts()
		apptest.Equal(t, path+": a reader's acts", acts, nil)
	}
	stranger := ada.Server.SignIn(ada.Server.Init("eve"))
	for _, path := range []string{
		"/contacts?email=bob@outside.test", "/audiences?audience_id=" + audience.String(), "/campaigns?campaign_id=" + draft.ID.String(),
		"/campaigns?edit=true&campaign_id=" + draft.ID.String(), "/results?campaign_id=" + started.ID.String(),
	} {
		apptest.Equal(t, path+" to another space", stranger.Fetch(http.MethodGet, path, "").Status, http.StatusNotFound)
	}
}
