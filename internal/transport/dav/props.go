package dav

import (
	"cmp"
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/facteur-mail/facteur/internal/mail/ical"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/calendar"
)

const maxProperty = 64 << 10 // bytes: room for a time zone with all its history

// settable lists the properties that a device may give a collection. Their local names differ.
var settable = []xml.Name{
	inDAV("displayname"), inCalDAV("calendar-description"), inCalDAV("calendar-timezone"), inCardDAV("addressbook-description"),
	{Space: nsApple, Local: "calendar-color"},
	{Space: nsApple, Local: "calendar-order"},
}

// property has its value in XML.
type property struct {
	name  xml.Name
	value string
}

// selection is the properties that a request asks for (RFC 4918 §9.1).
type selection struct {
	named     []*node // none: all
	namesOnly bool
}

func selectionOf(request *node) selection {
	return selection{request.child("prop").all(""), request.child("propname") != nil}
}

func (s selection) find(name xml.Name) *node {
	if i := slices.IndexFunc(s.named, func(n *node) bool { return n.Name == name }); i >= 0 {
		return s.named[i]
	}
	return nil
}

// of writes what is asked for of a resource's properties.
func (s selection) of(properties []property) string {
	var found, missing strings.Builder
	for _, p := range properties {
		if s.namesOnly {
			p.value = ""
		}
		if len(s.named) == 0 || s.find(p.name) != nil {
			found.WriteString(element(p.name, p.value))
		}
	}
	for _, n := range s.named {
		if !slices.ContainsFunc(properties, func(p property) bool { return p.name == n.Name }) {
			missing.WriteString(element(n.Name, ""))
		}
	}
	return propstat(found.String(), http.StatusOK) + propstat(missing.String(), http.StatusNotFound)
}

// propfind takes an infinite depth for a depth of 1.
func (x *exchange) propfind(ctx context.Context) error {
	request, err := x.readXML()
	if err != nil {
		return err
	}
	if request != nil && request.Name != inDAV("propfind") {
		return fault(http.StatusBadRequest, "the body is not a propfind")
	}
	asked, deep, answer := selectionOf(request), x.r.Header.Get("Depth") != "0", x.multistatus()
	switch {
	case x.name != "":
		o, err := x.Get(ctx, x.DB.Session, x.name)
		if err != nil || !o.Exists() {
			return cmp.Or(err, x.missing())
		}
		x.addObject(answer, asked, o)
	case x.Kind != "":
		if err = x.addCollection(ctx, answer, asked, x.Kind); err == nil && deep {
			err = x.addObjects(ctx, answer, asked, x.List(ctx, x.DB.Session))
		}
	default:
		if answer.add(x.home(), asked.of(x.homeProperties())); deep {
			err = errors.Join(x.addCollection(ctx, answer, asked, calendar.Events), x.addCollection(ctx, answer, asked, calendar.Cards))
		}
	}
	if err != nil {
		return err
	}
	return answer.end("")
}

func (x *exchange) homeProperties() []property {
	home, addresses := href(x.home()), href("mailto:"+x.Box.Address)
	for _, alias := range x.Box.Aliases {
		addresses += href("mailto:" + alias)
	}
	return []property{
		{inDAV("resourcetype"), "<d:collection/><d:principal/>"},
		{inDAV("displayname"), escape(x.Box.DisplayName)},
		{inDAV("current-user-principal"), home},
		{inDAV("principal-URL"), home},
		{inDAV("current-user-privilege-set"), privileges("read")},
		{inCalDAV("calendar-home-set"), home},
		{inCalDAV("calendar-user-address-set"), addresses},
		{inCardDAV("addressbook-home-set"), home},
	}
}

func privileges(names ...string) string {
	return "<d:privilege><d:" + strings.Join(names, "/></d:privilege><d:privilege><d:") + "/></d:privilege>"
}

