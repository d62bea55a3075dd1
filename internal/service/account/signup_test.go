package account_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/service/access"
)

type Args = apptest.Args

const joe = "joe@home.test"

func TestMain(m *testing.M) { apptest.Main(m) }

func otherThan(code string) Args {
	if code == "000000" {
		return Args{"otp_code": "000001"}
	}
	return Args{"otp_code": "000000"}
}

func TestANewSpaceReceivesAtOnceAndSendsOnceVerified(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	r := apptest.Call[api.SignUpResult](srv.Client(""), "sign_up", Args{"username": "ada", "human_email": "Marie@Home.test", "agent_name": "Zoé d’Arc"})
	apptest.Equal(t, "result", []any{r.Inbox.Address, r.Inbox.DisplayName, *r.HumanEmail, r.CodeSent, r.MCPURL},
		[]any{"ada@mail.test", "Zoé d’Arc", "m•••@home.test", true, "https://facteur.mail.test/mcp"})
	apptest.Contains(t, "expiry", r.CodeExpiresAt.String(), "2027-01-05T10:0", "+01:00")
	apptest.Contains(t, "code mail", srv.LastTo("marie@home.test").Text, "Zoé d’Arc")

	ada := apptest.Agent{Client: srv.Client(r.APIKey), Inbox: r.Inbox}
	apptest.Equal(t, "permissions", apptest.Call[api.InboxStatusResult](ada, "inbox_status", Args{}).Key.Permissions, access.AgentPermissions())
	srv.Receive(apptest.Mail{From: "bob@outside.test", To: r.Inbox.Address, Body: "Welcome"})
	ada.Refused(tools.SpaceUnverified, "reply_to_thread", Args{"thread_id": ada.Latest().ThreadID, "text": "Thanks"})
	ada.Refused(tools.SpaceUnverified, "send_email", ada.Letter("bob@outside.test", "requires_approval", true))

	code := Args{"otp_code": srv.Code("marie@home.test")}
	ada.Do("verify", code)
	ada.Send("bob@outside.test")
	ada.Refused(tools.AlreadyVerified, "verify", code)
	ada.Refused(tools.AlreadyVerified, "attach_human", Args{"human_email": "eve@home.test"})
}

func TestARefusedSignUpLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	visitor := srv.Client("")
	winners := apptest.Race(8, func(int) tools.Code { return visitor.Try("sign_up", Args{"username": "ada"}).Code })
	apptest.Equal(t, "eight at once", apptest.CountOf(winners), map[tools.Code]int{"": 1, tools.UsernameTaken: 7})
	for _, name := range []string{"support", "admin", "postmaster", "no-reply", "post.master"} {
		visitor.Refused(tools.ReservedUsername, "sign_up", Args{"username": name})
	}
	for _, human := range []string{"ada@mail.test", "ADA+x@MAIL.test", "bea@mail.test", "later@mail.test", "a@example.com", "a@sub.example.org"} {
		visitor.Refused(tools.HumanEmailNotAllowed, "sign_up", Args{"username": "bea", "human_email": human})
	}
	spaces, err := srv.DB.SpaceList(t.Context())
	srv.Must(err)
	apptest.Equal(t, "spaces and mails", []int{len(spaces), len(srv.Relay.Messages())}, []int{1, 0})
	srv.Unverified("bea").Refused(tools.HumanEmailNotAllowed, "attach_human", Args{"human_email": "ada@mail.test"})
}

func TestTheOperatorChoosesWhoMaySignUp(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "SIGNUPS=", "OPERATOR_EMAIL=operator@home.test") // by invitation, unless set
	args := Args{"username": "ada", "human_email": "marie@home.test"}
	apptest.Contains(t, "hint", srv.Client("").Refused(tools.InvitationRequired, "sign_up", args).Hint, "postmaster@mail.test")
	srv.Must(srv.Operator().Invite(t.Context(), "marie@home.test", false))
	srv.Client("").Refused(tools.InvitationRequired, "sign_up", Args{"username": "ada"})
	srv.Node("SIGNUPS=closed").Client("").Refused(tools.SignupsClosed, "sign_up", args)

	ada := srv.Client(apptest.Call[api.SignUpResult](srv.Client(""), "sign_up", args).APIKey)
	srv.Clock.Jump(time.Minute)
	ada.Refused(tools.InvitationRequired, "attach_human", Args{"human_email": "eve@home.test"})
}

