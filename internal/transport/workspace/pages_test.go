package workspace_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

const hostile = `"'></textarea><evil onevil=1><script>evil()</script>`

// furnish puts hostile markup in every field that a stranger or an agent can fill, and returns the pages that show it.
func furnish(ada apptest.Agent) []string {
	srv, human := ada.Server, ada.Human()
	human.Do("update_settings", Args{"name": hostile, "postal_address": hostile, "allow_first_message_extras": true})
	human.Do("create_key", Args{"name": hostile, "inbox_ids": []any{ada.Inbox.ID}, "daily_cap": 5, "expires_at": "2031-01-01"})
	human.Do("create_app_password", Args{"inbox_id": ada.Inbox.ID, "label": hostile})
	human.Do("set_sender_rules", Args{"inbox_id": ada.Inbox.ID, "hear_block": []string{"eve@outside.test"}})
	ada.Do("update_inbox", Args{"inbox_id": ada.Inbox.ID, "display_name": hostile})
	ada.Do("add_suppression", Args{"address": "gone@outside.test", "note": hostile})
	ada.Do("add_domain", Args{"domain": "own.test"})
	ada.Do("verify_domain", Args{"domain": "own.test"})
	quoted := `"` + strings.ReplaceAll(hostile, `"`, `\"`) + `"`
	srv.Receive(apptest.Mail{From: "eve@outside.test", To: ada.Inbox.Address, Subject: hostile, Body: hostile})
	srv.Must(srv.SMTP("bob@outside.test", []string{ada.Inbox.Address}, apptest.Mail{
		From: quoted + " <bob@outside.test>", To: ada.Inbox.Address, Subject: hostile, Headers: []string{"Content-Type: multipart/mixed; boundary=b"},
		Body: "--b\n\n" + hostile + "\n--b\nContent-Type: text/html\n\n<p>Seen</p><img src=https://tracker.test/p.gif>" + hostile +
			"\n--b\nContent-Disposition: attachment; filename=\"<evil onevil=1>.txt\"\n\n" + hostile + "\n--b--",
	}.Bytes()))
	received := ada.Latest()
	ada.Do("classify_thread", Args{"thread_id": received.ThreadID, "labels": []string{"<evil onevil=1>"}})
	draft := ada.Draft("carol@outside.test", "to_name", hostile, "subject", hostile, "text", hostile, "html", hostile)
	return []string{
		"/", "/approvals", "/approvals?edit=true", "/threads", "/threads?query=evil", "/threads?message_id=" + received.ID.String(),
		"/threads?thread_id=" + draft.ThreadID.String(), "/inboxes", "/inboxes?inbox_id=" + ada.Inbox.ID.String(), "/domains",
		"/blocks", "/blocks?query=" + url.QueryEscape(hostile), "/space", "/space?tab=keys", "/space?tab=webhook",
		"/space?tab=journal", "/space?tab=closing", "/space?tab=closing&code_sent=true",
	}
}

func (s screen) escapesMarkup() {
	for n := range s.root.Descendants() {
		_, injected := attribute(n, "onevil")
		frame, _ := attribute(n, "srcdoc")
		sandbox, sandboxed := attribute(n, "sandbox")
		if injected || n.Data == "evil" || n.Data == "script" && n.FirstChild != nil ||
			strings.Contains(frame, "<script") || strings.Contains(frame, "tracker.test") ||
			n.Data == "iframe" && (!sandboxed || strings.Contains(sandbox, "allow-s")) {
			s.client.Server.T.Errorf("%s lets markup through in <%s %v>", s.path(), n.Data, n.Attr)
		}
	}
}

func TestEveryPageIsInBothLanguagesAndShowsMarkupAsText(t *testing.T) {
	ada, browser := signedIn(t)
	paths := furnish(ada)
	for language, word := range map[string]string{"en": "Inboxes", "fr": "Boîtes"} {
		for _, path := range paths {
			page := open(browser.With("Accept-Language", language), path).shows(word, hostile)
			_, roles := all(page.root, "role")
			apptest.Equal(t, path+": alerts besides the two hidden ones", strings.Count(strings.Join(roles, " ")+" ", "alert "), 2)
			page.escapesMarkup()
		}
	}
	_, frames := all(open(browser, paths[5]).do("get_attachment").shows("<evil onevil=1>.txt", "Download").root, "srcdoc")
	apptest.Contains(t, "the mail's HTML", strings.Join(frames, ""), "<p>Seen</p>")
}

