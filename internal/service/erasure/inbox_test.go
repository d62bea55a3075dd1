package erasure_test

import (
	"slices"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

func TestDeletingAnInboxCancelsWhatWaitsAndKeepsItsThreads(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada := srv.SignUp("ada")
	other := ada.NewInbox("bea")
	received, sent := ada.HearFrom("bob@outside.test"), ada.Send("carol@outside.test").Message
	srv.Settle()
	draft, queued := ada.Draft("dan@outside.test"), ada.Send("dan@outside.test", "send_after", "2027-01-05").Message
	kept := other.Draft("dan@outside.test")

	ada.WithPermissions(api.PermissionRead, api.PermissionSend, api.PermissionApprove).Refused(tools.Forbidden, "delete_inbox", ada.Deletion())
	ada.Refused(tools.InvalidArgument, "delete_inbox", apptest.With(ada.Deletion(), "confirm", "true"))
	apptest.Equal(t, "result", apptest.Call[Args](ada.WithPermissions(api.PermissionManageInboxes), "delete_inbox", ada.Deletion()),
		Args{"deleted": ada.Inbox.ID.String(), "cancelled_messages": 2.0, "remote_account_removed": true})

	srv.Advance(2 * clock.Day)
	apptest.Equal(t, "mail that left", len(srv.MailTo("dan@outside.test")), 0)
	apptest.Equal(t, "statuses", []string{ada.StatusAndCode(sent.ID), ada.StatusAndCode(draft.ID), ada.StatusAndCode(queued.ID), ada.StatusAndCode(kept.ID)},
		[]string{"sent", "cancelled inbox_deleted", "cancelled inbox_deleted", "draft"})
	apptest.Equal(t, "received mail", ada.Thread(received.ThreadID).Messages[0].Text, received.Text)
	apptest.Equal(t, "threads", len(ada.Threads("inbox_id", ada.Inbox.ID)), 4)
	apptest.Equal(t, "inboxes", len(apptest.Call[api.InboxPage](ada, "list_inboxes", Args{}).Items), 1)

	ada.Refused(tools.NotFound, "delete_inbox", ada.Deletion())
	ada.Refused(tools.NotFound, "send_email", ada.Letter("dan@outside.test"))
	ada.Refused(tools.NotFound, "reply_to_thread", Args{"thread_id": received.ThreadID, "text": "Hello"})
	ada.Refused(tools.NotFound, "update_inbox", Args{"inbox_id": ada.Inbox.ID, "display_name": "Ada"})
	apptest.Equal(t, "incoming mail", apptest.ReplyCode(srv.SMTP("bob@outside.test", []string{ada.Inbox.Address}, nil)), 550)
}

func TestAnUnverifiedSpaceCanDeleteItsInboxButASuspendedOneStays(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	una, ada := srv.Unverified("una"), srv.SignUp("ada")
	deletions := apptest.Race(6, func(int) tools.Code { return una.Try("delete_inbox", una.Deletion()).Code })
	apptest.Equal(t, "six at once", apptest.CountOf(deletions), map[tools.Code]int{"": 1, tools.NotFound: 5})

	ada.Suspend()
	refused := ada.Refused(tools.InboxSuspended, "delete_inbox", ada.Deletion())
	apptest.Contains(t, "refusal", refused.Message+refused.Hint, "Too many dead addresses.", "request_inbox_review")
	apptest.Equal(t, "status", ada.InboxNow().Status, api.InboxStateSuspended)
}

func TestNothingSentDuringADeletionOutlivesIt(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t, "PACING=off").Init("ada")
	answers := apptest.Race(16, func(i int) apptest.Answer {
		if i == 8 {
			return ada.Try("delete_inbox", ada.Deletion())
		}
		return ada.Try("send_email", ada.Letter("bob@outside.test", "send_after", "2028-01-01"))
	})
	accepted := len(slices.DeleteFunc(slices.Clone(answers), func(a apptest.Answer) bool { return a.Code == tools.NotFound })) - 1
	apptest.Equal(t, "cancelled", apptest.Decode[api.DeleteInboxResult](t, answers[8]).CancelledMessages, accepted)
}
