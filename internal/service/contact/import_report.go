package contact

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/mail/contactfile"
	"github.com/facteur-mail/facteur/internal/mail/plaintext"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/text"
)

// What the schema ImportedContact allows, in characters and in items.
const (
	longestName  = 160
	longestValue = 2000
	longestLabel = 80
	mostFields   = 50
	mostLabels   = 20
)

const (
	longestQuote = 100 // bytes of a rejected row that a report shows
	listedFields = 100
)

// The reasons that a file alone does not give.
const (
	duplicate     contactfile.Reason = "duplicate"
	longName      contactfile.Reason = "name_too_long"
	longField     contactfile.Reason = "field_too_long"
	manyFields    contactfile.Reason = "too_many_fields"
	invalidLabels contactfile.Reason = "invalid_labels"
)

// ImportReport says what became of a file, and how it was read.
type ImportReport struct {
	AudienceID    id.Audience   `json:"audience_id"`
	Imported      int           `json:"imported"`
	Sheet         *string       `json:"sheet"`
	AddressColumn string        `json:"address_column"`
	Fields        []string      `json:"fields"`
	Rejected      []RejectedRow `json:"rejected"`
}

// RejectedRow is a row that was not taken.
type RejectedRow struct {
	Row     int                `json:"row"`
	Value   string             `json:"value"`
	Reason  contactfile.Reason `json:"reason"`
	Message string             `json:"message"`
}

// review returns the rows that an audience can hold. As in import_contacts, of rows with one address the last counts.
func review(list contactfile.List, language text.Language) ([]api.ImportedContact, ImportReport) {
	rows := make([]api.ImportedContact, 0, len(list.Contacts))
	rejected, seen, fields := list.Rejected, make(map[string]bool, len(list.Contacts)), map[string]bool{}
	for _, c := range slices.Backward(list.Contacts) {
		reason := check(c)
		if seen[c.Email] {
			reason = duplicate
		}
		if reason != "" {
			rejected = append(rejected, contactfile.Rejection{Row: c.Row, Reason: reason, Value: c.Email})
			continue
		}
		rows, seen[c.Email] = append(rows, imported(c)), true
		for name := range c.Fields {
			fields[name] = true
		}
	}
	names := opt.List(slices.Sorted(maps.Keys(fields)))
	return rows, ImportReport{
		Sheet: opt.NonZero(list.Sheet), AddressColumn: list.AddressColumn,
		Fields: names[:min(len(names), listedFields)], Rejected: worded(rejected, language),
	}
}

func check(c contactfile.Contact) contactfile.Reason {
	badLabel := func(label string) bool {
		return utf8.RuneCountInString(label) > longestLabel || strings.ContainsFunc(label, unicode.IsControl)
	}
	switch {
	case utf8.RuneCountInString(c.Name) > longestName:
		return longName
	case len(c.Labels) > mostLabels || slices.ContainsFunc(c.Labels, badLabel):
		return invalidLabels
	case len(c.Fields) > mostFields:
		return manyFields
	}
	for name, value := range c.Fields {
		if utf8.RuneCountInString(value) > longestValue {
			return longField
		}
		if !ValidFieldName(name) || strings.ContainsRune(value, 0) {
			return contactfile.InvalidFields
		}
	}
	return ""
}

// imported leaves out what the file does not give, which a member then keeps.
func imported(c contactfile.Contact) api.ImportedContact {
	row := api.ImportedContact{Email: address.Arg(c.Email), Name: opt.NonZero(c.Name)}
	if c.Labels != nil {
		row.Labels = new(opt.List(opt.Distinct(c.Labels)))
	}
	if c.Fields != nil {
		row.Fields = new(api.Fields(c.Fields))
	}
	return row
}

func worded(rejections []contactfile.Rejection, language text.Language) []RejectedRow {
	slices.SortFunc(rejections, func(a, b contactfile.Rejection) int { return cmp.Compare(a.Row, b.Row) })
	rejected, messages := make([]RejectedRow, len(rejections)), map[contactfile.Reason]string{}
	for i, r := range rejections {
		if messages[r.Reason] == "" {
			messages[r.Reason] = text.Say(language, "import.reason."+string(r.Reason))
		}
		rejected[i] = RejectedRow{r.Row, plaintext.Cut(r.Value, longestQuote), r.Reason, messages[r.Reason]}
	}
	return rejected
}
