package inbox_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/id"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func TestASharedNameIsNeverReissued(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, bea := srv.SignUp("ada"), srv.SignUp("bea")
	ada.Do("update_inbox", Args{"inbox_id": ada.Inbox.ID, "display_name": "Ada", "aliases": []string{"orders@mail.test"}})
	ada.Do("delete_inbox", ada.Deletion())
	for _, name := range []string{"ada", "orders"} {
		srv.Client("").Refused(tools.UsernameTaken, "sign_up", Args{"username": name})
		ada.Refused(tools.AddressTaken, "create_inbox", Args{"username": name, "display_name": "Ada"})
		bea.Refused(tools.AddressTaken, "update_inbox", Args{"inbox_id": bea.Inbox.ID, "display_name": "Bea", "aliases": []string{name + "@mail.test"}})
	}
}

func TestASelfHosterIsFreeOfTheSharedDomainsRules(t *testing.T) {
	t.Parallel()
	support := apptest.Start(t).Init("ada").NewInbox("support")
	support.HearFrom("bob@outside.test")
	support.Do("delete_inbox", support.Deletion())
	again := support.NewInbox("support")
	apptest.Equal(t, "threads of the new inbox", len(again.Threads("inbox_id", again.Inbox.ID)), 0)
	apptest.Equal(t, "where mail goes", again.HearFrom("bob@outside.test").InboxID, again.Inbox.ID)
}

func TestInboxesAreCreatedWithinLimitsAndListedByPage(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).SignUp("ada")
	inbox := Args{"username": "bea", "display_name": "Bea"}
	ada.Refused(tools.ReservedUsername, "create_inbox", apptest.With(inbox, "username", "abuse"))
	ada.Refused(tools.InvalidArgument, "create_inbox", apptest.With(inbox, "username", "be"))
	ada.Refused(tools.InvalidArgument, "create_inbox", apptest.With(inbox, "username", strings.Repeat("b", 33)))
	ada.Refused(tools.SecretInMessage, "create_inbox", apptest.With(inbox, "display_name", ada.Key))
	apptest.Contains(t, "hint", ada.Refused(tools.DomainNotAllowed, "create_inbox", apptest.With(inbox, "domain", "outside.test")).Hint, "mail.test")
	created := apptest.Race(55, func(i int) tools.Code {
		return ada.Try("create_inbox", apptest.With(inbox, "username", fmt.Sprint("bea", i))).Code
	})
	apptest.Equal(t, "55 at once", apptest.CountOf(created), map[tools.Code]int{"": 49, tools.InboxLimit: 6})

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
	ada.Do("update_inbox", apptest.With(update, "aliases", []string{"Orders@Mail.test", alias}))
	apptest.Equal(t, "aliases when none are given", apptest.Call[api.Inbox](ada, "update_inbox", update).Aliases, []string{alias})
	ada.Refused(tools.DomainNotAllowed, "update_inbox", apptest.With(update, "aliases", []string{"ada@outside.test"}))

	srv.Receive(apptest.Mail{From: "bob@outside.test", To: alias, Body: "One, please."})
	ada.Reply(ada.Latest().ThreadID)
	apptest.Equal(t, "From of the answer", srv.LastTo("bob@outside.test").From.Addr, alias)

	ada.Do("update_inbox", apptest.With(update, "aliases", []string{}))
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

func TestAnInboxCannotBeNamedAfterARoleOrASecret(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).SignUp("ada")
	inbox := Args{"inbox_id": ada.Inbox.ID, "display_name": "Ada"}
	ada.Refused(tools.ReservedUsername, "update_inbox", apptest.With(inbox, "aliases", []string{"postmaster@mail.test"}))
	ada.Refused(tools.SecretInMessage, "update_inbox", apptest.With(inbox, "display_name", ada.Key))
	ada.Server.Client("").Refused(tools.SecretInMessage, "sign_up", Args{"username": ada.Key[:32]})
	apptest.Equal(t, "name", ada.InboxNow().DisplayName, ada.Inbox.DisplayName)
}

func TestAnInboxThatTheStoreRefusesKeepsNoName(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, inbox := srv.Init("ada"), Args{"username": "sales", "display_name": "Sales"}
	srv.ExpectFailures()
	srv.Exec(`ALTER TABLE inboxes ADD CONSTRAINT broken CHECK (display_name <> 'Sales')`)
	ada.Refused(tools.ProvisioningFailed, "create_inbox", inbox)
	ada.Do("create_inbox", apptest.With(inbox, "display_name", "Shop"))
}

func TestAnInboxHasFiftyAddressesInItsLife(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada")
	named := func(first, count int) Args {
		aliases := make([]string, count)
		for i := range aliases {
			aliases[i] = fmt.Sprintf("alias%d@%s", first+i, apptest.Domain)
		}
		return Args{"inbox_id": ada.Inbox.ID, "display_name": "Ada", "aliases": aliases}
	}
	for first := 0; first < 49; first += 7 {
		ada.Do("update_inbox", named(first, 7))
	}
	ada.Refused(tools.InboxLimit, "update_inbox", named(49, 1))
	apptest.Equal(t, "aliases", len(ada.InboxNow().Aliases), 7)
}
