package credential_test

import (
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/transport/session"
)

func reminders(agent apptest.Agent) []string { return agent.Told("your approval") }

func TestAHumanIsToldOfDraftsInBatches(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada, bob, second := srv.Init("ada"), srv.Init("bob"), srv.Node()
	after := func(d time.Duration) int {
		srv.Advance(d)
		return len(reminders(ada))
	}
	ada.Draft("a@outside.test", "subject", "Open evil.test")
	bob.Do("cancel_message", Args{"message_id": bob.Draft("a@outside.test").ID})
	apptest.Equal(t, "after 3 minutes", after(3*time.Minute), 0)
	ada.Draft("b@outside.test")
	apptest.Equal(t, "3 minutes after another", after(3*time.Minute), 0)

	srv.Clock.Jump(2 * time.Minute)
	var runs sync.WaitGroup
	for _, node := range []*apptest.Server{srv, second, srv, second} {
		runs.Go(func() { apptest.Equal(t, "chores", node.Jobs.RunChores(t.Context()), nil) })
	}
	runs.Wait()
	apptest.Equal(t, "once it is quiet, from two nodes", len(reminders(ada)), 1)
	apptest.Contains(t, "mail", reminders(ada)[0], "2 drafts are waiting.", "https://facteur.mail.test/approvals")
	apptest.Equal(t, "the agent's words", strings.Contains(reminders(ada)[0], "evil"), false)

	ada.Draft("c@outside.test")
	apptest.Equal(t, "within the hour", after(50*time.Minute), 1)
	apptest.Equal(t, "after the hour", after(10*time.Minute), 2)
	apptest.Contains(t, "mail", reminders(ada)[1], "3 drafts are waiting, 1 of them new.")
	apptest.Equal(t, "with nothing new", after(48*time.Hour), 2)
	apptest.Equal(t, "of a cancelled draft", len(reminders(bob)), 0)
}

func TestAnAgentThatNeverPausesDoesNotKeepItsHumanUninformed(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t, "PUBLIC_URL=http://127.0.0.1:8787", "LANGUAGE=fr")
	for range 10 {
		ada.Draft("a@outside.test")
		srv.Advance(3 * time.Minute)
	}
	told := ada.Told("votre accord")
	apptest.Equal(t, "mails, and links in them", []any{len(told), strings.Contains(strings.Join(told, ""), "http")}, []any{1, false})
	apptest.Contains(t, "mail", strings.Join(told, ""), "brouillons sont en attente", "list_drafts")
}

func TestAReminderLeadsToItsOwnSpace(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada, elsewhere := srv.Init("ada"), srv.SignIn(srv.Init("other"))
	ada.Draft("bob@outside.test", "subject", "An offer")
	srv.Advance(10 * time.Minute)
	link := regexp.MustCompile(`/approvals\S*`).FindString(reminders(ada)[0])

	apptest.Equal(t, "signed in to another space", elsewhere.Fetch(http.MethodGet, link, "").Header.Get("Location"), session.SignInPath(link))
	apptest.Contains(t, "signed in to its own", string(srv.SignIn(ada).Fetch(http.MethodGet, link, "").Body), "An offer")
}
