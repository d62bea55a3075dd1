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

func TestMain(m *testing.M) { apptest.Main(m) }

func card(name string, props ...string) string {
	return apptest.Lines(append(append([]string{"BEGIN:VCARD", "VERSION:3.0", "FN:" + name}, props...), "END:VCARD")...)
}

func TestAStockClientDiscoversBothCollections(t *testing.T) {
	t.Parallel()
	p := apptest.Start(t).Init("ada").Phone()
	srv, ctx := p.Server, t.Context()
	p.Put("calendar/a.ics", apptest.Event("a", apptest.Tuesday, "SUMMARY:Dentist"))
	p.Put("contacts/b.vcf", card("Bob"))
	for _, protocol := range []string{"caldav", "carddav"} {
		answer := srv.Client("").Fetch("PROPFIND", "/.well-known/"+protocol, "")
		apptest.Equal(t, protocol, fmt.Sprint(answer.Status, " ", answer.Header.Get("Location")), "307 /dav/")
	}
	apptest.Contains(t, "classes", p.Expect(200, "OPTIONS", "", "").Header.Get("DAV"), "calendar-access", "addressbook")

	transport := webdav.HTTPClientWithBasicAuth(nil, p.Issued.Username, p.Issued.Password)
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
	apptest.Equal(t, "changed card", changes.Updated[0].Path, p.Home+"contacts/b.vcf")
}

func TestWhatADeviceStoredComesBackByteForByte(t *testing.T) {
	t.Parallel()
	p := apptest.Start(t).Init("ada").Phone()
	stored := map[string]string{
		"calendar/a%20b@%C3%A9.ics": apptest.Event("a", apptest.Tuesday, `X-ODD;x-p="a;b:c",d:<&> é\, \;`, "summary:fol", "\tded"),
		"calendar/todo.ics":         strings.ReplaceAll(apptest.Event("todo", "SUMMARY:Milk"), "VEVENT", "VTODO"),
		"contacts/old.vcf":          "BEGIN:VCARD\nVERSION:2.1\nTEL;WORK:1\nNOTE;QUOTED-PRINTABLE:a=\nEND:b\nEND:VCARD",
		"contacts/new.vcf":          apptest.Lines("BEGIN:VCARD", "VERSION:4.0", "UID:a", "item1.EMAIL:b@example.net", "END:VCARD"),
	}
	for target, content := range stored {
		tag := p.Put(target, content)
		apptest.Equal(t, target, p.Get(target), content)
		folder, _, _ := strings.Cut(target, "/")
		report := map[string]string{"calendar": "c:calendar-multiget", "contacts": "a:addressbook-multiget"}[folder]
		got := p.Ask("REPORT", folder, report, "<prop><getetag/><c:calendar-data/><a:address-data/></prop><href>"+p.Home+target+"</href>").Responses[0]
		apptest.Equal(t, "in a report", []string{got.Href, got.ETag, got.Calendar + got.Card}, []string{p.Home + target, tag, content})
	}
	latin := card("Ren\xe9")
	p.Put("contacts/latin.vcf", latin)
	apptest.Equal(t, "a card that is not in UTF-8", p.Get("contacts/latin.vcf"), latin)
	apptest.Contains(t, "the same in XML", p.Ask("PROPFIND", "contacts/latin.vcf", "propfind", "<prop><a:address-data/></prop>").Responses[0].Card, "René")

	box, err := access.OpenInbox(t.Context(), p.Server.DB.Session, p.Agent.Inbox.ID)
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
	p.Ask("PROPPATCH", "calendar/", "propertyupdate", "<set><prop>"+colour+"<displayname>R&amp;D</displayname></prop></set>")
	refused := p.Expect(207, "PROPPATCH", "calendar/", apptest.Document("propertyupdate", "<set><prop><displayname>No</displayname><getetag/></prop></set>"))
	apptest.Contains(t, "a patch of a protected property", string(refused.Body), "403", "424")
	apptest.Contains(t, "properties", string(p.Expect(207, "PROPFIND", "calendar/", "", "Depth", "0").Body), colour, "R&amp;D")
}

