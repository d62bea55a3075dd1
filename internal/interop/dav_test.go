//go:build interop

package interop_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

const (
	ownEvent = "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:test\r\nBEGIN:VEVENT\r\nUID:own\r\nDTSTAMP:20270101T000000Z\r\n" +
		"DTSTART:20270105T080000Z\r\nSUMMARY:Dentist\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
	ownCard   = "BEGIN:VCARD\r\nVERSION:3.0\r\nUID:own\r\nFN:Zoé\r\nEND:VCARD\r\n"
	otherCard = "BEGIN:VCARD\r\nVERSION:3.0\r\nUID:other\r\nFN:Bob\r\nEND:VCARD\r\n"
)

// davAccount is an inbox with an event from its agent and a card from another device.
type davAccount struct {
	apptest.Agent
	t        *testing.T
	issued   api.CreateAppPasswordResult // for the client under test
	other    apptest.Client
	contacts string
}

func newDAVAccount(t *testing.T) davAccount {
	t.Helper()
	t.Parallel()
	a := davAccount{Agent: apptest.Start(t).Init("ada").Human(), t: t}
	issue := func() api.CreateAppPasswordResult {
		return apptest.Call[api.CreateAppPasswordResult](a.Agent, "create_app_password", Args{"inbox_id": a.Inbox.ID})
	}
	a.issued, a.contacts = issue(), "/dav/"+a.Inbox.ID.String()+"/contacts/"
	a.other = a.Server.Client("").With("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(a.Inbox.Address+":"+issue().Password)))
	a.Do("save_calendar_event", Args{"inbox_id": a.Inbox.ID, "summary": "Review", "start": "2027-01-05T14:00", "recurrence": "FREQ=WEEKLY"})
	apptest.Equal(t, "the other device's card", a.other.Fetch("PUT", a.contacts+"other.vcf", otherCard).Status, http.StatusCreated)
	return a
}

// holdsWhatTheClientWrote checks the inbox as its agent and its other device see it.
func (a davAccount) holdsWhatTheClientWrote() {
	a.t.Helper()
	var summaries []string
	for _, event := range apptest.Call[api.CalendarPage](a.Agent, "list_calendar_events", Args{"inbox_id": a.Inbox.ID, "to": "2027-01-06"}).Items {
		summaries = append(summaries, event.Summary)
	}
	apptest.Equal(a.t, "events", summaries, []string{"Dentist", "Renamed"})
	apptest.Equal(a.t, "card", string(a.other.Fetch("GET", a.contacts+"own.vcf", "").Body), ownCard)
}

// losesAccess revokes the client's password, and runs it again.
func (a davAccount) losesAccess(client *exec.Cmd) {
	a.t.Helper()
	a.Do("revoke_app_password", Args{"inbox_id": a.Inbox.ID, "app_password_id": a.issued.AppPassword.ID, "confirm": true})
	if output, err := client.CombinedOutput(); err == nil || !bytes.Contains(output, []byte("401")) {
		a.t.Errorf("after the revocation: %v\n%s", err, output)
	}
	a.holdsWhatTheClientWrote()
}

func TestTsdavSyncsBothWaysUntilItIsRevoked(t *testing.T) {
	a := newDAVAccount(t)
	args := []string{a.Server.URL, a.issued.Username, a.issued.Password, ownEvent, ownCard}
	apptest.Contains(t, "what tsdav read", run(t, script(t, "sync", args...)), "SUMMARY:Review", "FN:Bob")
	a.holdsWhatTheClientWrote()
	a.losesAccess(script(t, "sync", args...))
}

const vdirsyncerPair = `
[pair %[1]s]
a = "%[1]s_here"
b = "%[1]s_there"
collections = ["from b"]

[storage %[1]s_here]
type = "filesystem"
path = %[2]q
fileext = %[3]q

[storage %[1]s_there]
type = %[1]q
url = %[4]q
username = %[5]q
password = %[6]q
`

func TestVdirsyncerSyncsBothWaysUntilItIsRevoked(t *testing.T) {
	a, dir := newDAVAccount(t), t.TempDir()
	only := func(folder string) (name, content string) {
		names, _ := filepath.Glob(filepath.Join(dir, folder, "*")) // the pattern is sound
		if len(names) != 1 {
			t.Fatalf("%s holds %v", folder, names)
		}
		raw, err := os.ReadFile(names[0])
		a.Server.Must(err)
		return names[0], string(raw)
	}
	settings, config := fmt.Sprintf("[general]\nstatus_path = %q\n", filepath.Join(dir, "status")), filepath.Join(dir, "config")
	for protocol, extension := range map[string]string{"caldav": ".ics", "carddav": ".vcf"} {
		a.Server.Must(os.Mkdir(filepath.Join(dir, protocol), 0o700))
		settings += fmt.Sprintf(vdirsyncerPair, protocol, filepath.Join(dir, protocol), extension, a.Server.URL, a.issued.Username, a.issued.Password)
	}
	write(t, config, settings)
	vdirsyncer := func(action string) *exec.Cmd {
		cmd := command(t, "vdirsyncer", "-c", config, action)
		cmd.Stdin = strings.NewReader("y\ny\n") // it asks before it makes each folder
		return cmd
	}
	run(t, vdirsyncer("discover"))
	run(t, vdirsyncer("sync"))
	eventFile, event := only("caldav/calendar")
	cardFile, card := only("carddav/contacts")
	apptest.Contains(t, "what vdirsyncer read", event+card, "SUMMARY:Review", otherCard)

	write(t, eventFile, strings.Replace(event, "Review", "Renamed", 1))
	write(t, filepath.Join(dir, "caldav/calendar/own.ics"), ownEvent)
	write(t, filepath.Join(dir, "carddav/contacts/own.vcf"), ownCard)
	a.Server.Must(os.Remove(cardFile))
	run(t, vdirsyncer("sync"))
	a.holdsWhatTheClientWrote()
	apptest.Equal(t, "the card that it deleted", a.other.Fetch("GET", a.contacts+"other.vcf", "").Status, http.StatusNotFound)
	a.losesAccess(vdirsyncer("sync"))
}
