package suppression_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/secret"
)

const (
	mailboxFull = "Action: failed\nStatus: 5.2.2\nDiagnostic-Code: smtp; 552 5.2.2 Mailbox full"
	stillTrying = "Action: delayed\nStatus: 4.4.1"
)

func complaintOf(about mailtest.Message) []byte {
	return apptest.StandardReport(about, "feedback-report", "Feedback-Type: abuse\nVersion: 1")
}

func TestABounceMarksMessageThreadAndBlockListOnce(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	sent, left := ada.SendOut("gone@example.net")
	for range 3 {
		srv.ReceiveReport(left.From, apptest.BounceOf(left, "gone@example.net", apptest.NoSuchUser))
	}
	apptest.Equal(t, "message", ada.SettledStatus(sent.ID), api.MessageStatusBounced)
	apptest.Equal(t, "thread", ada.Thread(sent.ThreadID).Thread.Status, api.ThreadStatusBounced)
	apptest.Equal(t, "blocks", ada.Blocks(), []string{"gone@example.net hard_bounce"})
	apptest.Equal(t, "bounces in the journal", apptest.CountOf(apptest.Kinds(ada.Journal(Args{"limit": 100})))["message.bounced"], 1)
	apptest.Equal(t, "inbox", ada.InboxNow().Status, api.InboxStateActive)
	apptest.Equal(t, "unanswered", len(ada.Threads("unanswered", true)), 0)
}

func TestAFreeFormBounceCountsByTheMessageIDThatItQuotes(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	sent, left := ada.SendOut("gone@example.net")
	srv.ReceiveReport(ada.Inbox.Address, apptest.Mail{
		From: "MAILER-DAEMON@example.net", To: ada.Inbox.Address, Subject: "failure notice",
		Body: "I was unable to deliver your message.\n\n<gone@example.net>:\nSorry, no mailbox here by that name. (#5.1.1)\n\n" +
			"--- Below this line is a copy of the message.\n\n" + strings.ReplaceAll(string(left.Raw), "\r\n", "\n"),
	}.Bytes())
	apptest.Equal(t, "message", ada.SettledStatus(sent.ID), api.MessageStatusBounced)
}

func TestOnlyADeadAddressIsBlocked(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	sent, left := ada.SendOut("bob@example.net")
	srv.ReceiveReport(left.From, apptest.BounceOf(left, "bob@example.net", stillTrying))
	apptest.Equal(t, "after a delay", ada.SettledStatus(sent.ID), api.MessageStatusSent)
	srv.ReceiveReport(left.From, apptest.BounceOf(left, "bob@example.net", mailboxFull))
	apptest.Equal(t, "after a full mailbox", ada.SettledStatus(sent.ID), api.MessageStatusFailed)
	apptest.Equal(t, "blocks", ada.Blocks(), nil)
	ada.Reply(sent.ThreadID)
}

func TestAForgedReportChangesNothing(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	bob := srv.Init("bob")
	sent, _ := ada.SendOut("client@example.net")
	_, toEve := ada.SendOut("eve@example.net")
	_, fromBob := bob.SendOut("client@example.net")
	invented := mailtest.Message{From: "ada@mail.test", Raw: apptest.Mail{From: ada.Inbox.Address, To: "client@example.net"}.Bytes()}

	srv.ReceiveReport(ada.Inbox.Address, apptest.BounceOf(invented, "client@example.net", apptest.NoSuchUser))
	srv.ReceiveReport(ada.Inbox.Address, complaintOf(invented))
	srv.ReceiveReport("abuse@mail.test", complaintOf(invented))
	srv.ReceiveReport(toEve.From, apptest.BounceOf(toEve, "client@example.net", apptest.NoSuchUser))
	srv.ReceiveReport(ada.Inbox.Address, apptest.BounceOf(fromBob, "client@example.net", apptest.NoSuchUser))

	apptest.Equal(t, "message", ada.SettledStatus(sent.ID), api.MessageStatusSent)
	apptest.Equal(t, "blocks", append(ada.Blocks(), bob.Blocks()...), nil)
	apptest.Equal(t, "journal", apptest.CountOf(apptest.Kinds(ada.Journal(Args{"limit": 100})))["message.bounced"]+apptest.CountOf(apptest.Kinds(ada.Journal(Args{"limit": 100})))["message.complained"], 0)
}

func TestTwoComplaintsTripTheBreaker(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	sent, first := ada.SendOut("bob@example.net")
	_, second := ada.SendOut("eve@example.net")
	srv.ReceiveReport(first.From, complaintOf(first))
	srv.ReceiveReport("abuse@mail.test", complaintOf(first))
	apptest.Equal(t, "blocks", ada.Blocks(), []string{"bob@example.net complaint"})
	apptest.Equal(t, "thread", ada.Thread(sent.ThreadID).Thread.Status, api.ThreadStatusUnsubscribed)
	apptest.Equal(t, "after one, said twice", ada.InboxNow().Status, api.InboxStateActive)
	srv.ReceiveReport("abuse@mail.test", complaintOf(second))
	apptest.Equal(t, "after two", ada.InboxNow().Status, api.InboxStateSuspended)
}

func bounceOne(ada apptest.Agent) {
	ada.Server.T.Helper()
	to := strings.ToLower(secret.Random()) + "@example.net"
	_, left := ada.SendOut(to)
	ada.Server.ReceiveReport(left.From, apptest.BounceOf(left, to, apptest.NoSuchUser))
}

func TestTheBreakerHoldsMailUntilTheOperatorReinstates(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	bounceOne(ada)
	srv.Advance(8 * clock.Day)
	bounceOne(ada)
	bounceOne(ada)
	apptest.Equal(t, "after two in a week", ada.InboxNow().Status, api.InboxStateActive)
	held := ada.Send("bob@example.net", "send_after", srv.Clock.Now().Add(time.Hour).Format(time.RFC3339)).Message
	bounceOne(ada)
	ada.Refused(tools.InboxSuspended, "send_email", ada.Letter("eve@example.net"))
	apptest.Contains(t, "the human's notice", srv.LastTo(ada.HumanEmail).Subject, ada.Inbox.Address)
	srv.Advance(clock.Day)
	apptest.Equal(t, "while suspended", ada.SettledStatus(held.ID), api.MessageStatusQueued)

	srv.Must(srv.Operator().Reinstate(t.Context(), ada.Inbox.Address))
	apptest.Equal(t, "once reinstated", ada.SettledStatus(held.ID), api.MessageStatusSent)
	bounceOne(ada)
	apptest.Equal(t, "after one more", ada.InboxNow().Status, api.InboxStateActive)
}

func TestBouncesUnderFivePercentSuspendNothing(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	for i := range 58 {
		ada.Send(fmt.Sprintf("n%d@example.net", i))
	}
	for range 3 {
		bounceOne(ada)
	}
	apptest.Equal(t, "3 in 61", ada.InboxNow().Status, api.InboxStateActive)
	bounceOne(ada)
	apptest.Equal(t, "4 in 62", ada.InboxNow().Status, api.InboxStateSuspended)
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
