//go:build corpus

package dav_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/ical"
)

func TestCorpusGoesInAndComesOutWithItsValues(t *testing.T) {
	t.Parallel()
	p := apptest.Start(t).Init("ada").Phone()
	read := func(name string) []byte {
		content, err := os.ReadFile(filepath.Join(os.Getenv("FACTEUR_CORPUS"), "dav", name)) //nolint:gosec // the tester's own folder
		p.Server.Must(err)
		return content
	}
	var expected map[string]struct {
		UID, Summary, FN string
		Emails           []string
	}
	p.Server.Must(json.Unmarshal(read("expected.json"), &expected))
	for name, want := range expected {
		content, folder, report := read(name), "contacts/", "a:addressbook-multiget"
		if filepath.Ext(name) == ".ics" {
			folder, report = "calendar/", "c:calendar-multiget"
		}
		p.Put(folder+name, string(content))
		apptest.Equal(t, name, p.Get(folder+name), string(content))
		got := p.Ask("REPORT", folder, report, "<prop><c:calendar-data/><a:address-data/></prop><href>"+name+"</href>").Responses[0]
		apptest.Equal(t, name+" in a report", got.Calendar+got.Card, string(content))

		if got.Card != "" {
			parsed, err := ical.Parse([]byte(got.Card))
			p.Server.Must(err)
			var emails []string
			for email := range parsed.All("EMAIL") {
				emails = append(emails, email.Text())
			}
			apptest.Equal(t, name, append(emails, parsed.Get("FN").Text()), append(want.Emails, want.FN))
			continue
		}
		c, err := ical.Read(content, time.UTC)
		p.Server.Must(err)
		first := c.First(c.Events()[0])
		from, to := first.Start.UTC(), first.End.UTC().Add(time.Second)
		apptest.Equal(t, name+" by its time", p.Between(from.Format(ical.UTCLayout), to.Format(ical.UTCLayout)), name)
		listed := p.List("from", from.Format(time.RFC3339), "to", to.Format(time.RFC3339)).Items[0]
		apptest.Equal(t, name, []string{listed.UID, listed.Summary}, []string{want.UID, cmp.Or(want.Summary, listed.Summary)})
		t.Log(name, from, first.End.Sub(from))
		p.Expect(204, "DELETE", folder+name, "")
	}
	t.Logf("%d files", len(expected))
}
