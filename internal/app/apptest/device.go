package apptest

import (
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"github.com/facteur-mail/facteur/gen/api"
)

// AppPassword creates an app password for the inbox. The agent must be its human.
func (a Agent) AppPassword(access api.DeviceAccess) api.CreateAppPasswordResult {
	a.Server.T.Helper()
	return Call[api.CreateAppPasswordResult](a, "create_app_password", Args{"inbox_id": a.Inbox.ID, "access": access})
}

// AppPasswords lists the inbox's app passwords.
func (a Agent) AppPasswords() []api.AppPassword {
	a.Server.T.Helper()
	return Call[api.AppPasswordList](a, "list_app_passwords", Args{"inbox_id": a.Inbox.ID}).Items
}

// Revocation returns the arguments that revoke an app password.
func Revocation(p api.CreateAppPasswordResult) Args {
	return Args{"inbox_id": p.InboxID, "app_password_id": p.AppPassword.ID, "confirm": true}
}

// OpenFolder logs in over IMAP and selects a folder. The connection ends with the test, if not before.
func (s *Server) OpenFolder(password api.CreateAppPasswordResult, name string) (*imapclient.Client, *imap.SelectData) {
	s.T.Helper()
	client, err := imapclient.DialInsecure(s.IMAPAddr.String(), nil)
	s.Must(err)
	s.T.Cleanup(func() { _ = client.Close() })
	s.Must(client.Login(password.Username, password.Password).Wait())
	selected, err := client.Select(name, nil).Wait()
	s.Must(err)
	return client, selected
}

// Folder returns all the mail that a mail program finds in one of the inbox's folders, and its UIDVALIDITY.
func (a Agent) Folder(name string) (mail string, validity uint32, err error) {
	a.Server.T.Helper()
	client, selected := a.Server.OpenFolder(a.Human().AppPassword(api.DeviceAccessMailRead), name)
	defer client.Close() //nolint:errcheck // it only read
	whole := &imap.FetchItemBodySection{Peek: true}
	messages, err := client.Fetch(imap.UIDSet{{Start: 1}}, &imap.FetchOptions{BodySection: []*imap.FetchItemBodySection{whole}}).Collect()
	var all strings.Builder
	for _, m := range messages {
		all.Write(m.FindBodySection(whole))
	}
	return all.String(), selected.UIDValidity, err
}

// StartWithPassword returns the human of a new server's only space, and a password for its mail.
func StartWithPassword(t testing.TB) (Agent, api.CreateAppPasswordResult) {
	t.Helper()
	human := Start(t, "PACING=off").Init("ada").Human()
	return human, human.AppPassword(api.DeviceAccessMailRead)
}

// Phone is a device that holds an app password for CalDAV and CardDAV, and the agent whose inbox it opens.
type Phone struct {
	Client
	Agent  Agent
	Issued api.CreateAppPasswordResult
	Home   string
}

// Phone sets one up for the agent's inbox.
func (a Agent) Phone() Phone {
	a.Server.T.Helper()
	a.Client = a.With("Accept-Language", "en")
	issued := Call[api.CreateAppPasswordResult](a.Human(), "create_app_password", Args{"inbox_id": a.Inbox.ID, "label": "Phone"})
	return Phone{a.Server.LoggedIn(issued), a, issued, "/dav/" + a.Inbox.ID.String() + "/"}
}

// LoggedIn returns a client that gives an app password with each request.
func (s *Server) LoggedIn(issued api.CreateAppPasswordResult) Client {
	basic := base64.StdEncoding.EncodeToString([]byte(issued.Username + ":" + issued.Password))
	return s.Client("").With("Authorization", "Basic "+basic)
}

// Expect makes a request below the home, with headers as pairs of name and value.
func (p Phone) Expect(status int, method, target, body string, headers ...string) Answer {
	p.Server.T.Helper()
	client := p.Client
	for pair := range slices.Chunk(headers, 2) {
		client = client.With(pair[0], pair[1])
	}
	answer := client.Fetch(method, p.Home+target, body)
	if answer.Status != status {
		p.Server.T.Fatalf("%s %s: got %d, want %d: %s", method, target, answer.Status, status, answer.Body)
	}
	return answer
}

