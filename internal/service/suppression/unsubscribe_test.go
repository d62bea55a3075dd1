package suppression_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

func TestWordsThatOnlyResembleARequestBlockNobody(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		ada.SendOut(bob)
		for _, c := range []struct {
			subject, body string
			warned        bool
		}{
			{"Re: Hello", "STOP! Do not ship yet, the address is wrong", false},
			{"Re: Hello", "STOP!\nDo not ship yet, the address is wrong", true},
			{"Re: Hello", "I cannot come on Thursday. Please remove me, and send me the minutes", true},
			{"Désabonnement", "Pourquoi ai-je été facturé deux fois ?", true},
		} {
			mail := apptest.Answering(srv.LastTo(bob), c.body)
			mail.Subject = c.subject
			read := ada.Hear(mail)
			apptest.Equal(t, c.body, []any{ada.Blocks() == nil, ada.Thread(read.ThreadID).Thread.Unanswered, slices.Contains(read.Warnings, api.WarningMayUnsubscribe)}, []any{true, true, c.warned})
			apptest.Equal(t, "the answer", srv.Reached(ada.Reply(read.ThreadID).Message), []string{bob})
		}

		stranger := ada.Hear(Mail{From: carol, Body: "STOP"})
		apptest.Equal(t, "from someone never written to", stranger.Warnings, []api.Warning{api.WarningMayUnsubscribe})
		ada.SendOut("joe@home.test")
		ada.Hear(apptest.Answering(srv.LastTo("joe@home.test"), "Stop"))
		grace := ada.NewInbox("grace")
		ada.Send(grace.Inbox.Address)
		srv.Settle()
		grace.Reply(grace.Latest().ThreadID, "text", "Stop")
		srv.Settle()
		apptest.Equal(t, "with a colleague and a sibling inbox", []any{ada.Blocks() == nil, len(ada.Threads("inbox_id", ada.Inbox.ID, "unanswered", true))}, []any{true, 3})
	})
}

func TestAPlainRequestBlocksItsSenderAloneAndTheHumanCanLiftIt(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		thread := ada.Hear(Mail{From: bob, Headers: []string{"Cc: " + carol}}).ThreadID
		ada.Reply(thread, "reply_all", true)
		stop := apptest.Answering(srv.LastTo(carol), "Please unsubscribe me.\n\nCarol Ng\nBuyer, Outside Ltd")
		stop.From = carol
		ada.Hear(stop)
		now := ada.Thread(thread).Thread
		apptest.Equal(t, "after Carol's", []any{ada.Blocks(), now.Unanswered, now.Status != api.ThreadStatusUnsubscribed}, []any{[]string{carol + " unsubscribe"}, false, true})
		ada.Refused(tools.Forbidden, "remove_suppression", Args{"address": carol})
		ada.Human().Do("remove_suppression", Args{"address": carol})
		apptest.Equal(t, "once lifted", srv.Reached(ada.Reply(thread, "to", carol).Message), []string{carol})
	})
}

func TestAMessageThatMayBeARequestEndsItsSendersCampaigns(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		grace := ada.NewInbox("grace")
		audience := ada.Audience(bob, carol)
		ada.Campaign(audience, apptest.Steps(0, 1)).Start()
		grace.Campaign(audience, apptest.Steps(0)).Start("starts_at", "2027-01-06T10:00")
		srv.Live(time.Hour)
		ada.Hear(apptest.Answering(srv.LastTo(bob), "Not interested. Please unsubscribe me."))
		for range 3 {
			srv.Advance(clock.Day)
			srv.Live(time.Hour)
		}
		apptest.Equal(t, "mails, and blocks", []int{len(srv.MailTo(bob)), len(srv.MailTo(carol)), len(ada.Blocks())}, []int{1, 3, 0})
	})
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

func TestReportsKnowBlindRecipients(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		ada.Human().Do("update_settings", Args{"allow_first_message_extras": true})
		sent := ada.Send(bob, "bcc", []string{carol, dan}).Message
		complain := func(fields string) {
			about := srv.LastRelayed(carol)
			srv.Must(srv.SMTP("", []string{about.From}, Mail{
				From: "feedback@provider.test", To: about.From, Headers: []string{"Content-Type: multipart/report; report-type=feedback-report; boundary=b"},
				Body: "--b\n\nAbuse.\n--b\nContent-Type: message/feedback-report\n\nFeedback-Type: abuse\n" + fields + "\n--b--",
			}.Bytes()))
		}
		complain("")
		apptest.Equal(t, "a complaint that names nobody", ada.Blocks(), nil)
		complain("Original-Rcpt-To: " + carol + "\n")
		srv.Bounce(srv.LastRelayed(dan), "5.1.1")
		apptest.Equal(t, "blocks", ada.Blocks(), []string{dan + " hard_bounce", carol + " complaint"})
		apptest.Equal(t, "outcomes", ada.Outcomes(sent.ID), []string{bob + " sent", carol + " sent", dan + " bounced no_such_address"})
	})
}
