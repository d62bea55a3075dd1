package dav

import (
	"bytes"
	"encoding/xml"
	"testing"

	"github.com/facteur-mail/facteur/internal/service/calendar"
)

func FuzzARequestGetsAWellFormedAnswer(f *testing.F) {
	f.Add([]byte(`<q xmlns="DAV:" xmlns:c="c"><prop><getetag/><c:x/></prop><filter><prop-filter name="FN"><text-match>b</text-match></prop-filter></filter></q>`))
	f.Add([]byte(`<q><filter><comp-filter name="VCALENDAR"><time-range start="20270101T000000Z"/><is-not-defined/></comp-filter></filter></q>`))
	f.Add([]byte(`<q><prop><a:0/></prop></q>`))
	f.Fuzz(func(t *testing.T, body []byte) {
		request, err := readXML(bytes.NewReader(body))
		if err != nil {
			return
		}
		if query, err := filterOf(request.child("filter")); err == nil {
			query.admits(calendar.Collection{Kind: calendar.Cards}, calendar.Object{Content: []byte("BEGIN:VCARD\nFN;A=b:Bob\nEND:VCARD")})
		}
		answer := "<r>" + selectionOf(request).of([]property{{inDAV("getetag"), "1"}}) + "</r>"
		if err := xml.Unmarshal([]byte(answer), new(struct{})); err != nil {
			t.Fatalf("%s: %v", answer, err)
		}
	})
}
