package main

import (
	"fmt"
	"strings"
)

// everything leaves out the two tools whose time is the payment provider's.
func (t *tour) everything() {
	for _, leg := range []func(){t.inboxes, t.lists, t.mail, t.drafts, t.calendar, t.outreach, t.space, t.hooks, t.signUp} {
		leg()
	}
}

func (t *tour) outsider(who string) string { return who + "." + t.tourName + "@" + outsideZone }

func (t *tour) inboxes() {
	t.values["address"] = t.do("inbox_status").Get("inboxes.0.address").String()
	t.do("list_inboxes")
	t.do("update_inbox")
	t.do("pause_inbox")
	t.do("resume_inbox")
	spare := t.do("create_inbox", "username", "spare."+t.tourName).Get("id").String()
	_, err := t.output(t.ctx, "", "admin", "inbox", "suspend", spare, "--reason", "A test")
	t.must(err)
	t.do("request_inbox_review", "inbox_id", spare)
	t.do("delete_inbox", "inbox_id", t.do("create_inbox", "username", "gone."+t.tourName).Get("id").String())

	t.values["app_password_id"] = t.do("create_app_password").Get("app_password.id").String()
	t.do("list_app_passwords")
	t.do("revoke_app_password")

	t.values["domain"] = t.tourName + ".own.test"
	for _, tool := range []string{"inspect_domain", "add_domain", "verify_domain", "list_domains", "domain_quality", "remove_domain"} {
		t.do(tool)
	}
}

// lists asks for what is common and for what is rare, since a filter that finds nothing can cost the most.
func (t *tour) lists() {
	t.do("list_threads", "unanswered", nil)
	t.do("list_threads, unanswered")
	t.do("list_threads, archived", "unanswered", nil, "archived", true)
	t.do("list_threads, read", "unanswered", nil, "unread", false)
	t.do("list_threads, a rare label", "unanswered", nil, "label", "rare")
	t.do("list_threads, drafts", "unanswered", nil, "folder", "drafts")
	t.do("list_threads, a query that fails", "unanswered", nil, "query", "zzz")
	t.do("search_messages", "query", "zzz")
	t.do("search_messages, a word in 1%", "query", marker(inBody, 7))
	t.do("search_messages, a word in all", "query", outsideZone)
	t.do("list_events", "thread_id", nil)
	t.do("list_events, of a contact", "thread_id", nil, "contact", t.outsider("nobody"))
	t.do("activity_report")
	t.do("activity_report, a week", "period", "week")
	t.do("event_feed", "after", nil)
	t.do("event_feed, a rare type", "after", nil, "types", []string{"mail.inbox.suspended"})
	t.do("wait_for_message", "after", nil)
	t.do("wait_for_message, a rare sender", "after", nil, "from", t.outsider("nobody"))
	t.do("claim_thread")
	t.do("workspace_page")
	t.do("workspace_page, home", "path", "/")
	t.do("workspace_snapshot")
	t.values["instance_id"] = t.do("open_workspace").Get("instance_id").String()
	t.do("navigate_workspace")
	t.do("workspace_events")
	t.do("workspace_events, closing", "close", true)
}

func (t *tour) mail() {
	carol, eve, own := t.outsider("carol"), t.outsider("eve"), fmt.Sprint(t.values["address"])
	cursor := t.do("send_email", "to", t.outsider("bob")).Get("cursor").String()
	t.receive(carol, own, "Subject: Stock", "Is it in stock?")
	arrived := t.do("wait_for_message, from a cursor", "after", cursor).Get("messages.0")
	t.values["message_id"], t.values["thread_id"] = arrived.Get("id").String(), arrived.Get("thread_id").String()
	for _, tool := range []string{"get_message", "get_thread", "classify_thread", "escalate_thread", "return_thread", "close_thread", "reply_to_thread"} {
		t.do(tool)
	}
	t.do("forward_message", "to", t.outsider("dave"), "include_attachments", false)
	t.do("list_events, of a thread")

	t.do("set_sender_rules", "hear_allow", nil, "hear_block", []string{eve})
	t.receive(eve, own, "Subject: Hello", "Let me in.")
	t.do("resolve_quarantine", "quarantine_id", t.do("list_quarantine").Get("items.0.id").String())
	t.do("add_suppression", "address", eve)
	t.do("list_suppressions")
	t.do("remove_suppression", "address", eve)
}

