package oauth_test

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

func register(srv *apptest.Server, metadata any) Args {
	body, err := json.Marshal(metadata)
	srv.Must(err)
	return apptest.Decode[Args](srv.T, srv.Client("").Fetch(http.MethodPost, "/oauth/register", string(body)))
}

func TestConsentNamesTheClientAndSendsTheHumanBack(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	const reply = "iss=https%3A%2F%2Ffacteur.mail.test&state=a+b%26c"
	for _, c := range []struct{ registered, asked, shown string }{
		{apptest.Callback, apptest.Callback, "<code>assistant.test</code>"},
		{apptest.Callback + "?tenant=1", apptest.Callback + "?tenant=1", "<code>assistant.test</code>"},
		{"http://localhost/callback", "http://localhost:3118/callback", "your own device"},
		{"http://127.0.0.1:33418", "http://127.0.0.1:50000", "http://127.0.0.1:50000"},
		{"http://[::1]/back", "http://[::1]:50000/back", "http://[::1]:50000"},
		{"cursor://anysphere.cursor-mcp/oauth/callback", "cursor://anysphere.cursor-mcp/oauth/callback", "cursor://anysphere.cursor-mcp"},
		{"com.example.app:/back", "com.example.app:/back", "com.example.app:"},
	} {
		assistant := srv.Assistant(ada, "<b>Help\u202e\x00\ner"+strings.Repeat("r", 100), c.registered)
		assistant.Redirect = c.asked
		page := assistant.ConsentPage(nil)
		apptest.Contains(t, "page", string(page.Body), "&lt;b&gt;Help errr", "Nobody has checked it", c.shown)
		policy := page.Header.Get("Content-Security-Policy")
		apptest.Equal(t, policy, []bool{strings.Contains(policy, "frame-ancestors 'none'"), strings.Contains(policy, "form-action")}, []bool{true, false})

		denied := assistant.Decide("deny")
		sent := denied.Header.Get("Location")
		apptest.Equal(t, "refusing", []any{denied.Status, sent[:len(c.asked)], sent[len(c.asked)+1:]}, []any{http.StatusSeeOther, c.asked, "error=access_denied&" + reply})
		apptest.Contains(t, "allowing", assistant.Decide("allow").Header.Get("Location"), c.asked, "code=", reply)
		assistant.Connect()
	}
}

func TestABadRequestSendsNobodyAnywhere(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	assistant, native := srv.Assistant(ada, "Helper", apptest.Callback), srv.Assistant(ada, "Helper", "http://127.0.0.1:1/back")
	check := func(a apptest.Assistant, changes url.Values, fault string, wayBack bool) {
		t.Helper()
		token := a.ConsentPage(nil).Fields("csrf")
		for _, page := range []apptest.Answer{a.ConsentPage(changes), a.Browser.Post(a.Request(changes), url.Values{"csrf": token, "decision": {"allow"}})} {
			body := string(page.Body)
			apptest.Equal(t, changes.Encode(), []any{page.Status, strings.Contains(body, fault+":"), strings.Contains(body, "error="+fault)},
				[]any{http.StatusBadRequest, true, wayBack})
		}
	}
	for _, uri := range []string{apptest.Callback + "/", apptest.Callback + "?a", apptest.Callback + "/../b", "https://assistant.test:444/back", "https://ASSISTANT.test/back", "https://other.test/back"} {
		check(assistant, url.Values{"redirect_uri": {uri}}, "invalid_request", false)
	}
	for _, uri := range []string{"http://127.0.0.1:2/other", "http://localhost:1/back", "https://127.0.0.1:1/back", "http://127.0.0.1:1@other.test/back"} {
		check(native, url.Values{"redirect_uri": {uri}}, "invalid_request", false)
	}
	check(assistant, url.Values{"client_id": {"unknown"}}, "invalid_client", false)
	check(assistant, url.Values{"code_challenge_method": {"plain"}}, "invalid_request", true)
	check(assistant, url.Values{"code_challenge_method": nil}, "invalid_request", true)
	check(assistant, url.Values{"code_challenge": nil}, "invalid_request", true)
	check(assistant, url.Values{"state": {"a", "b"}}, "invalid_request", true)
	check(assistant, url.Values{"response_type": {"token"}}, "unsupported_response_type", true)
	check(assistant, url.Values{"resource": {"https://other.test/connect"}}, "invalid_target", true)
	apptest.Equal(t, "without what is optional", assistant.ConsentPage(url.Values{"redirect_uri": nil, "resource": nil, "state": nil}).Status, http.StatusOK)
}

