package app_test

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
)

const unknownInbox = "inb_00000000000000000000000000000001"

func TestChecksComeInTheContractsOrder(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, unverified, nobody := srv.SignUp("ada"), srv.Unverified("una"), srv.Client("sak_unknown")

	// Each call also breaks the rules that come after the one it is refused for.
	nobody.With("Origin", "https://outside.test").Refused(tools.OriginRefused, "nothing", "{")
	nobody.Refused(tools.Unauthorized, "nothing", "{")
	srv.Client("").Refused(tools.Unauthorized, "nothing", "{")
	ada.Refused(tools.InvalidArgument, "nothing", "{")
	ada.Refused(tools.UnknownOperation, "nothing", Args{"colour": 1})
	unverified.WithPermissions(api.PermissionRead).Refused(tools.Forbidden, "send_email", Args{"colour": 1})
	unverified.Refused(tools.SpaceUnverified, "send_email", Args{"colour": 1})
	ada.Refused(tools.AlreadyVerified, "verify", Args{"colour": 1})
	for named, args := range map[string]Args{
		"colour is not":        {"colour": nil, "inbox_id": 1},
		"confirm is required":  {"inbox_id": 1},
		"inbox_id has":         {"inbox_id": 1, "confirm": false},
		"confirm must be true": {"inbox_id": unknownInbox, "confirm": false},
	} {
		apptest.Contains(t, "message", ada.Refused(tools.InvalidArgument, "delete_inbox", args).Message, named)
	}
	ada.Refused(tools.NotFound, "delete_inbox", Args{"inbox_id": unknownInbox, "confirm": true})
}

func TestABodyIsOneObjectOrNothing(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada")
	for _, body := range []string{"", " \n", "null", "{}", "\ufeff{}", `{"limit":null}`} {
		ada.Do("list_inboxes", body)
	}
	for _, body := range []string{"{", "[]", "1", `"a"`, "{}{}", "{}]", "{\"cursor\":\"\xff\"}", `{"Limit":1}`, strings.Repeat("[", 100_000)} {
		ada.Refused(tools.InvalidArgument, "list_inboxes", body)
	}
	full := "{}" + strings.Repeat(" ", httpapi.MaxBody-2)
	ada.Do("list_inboxes", full)
	ada.Refused(tools.PayloadTooLarge, "list_inboxes", full+" ")
	ada.OverMCP().Refused(tools.PayloadTooLarge, "list_inboxes", full)
}

// JSON Schema counts 1.0 as an integer, and some models write every number so.
func TestAWholeNumberIsAnIntegerHoweverItIsWritten(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada").NewInbox("bea")
	for _, one := range []string{"1.0", "1e0", "10e-1"} {
		apptest.Equal(t, one, len(apptest.Call[api.InboxPage](ada, "list_inboxes", `{"limit":`+one+`}`).Items), 1)
	}
	for _, other := range []string{"1.5", "1e3", "1e999999", "1e999999999", "1e-999999999", strings.Repeat("9", 500_000)} {
		apptest.Contains(t, "message", ada.Refused(tools.InvalidArgument, "list_inboxes", `{"limit":`+other+`}`).Message, "limit")
	}
}

func TestBadInputNamesItsParameterAndChangesNothing(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	f := newFixture(srv, "ada", tools.AnySpace)
	before, injected := journalHead(f.Agent), "a\r\nBcc: eve@outside.test"
	for tool, params := range map[string]map[string][]any{
		"send_email": {
			"inbox_id": {nil, "inb_1", strings.ToUpper(unknownInbox), f.values["thread_id"]},
			"to":       {nil, "", "bob", "a@b.test, c@d.test", injected, []string{"a@b.test"}},
			"subject":  {nil, 1, injected, "a\u2028b", strings.Repeat("é", 301)},
			"text":     {nil, "", " \n", "a\x00"},
			"to_name":  {injected}, "reply_to": {injected, "bob"}, "from_address": {"eve@mail.test"}, "test": {"true"},
			"metadata":   {"a", Args{"a": strings.Repeat("a", 8000)}, Args{"\x00": 1}},
			"send_after": {"tomorrow", "2027-02-30"}, "idempotency_key": {"", strings.Repeat("k", 256)},
		},
		"reply_to_thread": {"subject": {injected}, "cc": {[]string{injected}, slices.Repeat([]string{"a@b.test"}, 6)}},
		"list_threads":    {"limit": {0, 101, "5"}, "status": {"new"}, "cursor": {"abc", "!"}, "since": {"Monday"}},
		"get_thread":      {"cursor": {"abc"}},
		"list_inboxes":    {"cursor": {"abc"}},
		"classify_thread": {"labels": {"a", []string{""}, []any{nil}, []string{strings.Repeat("a", 41)}}},
		"create_inbox":    {"username": {"Bea", "be..a", "bea."}, "display_name": {injected}, "domain": {"a b"}},
		"update_inbox":    {"display_name": {injected}, "aliases": {[]string{"bea"}, []string{"bea+1@mail.test"}}},
		"sign_up":         {"username": {"ab", "a..b"}, "human_email": {"marie"}, "agent_name": {"see evil.test"}, "timezone": {"Mars", "Local"}},
	} {
		for param, values := range params {
			for _, value := range values {
				args := with(f.call(tools.Find(tool)), param, value)
				apptest.Contains(t, tool, f.Refused(tools.InvalidArgument, tool, args).Message, param)
			}
		}
	}
	apptest.Equal(t, "journal", journalHead(f.Agent), before)
	apptest.Equal(t, "mail that left", len(srv.MailTo("bob@example.net")), 0)
}

