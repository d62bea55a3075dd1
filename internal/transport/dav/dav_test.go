package dav_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/emersion/go-webdav"
	"github.com/emersion/go-webdav/caldav"
	"github.com/emersion/go-webdav/carddav"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/calendar"
)

const tuesday = "DTSTART:20270105T130000Z"

func TestAStockClientDiscoversBothCollections(t *testing.T) {
	p := start(t)
	srv, ctx := p.Server, t.Context()
	p.put("calendar/a.ics", event("a", tuesday, "SUMMARY:Dentist"))
	p.put("contacts/b.vcf", card("Bob"))
	for _, protocol := range []string{"caldav", "carddav"} {
		answer := srv.Client("").Fetch("PROPFIND", "/.well-known/"+protocol, "")
		apptest.Equal(t, protocol, fmt.Sprint(answer.Status, " ", answer.Header.Get("Location")), "307 /dav/")
	}
	apptest.Contains(t, "classes", p.expect(200, "OPTIONS", "", "").Header.Get("DAV"), "calendar-access", "addressbook")

	transport := webdav.HTTPClientWithBasicAuth(nil, p.issued.Username, p.issued.Password)
	calendars, err := caldav.NewClient(transport, srv.URL+"/dav/")
	srv.Must(err)
	principal, err := calendars.FindCurrentUserPrincipal(ctx)
	srv.Must(err)
	home, err := calendars.FindCalendarHomeSet(ctx, principal)
	srv.Must(err)
	found, err := calendars.FindCalendars(ctx, home)
	srv.Must(err)
	events, err := calendars.QueryCalendar(ctx, found[0].Path, &caldav.CalendarQuery{CompFilter: caldav.CompFilter{Name: "VCALENDAR"}})
	srv.Must(err)
	apptest.Equal(t, "summary", events[0].Data.Events()[0].Props.Get("SUMMARY").Value, "Dentist")

	contacts, err := carddav.NewClient(transport, srv.URL+"/dav/")
	srv.Must(err)
	home, err = contacts.FindAddressBookHomeSet(ctx, principal)
	srv.Must(err)
	books, err := contacts.FindAddressBooks(ctx, home)
	srv.Must(err)
	changes, err := contacts.SyncCollection(ctx, books[0].Path, &carddav.SyncQuery{})
	srv.Must(err)
	apptest.Equal(t, "changed card", changes.Updated[0].Path, p.home+"contacts/b.vcf")
}

func TestWhatADeviceStoredComesBackByteForByte(t *testing.T) {
	p := start(t)
	stored := map[string]string{
		"calendar/a%20b@%C3%A9.ics": event("a", tuesday, `X-ODD;x-p="a;b:c",d:<&> é\, \;`, "summary:fol", "\tded"),
		"calendar/todo.ics":         strings.ReplaceAll(event("todo", "SUMMARY:Milk"), "VEVENT", "VTODO"),
		"contacts/old.vcf":          "BEGIN:VCARD\nVERSION:2.1\nTEL;WORK:1\nNOTE;QUOTED-PRINTABLE:a=\nEND:b\nEND:VCARD",
		"contacts/new.vcf":          lines("BEGIN:VCARD", "VERSION:4.0", "UID:a", "item1.EMAIL:b@example.net", "END:VCARD"),
	}
	for target, content := range stored {
		tag := p.put(target, content)
		apptest.Equal(t, target, p.get(target), content)
		folder, _, _ := strings.Cut(target, "/")
		report := map[string]string{"calendar": "c:calendar-multiget", "contacts": "a:addressbook-multiget"}[folder]
		got := p.ask("REPORT", folder, report, "<prop><getetag/><c:calendar-data/><a:address-data/></prop><href>"+p.home+target+"</href>").Responses[0]
		apptest.Equal(t, "in a report", []string{got.Href, got.ETag, got.Calendar + got.Card}, []string{p.home + target, tag, content})
	}
	latin := card("Ren\xe9")
	p.put("contacts/latin.vcf", latin)
	apptest.Equal(t, "a card that is not in UTF-8", p.get("contacts/latin.vcf"), latin)
	apptest.Contains(t, "the same in XML", p.ask("PROPFIND", "contacts/latin.vcf", "propfind", "<prop><a:address-data/></prop>").Responses[0].Card, "René")

	box, err := access.OpenInbox(t.Context(), p.Server.DB.Session, p.agent.Inbox.ID)
	p.Server.Must(err)
	var exported []string
	for o, err := range calendar.AllObjects(t.Context(), p.Server.DB.Session, box) {
		p.Server.Must(err)
		exported = append(exported, string(o.Content))
	}
	apptest.Equal(t, "everything", exported, []string{
		stored["calendar/a%20b@%C3%A9.ics"], stored["calendar/todo.ics"], latin, stored["contacts/new.vcf"], stored["contacts/old.vcf"],
	})

	const colour = `<calendar-color xmlns="http://apple.com/ns/ical/">#FF0000</calendar-color>`
	p.ask("PROPPATCH", "calendar/", "propertyupdate", "<set><prop>"+colour+"<displayname>R&amp;D</displayname></prop></set>")
	refused := p.expect(207, "PROPPATCH", "calendar/", document("propertyupdate", "<set><prop><displayname>No</displayname><getetag/></prop></set>"))
	apptest.Contains(t, "a patch of a protected property", string(refused.Body), "403", "424")
	apptest.Contains(t, "properties", string(p.expect(207, "PROPFIND", "calendar/", "", "Depth", "0").Body), colour, "R&amp;D")
}

