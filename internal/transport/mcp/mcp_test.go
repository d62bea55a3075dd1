package mcp_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/text"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

// bearer adds a key to an MCP client's requests.
type bearer string

func (key bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	if r = r.Clone(r.Context()); key != "" {
		r.Header.Set("Authorization", "Bearer "+string(key))
	}
	r.Close = true
	return http.DefaultTransport.RoundTrip(r)
}

func connect(c apptest.Client, path, revision string) *sdk.ClientSession {
	srv := c.Server
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(srv.T.Context(),
		&sdk.StreamableClientTransport{Endpoint: srv.URL + path, HTTPClient: &http.Client{Transport: bearer(c.Key)}},
		&sdk.ClientSessionOptions{ProtocolVersion: revision})
	srv.Must(err)
	srv.T.Cleanup(func() { _ = session.Close() })
	return session
}

func listedTools(c apptest.Client, path string) (names []string) {
	for tool, err := range connect(c, path, "").Tools(c.Server.T.Context(), nil) {
		c.Server.Must(err)
		names = append(names, tool.Name)
	}
	slices.Sort(names)
	return names
}

func TestTheOfficialClientRunsTheLoopOnEachRevision(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{"2026-07-28", "2025-11-25"} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			srv := apptest.Sandbox(t)
			session := connect(srv.Client(""), "/mcp", revision)
			apptest.Equal(t, "revision", session.InitializeResult().ProtocolVersion, revision)
			apptest.Contains(t, "instructions", session.InitializeResult().Instructions, "sign_up", "reply_to_thread")
			call := func(tool string, args Args) (result apptest.Answer, first string) {
				answer, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: args})
				srv.Must(err)
				if answer.IsError {
					apptest.Equal(t, "forms of a refusal", []any{len(answer.Content), answer.StructuredContent}, []any{1, nil})
				} else {
					result.Body = []byte(answer.Content[1].(*sdk.TextContent).Text)
					structured, err := json.Marshal(answer.StructuredContent)
					srv.Must(err)
					apptest.Equal(t, "structured content", apptest.Decode[any](t, apptest.Answer{Body: structured}), apptest.Decode[any](t, result))
				}
				return result, answer.Content[0].(*sdk.TextContent).Text
			}

			result, sentence := call("sign_up", Args{"username": "ada", "human_email": "marie@home.test"})
			ada := apptest.Decode[api.SignUpResult](t, result)
			apptest.Contains(t, "sentence", sentence, ada.Inbox.Address, ada.MCPURL)
			session = connect(srv.Client(ada.APIKey), "/mcp", revision)
			letter := Args{"inbox_id": ada.Inbox.ID, "to": "reply@sandbox.test", "subject": "Hello", "text": "Anyone there?"}
			_, sentence = call("send_email", letter)
			apptest.Contains(t, "refusal", sentence, "(code space_unverified)", "attach_human")
			_, sentence = call("nothing", nil)
			apptest.Contains(t, "refusal", sentence, "(code unknown_operation)")

			call("verify", Args{"otp_code": srv.Code("marie@home.test")})
			result, _ = call("send_email", letter)
			srv.Settle()
			result, _ = call("get_thread", Args{"thread_id": apptest.Decode[api.SendResult](t, result).Thread.ID})
			apptest.Contains(t, "thread", string(result.Body), "I got your message")
		})
	}
}

func TestTheListOfToolsFollowsTheKeyAndTheToolsets(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.SignUp("ada")
	lists := func(what string, got []string, shown, hidden string) {
		for name := range strings.FieldsSeq(shown + " " + hidden) {
			apptest.Equal(t, what+" lists "+name, slices.Contains(got, name), !slices.Contains(strings.Fields(hidden), name))
		}
	}
	apptest.Equal(t, "no key", listedTools(srv.Client(""), "/mcp"), []string{"sign_up"})
	lists("unverified", listedTools(srv.Unverified("una").Client, "/mcp"), "verify attach_human send_email", "sign_up approve_message")
	lists("agent", listedTools(ada.Client, "/mcp"), "send_email delete_inbox get_thread", "sign_up verify attach_human approve_message")
	lists("reader", listedTools(ada.WithPermissions(api.PermissionRead).Client, "/mcp"), "get_thread inbox_status", "send_email create_inbox")
	lists("human", listedTools(ada.WithPermissions(api.PermissionApprove).Client, "/mcp"), "approve_message cancel_message", "send_email get_thread")
	lists("core", listedTools(ada.Client, "/mcp?toolsets=core"), "send_email inbox_status", "create_inbox list_suppressions")
	lists("two toolsets", listedTools(ada.Client, "/mcp?toolsets=core,inboxes"), "send_email create_inbox", "list_suppressions")
	apptest.Contains(t, "unknown toolset", ada.Fetch(http.MethodPost, "/mcp?toolsets=all", "{}").Hint, "core", "inboxes")
}

func rpc(method, params string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":` + params + `}`
}

func TestToolEntriesAreCompleteAndInTheCallersLanguage(t *testing.T) {
	t.Parallel()
	human := apptest.Start(t).Init("ada").Human()
	list := human.With("Accept-Language", "fr").Fetch(http.MethodPost, "/mcp", rpc("tools/list", "{}"))
	entries := apptest.Decode[struct{ Result sdk.ListToolsResult }](t, list).Result.Tools
	apptest.Equal(t, "tools, without the three of sign-up", len(entries), len(tools.All)-3)
	for _, entry := range entries {
		tool, title := tools.Find(entry.Name), text.Say(text.French, "tool."+entry.Name+".title")
		apptest.Equal(t, entry.Name,
			[]any{entry.Title, entry.Annotations.Title, entry.Annotations.ReadOnlyHint, *entry.Annotations.DestructiveHint, entry.OutputSchema != nil},
			[]any{title, title, tool.Effect == tools.Reads, tool.Effect == tools.Irreversible, true})
		apptest.Contains(t, entry.Name, fmt.Sprint(entry.Meta["ui"]), "visibility", "app")
	}
}

