package app_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	gosmtp "github.com/emersion/go-smtp"
	"github.com/jackc/pgx/v5"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/service/thread"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
)

// ownConnection opens a connection beside the server's.
func ownConnection(srv *apptest.Server) *pgx.Conn {
	srv.T.Helper()
	conn, err := pgx.Connect(srv.T.Context(), srv.DatabaseURL)
	srv.Must(err)
	srv.T.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// fill starts waits with the largest body, one at a time, until one is refused. A mail to the agent ends them.
func fill(agent apptest.Agent, calls *sync.WaitGroup) (waiting int, refused apptest.Answer) {
	srv, answers := agent.Server, make(chan apptest.Answer, 100)
	body := `{"timeout_seconds":55` + strings.Repeat(" ", httpapi.MaxBody-100) + "}"
	for ; waiting < cap(answers); waiting++ {
		calls.Go(func() { answers <- agent.Try("wait_for_message", body) })
		srv.Await("the call to wait or be refused", func() bool {
			return len(answers) > 0 || srv.DB.Hub.Subscribers(thread.ArrivalTopic(agent.Space, id.Inbox{})) > waiting
		})
		if len(answers) > 0 {
			return waiting, <-answers
		}
	}
	return waiting, refused
}

func TestCallsThatPileUpAreRefusedFirstToTheirSpaceAndThenToAll(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	var (
		calls sync.WaitGroup
		busy  []apptest.Agent
		taken []int
		last  apptest.Answer
	)
	for i := range 7 {
		busy = append(busy, srv.Init(fmt.Sprint("busy", i)))
	}
	quiet := srv.Init("quiet")
	for _, agent := range busy {
		waiting, refused := fill(agent, &calls)
		if taken, last = append(taken, waiting), refused; len(taken) == 1 {
			apptest.Equal(t, "the first refusal", refused.Message, "Too many calls are in progress.")
		}
		quiet.Do("inbox_status", Args{})
	}
	apptest.Equal(t, "waits of each space", taken, []int{32, 16, 8, 4, 2, 1, 0})
	apptest.Equal(t, "the last refusal", []any{last.Code, last.Status, last.Header.Get("Retry-After")}, []any{tools.Unavailable, http.StatusServiceUnavailable, "5"})

	for _, agent := range busy {
		srv.Receive(apptest.Mail{From: "bob@outside.test", To: agent.Inbox.Address, Body: "Hello"})
	}
	calls.Wait()
	busy[0].Do("inbox_status", "{"+strings.Repeat(" ", httpapi.MaxBody-2)+"}")
}

func TestSlowSendersOfLargeMailKeepNobodyWaiting(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	large := func() []byte {
		return apptest.Mail{From: "bob@outside.test", To: ada.Inbox.Address, Body: strings.Repeat("a line of text\n", 20_000)}.Bytes()
	}
	var slow []*gosmtp.DataCommand
	for range 8 {
		client, err := gosmtp.Dial(srv.SMTPAddr.String())
		srv.Must(err)
		defer client.Close() //nolint:errcheck // the test is over
		srv.Must(client.Mail("bob@outside.test", nil))
		srv.Must(client.Rcpt(ada.Inbox.Address, nil))
		data, err := client.Data()
		srv.Must(err)
		_, err = data.Write(large())
		srv.Must(err)
		slow = append(slow, data)
	}
	srv.Must(srv.SMTP("bob@outside.test", []string{ada.Inbox.Address}, large()))
	replies := apptest.Race(len(slow), func(i int) int { return apptest.ReplyCode(slow[i].Close()) })
	apptest.Equal(t, "replies to the slow", apptest.CountOf(replies), map[int]int{250: len(slow)})
	apptest.Equal(t, "threads", len(ada.Threads()), len(slow)+1)
}