func TestRegistrationIsCheckedBoundedAndPruned(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	for _, uris := range []string{
		"", "/back", "http://assistant.test/back", "javascript:alert(1)", "JavaScript://a/%0aalert(1)", "data:text/html,a", "file:///a", apptest.Callback + "#a",
		"https://assistant.test@other.test/", `https://other.test\.assistant.test/`, "https://аssistant.test/", "https:///back", strings.Repeat(apptest.Callback+" ", 11),
	} {
		apptest.Equal(t, uris, register(srv, Args{"redirect_uris": strings.Fields(uris)})["error"], "invalid_redirect_uri")
	}
	for _, metadata := range []any{"text", Args{"redirect_uris": apptest.Callback}, Args{"redirect_uris": []string{apptest.Callback}, "client_name": strings.Repeat("a", 17<<10)}} {
		apptest.Equal(t, "bad metadata", register(srv, metadata)["error"], "invalid_client_metadata")
	}

	ada := srv.Init("ada")
	used, crowdedOut := srv.Assistant(ada, "Used", apptest.Callback), srv.Assistant(ada, "Crowded out", apptest.Callback)
	used.Connect()
	srv.Exec(`INSERT INTO oauth_clients SELECT n, '', '{}', NULL, $1 FROM generate_series(1, 4999) n`, srv.Clock.Now())
	unused := srv.Assistant(ada, "Unused", apptest.Callback)
	known := func() (found []bool) {
		for _, a := range []apptest.Assistant{used, crowdedOut, unused} {
			found = append(found, a.Refresh("none").Error != "invalid_client")
		}
		return found
	}
	apptest.Equal(t, "clients known past the bound", known(), []bool{true, false, true})
	srv.Advance(8 * clock.Day)
	apptest.Equal(t, "after a week", known(), []bool{true, false, false})

	limited, refusals := srv.Node("RATE_LIMITS=on"), 0
	for range 41 { // two minutes' allowance, since a slow machine may start a second
		if register(limited, nil)["error"] == "temporarily_unavailable" {
			refusals++
		}
	}
	apptest.Equal(t, "limited", refusals > 0, true)
}

func TestAClientThatAskedForASecretMustGiveIt(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	assistant := srv.Assistant(srv.Init("ada"), "Helper", apptest.Callback)
	registered := register(srv, Args{"redirect_uris": []string{apptest.Callback}, "token_endpoint_auth_method": "client_secret_post"})
	assistant.ID = registered["client_id"].(string)
	code, secret := assistant.Code(), registered["client_secret"].(string)
	apptest.Equal(t, "without it", assistant.Exchange(code, nil).Error, "invalid_client")
	grant := assistant.Exchange(code, url.Values{"client_secret": {secret}})
	basic := srv.Client("").With("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(assistant.ID+":"+secret)))
	grant = apptest.Decode[apptest.Grant](t, basic.Post("/oauth/token", url.Values{"grant_type": {"refresh_token"}, "refresh_token": {grant.Refresh}}))
	apptest.Equal(t, "in the form, then in the header", srv.TakesToken(grant.Access), true)
}

func TestAMetadataDocumentStandsForARegistration(t *testing.T) {
	t.Parallel()
	var fetches atomic.Int32
	extras := map[string]string{
		"/either":      `,"token_endpoint_auth_method":"private_key_jwt","token_endpoint_auth_methods_supported":["none","private_key_jwt"]`,
		"/signs":       `,"token_endpoint_auth_method":"private_key_jwt"`,
		"/another":     `,"client_id":"https://other.test/client"`,
		"/large":       `,"description":"` + strings.Repeat("a", 17<<10) + `"`,
		"/broken":      `,`,
		"/unfit":       `,"redirect_uris":["http://assistant.test/back"]`,
		"/a/../client": "", "/": "", "/moved": "",
	}
	site := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fetches.Add(1)
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/client", http.StatusFound)
			return
		}
		//nolint:gosec // JSON, for our own server
		fmt.Fprintf(w, `{"client_id":"https://%s%s","client_name":"Helper","redirect_uris":[%q]%s}`, r.Host, r.URL.Path, apptest.Callback, extras[r.URL.Path])
	}))
	defer site.Close()
	guarded := apptest.Prepare(t)
	guarded.Options.RootCAs = x509.NewCertPool()
	guarded.Options.RootCAs.AddCert(site.Certificate())
	guarded.Start()
	assistant := guarded.Assistant(guarded.Init("ada"), "Registered", apptest.Callback)
	assistant.ID = site.URL + "/client"
	apptest.Equal(t, "on a private address", assistant.ConsentPage(nil).Status, http.StatusBadRequest)

	srv := guarded.Node("WEBHOOK_ALLOW=127.0.0.1/32")
	apptest.Equal(t, "for a visitor", srv.Client("").Fetch(http.MethodGet, assistant.Request(nil), "").Status, http.StatusSeeOther)
	apptest.Equal(t, "fetches so far", fetches.Load(), 0)

	assistant.Browser = assistant.Browser.On(srv)
	apptest.Contains(t, "page", string(assistant.ConsentPage(nil).Body), "Helper", "<code>"+site.Listener.Addr().String()+"</code>")
	apptest.Equal(t, "connected", srv.TakesToken(assistant.Refresh(assistant.Connect().Refresh).Access), true)
	apptest.Equal(t, "another redirect", assistant.ConsentPage(url.Values{"redirect_uri": {apptest.Callback + "2"}}).Status, http.StatusBadRequest)
	for path := range extras {
		page := assistant.ConsentPage(url.Values{"client_id": {site.URL + path}, "redirect_uri": nil})
		apptest.Equal(t, path+" accepted", page.Status == http.StatusOK, path == "/either")
	}
}
