package session_test

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/notice"
	"github.com/facteur-mail/facteur/internal/service/space"
	"github.com/facteur-mail/facteur/internal/transport/session"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func askCode(srv *apptest.Server, email string) apptest.Answer {
	defer srv.Settle()
	return srv.Client("").Post("/signin", url.Values{"email": {email}})
}

func tryCode(srv *apptest.Server, email, code string) apptest.Answer {
	return srv.Client("").Post("/signin/code", url.Values{"email": {email}, "code": {code}})
}

var mailedCode = regexp.MustCompile(`code is ([\d ]+)`)

func codesOf(agent apptest.Agent) (codes []string) {
	for _, body := range agent.Told("sign in") {
		codes = append(codes, mailedCode.FindStringSubmatch(body)[1])
	}
	return codes
}

func TestAMailedCodeSignsInOnce(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	askCode(srv, " "+strings.ToUpper(ada.HumanEmail))
	apptest.Contains(t, "the mail", srv.LastTo(ada.HumanEmail).Text, notice.CodeMark(srv.Config), "never give it to an agent")
	code := srv.Code(ada.HumanEmail)

	entered := srv.Client("").Post("/signin/code", url.Values{"email": {ada.HumanEmail}, "code": {code[:3] + " " + code[3:]}, "return": {"/threads?q=a%2Fb"}})
	apptest.Equal(t, "sent to", entered.Header.Get("Location"), "/threads?q=a%2Fb")
	apptest.Contains(t, "cookie", entered.Header.Get("Set-Cookie"), "__Host-", "HttpOnly", "Secure", "SameSite=Lax")
	apptest.Equal(t, "signed in", srv.Browser(entered).On(srv.Node()).SignedIn(), true)
	apptest.Equal(t, "the code again", tryCode(srv, ada.HumanEmail, code).Status, http.StatusBadRequest)
	apptest.Contains(t, "journal", string(ada.Do("list_events", Args{}).Body), "session.opened")

	askCode(srv, ada.HumanEmail) // for a second device, at once
	srv.Clock.Jump(15 * time.Minute)
	apptest.Equal(t, "an expired code", tryCode(srv, ada.HumanEmail, codesOf(ada)[1]).Status, http.StatusBadRequest)
}

func TestSignInDoesNotTellWhichAddressesExist(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, unverified := srv.Init("ada"), srv.Unverified("eve")
	release := srv.Relay.Stall()
	defer release()
	seen := func(email string) []any {
		asked, tried := srv.Client("").Post("/signin", url.Values{"email": {email}}), tryCode(srv, email, "wrong")
		return []any{asked.Status, tried.Status, len(asked.Header), strings.ReplaceAll(string(asked.Body)+string(tried.Body), email, "")}
	}
	known := seen(ada.HumanEmail) // which has answered although the mail cannot leave
	apptest.Equal(t, "a stranger's address", seen("nobody@home.test"), known)
	apptest.Equal(t, "a human who has not vouched", seen(unverified.HumanEmail), known)
	release()
	apptest.Equal(t, "codes mailed", []int{len(codesOf(ada)), len(codesOf(unverified)), len(srv.MailTo("nobody@home.test"))}, []int{1, 0, 0})

	bad := askCode(srv, `"><b>`)
	apptest.Equal(t, "not an address", []any{bad.Status, strings.Contains(string(bad.Body), "<b>")}, []any{http.StatusBadRequest, false})
}

func TestACodeHasTenTriesEvenAtOnce(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	for wrong, want := range map[int]int{9: http.StatusSeeOther, 10: http.StatusBadRequest} {
		srv.Clock.Jump(time.Minute)
		askCode(srv, ada.HumanEmail)
		apptest.Together(wrong, func(int) { tryCode(srv, ada.HumanEmail, "1") })
		apptest.Equal(t, "the right code after the wrong ones", tryCode(srv, ada.HumanEmail, srv.Code(ada.HumanEmail)).Status, want)
	}
}

func TestOthersRequestsLeaveTheHumanAWayIn(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, bob := srv.Init("ada"), srv.Init("bob")
	for range 10 {
		askCode(srv, ada.HumanEmail)
		srv.Clock.Jump(35 * time.Second)
	}
	apptest.Equal(t, "codes mailed", len(codesOf(ada)), 3)
	srv.Browser(tryCode(srv, ada.HumanEmail, codesOf(ada)[0]))

	var lengths []int
	for range 4 {
		askCode(srv, bob.HumanEmail)
		for range 11 {
			tryCode(srv, bob.HumanEmail, "1")
		}
		lengths = append(lengths, len(codesOf(bob)[len(lengths)]))
		srv.Advance(time.Minute)
	}
	apptest.Equal(t, "lengths of the codes", lengths, []int{6, 6, 6, 17})
	srv.Browser(tryCode(srv, bob.HumanEmail, codesOf(bob)[3]))

	srv.Advance(31 * 24 * time.Hour)
	askCode(srv, bob.HumanEmail)
	apptest.Equal(t, "length after a quiet month", len(codesOf(bob)[4]), 6)
}

