package erasure_test

import (
	"errors"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/folder"
)

// furnish makes a space that has rows in every table that can hold a space's data. A feature that adds a table adds
// its lines here. Everything written carries name, and nothing is left due.
func furnish(srv *apptest.Server, name string) apptest.Agent {
	srv.T.Helper()
	srv.Must(srv.Operator().Invite(srv.T.Context(), name+".human@home.test", false))
	agent := srv.SignUp(name)
	human := agent.Human()
	outsider := func(role string) string { return name + "." + role + "@outside.test" }

	human.Do("update_settings", Args{"postal_address": "1 " + name + " street"})
	human.Do("create_key", Args{"name": name + " key", "inbox_ids": []any{agent.Inbox.ID}, "daily_cap": 5})
	agent.Do("update_inbox", Args{"inbox_id": agent.Inbox.ID, "display_name": name, "aliases": []string{name + ".alias@" + apptest.Domain}})
	agent.Do("add_suppression", Args{"address": outsider("blocked"), "note": name})

	agent.Send(outsider("customer"), "text", "From "+name, "metadata", Args{"owner": name}, "idempotency_key", name)
	srv.Receive(apptest.Answering(srv.LastTo(outsider("customer")), "To "+name))
	agent.Draft(outsider("drafted"))
	agent.Send(outsider("queued"), "send_after", "2027-06-01")
	srv.Receive(apptest.Mail{
		From: outsider("supplier"), To: agent.Inbox.Address, Headers: []string{"Content-Type: multipart/mixed; boundary=b"},
		Body: "--b\n\nSee the file.\n--b\nContent-Disposition: attachment; filename=" + name + ".txt\n\n" + name + "\n--b--",
	})

	furnishDomain(agent, name)
	furnishPlan(agent)
	furnishFiles(agent, name)
	furnishCampaign(agent, name)
	furnishFolders(human)
	furnishCalendar(human, name)
	furnishSessions(human)
	furnishViews(human, name)
	furnishScreening(human, name)
	human.Do("create_app_password", Args{"inbox_id": agent.Inbox.ID, "label": name})
	agent.Do("escalate_thread", Args{"thread_id": agent.Threads("status", "replied")[0].ID, "note": name})
	agent.Do("claim_thread", Args{})

	former := agent.NewInbox(name + ".former")
	former.Send(outsider("forgotten"))
	srv.Settle()
	agent.Do("delete_inbox", Args{"inbox_id": former.Inbox.ID, "confirm": true})
	srv.Settle()
	furnishWebhook(human, name)
	return agent
}

// furnishDomain also writes what only an IMAP server or a rewriting relay would lead to.
func furnishDomain(agent apptest.Agent, name string) {
	srv := agent.Server
	agent.Do("add_domain", Args{"domain": name + ".own.test"})
	srv.Must(srv.DB.AttachedUpsert(srv.T.Context(), db.AttachedUpsertParams{InboxID: agent.Inbox.ID, Sealed: []byte(name)}))
	srv.Must(srv.DB.RelayIDInsert(srv.T.Context(), db.RelayIDInsertParams{RelayID: name, MessageID: agent.Latest().ID}))
}

// furnishPlan writes what only a server that sells plans would.
func furnishPlan(agent apptest.Agent) {
	srv := agent.Server
	_, err := srv.DB.PlanUsageAdd(srv.T.Context(), db.PlanUsageAddParams{SpaceID: agent.Space, Since: srv.Clock.Now(), Most: 1})
	srv.Must(errors.Join(err, srv.DB.SubscriptionOpen(srv.T.Context(), agent.Space)))
}

// furnishWebhook comes last, and gives up on its delivery, so that nothing of it moves afterwards.
func furnishWebhook(human apptest.Agent, name string) {
	srv := human.Server
	human.Do("set_webhook", Args{"url": "https://" + name + ".hooks.test/" + name})
	srv.Settle()
	test := apptest.Call[api.DeliveryPage](human, "list_webhook_deliveries", Args{}).Items[0]
	srv.Must(srv.DB.DeliveryRecord(srv.T.Context(), db.DeliveryRecordParams{EventID: test.EventID, Status: api.DeliveryStatusFailed}))
	srv.Advance(time.Minute)
}

