package workspace_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

const bob = "bob@outside.test"

func signedIn(t *testing.T, settings ...string) (apptest.Agent, apptest.Client) {
	t.Helper()
	t.Parallel()
	srv := apptest.Start(t, settings...)
	ada := srv.Init("ada")
	return ada, srv.SignIn(ada)
}

func TestADraftIsShownWholeEditedAndApprovedInEitherHost(t *testing.T) {
	ada, browser := signedIn(t, "PACING=off")
	human := ada.Human()
	human.Do("update_settings", Args{"allow_first_message_extras": true})
	for to, viewer := range map[string]apptest.Client{bob: browser, "carol@outside.test": human.Client} {
		upload := apptest.Call[api.CreateUploadResult](ada, "create_upload", Args{})
		ada.Upload(upload.UploadURL, "prices.txt", "Ten each.")
		ada.Draft(to, "cc", []string{"copy@outside.test"}, "bcc", []string{"blind@outside.test"}, "text", "Plain words",
			"html", `<p hidden>Hidden words</p>`, "attachment_ids", []any{upload.AttachmentID})

		open(viewer, "/approvals").shows(to, "copy@outside.test", "blind@outside.test", "Plain words", "Hidden words", "prices.txt").
			do("get_attachment").shows("Ten each.").
			do("remove_attachment").lacks("prices.txt").
			follow("Edit").do("update_draft", "subject", "Better", "text", "One\r\nTwo", "html", "").shows("One\nTwo").
			do("approve_message").shows("No draft is waiting")
		sent := ada.Server.LastTo(to)
		apptest.Equal(t, "what left", []any{sent.Subject, strings.HasPrefix(sent.Text, "One\nTwo"), sent.HTML, len(sent.Attachments)}, []any{"Better", true, "", 0})
	}
}

func TestADraftIsShownWithTheFooterThatLeavesAndTheMessageItAnswers(t *testing.T) {
	ada, browser := signedIn(t, "PACING=off")
	ada.Human().Do("update_settings", Args{"postal_address": "1 Main Street", "language": "fr"})
	browser = browser.With("Accept-Language", "en")
	draft := ada.Draft(bob)
	cold := open(browser, "/approvals").lacks("Latest message received")
	cold.do("approve_message").shows("The message to " + bob)
	_, footer, _ := strings.Cut(ada.Server.LastTo(bob).Text, "\n-- \n")
	apptest.Equal(t, "cold, before and after it left", []*bool{draft.Cold, ada.Message(draft.ID).Message.Cold}, []*bool{new(true), nil})
	apptest.Contains(t, "the footer that left", footer, "répondez STOP", "1 Main Street")
	cold.shows(regexp.MustCompile(`/u/\S+`).ReplaceAllString(strings.TrimSpace(footer), "/u/…"))

	ada.Server.Receive(apptest.Answering(ada.Server.LastTo(bob), "How much for forty?"))
	ada.Reply(draft.ThreadID, "requires_approval", true)
	open(browser, "/approvals").shows("Latest message received", "How much for forty?").lacks("STOP")
}

func TestOnlyTheRevisionThatWasReadIsApproved(t *testing.T) {
	ada, browser := signedIn(t)
	draft := ada.Draft(bob)
	read := open(browser, "/approvals")
	ada.Do("update_draft", Args{"message_id": draft.ID, "text": "Something else"})
	ada.Draft("newer@outside.test", "text", "A newer draft")

	apptest.Equal(t, "refused", read.try("approve_message").refused(), true)
	read.refresh().shows("has changed", "Something else").lacks("Approve and send").lacks("A newer draft").
		follow("I have read").do("cancel_message").shows("A newer draft")
	apptest.Equal(t, "status", ada.Message(draft.ID).Message.Status, api.MessageStatusCancelled)
	read.refresh().shows("no longer waits").lacks("Approve and send")
}

