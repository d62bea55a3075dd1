package erasure_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

func closeSpace(human apptest.Agent, args Args) api.CloseSpaceResult {
	human.Server.T.Helper()
	return apptest.Call[api.CloseSpaceResult](human, "close_space", args)
}

// mistyped returns a confirmation with another first digit.
func mistyped(right Args) Args {
	code := []byte(right["confirmation_code"].(string))
	code[0] ^= 1
	return Args{"confirmation_code": string(code)}
}

func TestClosingTakesACodeAndThen48HoursInWhichEverythingWorks(t *testing.T) {
	t.Parallel()
	for name, overMCP := range map[string]bool{"http": false, "mcp": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			srv := apptest.Start(t)
			ada := srv.SignUp("ada")
			ada.NewInbox("grace")
			human := ada.Human()
			human.MCP = overMCP

			asked := closeSpace(human, Args{})
			apptest.Within(t, "expires_at", asked.ExpiresAt, srv.Clock.Now().Add(15*time.Minute), time.Minute)
			asked.ExpiresAt = nil
			apptest.Equal(t, "first step", asked, api.CloseSpaceResult{CodeSent: true, HumanEmail: new("a•••@home.test"), Removes: api.Removes{Inboxes: 2}})

			srv.Advance(14 * time.Minute)
			code := srv.Code(ada.HumanEmail)
			confirmed := closeSpace(human, Args{"confirmation_code": code[:3] + " " + code[3:]})
			apptest.Within(t, "closes_at", confirmed.ClosesAt, srv.Clock.Now().Add(48*time.Hour), time.Minute)
			apptest.Equal(t, "scheduled, code_sent", []bool{confirmed.Scheduled, confirmed.CodeSent}, []bool{true, false})
			apptest.Contains(t, "notice", srv.LastTo(ada.HumanEmail).Text, confirmed.ClosesAt.String(), "cancel")
			apptest.Equal(t, "journal", apptest.Kinds(ada.Journal(Args{"limit": 2})), []string{"space.closing_scheduled", "space.closing_requested"})
			human.Refused(tools.NoPendingCode, "close_space", Args{"confirmation_code": code})

			srv.Advance(48*time.Hour - 5*time.Minute)
			apptest.Equal(t, "asking again", closeSpace(human, Args{}), confirmed)
			apptest.Equal(t, "what the agent sees", apptest.Call[api.InboxStatusResult](ada, "inbox_status", Args{}).ClosesAt, confirmed.ClosesAt)
			sent := ada.NewInbox("linus").Send("bob@outside.test")
			srv.Receive(apptest.Answering(srv.LastTo("bob@outside.test"), "Still there?"))
			apptest.Equal(t, "thread", ada.Thread(sent.Thread.ID).Thread.Status, api.ThreadStatusReplied)

			srv.Advance(5 * time.Minute)
			ada.Refused(tools.Unauthorized, "inbox_status", Args{})
			srv.Client(human.Key).Refused(tools.Unauthorized, "close_space", Args{"cancel": true})
		})
	}
}

func TestCancelUndoesAClosingAndVoidsACode(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	human := srv.SignUp("ada").Human()

	voided := human.ClosingCode()
	apptest.Equal(t, "cancelled with nothing confirmed", closeSpace(human, Args{"cancel": true}).Cancelled, false)
	human.Refused(tools.NoPendingCode, "close_space", voided)

	srv.Advance(time.Minute)
	closeSpace(human, human.ClosingCode())
	srv.Advance(47 * time.Hour)
	kept := closeSpace(human, Args{"cancel": true})
	apptest.Equal(t, "cancelled, scheduled, dated", []bool{kept.Cancelled, kept.Scheduled, kept.ClosesAt != nil}, []bool{true, false, false})
	apptest.Equal(t, "notices", len(human.Told("stays open")), 1)
	apptest.Contains(t, "journal", human.LastAct(), "space.closing_cancelled")
	srv.Advance(30 * clock.Day)
	apptest.Equal(t, "inbox", human.InboxNow().Status, api.InboxStateActive)
}

