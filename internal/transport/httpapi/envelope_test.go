package httpapi_test

import (
	"bytes"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/client"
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

func TestTheGoSDKTypesItsRefusals(t *testing.T) {
	t.Parallel()
	srv, ctx := apptest.Start(t), t.Context()
	ada, err := client.New(srv.URL+"/", "").SignUp(ctx, client.SignUpArgs{Username: "ada", HumanEmail: new("human@home.test")})
	srv.Must(err)
	facteur := client.New(srv.URL, ada.APIKey)
	facteur.Language = client.LanguageFr

	_, err = facteur.SendEmail(ctx, client.SendEmailArgs{InboxID: ada.Inbox.ID, To: "bob@outside.test", Subject: "Hello", Text: "Hello."})
	refusal, _ := errors.AsType[*client.Refusal](err)
	if !errors.Is(err, client.CodeSpaceUnverified) || errors.Is(err, client.CodeForbidden) {
		t.Fatalf("before verifying: %v", err)
	}
	apptest.Equal(t, "status, temporary, delay, has an id",
		[]any{refusal.Status, refusal.Temporary(), refusal.RetryAfter, refusal.RequestID != ""}, []any{403, false, time.Duration(0), true})
	apptest.Contains(t, "text", err.Error(), "send_email: space_unverified: ", "espace", refusal.Hint)

	_, err = facteur.AttachHuman(ctx, client.AttachHumanArgs{HumanEmail: "human@home.test"})
	if refusal, _ = errors.AsType[*client.Refusal](err); refusal == nil || !refusal.Temporary() || refusal.RetryAfter < time.Second {
		t.Errorf("a second code at once: %#v", refusal)
	}
}