func TestAThreadIsFoundAnsweredAndPutAway(t *testing.T) {
	ada, browser := signedIn(t, "PACING=off")
	ada.Server.Receive(apptest.Mail{From: "carol@outside.test", To: ada.Inbox.Address, Subject: "Thanks", Body: "All is well."})
	ada.Server.Receive(apptest.Mail{From: bob, To: ada.Inbox.Address, Subject: "Stock", Body: "Any walnuts left?"})

	open(browser, "/threads?query=walnuts").lacks("Thanks").follow("Stock").do("reply_to_thread", "text", "Twelve crates.").shows("Twelve crates.").
		do("classify_thread/archive").follow("Archived").follow("Stock").do("classify_thread/restore")
	apptest.Contains(t, "reply", ada.Server.LastTo(bob).Text, "Twelve crates.")
	open(browser, "/threads?folder=unanswered").lacks("Stock").follow("Thanks").do("close_thread")
	apptest.Equal(t, "unanswered and archived", len(ada.Threads("unanswered", true))+len(ada.Threads("archived", true)), 0)
	open(browser, "/threads").follow("Stock").do("delete_thread").shows("Thanks").lacks("Stock")
}

func TestAnInboxIsManagedFromCreationToDeletion(t *testing.T) {
	ada, browser := signedIn(t)
	page := open(browser, "/inboxes").do("create_inbox", "username", "sales", "display_name", "Sales").follow("sales@").
		do("update_inbox", "aliases", "shop@mail.test\r\nstore@mail.test").do("set_sender_rules", "hear_block", bob).do("pause_inbox")
	sales := apptest.Call[api.InboxPage](ada.Human(), "list_inboxes", Args{}).Items[1]
	apptest.Equal(t, "inbox", []any{len(sales.Aliases), sales.SenderRules.HearBlock, sales.Paused}, []any{2, []string{bob}, true})

	for _, subject := range []string{"Wanted", "Unwanted"} {
		ada.Server.Receive(apptest.Mail{From: bob, To: sales.Address, Subject: subject})
	}
	open(browser, "/inboxes").do("resolve_quarantine/discard").do("resolve_quarantine/release").shows("Nothing is held")
	apptest.Equal(t, "let in", ada.Threads()[0].Subject, "Wanted")

	page = page.do("resume_inbox").lacks("Paused").do("create_app_password", "label", "Phone")
	password := page.shows("will not be shown again").secret()
	page.refresh().lacks(password).shows("Phone").do("revoke_app_password").lacks("Phone")

	ada.Server.Must(ada.Server.Operator().Suspend(t.Context(), sales.Address, "Too many bounces."))
	page.refresh().shows("Too many bounces.").do("request_inbox_review").lacks("Delete the inbox").
		follow("Inboxes").follow("ada@").do("delete_inbox").shows("sales@").lacks("ada@")
}

func TestDomainsAndBlocksAreAddedAndRemoved(t *testing.T) {
	ada, browser := signedIn(t)
	page := open(browser, "/domains").do("add_domain", "domain", "own.test")
	for _, record := range apptest.Call[api.DomainList](ada, "list_domains", Args{}).Items[0].Records {
		page.shows(record.Name, record.Value)
	}
	page.do("verify_domain").shows("Missing").do("remove_domain").shows("No domain")

	page = open(browser, "/blocks").do("add_suppression", "address", bob)
	ada.Refused(tools.RecipientSuppressed, "send_email", ada.Letter(bob))
	page.do("remove_suppression").shows("Nobody is blocked")
}

func TestSettingsAndThePauseTakeEffectOnThePageThatFollows(t *testing.T) {
	ada, browser := signedIn(t)
	settings := func() api.Settings { return apptest.Call[api.Settings](ada, "get_settings", Args{}) }
	before := settings()
	page := open(browser, "/space").do("update_settings")
	apptest.Equal(t, "an untouched form", settings(), before)

	page = page.do("update_settings", "name", "Orchard", "require_approval", "true", "postal_address", "1 Main Street").shows("Orchard")
	apptest.Equal(t, "approval", settings().RequireApproval, true)
	page.do("update_settings", "require_approval", "", "postal_address", "").try("update_settings", "timezone", "Mars").shows("timezone")
	apptest.Equal(t, "cleared", []any{settings().RequireApproval, settings().PostalAddress}, []any{false, ""})

	page = open(browser, "/").do("pause_inbox/all").shows("All sending is paused")
	apptest.Equal(t, "paused", ada.InboxNow().Paused, true)
	page.do("resume_inbox/all").lacks("All sending is paused").follow("Space").follow("Journal").shows("All sending paused")
}

