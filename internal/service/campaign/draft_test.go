package campaign_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/text"
)

func oneStep(variants ...Args) []Args { return []Args{{"variants": variants}} }

func TestACampaignStartsOnlyAsItWasPreviewed(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	empty := ada.Campaign(id.Audience{}, apptest.Steps(0))
	ada.Refused(tools.CampaignNotReady, "campaign_action", empty.Starting())

	named := func(email string) Args { return Args{"email": email, "name": "Someone"} }
	ada.Send(carl)
	ada.Do("add_suppression", Args{"address": dan})
	audience := ada.Audience(named(bob), named("bob+2@outside.test"), named(carl), named(dan), Args{"email": "eve@outside.test", "name": " "})
	c := ada.Campaign(audience, oneStep(Args{"subject": "Hello {{ Name }}", "text": "Hello."}))
	ada.Refused(tools.CampaignNotReady, "campaign_action", c.Starting())
	apptest.Equal(t, "obstacles from the third", len(c.Preview("offset", 2).Blocked), 2)
	stale, causes := c.Starting(), map[string]string{}
	for _, obstacle := range c.Preview().Blocked {
		causes[obstacle.Email] = obstacle.Cause
		ada.Do("remove_audience_contact", Args{"audience_id": audience, "email": obstacle.Email})
	}
	apptest.Equal(t, "causes", causes, map[string]string{
		bob: "duplicate_recipient", carl: "duplicate_recipient", dan: "recipient_suppressed", "eve@outside.test": "empty_field",
	})
	apptest.Equal(t, "sample", c.Preview().Previews[0].Subject, "Hello Someone")
	ada.Refused(tools.CampaignChanged, "campaign_action", stale)

	stale = c.Starting()
	ada.Campaign(audience, apptest.Steps(0), "campaign_id", c.ID)
	ada.Refused(tools.CampaignChanged, "campaign_action", stale)
	apptest.Equal(t, "previous subject", c.Now().Campaign.Previous.Steps[0].Variants[0].Subject, "Hello {{ Name }}")
	for _, bad := range []Args{c.Starting("confirm", false), c.Starting("confirm", nil), c.Starting("revision", nil), c.Starting("starts_at", "soon")} {
		ada.Refused(tools.InvalidArgument, "campaign_action", bad)
	}
	apptest.Equal(t, "mail before the start", left(srv), 1)
	c.Start()
	ada.Refused(tools.CampaignNotEditable, "save_campaign", c.Args("name", "Other", "inbox_id", ada.Inbox.ID, "steps", apptest.Steps(0)))
}

func TestContentThatCouldNeverLeaveIsRefused(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	saving := func(more ...any) Args {
		return text.Pairs(append([]any{"name", "Launch", "inbox_id", ada.Inbox.ID, "steps", apptest.Steps(0)}, more...)...)
	}
	for _, variant := range []Args{
		{"subject": "Hello", "text": " "},
		{"subject": " ", "text": "Hello"},
		{"subject": "{{unsubscribe_url}}", "text": "Hello"},
		{"subject": "Hello\r\nBcc: x@y.test", "text": "Hello"},
		{"subject": "Hello", "text": strings.Repeat("{{a}}", 201)},
	} {
		ada.Refused(tools.InvalidArgument, "save_campaign", saving("steps", oneStep(variant)))
	}
	ada.Refused(tools.SecretInMessage, "save_campaign", saving("steps", oneStep(Args{"subject": "Hello", "text": ada.Key})))
	ada.Refused(tools.SecretInMessage, "save_campaign_template", Args{"name": "a", "subject": "b", "text": ada.Key})
	ada.Refused(tools.InvalidArgument, "save_campaign", saving("from_address", bob))
	ada.Refused(tools.InvalidArgument, "save_campaign", saving("steps", apptest.Steps(0, 1, 1, 1, 1)))
	ada.Refused(tools.NotFound, "save_campaign", saving("audience_id", srv.Init("eve").Audience()))
}