func TestTheTransportAnswersAsTheContractSays(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada")
	initialize := func(revision string) string {
		return rpc("initialize", `{"protocolVersion":"`+revision+`","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
	}
	for _, row := range []struct {
		method, body string
		status       int
		holds        string
	}{
		{"POST", initialize("2025-11-25"), 200, `"protocolVersion":"2025-11-25"`},
		{"POST", initialize("2025-06-18"), 200, `"protocolVersion":"2025-06-18"`},
		{"POST", initialize("2025-03-26"), 200, `"protocolVersion":"2025-03-26"`},
		{"POST", initialize("1999-01-01"), 200, `"protocolVersion":"2025-11-25"`},
		{"POST", initialize("2025-11-25"), 200, `"version":"` + tools.Version + `"`},
		{"POST", `{"jsonrpc":"2.0","method":"notifications/initialized"}`, 202, ""},
		{"POST", rpc("ping", "{}"), 200, `"result":{}`},
		{"POST", rpc("tools/call", `{"name":"inbox_status"}`), 200, `"structuredContent"`},
		{"POST", rpc("tools/call", `{"name":"inbox_status","arguments":[]}`), 200, "(code invalid_argument)"},
		{"POST", rpc("tools/call", `{"name":"../v1/inbox_status"}`), 200, "(code unknown_operation)"},
		{"POST", rpc("tools/explode", "{}"), 200, `"code":-32601`},
		{"POST", "{", 400, `"code":-32700`},
		{"GET", "", 405, ""},
		{"DELETE", "", 204, ""},
	} {
		answer := ada.With("Mcp-Session-Id", "forgotten").Fetch(row.method, "/mcp", row.body)
		what := row.method + " " + row.body
		apptest.Equal(t, what, answer.Status, row.status)
		apptest.Contains(t, what, string(answer.Body), row.holds)
		if row.holds != "" {
			apptest.Contains(t, what, answer.Header.Get("Content-Type"), "application/json")
		}
	}
	apptest.Equal(t, "Allow", ada.Fetch(http.MethodGet, "/mcp", "").Header.Get("Allow"), "POST, DELETE")
	session := ada.Fetch(http.MethodPost, "/mcp", initialize("2025-11-25")).Header.Get("Mcp-Session-Id")
	apptest.Equal(t, "initialize names a session", session != "", true)
}

func TestEachCallOfABatchCountsAgainstTheRateLimit(t *testing.T) {
	t.Parallel()
	calls := make([]string, 65)
	for i := range calls {
		calls[i] = fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"sign_up"}}`, i)
	}
	french := apptest.Start(t, "RATE_LIMITS=on", "LANGUAGE=fr").Client("")
	answers := french.Fetch(http.MethodPost, "/mcp", "["+strings.Join(calls, ",")+"]")
	refusal := text.Say(text.French, "refusal.rate_limited.message") + " (code rate_limited)"
	apptest.Equal(t, "calls refused", strings.Count(string(answers.Body), refusal), 5)
}

func TestAWrongIDOrCursorIsAnsweredWithWhereToFindOne(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada")
	for _, c := range []struct{ tool, param, value, advice string }{
		{"get_thread", "thread_id", ada.Inbox.ID.String(), "list_threads"},
		{"list_threads", "inbox_id", ada.Inbox.Address, "inbox_status"},
		{"wait_for_message", "after", "2027-01-04T09:00:00Z", "next_cursor"},
		{"event_feed", "after", "-1", "next_cursor"},
	} {
		refused := ada.Refused(tools.InvalidArgument, c.tool, Args{c.param: c.value})
		apptest.Contains(t, c.tool, string(refused.Body), c.advice)
	}
}

func TestEachAnswerOfABatchHoldsItsOwnResultInBothForms(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	calls, want := []string{toolCall(`"refused"`, "get_message", "{}")}, map[string]string{"refused": ""}
	for i := range 6 { // so that stand-ins reach two digits
		srv.Receive(apptest.Mail{From: "bob@outside.test", To: ada.Inbox.Address, Body: fmt.Sprintf("\"Été\" <b> \\u0022 \u2028 %d", i)})
		id := ada.Latest().ID.String()
		calls = append(calls, toolCall(`"`+id+`"`, "get_message", `{"message_id":"`+id+`"}`))
		want[id] = strings.TrimSpace(string(ada.Do("get_message", apptest.Args{"message_id": id}).Body))
	}

	answers := apptest.Decode[[]struct {
		ID     string
		Result struct {
			Content           []struct{ Text string }
			StructuredContent json.RawMessage
		}
	}](t, ada.Fetch(http.MethodPost, "/mcp", "["+strings.Join(calls, ",")+"]"))
	got := map[string]string{}
	for _, answer := range answers {
		got[answer.ID] = string(answer.Result.StructuredContent)
		if answer.ID != "refused" {
			apptest.Contains(t, "sentence", answer.Result.Content[0].Text, answer.ID)
			apptest.Equal(t, "result as text", answer.Result.Content[1].Text, want[answer.ID])
		}
	}
	apptest.Equal(t, "results", got, want)
	apptest.Equal(t, "answers", len(got), len(calls))
}
