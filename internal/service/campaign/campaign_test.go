package campaign_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/app/campaigntest"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/secret"
)

type Args = apptest.Args

const bob, carl, dan = "bob@outside.test", "carl@outside.test", "dan@outside.test"

func TestMain(m *testing.M) { apptest.Main(m) }

// subjects lists what has left for an address.
func subjects(srv *apptest.Server, to string) (all []string) {
	srv.T.Helper()
	for _, mail := range srv.MailTo(to) {
		all = append(all, mail.Subject)
	}
	return all
}

// left counts what has left for people other than the space's human.
func left(srv *apptest.Server) int {
	srv.T.Helper()
	srv.Settle()
	return len(slices.DeleteFunc(srv.Relay.Messages(), func(m mailtest.Message) bool { return strings.HasSuffix(m.To[0], "@home.test") }))
}

func isIn(c apptest.Campaign, status api.CampaignStatus, reason string) {
	t := c.Agent.Server.T
	t.Helper()
	now := c.Now().Campaign
	apptest.Equal(t, "status", now.Status, status)
	apptest.Contains(t, "reason", opt.Value(now.StatusReason), reason)
	apptest.Equal(t, "it has a reason", now.StatusReason != nil, reason != "")
}

func TestTheMetricsEqualWhatTheMailServerSaw(t *testing.T) {
	t.Parallel()
	campaigntest.Run(t, 100)
}

// BenchmarkAHundredThousandContacts times the calls whose cost can grow with the audience.
func BenchmarkAHundredThousandContacts(b *testing.B) {
	srv := apptest.Start(b)
	ada, members := srv.Init("ada"), apptest.Crowd(100_000)
	for n, email := range members {
		members[n] = Args{"email": email, "name": fmt.Sprint("Éloïse Martin ", n), "fields": Args{"company": fmt.Sprint("Société ", n), "city": "Lyon"}}
	}
	audience := ada.Audience(members...)
	draft, started := ada.Campaign(audience, apptest.Steps(30)), ada.Campaign(audience, apptest.Steps(0, 3)).Start()
	srv.Settle()
	for _, call := range []struct {
		name, tool string
		args       Args
	}{
		{"list", "list_contacts", Args{}},
		{"search", "list_contacts", Args{"query": "societe 99999"}},
		{"subscribed", "list_contacts", Args{"subscription": "subscribed"}},
		{"members", "list_contacts", Args{"audience_id": audience}},
		{"last_members", "get_audience", Args{"audience_id": audience, "offset": 99_900}},
		{"save", "save_contact", Args{"email": bob}},
		{"preview", "preview_campaign", draft.Args()},
		{"metrics", "campaign_metrics", started.Args()},
		{"history", "campaign_history", started.Args()},
	} {
		b.Run(call.name, func(b *testing.B) {
			for b.Loop() {
				ada.Do(call.tool, call.args)
			}
		})
	}
	b.Run("start", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			start := ada.NewInbox("box"+secret.Random()[:6]).Campaign(audience, apptest.Steps(30)).Starting()
			b.StartTimer()
			ada.Do("campaign_action", start)
		}
	})
}
