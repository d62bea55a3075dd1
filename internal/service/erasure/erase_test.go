package erasure_test

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/billing"
	"github.com/facteur-mail/facteur/internal/service/erasure"
	"github.com/facteur-mail/facteur/internal/service/operator"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

// traces returns the tables in which a row names the space.
func traces(t *testing.T, database *store.DB, space id.Space, name string) (tables []string) {
	t.Helper()
	needles := []string{hex.EncodeToString(space[:]), name, hex.EncodeToString([]byte(name))}
	for table, rows := range apptest.Dump(t, database) {
		all := strings.ReplaceAll(strings.Join(rows, "\n"), "-", "") // an id has hyphens in a column, and none on the wire
		if slices.ContainsFunc(needles, func(needle string) bool { return strings.Contains(all, needle) }) {
			tables = append(tables, table)
		}
	}
	slices.Sort(tables)
	return tables
}

var onlyAddresses = []string{"addresses"}

func TestErasureLeavesOnlySharedAddressesAndSparesTheNeighbour(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	neighbour := furnish(srv, "neighbour")
	before := apptest.Dump(t, srv.DB)

	doomed := furnish(srv, "doomed")
	srv.Must(srv.Operator().Close(t.Context(), doomed.Space, time.Minute))
	srv.Settle()
	release := srv.Relay.Stall()
	defer release()
	doomed.Send("doomed.midway@outside.test")
	srv.Relay.AwaitStalled(t)
	for table, rows := range apptest.Dump(t, srv.DB) {
		if spaceless[table] == "" && len(rows) == len(before[table]) {
			t.Errorf("furnish puts nothing in %s: fill it there, or say in spaceless why it holds no space's data", table)
		}
	}

	srv.Clock.Jump(time.Minute)
	srv.Must(erasure.Eraser{DB: srv.DB, Billing: srv.Billing()}.Run(t.Context()))
	release()
	srv.Settle()

	apptest.Equal(t, "tables that name the space", traces(t, srv.DB, doomed.Space, "doomed"), onlyAddresses)
	apptest.Equal(t, "addresses without an inbox", apptest.Column(t, srv.DB,
		`SELECT address FROM addresses WHERE inbox_id IS NULL ORDER BY address COLLATE "C"`), sharedAddresses("doomed"))
	for table, rows := range apptest.Dump(t, srv.DB) {
		if table == "addresses" {
			rows = slices.DeleteFunc(rows, func(row string) bool { return strings.Contains(row, "doomed") })
		}
		if spaceless[table] == "" {
			apptest.Equal(t, table+", against what it held before the space existed", rows, before[table])
		}
	}

	doomed.Refused(tools.Unauthorized, "inbox_status", Args{})
	for _, addr := range sharedAddresses("doomed") {
		srv.Client("").Refused(tools.UsernameTaken, "sign_up", Args{"username": address.Local(addr)})
		apptest.Equal(t, "mail to "+addr, apptest.ReplyCode(srv.SMTP("bob@outside.test", []string{addr}, nil)), 550)
	}
	neighbour.Send("bob@outside.test")
	srv.LastTo("bob@outside.test")
	srv.Stop() // waits for the attempt that was stalled
	for _, mail := range srv.Relay.Messages() {
		if slices.Contains(mail.To, "doomed.midway@outside.test") {
			t.Error("a message that was on its way left after the erasure")
		}
	}
}

// overdue stops the server, and leaves a space whose time has come and whose journal takes several statements to erase.
func overdue(t *testing.T) (*apptest.Server, apptest.Agent, *store.DB) {
	t.Helper()
	srv := apptest.Start(t, "PACING=off")
	doomed := furnish(srv, "doomed")
	srv.Stop()
	console := srv.Console()
	srv.Must(console.Operator.Close(t.Context(), doomed.Space, 0))
	_, err := console.DB.Pool.Exec(t.Context(), `
		INSERT INTO events SELECT copy.* FROM events e, generate_series(1001, 6000) n,
			jsonb_populate_record(e, jsonb_build_object('position', n)) copy WHERE e.position = 1`)
	srv.Must(err)
	return srv, doomed, console.DB
}

func TestErasureGoesOnAfterAStopHalfWay(t *testing.T) {
	t.Parallel()
	srv, doomed, database := overdue(t)
	obstacle, err := database.Pool.Begin(t.Context())
	srv.Must(err)
	defer obstacle.Rollback(t.Context()) //nolint:errcheck // for a test that fails before its own
	_, err = obstacle.Exec(t.Context(), "SELECT FROM events WHERE position = 3000 FOR UPDATE")
	srv.Must(err)

	ctx, crash := context.WithCancel(t.Context())
	var erasing sync.WaitGroup
	erasing.Go(func() {
		if (erasure.Eraser{DB: database, Billing: billing.Subscriptions{DB: database, Config: srv.Config}}).Run(ctx) == nil {
			t.Error("the erasure finished although a row was locked")
		}
	})
	srv.Await("the mail to be erased", func() bool { return len(apptest.Column(t, database, "SELECT subject FROM threads")) == 0 })
	crash()
	erasing.Wait()
	srv.Must(obstacle.Rollback(t.Context()))
	apptest.Equal(t, "being erased", apptest.Column(t, database, "SELECT name FROM spaces WHERE erasing"), []string{"doomed"})
	if (operator.Operator{DB: database}).Keep(t.Context(), doomed.Space) == nil {
		t.Error("a space that is half erased was kept")
	}

	restarted := srv.Node()
	doomed.On(restarted).Refused(tools.Unauthorized, "inbox_status", Args{})
	restarted.Advance(0)
	apptest.Equal(t, "tables that name the space", traces(t, database, doomed.Space, "doomed"), onlyAddresses)
}