func TestAConditionalWriteHasOneWinner(t *testing.T) {
	p := start(t)
	const target = "contacts/b.vcf"
	p.expect(412, "PUT", target, card("Bob"), "If-Match", "*")
	tag := p.expect(201, "PUT", target, card("Bob"), "If-None-Match", "*").Header.Get("ETag")
	p.expect(412, "PUT", target, card("Eve"), "If-None-Match", "*")
	p.expect(304, "GET", target, "", "If-None-Match", tag)
	var (
		writers sync.WaitGroup
		winners atomic.Int32
	)
	for i := range 8 {
		writers.Go(func() {
			if p.With("If-Match", `"other", `+tag).Fetch("PUT", p.home+target, card(fmt.Sprint("Bob ", i))).Status == http.StatusNoContent {
				winners.Add(1)
			}
		})
	}
	writers.Wait()
	apptest.Equal(t, "winners", winners.Load(), 1)
	p.expect(412, "DELETE", target, "", "If-Match", tag)
	p.expect(204, "DELETE", target, "", "If-Match", p.expect(200, "HEAD", target, "").Header.Get("ETag"))
	p.expect(404, "DELETE", target, "")
	p.expect(201, "PUT", target, card("Bob"), "If-None-Match", "*")
}

func TestBadInputIsTurnedDownAndChangesNothing(t *testing.T) {
	p := start(t)
	p.put("calendar/a.ics", event("a", tuesday))
	token := p.sync("calendar/", "", "").Token
	for _, c := range []struct {
		status                     int
		method, target, body, says string
	}{
		{403, "PUT", "calendar/a.ics", "hello", "valid-calendar-data"},
		{403, "PUT", "calendar/a.ics", card("Bob"), "valid-calendar-data"},
		{403, "PUT", "calendar/a.ics", event("a", "DTSTART:soon"), "DTSTART"},
		{403, "PUT", "calendar/a.ics", event("a", tuesday, "END:VEVENT", "BEGIN:VEVENT", "UID:b", tuesday), "same UID"},
		{403, "PUT", "calendar/b.ics", event(strings.Repeat("u", 1001), tuesday), "UID"},
		{403, "PUT", "contacts/b.vcf", card("Bob") + card("Eve"), "valid-address-data"},
		{409, "PUT", "calendar/b.ics", event("a", tuesday), "calendar/a.ics"},
		{413, "PUT", "contacts/b.vcf", card(strings.Repeat("b", calendar.MaxObjectSize)), "max-resource-size"},
		{404, "PUT", "calendar/a%00.ics", event("b", tuesday), ""},
		{404, "PUT", "calendar/x/b.ics", event("b", tuesday), ""},
		{405, "DELETE", "calendar/", "", ""},
		{403, "MKCALENDAR", "other/", "", "one calendar"},
		{400, "PROPFIND", "calendar/", "<propfind", ""},
		{413, "PROPFIND", "calendar/", strings.Repeat("<a>", 1000), ""},
		{403, "REPORT", "calendar/", document("a:addressbook-query", ""), "supported-report"},
		{403, "REPORT", "calendar/", document("sync-collection", "<sync-token>urn:facteur:sync:9:9</sync-token>"), "valid-sync-token"},
		{403, "REPORT", "calendar/", document("c:calendar-query", `<c:filter><c:time-range start="x"/></c:filter>`), "valid-filter"},
	} {
		apptest.Contains(t, c.method, string(p.expect(c.status, c.method, c.target, c.body).Body), c.says)
	}
	apptest.Equal(t, "changes", p.sync("calendar/", token, "").names(), "")

	_, err := p.Server.DB.Pool.Exec(t.Context(), "UPDATE dav_collections SET items = $1, changes = 500000", calendar.MaxItems)
	p.Server.Must(err)
	p.expect(507, "PUT", "calendar/b.ics", event("b", tuesday))
	p.agent.Refused(tools.InvalidArgument, "save_calendar_event", p.args("summary", "More", "start", "2027-01-05"))
	p.expect(204, "PUT", "calendar/a.ics", event("a", tuesday, "SUMMARY:Still editable"))
	p.expect(403, "REPORT", "calendar/", document("sync-collection", "<sync-token>"+token+"</sync-token>")) // older than the tombstones
}

