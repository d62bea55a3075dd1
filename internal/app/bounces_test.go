package app_test

import (
	"fmt"
	"slices"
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
	noSuchUser  = "Action: failed\nStatus: 5.1.1\nDiagnostic-Code: smtp; 550 5.1.1 No such user"
	mailboxFull = "Action: failed\nStatus: 5.2.2\nDiagnostic-Code: smtp; 552 5.2.2 Mailbox full"
	stillTrying = "Action: delayed\nStatus: 4.4.1"
)

func standardReport(about mailtest.Message, reportType, fields string) []byte {
	header, _, _ := strings.Cut(strings.ReplaceAll(string(about.Raw), "\r\n", "\n"), "\n\n")
	return apptest.Mail{
		From: "mailer-daemon@example.net", To: about.From, Subject: "Report",
		Headers: []string{"MIME-Version: 1.0", "Content-Type: multipart/report; boundary=part; report-type=" + reportType},
		Body: "--part\n\nSee below.\n--part\nContent-Type: message/" + reportType + "\n\n" + fields +
			"\n\n--part\nContent-Type: text/rfc822-headers\n\nReturn-Path: <" + about.From + ">\n" + header + "\n\n--part--",
	}.Bytes()
}

func bounceOf(about mailtest.Message, recipient, outcome string) []byte {
	return standardReport(about, "delivery-status", "Reporting-MTA: dns; example.net\n\nFinal-Recipient: rfc822; "+recipient+"\n"+outcome)
}

func complaintOf(about mailtest.Message) []byte {
	return standardReport(about, "feedback-report", "Feedback-Type: abuse\nVersion: 1")
}

func report(srv *apptest.Server, to string, raw []byte) {
	srv.T.Helper()
	srv.Must(srv.SMTP("", []string{to}, raw))
	srv.Settle()
}

func countEvents(agent apptest.Agent, kind string) int {
	kinds := apptest.Kinds(apptest.Call[api.LogPage](agent, "list_events", Args{"limit": 100}).Events)
	return len(slices.DeleteFunc(kinds, func(k string) bool { return k != kind }))
}

func TestABounceMarksMessageThreadAndBlockListOnce(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	sent, left := ada.SendOut("gone@example.net")
	for range 3 {
		report(srv, left.From, bounceOf(left, "gone@example.net", noSuchUser))
	}
	apptest.Equal(t, "message", ada.SettledStatus(sent.ID), api.MessageStatusBounced)
	apptest.Equal(t, "thread", ada.Thread(sent.ThreadID).Thread.Status, api.ThreadStatusBounced)
	apptest.Equal(t, "blocks", ada.Blocks(), []string{"gone@example.net hard_bounce"})
	apptest.Equal(t, "bounces in the journal", countEvents(ada, "message.bounced"), 1)
	apptest.Equal(t, "inbox", ada.InboxNow().Status, api.InboxStateActive)
	apptest.Equal(t, "unanswered", len(ada.Threads("unanswered", true)), 0)
}

func TestAFreeFormBounceCountsByTheMessageIDThatItQuotes(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	sent, left := ada.SendOut("gone@example.net")
	report(srv, ada.Inbox.Address, apptest.Mail{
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
	report(srv, left.From, bounceOf(left, "bob@example.net", stillTrying))
	apptest.Equal(t, "after a delay", ada.SettledStatus(sent.ID), api.MessageStatusSent)
	report(srv, left.From, bounceOf(left, "bob@example.net", mailboxFull))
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

	report(srv, ada.Inbox.Address, bounceOf(invented, "client@example.net", noSuchUser))
	report(srv, ada.Inbox.Address, complaintOf(invented))
	report(srv, "abuse@mail.test", complaintOf(invented))
	report(srv, toEve.From, bounceOf(toEve, "client@example.net", noSuchUser))
	report(srv, ada.Inbox.Address, bounceOf(fromBob, "client@example.net", noSuchUser))

	apptest.Equal(t, "message", ada.SettledStatus(sent.ID), api.MessageStatusSent)
	apptest.Equal(t, "blocks", append(ada.Blocks(), bob.Blocks()...), nil)
	apptest.Equal(t, "journal", countEvents(ada, "message.bounced")+countEvents(ada, "message.complained"), 0)
}

func TestTwoComplaintsTripTheBreaker(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	sent, first := ada.SendOut("bob@example.net")
	_, second := ada.SendOut("eve@example.net")
	report(srv, first.From, complaintOf(first))
	report(srv, "abuse@mail.test", complaintOf(first))
	apptest.Equal(t, "blocks", ada.Blocks(), []string{"bob@example.net complaint"})
	apptest.Equal(t, "thread", ada.Thread(sent.ThreadID).Thread.Status, api.ThreadStatusUnsubscribed)
	apptest.Equal(t, "after one, said twice", ada.InboxNow().Status, api.InboxStateActive)
	report(srv, "abuse@mail.test", complaintOf(second))
	apptest.Equal(t, "after two", ada.InboxNow().Status, api.InboxStateSuspended)
}

func bounceOne(ada apptest.Agent) {
	ada.Server.T.Helper()
	to := strings.ToLower(secret.Random()) + "@example.net"
	_, left := ada.SendOut(to)
	report(ada.Server, left.From, bounceOf(left, to, noSuchUser))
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