func TestSecretsAreShownOnceAndKeysEnd(t *testing.T) {
	ada, browser := signedIn(t)
	srv := ada.Server
	page := open(browser, "/space?tab=keys")
	apptest.Equal(t, "a key with no permission is refused", page.try("create_key", "name", "Idle", "permissions", "").refused(), true)
	page = page.do("create_key", "name", "Robot", "daily_cap", "3")
	srv.Client(page.secret()).Do("list_threads", Args{})
	page.refresh().lacks(page.secret()).shows("3 messages a day")

	page = page.do("rotate_key")
	ada.Refused(tools.Unauthorized, "inbox_status", Args{})
	rotated := srv.Client(page.secret())
	rotated.Do("inbox_status", Args{})
	page.do("revoke_key")
	rotated.Refused(tools.Unauthorized, "inbox_status", Args{})

	page = page.follow("Webhook").do("set_webhook", "url", "https://hooks.test/")
	apptest.Contains(t, "secret", page.secret(), "whsec_")
	srv.Await("the test event", func() bool { return strings.Contains(page.refresh().text(), "Post again") })
	page.refresh().lacks(page.secret()).do("retry_webhook_delivery").do("remove_webhook").lacks("hooks.test")
}

func TestASpaceIsClosedByItsCodeAndKeptFromAnyPage(t *testing.T) {
	ada, browser := signedIn(t)
	closes := func() bool { return apptest.Call[api.InboxStatusResult](ada, "inbox_status", Args{}).ClosesAt != nil }
	page := open(browser, "/space?tab=closing").do("close_space/ask").shows("1 inbox")
	apptest.Equal(t, "no code is refused", page.try("close_space/confirm").refused(), true)
	page = page.do("close_space/confirm", "confirmation_code", ada.Server.Code(ada.HumanEmail))
	apptest.Equal(t, "scheduled", closes(), true)
	page.follow("Today").shows("will be erased").do("close_space/cancel").lacks("will be erased")
	apptest.Equal(t, "still scheduled", closes(), false)
}

func TestAThreadShowsItsPeopleAndOffersEachReply(t *testing.T) {
	ada, browser := signedIn(t)
	ada.Server.Vouch("outside.test")
	const carol = "carol@outside.test"
	first := ada.Hear(apptest.Mail{From: bob, Headers: []string{"Cc: Carol Ng <" + carol + ">, joe@home.test"}})
	page := open(browser, "/threads?thread_id="+first.ThreadID.String()).
		shows("Carol Ng", "Has not written", "Colleague", "Awaits an answer", "Reply to "+bob, "Reply all goes to: "+bob+", "+carol+", joe@home.test")

	ada.Hear(apptest.Mail{From: carol, Headers: ada.Citing(first)})
	page.try("reply_to_thread", "text", "To everyone", "reply_all", "true", "to", "").shows("Someone has written", "Reply to "+carol)
	page.refresh().do("reply_to_thread", "text", "To Bob", "to", bob)
	apptest.Equal(t, "reached", ada.Server.Reached(ada.Latest()), []string{bob})
}

func TestAnEscalationIsOnTodayAndGoesBackWithAnInstruction(t *testing.T) {
	ada, browser := signedIn(t)
	thread := ada.Hear(apptest.Mail{From: bob}).ThreadID
	ada.Do("escalate_thread", Args{"thread_id": thread, "note": "May I give <b>20%</b>?"})
	open(browser, "/").shows("With you").follow("May I give <b>20%</b>?").
		do("return_thread", "instruction", "Ten at most.").shows("Your instruction", "Ten at most.").lacks("Give the thread back")
	apptest.Equal(t, "instruction", (*ada.Thread(thread).Escalations)[0].Instruction, new("Ten at most."))
}