func TestEachStatusTakesOnlyItsActions(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	c := ada.Campaign(ada.Audience(bob), apptest.Steps(0, 1))
	refuses := func(actions ...string) {
		t.Helper()
		for _, action := range actions {
			ada.Refused(tools.CampaignTransition, "campaign_action", c.Starting("action", action))
		}
	}
	listed := func(archived bool) int {
		return len(apptest.Call[api.CampaignPage](ada, "list_campaigns", Args{"archived": archived}).Items)
	}
	refuses("pause", "resume", "stop")
	c.Act("archive")
	refuses("start")
	apptest.Equal(t, "ready, listed, listed as archived", []any{c.Preview().Ready, listed(false), listed(true)}, []any{false, 0, 1})
	c.Act("restore")

	c.Start("starts_at", "2027-01-06T10:00")
	srv.Advance(clock.Day)
	isIn(c, api.CampaignStatusScheduled, "")
	refuses("start", "resume", "archive")
	c.Act("pause")
	refuses("start", "pause", "archive")
	apptest.Equal(t, "resumed early", c.Act("resume").Status, api.CampaignStatusScheduled)
	apptest.Equal(t, "mail before its time", left(srv), 0)
	srv.Advance(clock.Day)
	isIn(c, api.CampaignStatusRunning, "")
	c.Act("stop")
	refuses("start", "pause", "resume", "stop")
	srv.Advance(2 * clock.Day)
	apptest.Equal(t, "mail", subjects(srv, bob), []string{"Step 1"})
	apptest.Equal(t, "recipients", c.Now().Metrics.Recipients, api.RecipientFigures{Total: 1, Skipped: 1})

	twin := c.Act("duplicate")
	apptest.Equal(t, "the copy", []any{twin.Status, twin.Steps, twin.ID == c.ID}, []any{api.CampaignStatusDraft, c.Now().Campaign.Steps, false})
	kinds := apptest.Kinds(apptest.Call[api.LogPage](ada, "list_events", c.Args()).Events)
	slices.Reverse(kinds)
	apptest.Equal(t, "its journal", strings.Join(kinds, " "), "campaign.saved campaign.archived campaign.restored campaign.started "+
		"campaign.paused campaign.resumed message.queued message.departed message.sent campaign.stopped")
}

func TestATemplateKeepsItsPreviousVersionUntilItIsDeleted(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	save := func(args Args) api.Template {
		return apptest.Call[api.TemplateResult](ada, "save_campaign_template", args).Template
	}
	first := save(Args{"name": "Intro", "subject": "One", "text": "Hello", "html": "<p>Hello</p>"})
	edit := Args{"template_id": first.ID, "name": "Intro", "subject": "Two", "text": "Good day"}
	edited := save(edit)
	apptest.Equal(t, "edited", []any{edited.Subject, edited.HTMLBody == nil, edited.Previous.Subject}, []any{"Two", true, "One"})
	apptest.Equal(t, "list", len(apptest.Call[struct{ Templates []any }](ada, "list_campaign_templates", Args{}).Templates), 1)

	deletion, eve := Args{"template_id": first.ID, "confirm": true}, srv.Init("eve")
	eve.Refused(tools.NotFound, "save_campaign_template", edit)
	eve.Refused(tools.NotFound, "delete_campaign_template", deletion)
	ada.Do("delete_campaign_template", deletion)
	ada.Refused(tools.NotFound, "save_campaign_template", edit)
	another := Args{"name": "Intro", "subject": "One", "text": "Hello"}
	for range 100 {
		save(another)
	}
	ada.Refused(tools.OutreachLimit, "save_campaign_template", another)
}

func TestFieldValuesStayTextAndNothingIsTracked(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	const value = "<b>A&B</b> {{email}} {{{unsubscribe_url}}\r\nBcc: eve@outside.test =?utf-8?q?x?="
	const link = `<a href="https://shop.test/?a=1">Shop</a>`
	audience := ada.Audience(Args{"email": bob, "name": `Bob" <eve@outside.test>`, "fields": Args{"Company": value, "site": "x onclick=go()"}})
	ada.Campaign(audience, oneStep(Args{
		"subject": "For {{company}}", "text": "Dear {{company}}.", "html": "<p>Dear {{company}}</p><a title={{site}}>You</a>" + link,
	})).Start()

	mail, shown := srv.LastTo(bob), strings.Replace(value, "{{{unsub", "{{ {unsub", 1)
	apptest.Equal(t, "envelope", srv.Relay.Messages()[0].To, []string{bob})
	apptest.Equal(t, "To and Bcc", []any{mail.To, mail.Header.Get("Bcc")}, []any{[]string{bob}, ""})
	apptest.Equal(t, "subject", mail.Subject, "For "+strings.ReplaceAll(shown, "\r\n", " "))
	apptest.Contains(t, "text", mail.Text, "Dear "+strings.ReplaceAll(shown, "\r\n", "\n")+".", "reply STOP")
	apptest.Contains(t, "HTML", mail.HTML, "&lt;b&gt;A&amp;B&lt;/b&gt; {{email}}", "onclick&#61;go()", link)
	apptest.Equal(t, "images, and links with the footer's", []int{strings.Count(mail.HTML, "<img"), strings.Count(mail.HTML, "href=")}, []int{0, 2})
}

func TestASpaceHoldsAThousandCampaigns(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada")
	audience := ada.Audience()
	first := ada.Campaign(audience, apptest.Steps(0))
	ada.Server.Exec(`INSERT INTO campaigns SELECT twin.* FROM campaigns c, generate_series(1, 998) n,
		jsonb_populate_record(c, jsonb_build_object('id', md5(n::text))) twin`)
	first.Act("duplicate")
	ada.Refused(tools.OutreachLimit, "campaign_action", first.Args("action", "duplicate"))
	ada.Refused(tools.OutreachLimit, "save_campaign", Args{"name": "More", "inbox_id": ada.Inbox.ID, "audience_id": audience, "steps": apptest.Steps(0)})
}
