package suppression_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

type (
	Args = apptest.Args
	Mail = apptest.Mail
)

const bob, carol, dan = "bob@outside.test", "carol@outside.test", "dan@outside.test"

func TestMain(m *testing.M) { apptest.Main(m) }

func TestColdMailCarriesTheFooterAndAllMailTheHeader(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	ada.Human().Do("update_settings", Args{"postal_address": "1 <Main> Street"})

	thread := ada.Send("bob@outside.test", "html", "<html><body><p>Hello</p></body></html>").Thread.ID
	first := srv.LastTo("bob@outside.test")
	link := apptest.UnsubscribeLink(first)
	apptest.Contains(t, "link", link, "https://facteur."+apptest.Domain+"/u/")
	apptest.Equal(t, "List-Unsubscribe-Post", first.Header.Get("List-Unsubscribe-Post"), apptest.OneClick)
	apptest.Contains(t, "text", first.Text, "reply STOP", link, "1 <Main> Street")
	apptest.Contains(t, "HTML", first.HTML, `href="`+link+`"`, "1 &lt;Main&gt; Street</p></body>")

	ada.Reply(thread, "text", "Leave here: {{unsubscribe_url}}", "html", `<a href="{{ unsubscribe_url }}">Leave</a>`)
	placed := srv.LastTo("bob@outside.test")
	apptest.Contains(t, "text", placed.Text, "Leave here: "+apptest.UnsubscribeLink(placed), "1 <Main> Street")
	apptest.Contains(t, "HTML", placed.HTML, `<a href="`+apptest.UnsubscribeLink(placed)+`">Leave</a>`)
	apptest.Equal(t, "the notice is there too", strings.Contains(placed.Text+placed.HTML, "STOP"), false)

	srv.Answer("bob@outside.test", "Tell me more.")
	ada.Reply(thread, "text", "Gladly.")
	reply := srv.LastTo("bob@outside.test")
	apptest.Equal(t, "an answer", strings.TrimSpace(reply.Text), "Gladly.")
	apptest.Contains(t, "its header", apptest.UnsubscribeLink(reply), "/u/")
}

func TestOnlyAPostOfTheLinkUnsubscribes(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	thread := ada.Send("bob@outside.test").Thread.ID
	followUp := ada.Reply(thread).Message.ID
	link, bob := apptest.UnsubscribeLink(srv.LastTo("bob@outside.test")), srv.Client("").With("Content-Type", "application/x-www-form-urlencoded")

	page := bob.Fetch(http.MethodGet, link, "")
	apptest.Contains(t, "landing page", strings.ToLower(string(page.Body)), `method="post"`, ada.Inbox.Address, "b•••@outside.test")
	bob.Fetch(http.MethodHead, link, "")
	apptest.Contains(t, "in French", string(bob.With("Accept-Language", "fr").Fetch(http.MethodGet, link, "").Body), `lang="fr"`)
	apptest.Equal(t, "a link cut short", bob.Fetch(http.MethodPost, link[:len(link)-2], apptest.OneClick).Status, http.StatusNotFound)
	apptest.Equal(t, "blocks before the click", ada.Blocks(), nil)

	for _, clicker := range []apptest.Client{bob.With("Origin", srv.Config.PublicURL.String()), bob} { // the button, then a mail program
		apptest.Equal(t, "status", clicker.Fetch(http.MethodPost, link, apptest.OneClick).Status, http.StatusOK)
	}
	apptest.Equal(t, "blocks", ada.Blocks(), []string{"bob@outside.test unsubscribe"})
	apptest.Equal(t, "thread", ada.Thread(thread).Thread.Status, api.ThreadStatusUnsubscribed)
	apptest.Equal(t, "follow-up", ada.Status(followUp), api.MessageStatusCancelled)
	apptest.Equal(t, "unsubscribes", apptest.Call[api.ActivityReport](ada, "activity_report", Args{}).Totals.Unsubscribes, 1)
	grace := ada.NewInbox("grace")
	grace.Refused(tools.RecipientSuppressed, "send_email", grace.Letter("bob+again@outside.test"))
	srv.Init("eve").Send("bob@outside.test")
}

func TestTheLinkOutlivesItsInboxAndWorksFromAWebmail(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	ada.Send("bob@outside.test")
	link := apptest.UnsubscribeLink(srv.LastTo("bob@outside.test"))
	ada.Do("delete_inbox", Args{"inbox_id": ada.Inbox.ID, "confirm": true})
	srv.Advance(400 * clock.Day)
	apptest.Equal(t, "status", srv.Client("").With("Origin", "https://webmail.outside.test").Fetch(http.MethodPost, link, apptest.OneClick).Status, http.StatusOK)
	apptest.Equal(t, "blocks", ada.Blocks(), []string{"bob@outside.test unsubscribe"})
}

func TestTheLinkOutlivesItsThread(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	thread := ada.Send("bob@outside.test").Thread.ID
	link := apptest.UnsubscribeLink(srv.LastTo("bob@outside.test"))
	srv.Settle()
	ada.Human().Do("delete_thread", Args{"thread_id": thread, "confirm": true})
	apptest.Equal(t, "status", srv.Client("").Fetch(http.MethodPost, link, apptest.OneClick).Status, http.StatusOK)
	apptest.Equal(t, "blocks", ada.Blocks(), []string{"bob@outside.test unsubscribe"})
}

