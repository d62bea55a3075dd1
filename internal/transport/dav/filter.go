package dav

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/internal/mail/ical"
	"github.com/facteur-mail/facteur/internal/service/calendar"
)

type span struct{ from, to time.Time }

// spanOf reads a time-range or an expand, either end of which may be open.
func spanOf(n *node) (span, error) {
	read := func(attr string, open time.Time) (time.Time, error) {
		if value := n.attr(attr); value != "" {
			return time.Parse(ical.UTCLayout, value)
		}
		return open, nil
	}
	from, fromErr := read("start", ical.Beginning)
	to, toErr := read("end", ical.Forever)
	return span{from, to}, errors.Join(fromErr, toErr)
}

// filter is a query's filter, or one of its comp-, prop- and param-filters (RFC 4791 §9.7, RFC 6352 §10.5).
type filter struct {
	name                 string
	absent               bool // it asks that there be nothing of that name
	anyOf                bool // one of its tests is enough
	span                 *span
	texts                []textMatch
	comps, props, params []filter
}

type textMatch struct {
	text, how     string
	exact, negate bool
}

func filterOf(n *node) (filter, error) {
	f := filter{name: strings.ToUpper(n.attr("name")), absent: n.child("is-not-defined") != nil}
	f.anyOf = n != nil && n.Name.Space == nsCardDAV && n.attr("test") != "allof"
	var errs []error
	for _, child := range n.all("") {
		inner, err := filterOf(child)
		switch errs = append(errs, err); child.Name.Local {
		case "comp-filter":
			f.comps = append(f.comps, inner)
		case "prop-filter":
			f.props = append(f.props, inner)
		case "param-filter":
			f.params = append(f.params, inner)
		case "time-range":
			s, err := spanOf(child)
			f.span, errs = &s, append(errs, err)
		case "text-match":
			m := textMatch{child.text(), child.attr("match-type"), child.attr("collation") == "i;octet", child.attr("negate-condition") == "yes"}
			if !m.exact {
				m.text = strings.ToLower(m.text)
			}
			f.texts = append(f.texts, m)
		}
	}
	return f, errors.Join(errs...)
}

// eventSpan returns the span that a match must have an event in, or nil.
func (f filter) eventSpan() *span {
	for _, calendar := range f.comps {
		for _, inner := range calendar.comps {
			if inner.name == "VEVENT" && inner.span != nil && !inner.absent && !calendar.absent {
				return inner.span
			}
		}
	}
	return nil
}

func (f filter) admits(collection calendar.Collection, o calendar.Object) bool {
	if collection.Kind == calendar.Cards {
		card, err := ical.Parse(o.Content)
		return err == nil && f.passes(matcher{}.props(f, card))
	}
	c, err := ical.Read(o.Content, collection.Box.Space.Zone())
	return err == nil && matcher{c}.component(f, &ical.Component{Children: []*ical.Component{c.Component}})
}

func (f filter) passes(tests []bool) bool {
	if f.anyOf && len(tests) > 0 {
		return slices.Contains(tests, true)
	}
	return !slices.Contains(tests, false)
}

// matcher applies filters to one object. Its calendar is nil for a card.
type matcher struct{ calendar *ical.Calendar }

// component tests what a filter asks of a component's properties and children.
func (m matcher) component(f filter, c *ical.Component) bool {
	tests := m.props(f, c)
	for _, inner := range f.comps {
		named := slices.DeleteFunc(slices.Clone(c.Children), func(child *ical.Component) bool { return child.Name != inner.name })
		if inner.absent {
			tests = append(tests, len(named) == 0)
		} else {
			tests = append(tests, m.any(inner, named))
		}
	}
	return f.passes(tests)
}

// any reports whether one of some components passes. In doubt a time range lets one through, since a device can drop what
// it did not want: that is so for all but events, and for a series too dense to expand.
func (m matcher) any(f filter, named []*ical.Component) bool {
	passing := map[*ical.Component]bool{}
	for _, c := range named {
		if m.component(f, c) {
			passing[c] = true
		}
	}
	if len(passing) == 0 || f.span == nil || f.name != "VEVENT" {
		return len(passing) > 0
	}
	for o := range m.calendar.Occurrences(f.span.from, f.span.to) {
		if passing[o.Event] {
			return true
		}
	}
	return m.calendar.Incomplete()
}

func (m matcher) props(f filter, c *ical.Component) []bool {
	tests := make([]bool, len(f.props))
	for i, inner := range f.props {
		named := slices.Collect(c.All(inner.name))
		if tests[i] = len(named) == 0; !inner.absent {
			tests[i] = slices.ContainsFunc(named, func(p *ical.Prop) bool { return m.prop(inner, *p) })
		}
	}
	return tests
}

func (m matcher) prop(f filter, p ical.Prop) bool {
	tests := f.testText(p.Text())
	if f.span != nil && m.calendar != nil {
		at, ok := m.calendar.Instant(p)
		tests = append(tests, ok && !at.Before(f.span.from) && at.Before(f.span.to))
	}
	for _, inner := range f.params {
		value, present := p.Lookup(inner.name)
		tests = append(tests, present != inner.absent && inner.passes(inner.testText(value)))
	}
	return f.passes(tests)
}

func (f filter) testText(value string) []bool {
	tests := make([]bool, len(f.texts))
	for i, m := range f.texts {
		tests[i] = m.finds(value) != m.negate
	}
	return tests
}

func (m textMatch) finds(value string) bool {
	if !m.exact {
		value = strings.ToLower(value)
	}
	switch m.how {
	case "equals":
		return value == m.text
	case "starts-with":
		return strings.HasPrefix(value, m.text)
	case "ends-with":
		return strings.HasSuffix(value, m.text)
	default:
		return strings.Contains(value, m.text)
	}
}