func TestEveryPageNameLeadsToAPageEvenInANewSpace(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Unverified("ada")
	var schema struct {
		Properties struct{ Page struct{ Enum []string } }
	}
	ada.Server.Must(json.Unmarshal(tools.Find("open_workspace").InputSchema, &schema))
	apptest.Equal(t, "page names", len(schema.Properties.Page.Enum), 12)
	for _, name := range schema.Properties.Page.Enum {
		view := apptest.Call[api.WorkspaceState](ada, "open_workspace", Args{"page": name})
		open(ada.Client, *view.UnderscoreNavigation.Path).shows("sends none until")
	}
	open(ada.Client, "/approvals").shows("No draft is waiting")
	open(ada.Client, "/threads?thread_id=nonsense").shows(ada.Refused(tools.InvalidArgument, "get_thread", Args{"thread_id": "nonsense"}).Hint)
	ada.Refused(tools.InvalidArgument, "workspace_page", Args{"path": "https://outside.test/"})
	ada.Refused(tools.InvalidArgument, "workspace_page", Args{"path": "/", "form": "act=workspace_page&path=/"})
}

func TestAViewerIsOfferedAndAllowedOnlyWhatTheirKeyAllows(t *testing.T) {
	ada, browser := signedIn(t)
	srv, paths, reader := ada.Server, furnish(ada), ada.WithPermissions(api.PermissionRead)
	for _, path := range paths {
		_, acts := open(reader.Client, path).acts()
		apptest.Equal(t, path+": a reader's acts", slices.DeleteFunc(append(acts, "get_attachment"), func(act string) bool { return act == "get_attachment" }), []string{})
	}
	open(ada.WithPermissions(api.PermissionApprove).Client, "/approvals").shows("Approve and send").lacks("Threads")
	open(ada.Client, "/space?tab=keys").shows("list_keys").lacks("Keys and connections")

	draft := ada.Draft("dan@outside.test")
	forged := url.Values{"act": {"approve_message"}, "message_id": {draft.ID.String()}, "revision": {draft.Revision}}
	apptest.Equal(t, "an agent's approval is refused", load(ada.Client, "/approvals", forged).refused(), true)
	apptest.Equal(t, "a form without its token", browser.Post("/approvals", forged).Code, tools.CsrfRefused)
	open(browser, "/approvals?"+forged.Encode())
	apptest.Equal(t, "the draft", ada.Message(draft.ID).Message.Status, api.MessageStatusDraft)

	stranger := srv.SignIn(srv.Init("eve"))
	apptest.Equal(t, "another space's thread", stranger.Fetch(http.MethodGet, "/threads?thread_id="+draft.ThreadID.String(), "").Status, http.StatusNotFound)
	for _, path := range []string{"/", "/approvals", "/live"} {
		apptest.Equal(t, path+" to a visitor", srv.Client("").Fetch(http.MethodGet, path, "").Status, http.StatusSeeOther)
	}
}

func TestABrowserHearsOfAChangeMadeOnAnotherNode(t *testing.T) {
	ada, browser := signedIn(t)
	browser = browser.On(ada.Server.Node())
	_, cursors := all(open(browser, "/").root, "data-cursor")
	heard := make(chan string)
	go func() { heard <- string(browser.Fetch(http.MethodGet, "/live?cursor="+cursors[0], "").Body) }()
	ada.Draft("bob@outside.test")
	if cursor := <-heard; cursor == cursors[0] || cursor == "" {
		t.Errorf("the cursor went from %q to %q", cursors[0], cursor)
	}
}

func TestAPageLoadsOnlyOurOwnFiles(t *testing.T) {
	ada, browser := signedIn(t)
	apptest.Contains(t, "policy", browser.Fetch(http.MethodGet, "/", "").Header.Get("Content-Security-Policy"),
		"default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
	_, scripts := all(open(browser, "/").root, "src")
	apptest.Equal(t, "scripts", len(scripts), 2)
	for _, script := range scripts {
		answer := ada.Server.Client("").Fetch(http.MethodGet, script, "")
		apptest.Contains(t, script, answer.Header.Get("Content-Type")+answer.Header.Get("Cache-Control"), "text/javascript", "immutable")
	}
}