func TestOnlyTheHumanOfAnUnmanagedSpaceClosesIt(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, managed := srv.SignUp("ada"), srv.Managed("corp").Human()
	signedUp := apptest.Call[api.SignUpResult](srv.Client(""), "sign_up", Args{"username": "orphan"})
	orphan := apptest.Agent{Client: srv.Client(signedUp.APIKey), Space: signedUp.SpaceID}.Human()
	for _, step := range []Args{{}, {"confirmation_code": "123456"}, {"cancel": true}} {
		ada.Refused(tools.Forbidden, "close_space", step)
		apptest.Equal(t, "status", managed.Refused(tools.SpaceManaged, "close_space", step).Status, 409)
		apptest.Equal(t, "status", orphan.Refused(tools.NoHuman, "close_space", step).Status, 409)
	}
	for _, bad := range []Args{{"cancel": true, "confirmation_code": "123456"}, {"confirmation_code": "abcdef"}, {"confirm": true}} {
		ada.Human().Refused(tools.InvalidArgument, "close_space", bad)
	}

	unverified := srv.Unverified("newcomer").Human()
	unverified.Refused(tools.NoPendingCode, "close_space", Args{"confirmation_code": srv.Code(unverified.HumanEmail)})
	apptest.Equal(t, "an unverified space is scheduled", closeSpace(unverified, unverified.ClosingCode()).Scheduled, true)
}

func TestAClosingCodeHasItsLimits(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	human := srv.SignUp("ada").Human()
	refused := func(code tools.Code, status int, args Args) {
		t.Helper()
		answer := human.Refused(code, "close_space", args)
		apptest.Equal(t, "status of "+string(code), answer.Status, status)
		apptest.Equal(t, "Retry-After of "+string(code), answer.Header.Get("Retry-After") != "", status == 429)
		apptest.Contains(t, "hint of "+string(code), answer.Hint, "close_space")
	}
	refused(tools.NoPendingCode, 409, Args{"confirmation_code": "123456"})

	first := human.ClosingCode()
	refused(tools.CodeTooSoon, 429, Args{})
	srv.Advance(15 * time.Minute)
	refused(tools.CodeExpired, 409, first)

	second := human.ClosingCode()
	for try := 1; try <= 10; try++ {
		answer := human.Refused(tools.InvalidCode, "close_space", mistyped(second))
		apptest.Equal(t, "status", answer.Status, 422)
		apptest.Contains(t, "message", answer.Message, fmt.Sprint(try, " of 10"))
	}
	refused(tools.TooManyAttempts, 429, second)

	for range 3 {
		srv.Advance(time.Minute)
		human.ClosingCode()
	}
	srv.Advance(time.Minute)
	refused(tools.CodeLimit, 429, Args{})
	srv.Advance(clock.Day)
	last := human.ClosingCode()

	srv.Advance(time.Minute)
	srv.Relay.SetDown(true)
	refused(tools.CodeNotSent, 502, Args{})
	refused(tools.CodeNotSent, 502, Args{}) // a code that never left starts no cooldown
	srv.Relay.SetDown(false)
	apptest.Equal(t, "the last code that left still works", closeSpace(human, last).Scheduled, true)
}

func TestConcurrentGuessesGetTenTriesInAll(t *testing.T) {
	t.Parallel()
	human := apptest.Start(t).SignUp("ada").Human()
	wrong := mistyped(human.ClosingCode())
	var (
		guesses sync.WaitGroup
		judged  atomic.Int32
	)
	for range 25 {
		guesses.Go(func() {
			if human.Try("close_space", wrong).Code == tools.InvalidCode {
				judged.Add(1)
			}
		})
	}
	guesses.Wait()
	apptest.Equal(t, "guesses judged", judged.Load(), 10)
}