func TestAConditionalWriteHasOneWinner(t *testing.T) {
	t.Parallel()
	p := apptest.Start(t).Init("ada").Phone()
	const target = "contacts/b.vcf"
	p.Expect(412, "PUT", target, card("Bob"), "If-Match", "*")
	tag := p.Expect(201, "PUT", target, card("Bob"), "If-None-Match", "*").Header.Get("ETag")
	p.Expect(412, "PUT", target, card("Eve"), "If-None-Match", "*")
	p.Expect(304, "GET", target, "", "If-None-Match", tag)
	var (
		writers sync.WaitGroup
		winners atomic.Int32
	)
	for i := range 8 {
		writers.Go(func() {
			if p.With("If-Match", `"other", `+tag).Fetch("PUT", p.Home+target, card(fmt.Sprint("Bob ", i))).Status == http.StatusNoContent {
				winners.Add(1)
			}
		})
	}
	writers.Wait()
	apptest.Equal(t, "winners", winners.Load(), 1)
	p.Expect(412, "DELETE", target, "", "If-Match", tag)
	p.Expect(204, "DELETE", target, "", "If-Match", p.Expect(200, "HEAD", target, "").Header.Get("ETag"))
	p.Expect(404, "DELETE", target, "")
	p.Expect(201, "PUT", target, card("Bob"), "If-None-Match", "*")
}

func TestBadInputIsTurnedDownAndChangesNothing(t *testing.T) {
	t.Parallel()
	p := apptest.Start(t).Init("ada").Phone()
	p.Put("calendar/a.ics", apptest.Event("a", apptest.Tuesday))
	token := p.Sync("calendar/", "", "").Token
	for _, c := range []struct {
		status                     int
		method, target, body, says string
	}{
		{403, "PUT", "calendar/a.ics", "hello", "valid-calendar-data"},
		{403, "PUT", "calendar/a.ics", card("Bob"), "valid-calendar-data"},
		{403, "PUT", "calendar/a.ics", apptest.Event("a", "DTSTART:soon"), "DTSTART"},
		{403, "PUT", "calendar/a.ics", apptest.Event("a", apptest.Tuesday, "END:VEVENT", "BEGIN:VEVENT", "UID:b", apptest.Tuesday), "same UID"},
		{403, "PUT", "calendar/b.ics", apptest.Event(strings.Repeat("u", 1001), apptest.Tuesday), "UID"},
		{403, "PUT", "contacts/b.vcf", card("Bob") + card("Eve"), "valid-address-data"},
		{409, "PUT", "calendar/b.ics", apptest.Event("a", apptest.Tuesday), "calendar/a.ics"},
		{413, "PUT", "contacts/b.vcf", card(strings.Repeat("b", calendar.MaxObjectSize)), "max-resource-size"},
		{404, "PUT", "calendar/a%00.ics", apptest.Event("b", apptest.Tuesday), ""},
		{404, "PUT", "calendar/x/b.ics", apptest.Event("b", apptest.Tuesday), ""},
		{405, "DELETE", "calendar/", "", ""},
		{403, "MKCALENDAR", "other/", "", "one calendar"},
		{400, "PROPFIND", "calendar/", "<propfind", ""},
		{413, "PROPFIND", "calendar/", strings.Repeat("<a>", 1000), ""},
		{403, "REPORT", "calendar/", apptest.Document("a:addressbook-query", ""), "supported-report"},
		{403, "REPORT", "calendar/", apptest.Document("sync-collection", "<sync-token>urn:facteur:sync:9:9</sync-token>"), "valid-sync-token"},
		{403, "REPORT", "calendar/", apptest.Document("c:calendar-query", `<c:filter><c:time-range start="x"/></c:filter>`), "valid-filter"},
	} {
		apptest.Contains(t, c.method, string(p.Expect(c.status, c.method, c.target, c.body).Body), c.says)
	}
	apptest.Equal(t, "changes", p.Sync("calendar/", token, "").Names(), "")

	p.Server.Exec("UPDATE dav_collections SET items = $1, changes = 500000", calendar.MaxItems)
	p.Expect(507, "PUT", "calendar/b.ics", apptest.Event("b", apptest.Tuesday))
	p.Agent.Refused(tools.InvalidArgument, "save_calendar_event", p.Args("summary", "More", "start", "2027-01-05"))
	p.Expect(204, "PUT", "calendar/a.ics", apptest.Event("a", apptest.Tuesday, "SUMMARY:Still editable"))
	p.Expect(403, "REPORT", "calendar/", apptest.Document("sync-collection", "<sync-token>"+token+"</sync-token>")) // older than the tombstones
}