func TestAHumanOfSeveralSpacesChoosesOne(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	srv.Init("bob")
	second, err := srv.Operator().Found(t.Context(), space.Founding{Name: "<i>shop", Origin: access.SelfHosted, Human: ada.HumanEmail}, "shop")
	srv.Must(err)
	askCode(srv, ada.HumanEmail)
	page := tryCode(srv, ada.HumanEmail, srv.Code(ada.HumanEmail))
	apptest.Contains(t, "choices", string(page.Body), "ada@mail.test", "&lt;i&gt;shop", "shop@mail.test")
	tickets := page.Fields("ticket")
	apptest.Equal(t, "choices", len(tickets), 2)

	srv.Browser(srv.Client("").Post("/signin/enter", url.Values{"ticket": tickets[1:]}))
	opened := func(c apptest.Client) bool {
		return strings.Contains(string(c.Do("list_events", Args{}).Body), "session.opened")
	}
	apptest.Equal(t, "spaces entered", []bool{opened(ada.Client), opened(srv.Client(second.AgentKey))}, []bool{false, true})
}

func TestTheOperatorsLinkWorksOnceAndOnlyByItsButton(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, visitor := srv.Init("ada"), srv.Client("")
	newLink := func() (string, url.Values) {
		link, err := srv.Operator().SignInLink(t.Context(), ada.Space)
		srv.Must(err)
		return link, url.Values{"ticket": {path.Base(link)}}
	}
	link, form := newLink()
	for range 2 {
		page := visitor.Fetch(http.MethodGet, link, "")
		apptest.Equal(t, "opening the link", []any{page.Fields("ticket"), page.Header.Get("Set-Cookie")}, []any{form["ticket"], ""})
	}
	apptest.Equal(t, "from another site", visitor.With("Origin", "https://other.test").Post("/signin/enter", form).Status, http.StatusForbidden)
	srv.Browser(visitor.Post("/signin/enter", form))
	apptest.Equal(t, "used again", visitor.Post("/signin/enter", form).Status, http.StatusGone)

	for _, back := range []string{"//other.test", `/\other.test`, "https://other.test/", "/\t/other.test", "/.//other.test", "other.test"} {
		_, form = newLink()
		form.Set("return", back)
		apptest.Equal(t, "sent to, for "+back, visitor.Post("/signin/enter", form).Header.Get("Location"), "/")
	}

	link, _ = newLink()
	srv.Clock.Jump(access.TicketLife)
	apptest.Equal(t, "expired", visitor.Fetch(http.MethodGet, link, "").Status, http.StatusGone)
	if _, err := srv.Operator().SignInLink(t.Context(), srv.Unverified("eve").Space); err == nil {
		t.Error("got a link to a space that no human has vouched for")
	}
}

func TestASandboxSaysWhereItsCodeIs(t *testing.T) {
	t.Parallel()
	srv := apptest.Sandbox(t, "RATE_LIMITS=on")
	ada := srv.Init("ada")
	apptest.Contains(t, "page", string(askCode(srv, ada.HumanEmail).Body), `href="/sandbox"`)
	apptest.Equal(t, "signed in", srv.Browser(tryCode(srv, ada.HumanEmail, srv.SignInCode(ada.HumanEmail))).SignedIn(), true)
	apptest.Contains(t, "in French", string(srv.Client("").With("Accept-Language", "fr").Fetch(http.MethodGet, "/signin", "").Body), "Recevoir un code")

	var last apptest.Answer
	for range 121 { // two minutes' allowance, since a slow machine may start a second
		if last = srv.Client("").Post("/signin", nil); last.Status == http.StatusTooManyRequests {
			break
		}
	}
	apptest.Equal(t, "too many forms", []any{last.Status, last.Header.Get("Retry-After") != ""}, []any{http.StatusTooManyRequests, true})
}

