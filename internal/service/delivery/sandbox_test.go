package delivery_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/opt"
)

func TestTheSandboxAnswersAndSendsNothing(t *testing.T) {
	t.Parallel()
	srv := apptest.Sandbox(t)
	ada := srv.SignUp("ada")
	sent := ada.Send("reply@sandbox.test", "text", "Anyone there?")
	srv.Settle()

	read := ada.Thread(sent.Thread.ID)
	apptest.Equal(t, "thread", read.Thread.Status, api.ThreadStatusReplied)
	apptest.Equal(t, "new text", strings.TrimSpace(*read.Messages[1].NewText), "Thank you, I got your message.")
	page := srv.Client("").With("Accept", "text/html").Fetch(http.MethodGet, "/sandbox", "")
	apptest.Contains(t, "/sandbox", string(page.Body), "Anyone there?", "Your verification code is", "</main>")
}

func TestTheSandboxBouncesComplainsAndSendsCodes(t *testing.T) {
	t.Parallel()
	srv := apptest.Sandbox(t)
	ada := srv.Init("ada")
	bounced := ada.Send("bounce@sandbox.test")
	apptest.Equal(t, "bounced message", ada.SettledStatus(bounced.Message.ID), api.MessageStatusBounced)
	ada.Send("complaint@sandbox.test")
	srv.Settle()
	apptest.Equal(t, "blocks", slices.Sorted(slices.Values(ada.Blocks())), []string{"bounce@sandbox.test hard_bounce", "complaint@sandbox.test complaint"})

	ada.Send("code@sandbox.test")
	srv.Settle()
	answer := ada.Latest()
	if codes := opt.Value(answer.Codes); len(codes) != 1 || !strings.Contains(answer.Text, codes[0]) {
		t.Errorf("codes %v in %q", codes, answer.Text)
	}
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

func TestTheSandboxsGroupBringsASecondPerson(t *testing.T) {
	t.Parallel()
	srv := apptest.Sandbox(t)
	ada := srv.Init("ada")
	thread := ada.Send("group@sandbox.test").Thread.ID
	srv.Settle()
	apptest.Equal(t, "people", ada.People(thread), []string{"group@sandbox.test outsider wrote awaits", "sam@sandbox.test outsider"})
	apptest.Equal(t, "outcomes", ada.Outcomes(ada.Reply(thread, "reply_all", true).Message.ID), []string{"group@sandbox.test delivered", "sam@sandbox.test delivered"})
}