func TestSyncTellsEachChangeOnce(t *testing.T) {
	t.Parallel()
	p := apptest.Start(t).Init("ada").Phone()
	ctag := func() string {
		return p.Ask("PROPFIND", "contacts/", "propfind", `<prop><getctag xmlns="http://calendarserver.org/ns/"/></prop>`, "Depth", "0").Responses[0].CTag
	}
	for _, name := range []string{"a", "b", "c", "d"} {
		p.Put("contacts/"+name, card(name))
	}
	p.Expect(204, "DELETE", "contacts/d", "")
	const two = "<limit><nresults>2</nresults></limit>"
	first := p.Sync("contacts/", "", two)
	apptest.Equal(t, "first part", first.Names(), "a b contacts:507")
	p.Expect(204, "DELETE", "contacts/a", "")
	rest := p.Sync("contacts/", first.Token, two)
	apptest.Equal(t, "the rest", rest.Names(), "c a:404")

	before := ctag()
	p.Put("calendar/e", apptest.Event("e", apptest.Tuesday))
	apptest.Equal(t, "after a change to the calendar", p.Sync("contacts/", rest.Token, "").Names()+ctag(), before)
	p.Expect(204, "PUT", "contacts/b", card("Bob"))
	p.Put("contacts/a", card("again"))
	apptest.Equal(t, "changes", p.Sync("contacts/", rest.Token, "").Names(), "b a")
	apptest.Equal(t, "the ctag moved", ctag() != before, true)
	apptest.Equal(t, "listing", p.Ask("PROPFIND", "contacts/", "propfind", "<allprop/>", "Depth", "1").Names(), "contacts a b c")
}

func TestListingsCrossTheirPages(t *testing.T) {
	t.Parallel()
	p := apptest.Start(t).Init("ada").Phone()
	const count = 520
	var hrefs strings.Builder
	p.Server.Must(p.Server.DB.InTx(t.Context(), func(tx *store.Tx) error {
		box, err := access.LockInbox(t.Context(), tx, p.Agent.Inbox.ID)
		for i := 0; i < count && err == nil; i++ {
			blank := calendar.Object{DavObject: db.DavObject{Name: fmt.Sprint(i)}}
			_, err = calendar.Collection{Box: box, Kind: calendar.Events}.Put(t.Context(), tx, blank, []byte(apptest.Event(blank.Name, apptest.Tuesday)))
			fmt.Fprintf(&hrefs, "<href>%d</href>", i)
		}
		return err
	}))
	for what, names := range map[string]string{
		"sync": p.Sync("calendar/", "", "").Names(), "time range": p.Between("20270105T000000Z", ""),
		"query":    p.Ask("REPORT", "calendar/", "c:calendar-query", "").Names(),
		"multiget": p.Ask("REPORT", "calendar/", "c:calendar-multiget", "<prop><c:calendar-data/></prop>"+hrefs.String()).Names(),
	} {
		all := strings.Fields(names)
		apptest.Equal(t, what, []any{len(all), len(opt.Distinct(all)), strings.Contains(names, ":")}, []any{count, count, false})
	}
	seen := map[string]int{}
	for next := new(""); next != nil; {
		page := p.List("limit", 200, "cursor", opt.NonZero(*next))
		for _, e := range page.Items {
			seen[e.UID]++
		}
		next = page.NextCursor
	}
	apptest.Equal(t, "listed", []int{len(seen), slices.Max(slices.Collect(maps.Values(seen)))}, []int{count, 1})
}

