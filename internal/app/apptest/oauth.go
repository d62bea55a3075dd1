package apptest

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"

	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/transport/session"
)

// Assistant is an OAuth client, with the browser of the human who connects it.
type Assistant struct {
	Browser                Client
	ID, Redirect, Verifier string
}

// Grant is what the token endpoint answers.
type Grant struct {
	Access  string `json:"access_token"`
	Refresh string `json:"refresh_token"`
	Error   string `json:"error"`
}

// Assistant registers a client for the agent's human, who is signed in.
func (s *Server) Assistant(agent Agent, name, redirect string) Assistant {
	s.T.Helper()
	registered := s.Client("").Fetch(http.MethodPost, "/oauth/register", show(Args{"client_name": name, "redirect_uris": []string{redirect}}))
	if registered.Status != http.StatusCreated {
		s.T.Fatalf("register %s: %s", redirect, registered.Body)
	}
	clientID, _ := Decode[Args](s.T, registered)["client_id"].(string)
	return Assistant{Browser: s.SignIn(agent), ID: clientID, Redirect: redirect, Verifier: secret.Random() + secret.Random()}
}

// Request is the address of the assistant's consent page, with changes to its parameters.
func (a Assistant) Request(changes url.Values) string {
	return "/oauth/authorize?" + changed(changes, url.Values{
		"response_type": {"code"}, "client_id": {a.ID}, "redirect_uri": {a.Redirect}, "state": {"a b&c"},
		"code_challenge": {base64.RawURLEncoding.EncodeToString(secret.Hash(a.Verifier))}, "code_challenge_method": {"S256"},
		"resource": {a.Browser.Server.Config.Link("/connect")},
	}).Encode()
}

// Decide opens the consent page, and presses "allow" or "deny".
func (a Assistant) Decide(decision string) Answer {
	t := a.Browser.Server.T
	t.Helper()
	page := a.ConsentPage(nil)
	token := page.Fields(session.CSRFField)
	if token == nil {
		t.Fatalf("no consent form: %d %s", page.Status, page.Body)
	}
	return a.Browser.Post(a.Request(nil), url.Values{session.CSRFField: token[:1], "decision": {decision}})
}

// Code has the human allow the assistant, and returns its authorization code.
func (a Assistant) Code() string {
	a.Browser.Server.T.Helper()
	back, err := url.Parse(a.Decide("allow").Header.Get("Location"))
	a.Browser.Server.Must(err)
	return back.Query().Get("code")
}

// Exchange asks for a code's tokens, with changes to the parameters.
func (a Assistant) Exchange(code string, changes url.Values) Grant {
	a.Browser.Server.T.Helper()
	return a.ask(changed(changes, url.Values{
		"grant_type": {"authorization_code"}, "client_id": {a.ID}, "code": {code}, "code_verifier": {a.Verifier}, "redirect_uri": {a.Redirect},
	}))
}

// Connect goes through the whole flow, which must succeed.
func (a Assistant) Connect() Grant {
	a.Browser.Server.T.Helper()
	grant := a.Exchange(a.Code(), nil)
	if grant.Access == "" {
		a.Browser.Server.T.Fatalf("no tokens: %s", grant.Error)
	}
	return grant
}

// Refresh asks for new tokens.
func (a Assistant) Refresh(token string) Grant {
	a.Browser.Server.T.Helper()
	return a.ask(url.Values{"grant_type": {"refresh_token"}, "client_id": {a.ID}, "refresh_token": {token}})
}

func (a Assistant) ask(form url.Values) Grant {
	s := a.Browser.Server
	s.T.Helper()
	return Decode[Grant](s.T, s.Client("").Post("/oauth/token", form))
}

func changed(changes, params url.Values) url.Values {
	maps.Copy(params, changes)
	return params
}

// Callback is where the tests' assistants have their human sent back.
const Callback = "https://assistant.test/back"

// ConsentPage opens the page of Request.
func (a Assistant) ConsentPage(changes url.Values) Answer {
	return a.Browser.Fetch(http.MethodGet, a.Request(changes), "")
}

// CallConnected calls a tool at /connect.
func (s *Server) CallConnected(token, tool string, args Args) Answer {
	body, err := json.Marshal(Args{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": Args{"name": tool, "arguments": args}})
	s.Must(err)
	return s.Client(token).Fetch(http.MethodPost, "/connect", string(body))
}

// TakesToken reports whether an access token opens /connect.
func (s *Server) TakesToken(token string) bool {
	return s.CallConnected(token, "list_keys", Args{}).Status == http.StatusOK
}