func TestSyncTellsEachChangeOnce(t *testing.T) {
	p := start(t)
	ctag := func() string {
		return p.ask("PROPFIND", "contacts/", "propfind", `<prop><getctag xmlns="http://calendarserver.org/ns/"/></prop>`, "Depth", "0").Responses[0].CTag
	}
	for _, name := range []string{"a", "b", "c", "d"} {
		p.put("contacts/"+name, card(name))
	}
	p.expect(204, "DELETE", "contacts/d", "")
	const two = "<limit><nresults>2</nresults></limit>"
	first := p.sync("contacts/", "", two)
	apptest.Equal(t, "first part", first.names(), "a b contacts:507")
	p.expect(204, "DELETE", "contacts/a", "")
	rest := p.sync("contacts/", first.Token, two)
	apptest.Equal(t, "the rest", rest.names(), "c a:404")

	before := ctag()
	p.put("calendar/e", event("e", tuesday))
	apptest.Equal(t, "after a change to the calendar", p.sync("contacts/", rest.Token, "").names()+ctag(), before)
	p.expect(204, "PUT", "contacts/b", card("Bob"))
	p.put("contacts/a", card("again"))
	apptest.Equal(t, "changes", p.sync("contacts/", rest.Token, "").names(), "b a")
	apptest.Equal(t, "the ctag moved", ctag() != before, true)
	apptest.Equal(t, "listing", p.ask("PROPFIND", "contacts/", "propfind", "<allprop/>", "Depth", "1").names(), "contacts a b c")
}

func TestListingsCrossTheirPages(t *testing.T) {
	p := start(t)
	const count = 520
	var hrefs strings.Builder
	p.Server.Must(p.Server.DB.InTx(t.Context(), func(tx *store.Tx) error {
		box, err := access.LockInbox(t.Context(), tx, p.agent.Inbox.ID)
		for i := 0; i < count && err == nil; i++ {
			blank := calendar.Object{DavObject: db.DavObject{Name: fmt.Sprint(i)}}
			_, err = calendar.Collection{Box: box, Kind: calendar.Events}.Put(t.Context(), tx, blank, []byte(event(blank.Name, tuesday)))
			fmt.Fprintf(&hrefs, "<href>%d</href>", i)
		}
		return err
	}))
	for what, names := range map[string]string{
		"sync": p.sync("calendar/", "", "").names(), "time range": p.between("20270105T000000Z", ""),
		"query":    p.ask("REPORT", "calendar/", "c:calendar-query", "").names(),
		"multiget": p.ask("REPORT", "calendar/", "c:calendar-multiget", "<prop><c:calendar-data/></prop>"+hrefs.String()).names(),
	} {
		all := strings.Fields(names)
		apptest.Equal(t, what, []any{len(all), len(opt.Distinct(all)), strings.Contains(names, ":")}, []any{count, count, false})
	}
	seen := map[string]int{}
	for next := new(""); next != nil; {
		page := p.list("limit", 200, "cursor", opt.NonZero(*next))
		for _, e := range page.Items {
			seen[e.UID]++
		}
		next = page.NextCursor
	}
	apptest.Equal(t, "listed", []int{len(seen), slices.Max(slices.Collect(maps.Values(seen)))}, []int{count, 1})
}