// furnishCampaign writes to the human, whom no limit counts.
func furnishCampaign(agent apptest.Agent, name string) {
	audience := apptest.Call[api.AudienceResult](agent, "save_audience", Args{"name": name}).Audience.ID
	agent.Do("import_contacts", Args{"audience_id": audience, "contacts": []Args{{"email": agent.HumanEmail, "name": name}}})
	agent.Do("save_campaign_template", Args{"name": name, "subject": name, "text": name})
	steps := []Args{{"variants": []Args{{"subject": name, "text": "Hello {{name}}"}}}}
	campaign := apptest.Call[api.CampaignResult](agent, "save_campaign", Args{"name": name, "inbox_id": agent.Inbox.ID, "audience_id": audience, "steps": steps})
	preview := apptest.Call[api.Preview](agent, "preview_campaign", Args{"campaign_id": campaign.Campaign.ID})
	agent.Do("campaign_action", Args{"campaign_id": campaign.Campaign.ID, "action": "start", "confirm": true, "revision": preview.Revision})
}

func furnishFiles(agent apptest.Agent, name string) {
	upload := apptest.Call[api.CreateUploadResult](agent, "create_upload", Args{})
	agent.Upload(upload.UploadURL, name+".txt", name)
	agent.Draft(agent.HumanEmail, "attachment_ids", []any{upload.AttachmentID})
}

func furnishScreening(human apptest.Agent, name string) {
	human.Do("set_sender_rules", Args{"inbox_id": human.Inbox.ID, "hear_block": []string{name + ".pest@outside.test"}})
	human.Server.Receive(apptest.Mail{From: name + ".pest@outside.test", To: human.Inbox.Address, Body: name})
}

// sharedAddresses lists the addresses on the shared domain that furnish takes, in order.
func sharedAddresses(name string) []string {
	return []string{name + ".alias@" + apptest.Domain, name + ".former@" + apptest.Domain, name + "@" + apptest.Domain}
}

// spaceless are the tables that hold no space's data, each with the reason. They are searched all the same.
var spaceless = map[string]string{
	"server":             "one row about the server",
	"objects":            "empty without a bucket; the tests of content prove that erasure reaches one",
	"allowances":         "counts against rate limits, which last a minute or so",
	"limited_acts":       "keyed hashes that name nobody and expire; erasing them would reset the sign-up limits",
	"signin_codes":       "keyed hashes of any address typed at sign-in, which name nobody and expire",
	"oauth_clients":      "what an assistant says of itself before any human has let it in",
	"invoices":           "they outlive their space, as the tests of billing prove",
	"operator_mail":      "what strangers write to postmaster@ and abuse@",
	"goose_db_version":   "migrations",
	"river_migration":    "migrations",
	"river_leader":       "which node leads",
	"river_queue":        "the names of the queues",
	"river_notification": "signals between nodes",
}

func furnishCalendar(human apptest.Agent, name string) {
	human.Do("save_calendar_event", Args{"inbox_id": human.Inbox.ID, "summary": name, "start": "2027-01-05T14:00"})
	human.Do("save_calendar_event", Args{
		"inbox_id": human.Inbox.ID, "summary": name, "start": "2027-01-06T14:00", "attendees": []string{"guest@outside.test"}, "requires_approval": true,
	})
}

func furnishFolders(human apptest.Agent) {
	srv := human.Server
	box, err := access.OpenInbox(srv.T.Context(), srv.DB.Session, human.Inbox.ID)
	srv.Must(err)
	_, err = folder.Folder{DB: srv.DB, Box: box, Name: folder.Inbox}.Look(srv.T.Context())
	srv.Must(err)
}

// furnishSessions also writes what only several minutes' wait would lead to.
func furnishSessions(human apptest.Agent) {
	srv := human.Server
	srv.Assistant(human, "Assistant", "https://assistant.test/back").Connect()
	_, err := srv.Operator().SignInLink(srv.T.Context(), human.Space)
	srv.Must(err)
	_, err = srv.DB.ReminderRecord(srv.T.Context(), db.ReminderRecordParams{SpaceID: human.Space, Now: srv.Clock.Now()})
	srv.Must(err)
}

func furnishViews(human apptest.Agent, name string) {
	human.Do("open_workspace", Args{"page": "fils", "arguments": Args{"query": name}})
}
