package contactfile

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/facteur-mail/facteur/internal/platform/address"
)

const longestAddressCell = 1000 // bytes: an address and a name

// net/mail refuses a name with a bare comma or bracket, which people type.
var nameAndAddress = regexp.MustCompile(`(?s)^([^<>]*)<([^<>]*)>$`)

// add puts a row in the list, unless it is the header or a title.
func (l layout) add(list *List, r row) {
	if r.number == l.header.number || r.number < l.header.number && len(r.addressColumns()) == 0 {
		return
	}
	contact, reason := l.contact(r)
	if reason == "" {
		list.Contacts = append(list.Contacts, contact)
		return
	}
	list.Rejected = append(list.Rejected, Rejection{r.number, reason, cmp.Or(r.cell(l.address), cmp.Or(r.cells...))})
}

func (l layout) contact(r row) (Contact, Reason) {
	typed := r.cell(l.address)
	addr, name := readAddress(typed)
	switch {
	case r.number < l.header.number:
		return Contact{}, AboveHeader
	case r.hidden: // a filter left it out
		return Contact{}, HiddenRow
	case l.width > 0 && r.overflows(l.width): // a separator without quotes has shifted its cells
		return Contact{}, ExtraCells
	case typed == "":
		return Contact{}, MissingAddress
	case addr == "" && strings.Count(typed, "@") > 1 && strings.ContainsAny(typed, ",;/ \n"):
		return Contact{}, SeveralAddresses
	case addr == "":
		return Contact{}, InvalidAddress
	}
	if l.name >= 0 {
		name = cmp.Or(r.cell(l.name), name)
	} else {
		name = cmp.Or(trim(r.cell(l.first)+" "+r.cell(l.last)), name)
	}
	contact := Contact{Row: r.number, Email: addr, Name: withoutControls(name)}
	if l.labels >= 0 {
		contact.Labels = readLabels(r.cell(l.labels))
	}
	var readable bool
	if contact.Fields, readable = l.readFields(r); !readable {
		return Contact{}, InvalidFields
	}
	return contact, ""
}

func (l layout) readFields(r row) (fields map[string]string, readable bool) {
	fields = map[string]string{}
	for column, cell := range r.cells {
		if name := l.fields[column]; name != "" && cell != "" {
			fields[name] = cell
		}
	}
	if cell := r.cell(l.packed); cell != "" {
		var packed map[string]string
		if json.Unmarshal([]byte(cell), &packed) != nil {
			return nil, false
		}
		maps.Copy(fields, packed)
	}
	if len(fields) == 0 && !l.hasFields {
		return nil, true
	}
	return fields, true
}

// readLabels takes a JSON list, or labels between commas, semicolons or bars.
func readLabels(cell string) []string {
	var list []string
	if json.Unmarshal([]byte(cell), &list) == nil && list != nil {
		return list
	}
	list = []string{}
	for label := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(separators+"\n", r) }) {
		list = append(list, trim(label))
	}
	return slices.DeleteFunc(list, func(label string) bool { return label == "" })
}

// readAddress returns a cell's one address, if it has one, and the name written before it.
func readAddress(cell string) (addr, name string) {
	if !strings.Contains(cell, "@") || len(cell) > longestAddressCell {
		return "", ""
	}
	cell = strings.TrimRight(cell, ",; ")
	if strings.HasSuffix(cell, ">") {
		if parts := nameAndAddress.FindStringSubmatch(cell); parts != nil {
			name, cell = bare(parts[1]), parts[2]
		}
	}
	if cell = bare(cell); strings.Contains(name, "@") {
		if !strings.EqualFold(name, cell) {
			return "", ""
		}
		name = ""
	}
	if strings.HasPrefix(strings.ToLower(cell), "mailto:") {
		cell = cell[len("mailto:"):]
	}
	addr, _ = address.Parse(cell) // empty, if it is none
	return addr, name
}

func (r row) addressColumns() (columns []int) {
	for column, cell := range r.cells {
		if addr, _ := readAddress(cell); addr != "" {
			columns = append(columns, column)
		}
	}
	return columns
}

// bare takes off the quotes that mail programs put around a name or an address.
func bare(text string) string {
	if text = unquote(trim(text)); len(text) > 1 && text[0] == '\'' && text[len(text)-1] == '\'' {
		return text[1 : len(text)-1]
	}
	return text
}

// trim also takes off the invisible marks that come with text pasted from a page.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

// withoutControls keeps runs of spaces, so that an exported name comes back unchanged.
func withoutControls(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}