func TestSignUpsAreLimitedByAddressAndByHuman(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "RATE_LIMITS=on", "TRUSTED_PROXIES=127.0.0.1")
	oneAddress := apptest.Race(8, func(i int) tools.Code {
		return srv.Client("").Try("sign_up", Args{"username": fmt.Sprint("ada", i)}).Code
	})
	oneHuman := apptest.Race(8, func(i int) tools.Code {
		visitor := srv.Client("").With("X-Forwarded-For", fmt.Sprint("192.0.2.", i))
		return visitor.Try("sign_up", Args{"username": fmt.Sprint("bea", i), "human_email": fmt.Sprintf("marie+%d@home.test", i)}).Code
	})
	want := map[tools.Code]int{"": 5, tools.SignupRateLimited: 3}
	apptest.Equal(t, "from one address", apptest.CountOf(oneAddress), want)
	apptest.Equal(t, "for one human", apptest.CountOf(oneHuman), want)
	srv.Clock.Jump(clock.Day)
	srv.Client("").Do("sign_up", Args{"username": "cleo", "human_email": "marie@home.test"})
}

func TestACodeTakesTenTriesEvenAllAtOnce(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Unverified("ada")
	code := srv.Code(ada.HumanEmail)
	apptest.Contains(t, "first try", ada.Refused(tools.InvalidCode, "verify", otherThan(code)).Message, "1 of 10")
	tries := apptest.Race(24, func(int) tools.Code { return ada.Try("verify", otherThan(code)).Code })
	apptest.Equal(t, "tries", apptest.CountOf(tries), map[tools.Code]int{tools.InvalidCode: 9, tools.TooManyAttempts: 15})
	apptest.Contains(t, "hint", ada.Refused(tools.TooManyAttempts, "verify", Args{"otp_code": code}).Hint, "attach_human")

	srv.Clock.Jump(time.Minute)
	ada.Do("attach_human", Args{"human_email": ada.HumanEmail})
	ada.Do("verify", Args{"otp_code": srv.Code(ada.HumanEmail)})
}

func TestCodesAreFewSpacedOutAndShortLived(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Client(apptest.Call[api.SignUpResult](srv.Client(""), "sign_up", Args{"username": "ada"}).APIKey)
	ada.Refused(tools.NoPendingCode, "verify", otherThan(""))
	human := Args{"human_email": "marie@home.test"}
	first := apptest.Race(6, func(int) tools.Code { return ada.Try("attach_human", human).Code })
	apptest.Equal(t, "six at once", apptest.CountOf(first), map[tools.Code]int{"": 1, tools.CodeTooSoon: 5})

	for range 4 {
		earlier := srv.Code("marie@home.test")
		srv.Clock.Jump(time.Minute)
		ada.Do("attach_human", human)
		if earlier != srv.Code("marie@home.test") {
			ada.Refused(tools.InvalidCode, "verify", Args{"otp_code": earlier})
		}
	}
	srv.Clock.Jump(clock.Day)
	ada.Refused(tools.CodeExpired, "verify", Args{"otp_code": srv.Code("marie@home.test")})
	ada.Refused(tools.CodeLimit, "attach_human", human)
}

