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
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
)

func deletion(a apptest.Agent) Args { return Args{"inbox_id": a.Inbox.ID, "confirm": true} }

func TestDeletingAnInboxCancelsWhatWaitsAndKeepsItsThreads(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada := srv.SignUp("ada")
	other := ada.NewInbox("bea")
	received, sent := writeTo(ada, "bob@outside.test"), ada.Send("carol@outside.test").Message
	srv.Settle()
	draft, queued := ada.Draft("dan@outside.test"), ada.Send("dan@outside.test", "send_after", "2027-01-05").Message
	kept := other.Draft("dan@outside.test")

	ada.WithPermissions(api.PermissionRead, api.PermissionSend, api.PermissionApprove).Refused(tools.Forbidden, "delete_inbox", deletion(ada))
	ada.Refused(tools.InvalidArgument, "delete_inbox", with(deletion(ada), "confirm", "true"))
	apptest.Equal(t, "result", apptest.Call[Args](ada.WithPermissions(api.PermissionManageInboxes), "delete_inbox", deletion(ada)),
		Args{"deleted": ada.Inbox.ID.String(), "cancelled_messages": 2.0, "remote_account_removed": true})

	srv.Advance(2 * clock.Day)
	apptest.Equal(t, "mail that left", len(srv.MailTo("dan@outside.test")), 0)
	apptest.Equal(t, "statuses", []string{outcomeOf(ada, sent.ID), outcomeOf(ada, draft.ID), outcomeOf(ada, queued.ID), outcomeOf(ada, kept.ID)},
		[]string{"sent", "cancelled inbox_deleted", "cancelled inbox_deleted", "draft"})
	apptest.Equal(t, "received mail", ada.Thread(received.ThreadID).Messages[0].Text, received.Text)
	apptest.Equal(t, "threads", len(ada.Threads("inbox_id", ada.Inbox.ID)), 4)
	apptest.Equal(t, "inboxes", len(apptest.Call[api.InboxPage](ada, "list_inboxes", Args{}).Items), 1)

	ada.Refused(tools.NotFound, "delete_inbox", deletion(ada))
	ada.Refused(tools.NotFound, "send_email", ada.Letter("dan@outside.test"))
	ada.Refused(tools.NotFound, "reply_to_thread", Args{"thread_id": received.ThreadID, "text": "Hello"})
	ada.Refused(tools.NotFound, "update_inbox", Args{"inbox_id": ada.Inbox.ID, "display_name": "Ada"})
	apptest.Equal(t, "incoming mail", apptest.ReplyCode(srv.SMTP("bob@outside.test", []string{ada.Inbox.Address}, nil)), 550)
}

func TestAnUnverifiedSpaceCanDeleteItsInboxButASuspendedOneStays(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	una, ada := srv.Unverified("una"), srv.SignUp("ada")
	deletions := race(6, func(int) tools.Code { return una.Try("delete_inbox", deletion(una)).Code })
	apptest.Equal(t, "six at once", countOf(deletions), map[tools.Code]int{"": 1, tools.NotFound: 5})

	suspend(ada)
	refused := ada.Refused(tools.InboxSuspended, "delete_inbox", deletion(ada))
	apptest.Contains(t, "refusal", refused.Message+refused.Hint, "Too many dead addresses.", "request_inbox_review")
	apptest.Equal(t, "status", ada.InboxNow().Status, api.InboxStateSuspended)
}

func TestNothingSentDuringADeletionOutlivesIt(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t, "PACING=off").Init("ada")
	answers := race(16, func(i int) apptest.Answer {
		if i == 8 {
			return ada.Try("delete_inbox", deletion(ada))
		}
		return ada.Try("send_email", ada.Letter("bob@outside.test", "send_after", "2028-01-01"))
	})
	accepted := len(slices.DeleteFunc(slices.Clone(answers), func(a apptest.Answer) bool { return a.Code == tools.NotFound })) - 1
	apptest.Equal(t, "cancelled", apptest.Decode[api.DeleteInboxResult](t, answers[8]).CancelledMessages, accepted)
}

func TestASharedNameIsNeverReissued(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, bea := srv.SignUp("ada"), srv.SignUp("bea")
	ada.Do("update_inbox", Args{"inbox_id": ada.Inbox.ID, "display_name": "Ada", "aliases": []string{"orders@mail.test"}})
	ada.Do("delete_inbox", deletion(ada))
	for _, name := range []string{"ada", "orders"} {
		srv.Client("").Refused(tools.UsernameTaken, "sign_up", Args{"username": name})
		ada.Refused(tools.AddressTaken, "create_inbox", Args{"username": name, "display_name": "Ada"})
		bea.Refused(tools.AddressTaken, "update_inbox", Args{"inbox_id": bea.Inbox.ID, "display_name": "Bea", "aliases": []string{name + "@mail.test"}})
	}
}

