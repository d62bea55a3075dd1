package app_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/service/billing/stripetest"
)

// sweepCases has a line for every tool. Its call is the tool's Example, with the fixture's value for each parameter
// that has one; the function, if any, first makes the space ready for that call to succeed.
var sweepCases = map[string]func(f *fixture){
	"sign_up": func(f *fixture) {
		f.Key, f.values["username"], f.values["human_email"] = "", f.name+".new", f.name+"@new.test"
	},
	"verify":       func(f *fixture) { f.values["otp_code"] = f.Server.Code(f.HumanEmail) },
	"attach_human": func(f *fixture) { f.Server.Clock.Jump(time.Minute) },

	"inbox_status":         nil,
	"list_inboxes":         nil,
	"create_inbox":         func(f *fixture) { f.values["username"] = f.name + ".new" },
	"update_inbox":         nil,
	"delete_inbox":         nil,
	"pause_inbox":          nil,
	"resume_inbox":         nil,
	"request_inbox_review": func(f *fixture) { f.Suspend() },

	"inspect_domain": nil,
	"add_domain":     nil,
	"verify_domain":  addDomain,
	"list_domains":   nil,
	"domain_quality": addDomain,
	"remove_domain":  addDomain,

	"send_email":      nil,
	"reply_to_thread": nil,
	"list_threads":    nil,
	"get_thread":      nil,
	"get_message":     nil,
	"classify_thread": nil,
	"close_thread":    nil,
	"cancel_message":  nil,

	"wait_for_message": nil,
	"search_messages":  nil,
	"claim_thread":     nil,
	"escalate_thread":  nil,
	"return_thread":    func(f *fixture) { f.Do("escalate_thread", Args{"thread_id": f.values["thread_id"], "note": "May I?"}) },
	"forward_message":  func(f *fixture) { f.values["to"] = f.HumanEmail },

	"get_attachment":    nil,
	"attach_files":      nil,
	"create_upload":     nil,
	"remove_attachment": nil,

	"list_calendar_events":  nil,
	"save_calendar_event":   nil,
	"cancel_calendar_event": organizeEvent,
	"respond_to_invitation": receiveInvitation,
	"find_free_time":        nil,

	"set_sender_rules":   nil,
	"list_quarantine":    nil,
	"resolve_quarantine": nil,

	"create_app_password": nil,
	"list_app_passwords":  nil,
	"revoke_app_password": nil,

	"event_feed":              nil,
	"set_webhook":             nil,
	"remove_webhook":          nil,
	"list_webhook_deliveries": nil,
	"retry_webhook_delivery":  nil,

	"list_drafts":     nil,
	"update_draft":    nil,
	"approve_message": nil,

	"list_contacts":            nil,
	"get_contact":              nil,
	"save_contact":             nil,
	"set_contact_audiences":    nil,
	"delete_contact":           nil,
	"list_audiences":           nil,
	"get_audience":             nil,
	"save_audience":            nil,
	"import_contacts":          nil,
	"remove_audience_contact":  nil,
	"delete_audience":          nil,
	"list_campaign_templates":  nil,
	"save_campaign_template":   nil,
	"delete_campaign_template": nil,
	"list_campaigns":           nil,
	"get_campaign":             nil,
	"save_campaign":            nil,
	"preview_campaign":         nil,
	"campaign_action": func(f *fixture) {
		f.values["revision"] = apptest.Call[api.Preview](f, "preview_campaign", Args{"campaign_id": f.values["campaign_id"]}).Revision
	},
	"campaign_metrics":     nil,
	"campaign_history":     nil,
	"import_contacts_file": nil,
	"export_space":         nil,
	"delete_thread":        nil,

	"add_suppression":    nil,
	"remove_suppression": func(f *fixture) { f.Do("add_suppression", Args{"address": "bob@example.net"}) },
	"list_suppressions":  nil,

	"activity_report": nil,
	"list_events":     nil,

	"open_workspace":     nil,
	"navigate_workspace": openView,
	"workspace_events":   openView,
	"workspace_page":     nil,
	"workspace_snapshot": nil,

	"billing_status":      nil,
	"subscribe":           sellPlans,
	"cancel_subscription": sellPlans,

	"get_settings":    nil,
	"update_settings": nil,
	"list_keys":       nil,
	"create_key":      nil,
	"rotate_key":      nil,
	"revoke_key":      nil,
	"close_space": func(f *fixture) {
		f.Do("close_space", Args{})
		f.values["confirmation_code"] = f.Server.Code(f.HumanEmail)
	},
}

// sellPlans gives the fixture a space that has bought a plan, on a node that sells them.
func sellPlans(f *fixture) {
	provider := stripetest.Start(f.Server.T, f.Server.Clock.Now)
	buyer := f.Server.Node(provider.Settings()...).SignUp(f.name + ".buyer").Human()
	buyer.MCP = f.MCP
	f.Agent = buyer
	link, err := url.Parse(*apptest.Call[api.SubscribeResult](f, "subscribe", Args{}).PaymentURL)
	f.Server.Must(err)
	provider.Pay(f.Server.Client("").Post(link.Path, link.Query()).Header.Get("Location"))
}