// The official clients' own tests look for these words.
func TestRefusalsHoldTheWordsThatClientsExpect(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, unverified := srv.SignUp("ada"), srv.Unverified("una")
	ada.Do("add_suppression", Args{"address": "bob@example.net"})
	draft := ada.Draft("carol@example.net")
	for _, language := range []string{"fr", "en"} {
		in := func(c apptest.Client) apptest.Client { return c.With("Accept-Language", language) }
		keyless := in(srv.Client("")).Refused(tools.Unauthorized, "inbox_status", Args{})
		apptest.Contains(t, language, keyless.Hint, "sign_up")
		apptest.Contains(t, language, keyless.Header.Get("WWW-Authenticate"), "Bearer realm=")
		apptest.Contains(t, language, in(unverified.Client).Refused(tools.SpaceUnverified, "send_email", Args{}).Hint, "verify")
		apptest.Contains(t, language, in(ada.Client).Refused(tools.Forbidden, "approve_message", Args{"message_id": draft.ID}).Message, "approve")
		apptest.Contains(t, language, in(ada.Client).Refused(tools.RecipientSuppressed, "send_email", ada.Letter("bob@example.net")).Message, "bob@example.net")
		unknown := in(ada.Client).Refused(tools.InvalidArgument, "list_inboxes", Args{"colour": 1})
		apptest.Contains(t, language, unknown.Message, "colour")
		apptest.Contains(t, language, unknown.Hint, "cursor", "limit")
	}
}

func TestTheLanguageIsTheRequestsThenTheSpacesThenTheServers(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "LANGUAGE=fr")
	english := srv.Client(apptest.Call[api.SignUpResult](srv.Client(""), "sign_up", Args{"username": "ada", "language": "en"}).APIKey)
	speaks := func(what string, c apptest.Client, language text.Language) {
		for _, surface := range []apptest.Client{c, c.OverMCP()} {
			answer := surface.Try("get_thread", Args{"thread_id": id.New[id.Thread]()})
			apptest.Equal(t, what, answer.Message, text.Say(language, "refusal."+string(answer.Code)+".message"))
		}
	}
	speaks("no key", srv.Client(""), text.French)
	speaks("no key, with a header", srv.Client("").With("Accept-Language", "en-US"), text.English)
	speaks("a space", english, text.English)
	speaks("a space, with a header", english.With("Accept-Language", "de, fr;q=0.5"), text.French)
	speaks("a space, with a language that we lack", english.With("Accept-Language", "de"), text.English)
}

func TestDocumentsNeedNoKeyAndAnyOriginMayReadThem(t *testing.T) {
	t.Parallel()
	page := apptest.Start(t).Client("").With("Origin", "https://outside.test")
	for _, path := range []string{"/openapi.json", "/openapi.yaml", "/llms.txt"} {
		document := page.Fetch(http.MethodGet, path, "")
		apptest.Equal(t, path, document.Header.Get("Access-Control-Allow-Origin"), "*")
		for _, tool := range tools.All {
			if !bytes.Contains(document.Body, []byte(tool.Name)) {
				t.Errorf("%s lacks %s", path, tool.Name)
			}
		}
	}
	apptest.Equal(t, "/sandbox on a live server", page.Fetch(http.MethodGet, "/sandbox", "").Status, http.StatusNotFound)
}

func TestAToolCalledByGETSaysToUsePOST(t *testing.T) {
	t.Parallel()
	answer := apptest.Start(t).Init("ada").Fetch(http.MethodGet, "/v1/inbox_status", "")
	apptest.Equal(t, "answer", []any{answer.Status, answer.Header.Get("Allow")}, []any{http.StatusMethodNotAllowed, "POST"})
}
