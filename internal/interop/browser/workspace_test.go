//go:build interop

package browser_test

import (
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

const bob = "bob@outside.test"

func TestAHumanSignsInAndDecides(t *testing.T) {
	srv := apptest.Start(t, "PACING=off")
	ada := srv.Init("ada")
	human := ada.Human()
	human.Do("create_app_password", Args{"inbox_id": ada.Inbox.ID, "label": "Old phone"})
	b := signIn(t, ada)

	ada.Draft(bob, "subject", "An offer")
	b.press("An offer")
	b.press("Edit")
	b.write("text", "In my own words.")
	ada.Draft("carol@outside.test", "subject", "Another draft")
	b.sees("Another draft")
	b.until(`page.activeElement.value === "In my own words."`)
	b.press("Save")
	b.press("Approve and send")
	b.sees("Approved.")
	apptest.Contains(t, "what arrived", srv.LastTo(bob).Text, "In my own words.")

	b.press("Inboxes")
	b.press("New inbox")
	b.write("display_name", "Ada again")
	b.write("username", "ada\r")
	b.until(`page.querySelector("#outcome .bad") && page.getElementsByName("display_name")[0].value === "Ada again"`)

	b.press(ada.Inbox.Address)
	b.press("Revoke")
	b.sees("will lose access")
	b.shoot("question")
	b.press("Revoke")
	b.sees("App password revoked.")
	apptest.Equal(t, "app passwords", len(apptest.Call[api.AppPasswordList](human, "list_app_passwords", Args{"inbox_id": ada.Inbox.ID}).Items), 0)

	b.press("New app password")
	b.press("Create the password")
	b.sees("will not be shown again")
	ada.Do("update_inbox", Args{"inbox_id": ada.Inbox.ID, "display_name": "Renamed meanwhile"})
	b.sees("Renamed meanwhile")
	b.shoot("secret")
	b.sees("will not be shown again")

	b.press("Delete the inbox")
	b.press("No, keep it")
	ada.InboxNow()
	b.press("Delete the inbox")
	b.press("Delete the inbox")
	b.sees("No inbox yet")
	apptest.Equal(t, "inboxes", len(apptest.Call[api.InboxPage](ada, "list_inboxes", Args{}).Items), 0)

	closes := func() bool { return apptest.Call[api.InboxStatusResult](ada, "inbox_status", Args{}).ClosesAt != nil }
	b.press("Space")
	b.press("Closing")
	b.press("Mail me a closing code")
	b.sees("Enter the code")
	b.write("confirmation_code", srv.Code(ada.HumanEmail)+"\r")
	b.sees("will be erased")
	apptest.Equal(t, "closing", closes(), true)
	b.press("Keep the space")
	b.sees("called off")
	apptest.Equal(t, "closing, once cancelled", closes(), false)

	b.until(`(history.back(), true)`)
	b.sees("Enter the code")
	b.press("Sign out")
	b.until(`location.pathname === "/signin"`)
}

func TestEachReplyButtonReachesThoseItNames(t *testing.T) {
	srv, ada := apptest.StartWithAda(t)
	srv.Vouch("outside.test")
	const bob, carol = "bob@outside.test", "carol@outside.test"
	first := ada.Hear(apptest.Mail{From: bob})
	ada.Hear(apptest.Mail{From: carol, Headers: ada.Citing(first, "Cc: "+bob)})
	b := signIn(t, ada)
	for button, want := range map[string][]string{"Reply to " + bob: {bob}, "Reply to " + carol: {carol}, "Reply all": {bob, carol}} {
		b.open("/threads?thread_id=" + first.ThreadID.String())
		b.write("text", "By "+button)
		b.press(button)
		b.sees("Your reply is in the thread")
		apptest.Equal(t, button, srv.Reached(ada.Latest()), want)
	}
}

func TestMarkupInMailShowsAsText(t *testing.T) {
	const hostile = `<script>throw 1</script><img src=x onerror=throw(2)>`
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	srv.Must(srv.SMTP(bob, []string{ada.Inbox.Address}, apptest.Mail{
		From: `"` + hostile + `" <` + bob + `>`, To: ada.Inbox.Address, Subject: hostile,
		Headers: []string{"Content-Type: multipart/mixed; boundary=b"},
		Body: "--b\nContent-Type: multipart/alternative; boundary=c\n\n--c\n\n" + hostile + "\n--c\nContent-Type: text/html\n\n<p>Hello</p>" + hostile +
			"\n--c--\n--b\nContent-Disposition: attachment; filename=\"<img src=x onerror=throw(3)>\"\n\nA file\n--b--",
	}.Bytes()))
	ada.Draft("carol@outside.test", "to_name", hostile, "subject", hostile, "text", hostile, "html", "<p>Hello</p>"+hostile)
	b := signIn(t, ada)
	for _, path := range []string{"/threads?message_id=" + ada.Thread(ada.Threads("unanswered", true)[0].ID).Messages[0].ID.String(), "/approvals"} {
		b.open(path)
		b.until(`["h2", "pre", ".facts"].every(part => page.querySelector("article " + part).innerText.includes(%s))`, hostile)
		b.until(`!page.querySelector("#view :is(img, script)") && page.querySelector("iframe").contentDocument === null`)
	}
}