// Put stores a new object, and returns its ETag.
func (p Phone) Put(target, body string) string {
	p.Server.T.Helper()
	return p.Expect(http.StatusCreated, "PUT", target, body).Header.Get("ETag")
}

// Get returns an object.
func (p Phone) Get(target string) string {
	p.Server.T.Helper()
	return string(p.Expect(http.StatusOK, "GET", target, "").Body)
}

// Ask makes a request that is answered with a Multistatus.
func (p Phone) Ask(method, target, root, inner string, headers ...string) Multistatus {
	p.Server.T.Helper()
	var m Multistatus
	p.Server.Must(xml.Unmarshal(p.Expect(http.StatusMultiStatus, method, target, Document(root, inner), headers...).Body, &m))
	return m
}

// Sync asks what has changed in a collection since a token.
func (p Phone) Sync(folder, token, more string) Multistatus {
	p.Server.T.Helper()
	return p.Ask("REPORT", folder, "sync-collection", "<sync-token>"+token+"</sync-token><sync-level>1</sync-level><prop><getetag/></prop>"+more)
}

// Between lists the events of a time range.
func (p Phone) Between(start, end string) string {
	p.Server.T.Helper()
	return p.Ask("REPORT", "calendar/", "c:calendar-query", `<prop><getetag/></prop><c:filter><c:comp-filter name="VCALENDAR">
		<c:comp-filter name="VEVENT"><c:time-range start="`+start+`" end="`+end+`"/></c:comp-filter></c:comp-filter></c:filter>`).Names()
}

// Args returns the inbox's id as arguments, with more as pairs of name and value.
func (p Phone) Args(pairs ...any) Args {
	args := Args{"inbox_id": p.Agent.Inbox.ID}
	for pair := range slices.Chunk(pairs, 2) {
		args[fmt.Sprint(pair[0])] = pair[1]
	}
	return args
}

// List lists the events as the agent sees them.
func (p Phone) List(pairs ...any) api.CalendarPage {
	p.Server.T.Helper()
	return Call[api.CalendarPage](p.Agent, "list_calendar_events", p.Args(pairs...))
}

// Multistatus is what a PROPFIND or a REPORT answers.
type Multistatus struct {
	Token     string `xml:"sync-token"`
	Responses []struct {
		Href     string `xml:"href"`
		Status   string `xml:"status"`
		ETag     string `xml:"propstat>prop>getetag"`
		CTag     string `xml:"propstat>prop>getctag"`
		Calendar string `xml:"propstat>prop>calendar-data"`
		Card     string `xml:"propstat>prop>address-data"`
	} `xml:"response"`
}

// Names lists the resources, each with its status if it is not there.
func (m Multistatus) Names() string {
	var names []string
	for _, r := range m.Responses {
		if names = append(names, path.Base(r.Href)); r.Status != "" {
			names[len(names)-1] += ":" + strings.Fields(r.Status)[1]
		}
	}
	return strings.Join(names, " ")
}

// Document returns the body of a DAV request.
func Document(root, inner string) string {
	return fmt.Sprintf(`<%s xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav" xmlns:a="urn:ietf:params:xml:ns:carddav">%s</%[1]s>`, root, inner)
}

// Lines ends each line with CRLF.
func Lines(all ...string) string { return strings.Join(all, "\r\n") + "\r\n" }

// Event returns a calendar that holds one event.
func Event(uid string, props ...string) string {
	return Lines("BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:test", "BEGIN:VEVENT", "UID:"+uid, "DTSTAMP:20270101T000000Z") +
		Lines(props...) + Lines("END:VEVENT", "END:VCALENDAR")
}

// Tuesday starts an Event on the day after Epoch, at 14:00 in Paris.
const Tuesday = "DTSTART:20270105T130000Z"