func TestQueriesFindOccurrencesAndText(t *testing.T) {
	p := start(t)
	p.put("calendar/once", event("once", tuesday, "DTEND:20270105T140000Z"))
	p.put("calendar/weekly", event("weekly", "DTSTART;TZID=Romance Standard Time:20200106T090000", "DURATION:PT1H", "RRULE:FREQ=WEEKLY",
		"EXDATE:20270111T080000Z", "END:VEVENT", "BEGIN:VEVENT", "UID:weekly", "RECURRENCE-ID:20270118T080000Z", "DTSTART:20270120T080000Z"))
	p.put("calendar/day", event("day", "DTSTART;VALUE=DATE:20270107"))
	for span, want := range map[[2]string]string{
		{"20270104T083000Z", "20270105T130000Z"}: "weekly",
		{"20270105T135900Z", "20270106T230001Z"}: "once day",
		{"20270107T230000Z", "20270120T080000Z"}: "",
		{"20270120T080000Z", "20270120T080001Z"}: "weekly",
		{"20900703T070000Z", "20900703T073000Z"}: "weekly", // in summer time
		{"", "20200106T080000Z"}:                 "",
	} {
		apptest.Equal(t, fmt.Sprint(span), p.between(span[0], span[1]), want)
	}
	expanded := p.ask("REPORT", "calendar/weekly", "c:calendar-query",
		`<prop><c:calendar-data><c:expand start="20270101T000000Z" end="20270126T000000Z"/></c:calendar-data></prop>`).Responses[0].Calendar
	apptest.Equal(t, "expanded", []int{strings.Count(expanded, "RECURRENCE-ID"), strings.Count(expanded, "RRULE")}, []int{3, 0})

	p.put("contacts/bob", card("Bob", "EMAIL:b@example.net", "item1.EMAIL;TYPE=work:Robert@example.org"))
	p.put("contacts/eve", card("Eve"))
	for filter, want := range map[string]string{
		`<a:prop-filter name="email"><a:text-match match-type="starts-with">ROBERT</a:text-match></a:prop-filter>`: "bob",
		`<a:prop-filter name="EMAIL"><a:is-not-defined/></a:prop-filter>`:                                          "eve",
		`<a:prop-filter name="EMAIL"><a:param-filter name="TYPE"/></a:prop-filter><a:prop-filter name="TEL"/>`:     "bob",
		`<a:prop-filter name="FN"><a:text-match negate-condition="yes">bob</a:text-match></a:prop-filter>`:         "eve",
	} {
		apptest.Equal(t, filter, p.ask("REPORT", "contacts/", "a:addressbook-query", "<a:filter>"+filter+"</a:filter>").names(), want)
	}
}

func TestAPasswordOpensOnlyItsOwnInboxUntilItIsRevoked(t *testing.T) {
	p := start(t)
	srv, human := p.Server, p.agent.Human()
	p.put("contacts/b.vcf", card("Bob"))
	other := newPhone(t, p.agent.NewInbox("other"))
	for _, method := range []string{"GET", "PUT", "DELETE", "PROPFIND"} {
		apptest.Equal(t, method+" from another inbox", other.Fetch(method, p.home+"contacts/b.vcf", card("Eve")).Status, 404)
	}
	apptest.Equal(t, "multiget", other.ask("REPORT", "contacts/", "a:addressbook-multiget", "<href>"+p.home+"contacts/b.vcf</href>").names(), "b.vcf:404")
	forMail := apptest.Call[api.CreateAppPasswordResult](human, "create_app_password", p.args("access", "mail_read"))
	for what, client := range map[string]apptest.Client{"nobody": srv.Client(""), "a key": human.Client, "a mail password": loggedIn(srv, forMail)} {
		answer := client.Fetch("PROPFIND", p.home, "")
		apptest.Contains(t, what, fmt.Sprint(answer.Status, answer.Header.Get("WWW-Authenticate")), "401Basic")
	}

	human.On(srv.Node()).Do("revoke_app_password", p.args("app_password_id", p.issued.AppPassword.ID, "confirm", true))
	p.expect(401, "GET", "contacts/b.vcf", "")
	apptest.Equal(t, "with a new password", newPhone(t, p.agent).get("contacts/b.vcf"), card("Bob"))
	human.Do("delete_inbox", other.args("confirm", true))
	other.expect(401, "PROPFIND", "", "")
	apptest.Equal(t, "with DAV off", p.On(srv.Node("DAV=off")).Fetch("GET", p.home, "").Status, 404)
}