func TestOnlyOurOwnPagesActInASession(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	assistant := srv.Assistant(ada, "Helper", apptest.Callback)
	browser, page := assistant.Browser, assistant.Request(nil)
	apptest.Equal(t, "a visitor is sent to", srv.Client("").Fetch(http.MethodGet, page, "").Header.Get("Location"), "/signin?return="+url.QueryEscape(page))

	form := func(c apptest.Client) url.Values {
		return url.Values{session.CSRFField: c.Fetch(http.MethodGet, page, "").Fields(session.CSRFField), "decision": {"allow"}}
	}
	own := form(browser)
	for _, path := range []string{page, "/signout"} {
		apptest.Equal(t, "no token", browser.Post(path, url.Values{"decision": {"allow"}}).Code, tools.CsrfRefused)
		apptest.Equal(t, "another session's token", browser.Post(path, form(srv.SignIn(ada))).Code, tools.CsrfRefused)
		apptest.Equal(t, "another site", browser.With("Origin", "https://other.test").Post(path, own).Code, tools.OriginRefused)
	}
	apptest.Contains(t, "as a page", string(browser.With("Accept", "text/html").Post(page, nil).Body), "<h1>", "Reload the page.")
	apptest.Contains(t, "a broken form", browser.With("Content-Type", "application/x-www-form-urlencoded").Fetch(http.MethodPost, page, "a=%").Message, "form")
	apptest.Equal(t, "a huge form", browser.Post(page, url.Values{"a": {strings.Repeat("a", 3<<20)}}).Code, tools.PayloadTooLarge)

	left := browser.With("Origin", srv.Config.Link("")).Post("/signout", own)
	apptest.Contains(t, "cookie", left.Header.Get("Set-Cookie"), "Max-Age=0")
	apptest.Equal(t, "the old cookie", browser.SignedIn(), false)
}

func TestSigningOutEndsOneSessionAndNothingThatItStarted(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, ctx := srv.Init("ada"), t.Context()
	laptop, phone := srv.Assistant(ada, "Helper", apptest.Callback), srv.SignIn(ada)
	_, cookie, _ := strings.Cut(laptop.Browser.Header.Get("Cookie"), "=")
	waiting, err := access.AuthenticateSession(ctx, srv.DB.Session, cookie)
	srv.Must(err)
	srv.Must(waiting.StillValid(ctx, srv.DB.Session))

	laptop.Browser.Post("/signout", url.Values{session.CSRFField: laptop.ConsentPage(nil).Fields(session.CSRFField)})
	apptest.Equal(t, "the laptop, its waiting call, and the phone",
		[]bool{laptop.Browser.SignedIn(), waiting.StillValid(ctx, srv.DB.Session) == nil, phone.SignedIn()}, []bool{false, false, true})

	srv.Advance(2 * access.SessionLife)
	author, err := access.Reopen(ctx, srv.DB.Session, ada.Space, waiting.Key.ID) // as a campaign does
	srv.Must(err)
	srv.Must(author.StillValid(ctx, srv.DB.Session))
}

func TestSessionsEnd(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, bob, eve := srv.Init("ada"), srv.Init("bob"), srv.Init("eve")
	handedOver, erased, lasting := srv.Assistant(ada, "Helper", apptest.Callback), srv.Assistant(bob, "Helper", apptest.Callback), srv.SignIn(eve)
	adas, bobs, code := handedOver.Connect(), erased.Connect(), handedOver.Code()
	link, err := srv.Operator().SignInLink(t.Context(), ada.Space)
	srv.Must(err)
	askCode(srv, ada.HumanEmail)

	srv.Must(srv.Operator().SetHuman(t.Context(), ada.Space, "heir@home.test"))
	apptest.Equal(t, "what the former human had", []any{
		handedOver.Browser.SignedIn(), srv.TakesToken(adas.Access), handedOver.Refresh(adas.Refresh).Error, handedOver.Exchange(code, nil).Error,
		srv.Client("").Fetch(http.MethodGet, link, "").Status, tryCode(srv, ada.HumanEmail, codesOf(ada)[0]).Status,
	}, []any{false, false, "invalid_grant", "invalid_grant", http.StatusGone, http.StatusBadRequest})
	ada.Do("inbox_status", Args{})

	srv.Must(srv.Operator().Close(t.Context(), bob.Space, 0))
	srv.Advance(time.Second)
	apptest.Equal(t, "in an erased space", []bool{erased.Browser.SignedIn(), srv.TakesToken(bobs.Access)}, []bool{false, false})

	srv.Advance(access.SessionLife - time.Hour)
	apptest.Equal(t, "just before its end", lasting.SignedIn(), true)
	srv.Clock.Jump(time.Hour)
	apptest.Equal(t, "at its end", lasting.SignedIn(), false)
}
