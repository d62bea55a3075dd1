package suppression_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
)

func TestAStopIsJudgedOnTheRepliesOwnWords(t *testing.T) {
	t.Parallel()
	// Each way of quoting takes the reply's words, then our message with its footer.
	quotings := map[string]func(words, ours string) (contentType, body string){
		"marks": func(words, ours string) (string, string) {
			return "text/plain", words + "\n\nLe 4 janv. 2027 à 10:00, Ada <ada@mail.test> a écrit :\n> " + strings.ReplaceAll(ours, "\n", "\n> ")
		},
		"header block": func(words, ours string) (string, string) {
			return "text/plain", words + "\n\n-----Original Message-----\nFrom: ada@mail.test\nSent: Monday, January 4, 2027 10:00 AM\nSubject: Hello\n\n" + ours
		},
		"blockquote": func(words, ours string) (string, string) {
			return "text/html", "<p>" + words + `</p><blockquote type="cite">` + strings.ReplaceAll(ours, "\n", "<br>") + "</blockquote>"
		},
	}
	replies := map[string]bool{
		"STOP": true, "Stop.": true, "Unsubscribe": true, "Please unsubscribe me": true, "Désinscrivez-moi": true, "desinscrivez moi, merci": true,
		"": false, "Yes, tell me more.": false, "Don't stop, this is great": false, "Can you stop by on Friday?": false, "Merci, je regarde.": false,
	}
	for _, language := range []string{"en", "fr"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			srv := apptest.Start(t, "PACING=off", "LANGUAGE="+language)
			ada, n := srv.Init("ada"), 0
			for style, quote := range quotings {
				for words, stops := range replies {
					n++
					thread := ada.Send(apptest.Numbered(n)).Thread.ID
					ours := srv.LastTo(apptest.Numbered(n))
					contentType, body := quote(words, ours.Text)
					reply := apptest.Answering(ours, body)
					reply.Headers = append(reply.Headers, "Content-Type: "+contentType+"; charset=utf-8")
					srv.Receive(reply)
					apptest.Equal(t, fmt.Sprintf("%q above %s unsubscribes", words, style), ada.Thread(thread).Thread.Status == api.ThreadStatusUnsubscribed, stops)
				}
			}
		})
	}
}

// It is what a mail program sends for the mailto: form of List-Unsubscribe.
func TestAProvenMailWhoseSubjectIsUnsubscribeUnsubscribes(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	srv.Vouch("outside.test")
	ada := srv.Init("ada")
	ada.SendOut("bob@outside.test")
	srv.Receive(apptest.Mail{From: "bob@outside.test", To: ada.Inbox.Address, Subject: "unsubscribe"})
	apptest.Equal(t, "blocks", ada.Blocks(), []string{"bob@outside.test unsubscribe"})
}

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

func TestAnUnprovenStopAndAStrangersUnsubscribeNobody(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	srv.Vouch("proven.test")
	ada := srv.Init("ada")
	thread := ada.Send("bob@outside.test").Thread.ID
	srv.Receive(apptest.Mail{From: "bob@outside.test", To: ada.Inbox.Address, Body: "STOP"})
	for _, stranger := range []string{"eve@outside.test", "eve@proven.test"} {
		stop := apptest.Answering(srv.LastTo("bob@outside.test"), "STOP")
		stop.From = stranger
		srv.Receive(stop)
	}
	ada.Send(ada.HumanEmail)
	srv.Answer(ada.HumanEmail, "STOP")

	apptest.Equal(t, "blocks", ada.Blocks(), nil)
	apptest.Equal(t, "the answer goes to", ada.Reply(thread, "to", "bob@outside.test").Message.To, "bob@outside.test")
}

func TestSomeoneWhoWritesAgainAfterAStopCanBeAnsweredAndNoMore(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	thread := ada.Send("bob@outside.test").Thread.ID
	refused := func(thread id.Thread) {
		t.Helper()
		ada.Refused(tools.RecipientSuppressed, "reply_to_thread", Args{"thread_id": thread, "text": "Are you sure?"})
	}
	srv.Answer("bob@outside.test", "STOP")
	refused(thread)
	refused(ada.HearFrom("bob@outside.test").ThreadID) // anyone could have written that
	away := apptest.Answering(srv.LastTo("bob@outside.test"), "I am away.")
	away.Headers = append(away.Headers, "Auto-Submitted: auto-replied")
	srv.Receive(away)
	refused(thread)

	srv.Answer("bob@outside.test", "In fact, I have a question.")
	ada.Reply(thread)
	apptest.Equal(t, "mail", len(srv.MailTo("bob@outside.test")), 2)
	ada.Refused(tools.RecipientSuppressed, "send_email", ada.Letter("bob@outside.test"))
	srv.Answer("bob@outside.test", "STOP")
	refused(thread)
}
