package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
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
					thread := ada.Send(numbered(n)).Thread.ID
					ours := srv.LastTo(numbered(n))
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

func TestTheSandboxsAwayAndStopBehaveAsPeopleDo(t *testing.T) {
	t.Parallel()
	srv := apptest.Sandbox(t)
	ada := srv.SignUp("ada")
	away := ada.Send("away@sandbox.test").Thread.ID
	srv.Settle()
	read := ada.Thread(away)
	apptest.Equal(t, "thread", read.Thread.Status, api.ThreadStatusOpen)
	apptest.Equal(t, "auto_reply, unanswered", []bool{read.Messages[1].AutoReply, read.Thread.Unanswered}, []bool{true, false})

	stop := ada.Send("stop@sandbox.test").Thread.ID
	srv.Settle()
	apptest.Equal(t, "thread", ada.Thread(stop).Thread.Status, api.ThreadStatusUnsubscribed)
	ada.Refused(tools.RecipientSuppressed, "send_email", ada.Letter("stop@sandbox.test"))
}