func TestWithALoopbackURLUnsubscribingIsByReply(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PUBLIC_URL=http://127.0.0.1:0", "PACING=off")
	ada := srv.Init("ada")
	ada.Send("bob@outside.test", "html", "<p>Hello</p>")
	ada.Send("carl@outside.test", "text", "Leave: {{unsubscribe_url}}")
	mailto := "mailto:" + ada.Inbox.Address + "?subject=unsubscribe"
	apptest.Contains(t, "footer", srv.LastTo("bob@outside.test").Text, "reply STOP")
	apptest.Contains(t, "placeholder", srv.LastTo("carl@outside.test").Text, "Leave: "+mailto)
	for _, mail := range []*parse.Message{srv.LastTo("bob@outside.test"), srv.LastTo("carl@outside.test")} {
		apptest.Equal(t, "headers", []string{apptest.UnsubscribeLink(mail), mail.Header.Get("List-Unsubscribe-Post")}, []string{mailto, ""})
		apptest.Equal(t, "it holds a link", strings.Contains(mail.Text+mail.HTML, "http"), false)
	}
}

func TestAManualBlockCancelsWaitingMailUntilTheHumanLiftsIt(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	human, grace := ada.Human(), ada.NewInbox("grace")
	block := func(args Args) api.AddSuppressionResult {
		return apptest.Call[api.AddSuppressionResult](ada, "add_suppression", args)
	}
	ada.Draft("bob@rival.test")
	grace.Send("carl@rival.test", "send_after", "2027-02-01")
	spared := ada.Draft("bob@notrival.test")

	apptest.Equal(t, "a domain", block(Args{"address": "@Rival.test", "note": "competitor"}),
		api.AddSuppressionResult{Kind: api.SuppressionKindDomain, Value: "rival.test", New: true, CancelledMessages: 2})
	apptest.Equal(t, "a repeat is new", block(Args{"address": "rival.test"}).New, false)
	apptest.Equal(t, "another domain's draft", ada.Status(spared.ID), api.MessageStatusDraft)
	apptest.Contains(t, "message", ada.Refused(tools.RecipientSuppressed, "send_email", ada.Letter("dan@rival.test")).Message, "dan@rival.test")
	ada.Refused(tools.PublicMailDomain, "add_suppression", Args{"address": "@gmail.com"})
	ada.Refused(tools.InvalidArgument, "add_suppression", Args{"address": "not an address"})
	block(Args{"address": "someone@gmail.com"})

	page := apptest.Call[api.SuppressionPage](ada, "list_suppressions", Args{"limit": 1})
	apptest.Equal(t, "newest", page.Items[0].Value, "someone@gmail.com")
	rest := apptest.Call[api.SuppressionPage](ada, "list_suppressions", Args{"cursor": page.NextCursor})
	apptest.Equal(t, "source", rest.Items[0].Source, new("first agent: competitor"))
	apptest.Equal(t, "by query", apptest.Call[api.SuppressionPage](ada, "list_suppressions", Args{"query": "RIVAL"}), rest)
	apptest.Equal(t, "another space's blocks", srv.Init("eve").Blocks(), nil)

	ada.Refused(tools.Forbidden, "remove_suppression", Args{"address": "@rival.test"})
	human.Refused(tools.NotFound, "remove_suppression", Args{"address": "dan@rival.test"})
	human.Do("remove_suppression", Args{"address": "@rival.test"})
	apptest.Contains(t, "notice", srv.LastTo(ada.HumanEmail).Subject, "rival.test is no longer blocked")
	ada.Send("dan@rival.test")
}

func TestAClickBlocksWhoeverClicked(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		thread := ada.Hear(Mail{From: bob, Headers: []string{"Cc: " + carol + ", " + ada.HumanEmail}}).ThreadID
		ada.Reply(thread, "reply_all", true, "text", "To leave: {{unsubscribe_url}}")
		humans := srv.LastTo(ada.HumanEmail)
		apptest.Equal(t, "the human's header", humans.Header.Get("List-Unsubscribe"), "")
		srv.Client("").Fetch(http.MethodPost, humans.Links[0].URL, "List-Unsubscribe=One-Click")
		srv.ClickUnsubscribe(srv.LastTo(carol))
		apptest.Equal(t, "after Carol's", []any{ada.Blocks(), ada.Thread(thread).Thread.Status}, []any{[]string{carol + " unsubscribe"}, api.ThreadStatusOpen})
		srv.ClickUnsubscribe(srv.LastTo(bob))
		apptest.Equal(t, "after Bob's", []any{len(ada.Blocks()), ada.Thread(thread).Thread.Status}, []any{2, api.ThreadStatusUnsubscribed})
	})
}

func TestAppleMailsUnsubscribeCounts(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		ada.SendOut(bob)
		apptest.Equal(t, "header", srv.LastTo(bob).Header.Get("List-Unsubscribe"), "<mailto:"+ada.Inbox.Address+"?subject=unsubscribe>")
		ada.Hear(Mail{From: bob, Subject: "unsubscribe", Body: "Apple Mail sent this email to unsubscribe from the message “Hello”.", Headers: []string{"Auto-Submitted: auto-replied"}})
		apptest.Equal(t, "blocks", ada.Blocks(), []string{bob + " unsubscribe"})
		ada.Human().Refused(tools.SuppressionProtected, "remove_suppression", Args{"address": bob})
	}, "PUBLIC_URL=http://127.0.0.1:0")
}