// The journal has no foreign key: were the space to go first, and the other run to stop, its rest would stay for ever.
func TestOverlappingErasuresEachFinishTheJob(t *testing.T) {
	t.Parallel()
	srv, _, database := overdue(t)
	apptest.Together(4, func(int) {
		var left int
		err := errors.Join(erasure.Eraser{DB: database, Billing: billing.Subscriptions{DB: database, Config: srv.Config}}.Run(t.Context()), database.Pool.QueryRow(t.Context(),
			"SELECT count(*) FROM events WHERE NOT EXISTS (SELECT FROM spaces)").Scan(&left))
		if err != nil || left > 0 {
			t.Errorf("a run left %d events of a space that is gone (%v)", left, err)
		}
	})
	apptest.Equal(t, "spaces", apptest.Column(t, database, "SELECT name FROM spaces"), []string{})
}

func TestACancelThatRacesTheErasureKeepsAllOrNothing(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	for round := range 8 {
		name := fmt.Sprintf("racer%02d", round)
		human := srv.Init(name).Human()
		draft := human.Draft("bob@outside.test")
		srv.Must(srv.Operator().Close(t.Context(), human.Space, time.Hour))
		srv.Settle()
		srv.Clock.Jump(time.Hour)

		var racing sync.WaitGroup
		racing.Go(func() {
			for range round { // each round gives the cancel a longer start
				_ = srv.DB.Pool.Ping(t.Context())
			}
			if err := (erasure.Eraser{DB: srv.DB, Billing: srv.Billing()}).Run(t.Context()); err != nil {
				t.Error(err)
			}
		})
		answer := human.Try("close_space", Args{"cancel": true})
		racing.Wait()
		srv.Advance(time.Minute)

		switch answer.Code {
		case "":
			apptest.Equal(t, "cancelled", apptest.Decode[api.CloseSpaceResult](t, answer).Cancelled, true)
			apptest.Equal(t, "the draft", human.Message(draft.ID).Message.Status, api.MessageStatusDraft)
			apptest.Equal(t, "the inbox", human.InboxNow().Status, api.InboxStateActive)
		case tools.Unauthorized:
			apptest.Equal(t, "tables that name the space", traces(t, srv.DB, human.Space, name), onlyAddresses)
		default:
			t.Errorf("the cancel was refused with %s", answer.Code)
		}
	}
}

func TestASpaceThatIsNeverVerifiedExpiresAfterAWeek(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	idle, late := srv.Unverified("forsaken"), srv.Unverified("late")
	srv.Receive(apptest.Mail{From: "bob@outside.test", To: idle.Inbox.Address, Body: "Hello."})

	srv.Advance(7*clock.Day - time.Hour)
	apptest.Equal(t, "threads on the last day", len(idle.Threads()), 1)
	late.Do("attach_human", Args{"human_email": late.HumanEmail})
	late.Do("verify", Args{"otp_code": srv.Code(late.HumanEmail)})

	srv.Advance(time.Hour)
	idle.Refused(tools.Unauthorized, "inbox_status", Args{})
	apptest.Equal(t, "tables that name the space", traces(t, srv.DB, idle.Space, "forsaken"), onlyAddresses)
	late.Do("inbox_status", Args{})
}

func TestAnInvitationOutlivesASignUpThatItsHumanNeverVerified(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "SIGNUPS=invite")
	srv.Must(srv.Operator().Invite(t.Context(), "ada.human@home.test", false))
	first := srv.Unverified("ada")
	srv.Advance(7 * clock.Day)
	first.Refused(tools.Unauthorized, "inbox_status", Args{})
	srv.Client("").Do("sign_up", Args{"username": "ada2", "human_email": first.HumanEmail})
}

func TestASpaceThatIsNeverVerifiedIsErasedAfterAWeek(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, una := srv.SignUp("ada"), srv.Unverified("una")
	srv.Advance(7*clock.Day - time.Hour)
	una.Do("inbox_status", Args{})
	srv.Advance(time.Hour)
	una.Refused(tools.Unauthorized, "inbox_status", Args{})
	ada.Do("inbox_status", Args{})
	srv.Client("").Refused(tools.UsernameTaken, "sign_up", Args{"username": "una"})
}

func TestErasureTakesTheMailThatASandboxCorrespondentWasSent(t *testing.T) {
	t.Parallel()
	srv := apptest.Sandbox(t)
	ada := srv.Init("ada")
	ada.Send("reply@sandbox.test")
	srv.Settle()
	const answers = `river_job WHERE kind = 'sandbox_answer'`
	apptest.Equal(t, "jobs before", srv.Count(answers), 1)

	srv.Must(srv.Operator().Close(t.Context(), ada.Space, 0))
	srv.Must(erasure.Eraser{DB: srv.DB, Billing: srv.Billing()}.Run(t.Context()))
	apptest.Equal(t, "jobs after", srv.Count(answers), 0)
}