func addDomain(f *fixture) {
	f.values["domain"] = secret.Random() + ".own.test"
	f.Do("add_domain", Args{"domain": f.values["domain"]})
}

// opaqueIDs end in _id, but an unknown one is not not_found.
var opaqueIDs = []string{"app_password_id", "instance_id"}

// inboxScoped are the parameters that name an inbox, or something inside one.
var inboxScoped = []string{"inbox_id", "inbox_ids", "thread_id", "message_id", "attachment_id", "attachment_ids", "quarantine_id", "campaign_id"}

// fixture is a space that holds one of everything, and an access to it with every permission.
type fixture struct {
	apptest.Agent
	name   string // unique on its server
	values Args   // by parameter name
}

// newFixture returns a space in the state that a tool asks for.
func newFixture(srv *apptest.Server, name string, state tools.SpaceState) *fixture {
	srv.T.Helper()
	if state == tools.UnverifiedSpace {
		return &fixture{Agent: srv.Unverified(name).Human(), name: name, values: Args{}}
	}
	f := &fixture{Agent: srv.Init(name).Human(), name: name}
	srv.Receive(apptest.Mail{From: "carol@outside.test", To: f.Inbox.Address, Body: "Is it in stock?"})
	received := f.Latest()
	upload := apptest.Call[api.CreateUploadResult](f, "create_upload", Args{})
	f.Upload(upload.UploadURL, "notes.txt", "Some notes.")
	draft := f.Draft(f.HumanEmail, "attachment_ids", []any{upload.AttachmentID})
	f.Do("set_sender_rules", Args{"inbox_id": f.Inbox.ID, "hear_block": []string{"eve@outside.test"}})
	srv.Receive(apptest.Mail{From: "eve@outside.test", To: f.Inbox.Address, Body: "Let me in."})
	f.Do("set_webhook", Args{"url": "https://hooks.test/"})
	var deliveries []api.Delivery
	srv.Await("the webhook's test event", func() bool {
		deliveries = apptest.Call[api.DeliveryPage](f, "list_webhook_deliveries", Args{}).Items
		return len(deliveries) > 0
	})
	f.values = Args{
		"inbox_id":        f.Inbox.ID,
		"inbox_ids":       []id.Inbox{f.Inbox.ID},
		"thread_id":       received.ThreadID,
		"message_id":      draft.ID,
		"attachment_id":   draft.Attachments[0].ID,
		"attachment_ids":  []id.Attachment{draft.Attachments[0].ID},
		"quarantine_id":   apptest.Call[api.QuarantinePage](f, "list_quarantine", Args{}).Items[0].ID,
		"event_id":        deliveries[0].EventID,
		"after":           "0",
		"timeout_seconds": 0,
		"revision":        draft.Revision,
		"key_id":          apptest.Call[api.IssuedKey](f, "create_key", Args{"name": "spare"}).Key.ID,
	}
	f.addOutreach()
	return f
}

func (f *fixture) addOutreach() {
	audience := apptest.Call[api.AudienceResult](f, "save_audience", Args{"name": "Customers"}).Audience.ID
	f.values["audience_id"], f.values["audience_ids"] = audience, []id.Audience{audience}
	for _, name := range []string{"import_contacts", "save_campaign_template", "save_campaign"} {
		made := apptest.Call[struct{ Template, Campaign struct{ ID string } }](f, name, f.call(tools.Find(name)))
		f.values["template_id"], f.values["campaign_id"] = cmp.Or(made.Template.ID, fmt.Sprint(f.values["template_id"])), made.Campaign.ID
	}
}

// call returns the arguments of a call that succeeds.
func (f *fixture) call(tool *tools.Tool) Args {
	var args Args
	f.Server.Must(json.Unmarshal(tool.Example, &args))
	for name := range args {
		if value, has := f.values[name]; has {
			args[name] = value
		}
	}
	return args
}

func organizeEvent(f *fixture) {
	args := Args{"inbox_id": f.Inbox.ID, "summary": "Review", "start": "2027-01-05T14:00"}
	f.values["uid"] = apptest.Call[api.CalendarChange](f, "save_calendar_event", args).Event.UID
}

func receiveInvitation(f *fixture) {
	f.values["uid"] = "lunch@outside.test"
	f.Server.Receive(apptest.Mail{
		From: "carol@outside.test", To: f.Inbox.Address, Headers: []string{"Content-Type: text/calendar; method=REQUEST"},
		Body: "BEGIN:VCALENDAR\nMETHOD:REQUEST\nBEGIN:VEVENT\nUID:lunch@outside.test\nDTSTART:20270105T110000Z\n" +
			"ORGANIZER:mailto:carol@outside.test\nEND:VEVENT\nEND:VCALENDAR",
	})
}

// openView leaves a page change pending, so that a wait for one returns at once.
func openView(f *fixture) {
	f.values["instance_id"] = apptest.Call[api.WorkspaceState](f, "open_workspace", Args{}).InstanceID
	f.Do("navigate_workspace", Args{"instance_id": f.values["instance_id"], "page": api.PageNameFils})
}
