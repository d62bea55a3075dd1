package oauth_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/transport/session"
)

func TestOnlyOurOwnPagesActInASession(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	assistant := srv.Assistant(ada, "Helper", callback)
	browser, page := assistant.Browser, assistant.Request(nil)
	apptest.Equal(t, "a visitor is sent to", srv.Client("").Fetch(http.MethodGet, page, "").Header.Get("Location"), "/signin?return="+url.QueryEscape(page))

	form := func(c apptest.Client) url.Values {
		return url.Values{session.CSRFField: fields(c.Fetch(http.MethodGet, page, ""), session.CSRFField), "decision": {"allow"}}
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
	apptest.Equal(t, "the old cookie", signedIn(browser), false)
}

func TestSigningOutEndsOneSessionAndNothingThatItStarted(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, ctx := srv.Init("ada"), t.Context()
	laptop, phone := srv.Assistant(ada, "Helper", callback), srv.SignIn(ada)
	_, cookie, _ := strings.Cut(laptop.Browser.Header.Get("Cookie"), "=")
	waiting, err := access.AuthenticateSession(ctx, srv.DB.Session, cookie)
	srv.Must(err)
	srv.Must(waiting.StillValid(ctx, srv.DB.Session))

	laptop.Browser.Post("/signout", url.Values{session.CSRFField: fields(consentPage(laptop, nil), session.CSRFField)})
	apptest.Equal(t, "the laptop, its waiting call, and the phone",
		[]bool{signedIn(laptop.Browser), waiting.StillValid(ctx, srv.DB.Session) == nil, signedIn(phone)}, []bool{false, false, true})

	srv.Advance(2 * access.SessionLife)
	author, err := access.Reopen(ctx, srv.DB.Session, ada.Space, waiting.Key.ID) // as a campaign does
	srv.Must(err)
	srv.Must(author.StillValid(ctx, srv.DB.Session))
}

func TestSessionsEnd(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, bob, eve := srv.Init("ada"), srv.Init("bob"), srv.Init("eve")
	handedOver, erased, lasting := srv.Assistant(ada, "Helper", callback), srv.Assistant(bob, "Helper", callback), srv.SignIn(eve)
	adas, bobs, code := handedOver.Connect(), erased.Connect(), handedOver.Code()
	link, err := srv.Operator().SignInLink(t.Context(), ada.Space)
	srv.Must(err)
	askCode(srv, ada.HumanEmail)

	srv.Must(srv.Operator().SetHuman(t.Context(), ada.Space, "heir@home.test"))
	apptest.Equal(t, "what the former human had", []any{
		signedIn(handedOver.Browser), works(srv, adas.Access), handedOver.Refresh(adas.Refresh).Error, handedOver.Exchange(code, nil).Error,
		srv.Client("").Fetch(http.MethodGet, link, "").Status, tryCode(srv, ada.HumanEmail, codesOf(ada)[0]).Status,
	}, []any{false, false, "invalid_grant", "invalid_grant", http.StatusGone, http.StatusBadRequest})
	ada.Do("inbox_status", Args{})

	srv.Must(srv.Operator().Close(t.Context(), bob.Space, 0))
	srv.Advance(time.Second)
	apptest.Equal(t, "in an erased space", []bool{signedIn(erased.Browser), works(srv, bobs.Access)}, []bool{false, false})

	srv.Advance(access.SessionLife - time.Hour)
	apptest.Equal(t, "just before its end", signedIn(lasting), true)
	srv.Clock.Jump(time.Hour)
	apptest.Equal(t, "at its end", signedIn(lasting), false)
}