func TestASelfHosterIsFreeOfTheSharedDomainsRules(t *testing.T) {
	t.Parallel()
	support := apptest.Start(t).Init("ada").NewInbox("support")
	writeTo(support, "bob@outside.test")
	support.Do("delete_inbox", deletion(support))
	again := support.NewInbox("support")
	apptest.Equal(t, "threads of the new inbox", len(again.Threads("inbox_id", again.Inbox.ID)), 0)
	apptest.Equal(t, "where mail goes", writeTo(again, "bob@outside.test").InboxID, again.Inbox.ID)
}

func TestInboxesAreCreatedWithinLimitsAndListedByPage(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).SignUp("ada")
	inbox := Args{"username": "bea", "display_name": "Bea"}
	ada.Refused(tools.ReservedUsername, "create_inbox", with(inbox, "username", "abuse"))
	ada.Refused(tools.InvalidArgument, "create_inbox", with(inbox, "username", "be"))
	ada.Refused(tools.InvalidArgument, "create_inbox", with(inbox, "username", strings.Repeat("b", 33)))
	ada.Refused(tools.SecretInMessage, "create_inbox", with(inbox, "display_name", ada.Key))
	apptest.Contains(t, "hint", ada.Refused(tools.DomainNotAllowed, "create_inbox", with(inbox, "domain", "outside.test")).Hint, "mail.test")
	created := race(55, func(i int) tools.Code {
		return ada.Try("create_inbox", with(inbox, "username", fmt.Sprint("bea", i))).Code
	})
	apptest.Equal(t, "55 at once", countOf(created), map[tools.Code]int{"": 49, tools.InboxLimit: 6})

	var sizes []int
	seen := map[id.Inbox]bool{}
	for page := (api.InboxPage{NextCursor: new("")}); page.NextCursor != nil; {
		page = apptest.Call[api.InboxPage](ada, "list_inboxes", Args{"cursor": page.NextCursor})
		sizes = append(sizes, len(page.Items))
		for _, box := range page.Items {
			seen[box.ID] = true
		}
	}
	apptest.Equal(t, "pages, then distinct inboxes", append(sizes, len(seen)), []int{20, 20, 10, 50})
}

func TestAnAliasReceivesAndAnswersUnderItsOwnAddress(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada, alias := srv.SignUp("ada"), "orders@mail.test"
	update := Args{"inbox_id": ada.Inbox.ID, "display_name": "Ada"}
	ada.Do("update_inbox", with(update, "aliases", []string{"Orders@Mail.test", alias}))
	apptest.Equal(t, "aliases when none are given", apptest.Call[api.Inbox](ada, "update_inbox", update).Aliases, []string{alias})
	ada.Refused(tools.DomainNotAllowed, "update_inbox", with(update, "aliases", []string{"ada@outside.test"}))

	srv.Receive(apptest.Mail{From: "bob@outside.test", To: alias, Body: "One, please."})
	ada.Reply(ada.Latest().ThreadID)
	apptest.Equal(t, "From of the answer", srv.LastTo("bob@outside.test").From.Addr, alias)

	ada.Do("update_inbox", with(update, "aliases", []string{}))
	apptest.Equal(t, "mail to a former alias", apptest.ReplyCode(srv.SMTP("bob@outside.test", []string{alias}, nil)), 550)
	ada.Refused(tools.InvalidArgument, "send_email", ada.Letter("bob@outside.test", "from_address", alias))
}

func TestANewNameLeavesWaitingMailAsWritten(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada := srv.SignUp("ada")
	ada.Send("bob@outside.test", "send_after", "2027-01-04T11:00")
	ada.Do("update_inbox", Args{"inbox_id": ada.Inbox.ID, "display_name": `Zoé "Z", <boss@outside.test>`})
	ada.Send("carol@outside.test")
	srv.Advance(time.Hour)
	apptest.Equal(t, "earlier mail", srv.LastTo("bob@outside.test").From.Name, "ada")
	apptest.Equal(t, "later mail", srv.LastTo("carol@outside.test").From, parse.Address{Name: `Zoé "Z", <boss@outside.test>`, Addr: "ada@mail.test"})
}