func (t *tour) drafts() {
	upload := t.do("create_upload")
	t.upload(upload.Get("upload_url").String())
	draft := t.do("reply_to_thread, a draft with a file", "requires_approval", true, "attachment_ids", []string{upload.Get("attachment_id").String()})
	t.values["message_id"], t.values["attachment_id"] = draft.Get("message.id").String(), draft.Get("message.attachments.0.id").String()
	for _, tool := range []string{"list_drafts", "attach_files", "get_attachment", "remove_attachment"} {
		t.do(tool)
	}
	t.do("approve_message", "revision", t.do("update_draft").Get("revision").String())

	unwanted := t.do("send_email, a draft", "to", t.outsider("frank"), "requires_approval", true).Get("message")
	t.do("cancel_message", "message_id", unwanted.Get("id").String())
	t.do("delete_thread", "thread_id", unwanted.Get("thread_id").String())
}

func (t *tour) calendar() {
	t.do("cancel_calendar_event", "uid", t.do("save_calendar_event", "attendees", []string{t.outsider("bob")}).Get("event.uid").String())
	organizer := t.outsider("grace")
	t.receive(organizer, fmt.Sprint(t.values["address"]), "Content-Type: text/calendar; method=REQUEST",
		"BEGIN:VCALENDAR\nMETHOD:REQUEST\nBEGIN:VEVENT\nUID:"+organizer+"\nDTSTART:20270105T110000Z\nORGANIZER:mailto:"+organizer+"\nEND:VEVENT\nEND:VCALENDAR")
	t.do("respond_to_invitation", "uid", organizer)
	t.do("list_calendar_events")
	t.do("find_free_time")
}

func (t *tour) outreach() {
	audience := t.do("save_audience", "name", t.tourName).Get("audience.id").String()
	t.values["audience_id"], t.values["audience_ids"], t.values["email"] = audience, []string{audience}, t.outsider("heidi")
	t.values["contacts"] = []arguments{{"email": t.outsider("ivan"), "name": "Ivan"}}
	for _, tool := range []string{
		"import_contacts", "import_contacts_file", "save_contact", "set_contact_audiences", "get_contact", "list_contacts", "list_audiences", "get_audience",
	} {
		t.do(tool)
	}
	t.values["template_id"] = t.do("save_campaign_template").Get("template.id").String()
	t.values["campaign_id"] = t.do("save_campaign").Get("campaign.id").String()
	t.do("campaign_action", "revision", t.do("preview_campaign").Get("revision").String())
	for _, tool := range []string{"list_campaigns", "get_campaign", "campaign_metrics", "campaign_history", "list_campaign_templates", "delete_campaign_template"} {
		t.do(tool)
	}
	t.values["audience_id"] = t.do("save_audience", "name", t.tourName+" spare").Get("audience.id").String()
	t.do("set_contact_audiences", "audience_ids", []any{t.values["audience_id"]})
	for _, tool := range []string{"remove_audience_contact", "delete_audience", "delete_contact"} {
		t.do(tool)
	}
}

func (t *tour) space() {
	t.do("get_settings")
	t.do("update_settings", "require_approval", nil, "weekdays", nil, "name", t.tourName)
	t.values["key_id"] = t.do("create_key").Get("key.id").String()
	for _, tool := range []string{"list_keys", "rotate_key", "revoke_key", "export_space", "billing_status"} {
		t.do(tool)
	}
}

// hooks has a space of its own, since a space's webhook can be set only every ten seconds.
func (t *tour) hooks() {
	t.do("list_webhook_deliveries", "status", nil)
	space, err := t.node.Found(t.ctx, t.outsider("hooked"), "hooked."+t.tourName)
	t.must(err)
	t.key = space.Key
	t.do("set_webhook")
	t.do("retry_webhook_delivery", "event_id", t.await("items.0.event_id", "list_webhook_deliveries, delivered", "status", "delivered"))
	t.do("remove_webhook")
}

// signUp takes a new space from its first call to its closing.
func (t *tour) signUp() {
	human := t.outsider("human")
	t.key = ""
	space := t.do("sign_up", "username", "agent."+t.tourName, "human_email", nil)
	t.key = space.Get("api_key").String()
	t.do("attach_human", "human_email", human)
	t.do("verify", "otp_code", t.relay.code(human))
	key, err := t.output(t.ctx, "", "admin", "key", "create", "--space", space.Get("space_id").String(), "--name", "human", "--permissions", "approve")
	t.must(err)
	t.key = strings.TrimSpace(key)
	t.do("close_space, asking for a code", "confirmation_code", nil)
	t.do("close_space", "confirmation_code", t.relay.code(human))
}