func (x *exchange) addCollection(ctx context.Context, answer multistatus, asked selection, kind calendar.CollectionKind) error {
	state, err := calendar.Collection{Box: x.Box, Kind: kind}.State(ctx, x.DB.Session)
	if err != nil {
		return err
	}
	set := map[string]string{"displayname": text.Say(x.Box.Space.Language, "calendar.name."+string(kind), "address", x.Box.Address)}
	if err := json.Unmarshal(state.Properties, &set); err != nil {
		return err
	}
	d, reports := dialectOf(kind), ""
	for _, report := range []xml.Name{inDAV("sync-collection"), d.name(d.noun + "-query"), d.name(d.noun + "-multiget")} {
		reports += "<d:supported-report><d:report>" + element(report, "") + "</d:report></d:supported-report>"
	}
	token := syncToken(calendar.SyncMark{Objects: state.Changes, Deletions: state.Changes})
	properties := []property{
		{inDAV("resourcetype"), "<d:collection/>" + element(d.name(d.noun), "")},
		{inDAV("current-user-principal"), href(x.home())},
		{inDAV("owner"), href(x.home())},
		{inDAV("current-user-privilege-set"), privileges("read", "write", "write-properties", "write-content", "bind", "unbind")},
		{inDAV("supported-report-set"), reports},
		{inDAV("sync-token"), token},
		{xml.Name{Space: nsServer, Local: "getctag"}, token},
		{d.name("max-resource-size"), strconv.Itoa(calendar.MaxObjectSize)},
		supported(kind),
	}
	for _, name := range settable {
		if value := set[name.Local]; value != "" {
			properties = append(properties, property{name, escape(value)})
		}
	}
	answer.add(x.path(kind, ""), asked.of(properties))
	return nil
}

func supported(kind calendar.CollectionKind) property {
	if kind == calendar.Events {
		return property{inCalDAV("supported-calendar-component-set"), `<comp name="VEVENT"/><comp name="VTODO"/><comp name="VJOURNAL"/>`}
	}
	return property{
		inCardDAV("supported-address-data"),
		`<address-data-type content-type="text/vcard" version="3.0"/><address-data-type content-type="text/vcard" version="4.0"/>`,
	}
}

// asAsked adds their content to objects if the request wants it.
func (x *exchange) asAsked(ctx context.Context, asked selection, objects calendar.Objects) calendar.Objects {
	if d := dialectOf(x.Kind); asked.find(d.name(d.data)) == nil {
		return objects
	}
	return x.WithContent(ctx, x.DB.Session, objects)
}

func (x *exchange) addObjects(ctx context.Context, answer multistatus, asked selection, objects calendar.Objects) error {
	for o, err := range x.asAsked(ctx, asked, objects) {
		if err != nil {
			return err
		}
		x.addObject(answer, asked, o)
	}
	return nil
}

func (x *exchange) addObject(answer multistatus, asked selection, o calendar.Object) {
	if !o.Exists() {
		answer.add(x.path(x.Kind, o.Name), status(http.StatusNotFound))
		return
	}
	d := dialectOf(x.Kind)
	properties := []property{
		{inDAV("resourcetype"), ""},
		{inDAV("getetag"), etag(o)},
		{inDAV("getcontenttype"), d.mediaType},
		{inDAV("getcontentlength"), strconv.Itoa(o.Size)},
		{inDAV("getlastmodified"), o.ModifiedAt.UTC().Format(http.TimeFormat)},
	}
	if data := asked.find(d.name(d.data)); data != nil {
		properties = append(properties, property{data.Name, escape(ical.UTF8(x.expanded(o, data.child("expand"))))})
	}
	answer.add(x.path(x.Kind, o.Name), asked.of(properties))
}

// expanded returns an event's occurrences if they are asked for and not too many, and else the object as it is stored.
func (x *exchange) expanded(o calendar.Object, expand *node) []byte {
	if span, err := spanOf(expand); expand != nil && err == nil {
		if c, err := ical.Read(o.Content, x.Box.Space.Zone()); err == nil {
			if occurrences := c.Expanded(span.from, span.to, calendar.MaxObjectSize); occurrences != nil {
				return occurrences
			}
		}
	}
	return o.Content
}

// proppatch sets all the properties or none (RFC 4918 §9.2).
func (x *exchange) proppatch(ctx context.Context) error {
	request, err := x.readXML()
	if err != nil || request == nil || request.Name != inDAV("propertyupdate") {
		return cmp.Or(err, fault(http.StatusBadRequest, "the body is not a propertyupdate"))
	}
	var taken, refused strings.Builder
	changed := map[string]string{}
	for _, instruction := range request.all("") {
		for _, p := range instruction.child("prop").all("") {
			if x.Kind == "" || x.name != "" || !slices.Contains(settable, p.Name) || len(p.content) > maxProperty {
				refused.WriteString(element(p.Name, ""))
				continue
			}
			taken.WriteString(element(p.Name, ""))
			changed[p.Name.Local] = p.text() // a removal has none
		}
	}
	outcome := http.StatusFailedDependency
	if refused.Len() == 0 && len(changed) > 0 {
		if err := x.write(ctx, func(tx *store.Tx) error { return x.SetProperties(ctx, tx, changed) }); err != nil {
			return err
		}
		outcome = http.StatusOK
	}
	answer := x.multistatus()
	answer.add(x.r.URL.EscapedPath(), propstat(taken.String(), outcome)+propstat(refused.String(), http.StatusForbidden))
	return answer.end("")
}
