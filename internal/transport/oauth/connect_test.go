package oauth_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func connections(human apptest.Agent) []api.Key {
	return slices.DeleteFunc(apptest.Call[api.KeyList](human, "list_keys", Args{}).Items, func(key api.Key) bool { return key.Kind == api.KeyKindKey })
}

func TestAClientFindsItsWayFromARefusal(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	const origin = "https://facteur.mail.test"
	proxied := srv.Client("").With("Host", "facteur.mail.test")
	refused := proxied.Fetch(http.MethodPost, "/connect", "{}")
	apptest.Equal(t, "without a token", []any{refused.Status, refused.Header.Get("WWW-Authenticate")}, []any{
		http.StatusUnauthorized, `Bearer resource_metadata="` + origin + `/.well-known/oauth-protected-resource/connect", scope="send read manage_inboxes approve"`,
	})
	apptest.Contains(t, "its hint", refused.Hint, "/mcp")
	apptest.Contains(t, "with a bad token", srv.CallConnected("nonsense", "list_keys", nil).Header.Get("WWW-Authenticate"), "resource_metadata=", `error="invalid_token"`)

	inBrowser := proxied.With("Origin", "https://inspector.test")
	for _, path := range []string{"", "/connect"} {
		resource := apptest.Decode[Args](t, inBrowser.Fetch(http.MethodGet, "/.well-known/oauth-protected-resource"+path, ""))
		apptest.Equal(t, "resource", []any{resource["resource"], resource["authorization_servers"]}, []any{origin + "/connect", []any{origin}})
	}
	server := apptest.Decode[Args](t, inBrowser.Fetch(http.MethodGet, "/.well-known/oauth-authorization-server", ""))
	apptest.Equal(t, "server", []any{server["issuer"], server["code_challenge_methods_supported"], server["client_id_metadata_document_supported"]},
		[]any{origin, []any{"S256"}, true})
	for _, endpoint := range []string{"token_endpoint", "registration_endpoint", "revocation_endpoint"} {
		preflight := inBrowser.Fetch(http.MethodOptions, server[endpoint].(string), "")
		apptest.Equal(t, endpoint, []any{preflight.Status, preflight.Header.Get("Access-Control-Allow-Origin")}, []any{http.StatusNoContent, "*"})
	}
	apptest.Equal(t, "/connect from another site", inBrowser.Fetch(http.MethodPost, "/connect", "{}").Code, tools.OriginRefused)
}

func TestASandboxAnswersUnderTheNameItIsCalledBy(t *testing.T) {
	t.Parallel()
	server := apptest.Decode[Args](t, apptest.Sandbox(t).Client("").With("Host", "localhost:8787").Fetch(http.MethodGet, "/.well-known/oauth-authorization-server", ""))
	apptest.Equal(t, "issuer, and documents", []any{server["issuer"], server["client_id_metadata_document_supported"]}, []any{"http://localhost:8787", false})
}

func TestAConnectionApprovesUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	human, assistant := ada.Human(), srv.Assistant(ada, "Helper", apptest.Callback)
	grant := assistant.Connect()
	apptest.Contains(t, "the human's mail", strings.Join(ada.Told("assistant is connected"), ""), "Helper", "assistant.test")

	draft := ada.Draft("bob@outside.test")
	srv.Node().CallConnected(grant.Access, "approve_message", Args{"message_id": draft.ID})
	apptest.Equal(t, "mail that left", len(srv.MailTo("bob@outside.test")), 1)

	listed := connections(human)[0]
	apptest.Equal(t, "as listed", []any{listed.Name, listed.Kind, *listed.HumanEmail, len(listed.Permissions), listed.LastUsedAt != nil},
		[]any{"Helper", api.KeyKindConnection, "a•••@home.test", 4, true})
	human.Refused(tools.Forbidden, "rotate_key", Args{"key_id": listed.ID, "confirm": true})

	_, cookie, _ := strings.Cut(assistant.Browser.Header.Get("Cookie"), "=")
	for _, token := range []string{grant.Access, grant.Refresh, cookie} {
		srv.Client(token).Refused(tools.Unauthorized, "inbox_status", Args{})
		srv.Client(token).OverMCP().Refused(tools.Unauthorized, "inbox_status", Args{})
		apptest.Equal(t, "as a cookie", srv.Client("").With("Cookie", "__Host-facteur="+token).SignedIn(), token == cookie)
	}
	for _, token := range []string{ada.Key, human.Key, grant.Refresh, cookie} {
		apptest.Equal(t, "another secret at /connect", srv.TakesToken(token), false)
	}
	apptest.Equal(t, "a key as a cookie", srv.Client("").With("Cookie", "__Host-facteur="+human.Key).SignedIn(), false)
	ada.Refused(tools.SecretInMessage, "send_email", ada.Letter("bob@outside.test", "text", grant.Refresh))

	human.Do("revoke_key", Args{"key_id": listed.ID, "confirm": true})
	apptest.Equal(t, "after revoke_key", []any{srv.TakesToken(grant.Access), assistant.Refresh(grant.Refresh).Error}, []any{false, "invalid_grant"})
}