func TestQueriesFindOccurrencesAndText(t *testing.T) {
	t.Parallel()
	p := apptest.Start(t).Init("ada").Phone()
	p.Put("calendar/once", apptest.Event("once", apptest.Tuesday, "DTEND:20270105T140000Z"))
	p.Put("calendar/weekly", apptest.Event("weekly", "DTSTART;TZID=Romance Standard Time:20200106T090000", "DURATION:PT1H", "RRULE:FREQ=WEEKLY",
		"EXDATE:20270111T080000Z", "END:VEVENT", "BEGIN:VEVENT", "UID:weekly", "RECURRENCE-ID:20270118T080000Z", "DTSTART:20270120T080000Z"))
	p.Put("calendar/day", apptest.Event("day", "DTSTART;VALUE=DATE:20270107"))
	for span, want := range map[[2]string]string{
		{"20270104T083000Z", "20270105T130000Z"}: "weekly",
		{"20270105T135900Z", "20270106T230001Z"}: "once day",
		{"20270107T230000Z", "20270120T080000Z"}: "",
		{"20270120T080000Z", "20270120T080001Z"}: "weekly",
		{"20900703T070000Z", "20900703T073000Z"}: "weekly", // in summer time
		{"", "20200106T080000Z"}:                 "",
	} {
		apptest.Equal(t, fmt.Sprint(span), p.Between(span[0], span[1]), want)
	}
	expanded := p.Ask("REPORT", "calendar/weekly", "c:calendar-query",
		`<prop><c:calendar-data><c:expand start="20270101T000000Z" end="20270126T000000Z"/></c:calendar-data></prop>`).Responses[0].Calendar
	apptest.Equal(t, "expanded", []int{strings.Count(expanded, "RECURRENCE-ID"), strings.Count(expanded, "RRULE")}, []int{3, 0})

	p.Put("contacts/bob", card("Bob", "EMAIL:b@example.net", "item1.EMAIL;TYPE=work:Robert@example.org"))
	p.Put("contacts/eve", card("Eve"))
	for filter, want := range map[string]string{
		`<a:prop-filter name="email"><a:text-match match-type="starts-with">ROBERT</a:text-match></a:prop-filter>`: "bob",
		`<a:prop-filter name="EMAIL"><a:is-not-defined/></a:prop-filter>`:                                          "eve",
		`<a:prop-filter name="EMAIL"><a:param-filter name="TYPE"/></a:prop-filter><a:prop-filter name="TEL"/>`:     "bob",
		`<a:prop-filter name="FN"><a:text-match negate-condition="yes">bob</a:text-match></a:prop-filter>`:         "eve",
	} {
		apptest.Equal(t, filter, p.Ask("REPORT", "contacts/", "a:addressbook-query", "<a:filter>"+filter+"</a:filter>").Names(), want)
	}
}

func TestAPasswordOpensOnlyItsOwnInboxUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	p := apptest.Start(t).Init("ada").Phone()
	srv, human := p.Server, p.Agent.Human()
	p.Put("contacts/b.vcf", card("Bob"))
	other := p.Agent.NewInbox("other").Phone()
	for _, method := range []string{"GET", "PUT", "DELETE", "PROPFIND"} {
		apptest.Equal(t, method+" from another inbox", other.Fetch(method, p.Home+"contacts/b.vcf", card("Eve")).Status, 404)
	}
	apptest.Equal(t, "multiget", other.Ask("REPORT", "contacts/", "a:addressbook-multiget", "<href>"+p.Home+"contacts/b.vcf</href>").Names(), "b.vcf:404")
	forMail := apptest.Call[api.CreateAppPasswordResult](human, "create_app_password", p.Args("access", "mail_read"))
	for what, client := range map[string]apptest.Client{"nobody": srv.Client(""), "a key": human.Client, "a mail password": srv.LoggedIn(forMail)} {
		answer := client.Fetch("PROPFIND", p.Home, "")
		apptest.Contains(t, what, fmt.Sprint(answer.Status, answer.Header.Get("WWW-Authenticate")), "401Basic")
	}

	human.On(srv.Node()).Do("revoke_app_password", p.Args("app_password_id", p.Issued.AppPassword.ID, "confirm", true))
	p.Expect(401, "GET", "contacts/b.vcf", "")
	apptest.Equal(t, "with a new password", p.Agent.Phone().Get("contacts/b.vcf"), card("Bob"))
	human.Do("delete_inbox", other.Args("confirm", true))
	other.Expect(401, "PROPFIND", "", "")
	apptest.Equal(t, "with DAV off", p.On(srv.Node("DAV=off")).Fetch("GET", p.Home, "").Status, 404)
}