func TestTheHumanCanBeReplacedTwice(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Unverified("ada")
	attach := func(human string) apptest.Answer {
		srv.Clock.Jump(time.Minute)
		return ada.Try("attach_human", Args{"human_email": human})
	}
	apptest.Equal(t, "first", apptest.Decode[api.AttachHumanResult](t, attach("bea@home.test")).Replaced, true)
	apptest.Equal(t, "second", apptest.Decode[api.AttachHumanResult](t, attach("cleo@home.test")).Replaced, true)
	apptest.Equal(t, "third", attach("dan@home.test").Code, tools.HumanChangeLimit)
	apptest.Equal(t, "resend", apptest.Decode[api.AttachHumanResult](t, attach("cleo@home.test")).Replaced, false)
	ada.Do("verify", Args{"otp_code": srv.Code("cleo@home.test")})
}

func TestACodeThatCannotBeMailedChangesNothing(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "RATE_LIMITS=on")
	srv.Relay.SetDown(true)
	r := apptest.Call[api.SignUpResult](srv.Client(""), "sign_up", Args{"username": "ada", "human_email": "marie@home.test"})
	apptest.Equal(t, "no code", r.CodeSent || r.CodeExpiresAt != nil, false)
	ada := srv.Client(r.APIKey)
	ada.Refused(tools.NoPendingCode, "verify", otherThan(""))
	for range 6 { // past every limit, had they counted
		ada.Refused(tools.CodeNotSent, "attach_human", Args{"human_email": "marie@home.test"})
	}
	srv.Relay.SetDown(false)
	ada.Do("attach_human", Args{"human_email": "marie@home.test"})

	srv.Clock.Jump(time.Minute)
	srv.Relay.Refuse("typo@home.test", 550, "5.1.1 No such user")
	ada.Refused(tools.CodeNotSent, "attach_human", Args{"human_email": "typo@home.test"})
	apptest.Equal(t, "human", *apptest.Call[api.InboxStatusResult](ada, "inbox_status", Args{}).HumanEmail, "m•••@home.test")
	ada.Do("verify", Args{"otp_code": srv.Code("marie@home.test")})
}

func TestACodeMailThatComesBackInIsDropped(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Unverified("ada")
	raw, body := srv.Relay.Messages()[0].Raw, srv.LastTo(ada.HumanEmail).Text
	forward := func(content string, headers ...string) []byte {
		return apptest.Mail{From: ada.HumanEmail, To: ada.Inbox.Address, Body: content, Headers: headers}.Bytes()
	}
	const encoded = "Content-Transfer-Encoding: base64"
	for how, mail := range map[string][]byte{
		"redirected": raw,
		"quoted":     forward("> " + strings.ReplaceAll(body, "\n", "\n> ")),
		"encoded":    forward(base64.StdEncoding.EncodeToString([]byte(body)), encoded),
		"attached":   forward(base64.StdEncoding.EncodeToString(raw), encoded, "Content-Type: application/octet-stream; name=code.eml"),
	} {
		srv.Must(srv.SMTP(ada.HumanEmail, []string{ada.Inbox.Address}, mail))
		apptest.Equal(t, how, len(ada.Threads()), 0)
	}
}

func TestACodeIsVoidOnceItsAddressIsHostedHere(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Client(apptest.Call[api.SignUpResult](srv.Client(""), "sign_up", Args{"username": "ada", "human_email": "human@shop.test"}).APIKey)
	code := srv.Code("human@shop.test")
	srv.Init("grace").OwnDomain("shop.test")
	ada.Refused(tools.HumanEmailNotAllowed, "verify", Args{"otp_code": code})
}

func TestOneHumanGetsFiveCodesADayWhicheverSpacesAsk(t *testing.T) {
	t.Parallel()
	srv, human := apptest.Start(t, "RATE_LIMITS=on"), Args{"human_email": "human@home.test"}
	var last apptest.Client
	for n := range 5 {
		last = srv.Client(apptest.Call[api.SignUpResult](srv.Client(""), "sign_up", apptest.With(human, "username", fmt.Sprint("agent", n))).APIKey)
	}
	srv.Clock.Jump(time.Minute)
	last.Refused(tools.SignupRateLimited, "attach_human", human)
	apptest.Equal(t, "codes", len(srv.MailTo("human@home.test")), 5)
}