func TestACodeWorksOnceForItsOwnRequest(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	assistant, other := srv.Assistant(ada, "Helper", apptest.Callback), srv.Assistant(ada, "Other", apptest.Callback)
	code := assistant.Code()
	for want, changes := range map[string][]url.Values{
		"invalid_grant": {
			{"code_verifier": {other.Verifier}}, {"code_verifier": nil}, {"client_id": {other.ID}}, {"redirect_uri": {apptest.Callback + "/"}}, {"code": {"\x00"}},
		},
		"invalid_client":         {{"client_id": {"unknown"}}, {"client_id": {"\x00\xff"}}, {"client_id": nil}},
		"invalid_target":         {{"resource": {srv.Config.Link("/mcp")}}},
		"invalid_request":        {{"code": {code, code}}, {"padding": {strings.Repeat("a", 20<<10)}}},
		"unsupported_grant_type": {{"grant_type": {"client_credentials"}}},
	} {
		for _, change := range changes {
			apptest.Equal(t, fmt.Sprintf("%.60s", change.Encode()), assistant.Exchange(code, change).Error, want)
		}
	}
	grant := assistant.Exchange(code, url.Values{"resource": {srv.Config.Link("/connect?toolsets=core")}, "redirect_uri": nil})
	apptest.Equal(t, "the right request", srv.TakesToken(grant.Access), true)
	apptest.Equal(t, "a second use", []any{assistant.Exchange(code, nil).Error, srv.TakesToken(grant.Access)}, []any{"invalid_grant", false})

	code = assistant.Code()
	srv.Clock.Jump(5 * time.Minute)
	apptest.Equal(t, "too late", assistant.Exchange(code, nil).Error, "invalid_grant")
}

func TestRefreshTokensRotateAndAReusedOneEndsTheConnection(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	assistant, other := srv.Assistant(ada, "Helper", apptest.Callback), srv.Assistant(ada, "Other", apptest.Callback)
	first, bystander := assistant.Connect(), other.Connect()
	apptest.Equal(t, "by another client", other.Refresh(first.Refresh).Error, "invalid_grant")
	second := assistant.Refresh(first.Refresh)
	apptest.Equal(t, "the old and new access tokens", []bool{srv.TakesToken(first.Access), srv.TakesToken(second.Access)}, []bool{true, true})

	srv.Advance(time.Hour)
	apptest.Equal(t, "after an hour", srv.TakesToken(second.Access), false)
	srv.Advance(89 * clock.Day)
	third, bystander := assistant.Refresh(second.Refresh), other.Refresh(bystander.Refresh)
	apptest.Equal(t, "refreshed after 89 days", srv.TakesToken(third.Access), true)

	apptest.Equal(t, "after a reuse", []any{assistant.Refresh(first.Refresh).Error, srv.TakesToken(third.Access), assistant.Refresh(third.Refresh).Error},
		[]any{"invalid_grant", false, "invalid_grant"})
	apptest.Equal(t, "warnings to the human", len(ada.Told("disconnected")), 1)

	srv.Advance(89 * clock.Day)
	bystander = other.Refresh(bystander.Refresh)
	apptest.Equal(t, "a connection in use", srv.TakesToken(bystander.Access), true)
	srv.Advance(90 * clock.Day)
	apptest.Equal(t, "one left idle", other.Refresh(bystander.Refresh).Error, "invalid_grant")
}

func TestOfRequestsAtOnceOnlyOneGetsTokens(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	assistant := srv.Assistant(srv.Init("ada"), "Helper", apptest.Callback)
	code, refresh := assistant.Code(), assistant.Connect().Refresh
	for name, ask := range map[string]func() apptest.Grant{
		"code":          func() apptest.Grant { return assistant.Exchange(code, nil) },
		"refresh token": func() apptest.Grant { return assistant.Refresh(refresh) },
	} {
		var requests sync.WaitGroup
		failures := make([]string, 6)
		for i := range failures {
			requests.Go(func() { failures[i] = ask().Error })
		}
		requests.Wait()
		slices.Sort(failures)
		apptest.Equal(t, name, failures[:2], []string{"", "invalid_grant"})
	}
}

func TestAClientRevokesByEitherToken(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	assistant := srv.Assistant(ada, "Helper", apptest.Callback)
	first, second, kept := assistant.Connect(), assistant.Connect(), assistant.Connect()
	for _, token := range []string{first.Access, second.Refresh, "unknown", ada.Key} {
		apptest.Equal(t, "status", srv.Client("").Post("/oauth/revoke", url.Values{"client_id": {assistant.ID}, "token": {token}}).Status, http.StatusOK)
	}
	apptest.Equal(t, "working", []bool{srv.TakesToken(first.Access), srv.TakesToken(second.Access), srv.TakesToken(kept.Access)}, []bool{false, false, true})
	apptest.Equal(t, "left", connections(ada.Human())[0].Name, "Helper (3)")
	ada.Do("inbox_status", Args{})
}

func TestSessionsAndConnectionsAreNotAmongTheTwentyKeys(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	human, assistant := ada.Human(), srv.Assistant(ada, "Helper", apptest.Callback)
	used, idle := assistant.Connect(), assistant.Connect()
	for range 18 {
		assistant.Connect()
	}
	apptest.Equal(t, "the first connection", srv.TakesToken(used.Access), true)
	assistant.Connect()
	apptest.Equal(t, "after a 21st", []any{len(connections(human)), srv.TakesToken(used.Access), srv.TakesToken(idle.Access)}, []any{20, true, false})
	for range 17 {
		ada.WithPermissions(api.PermissionRead)
	}
	human.Do("create_key", Args{"name": "the twentieth"})
	human.Refused(tools.KeyLimit, "create_key", Args{"name": "one more"})
}
