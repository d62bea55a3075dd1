package app_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

// awkward are texts that parsers, templates, queries and headers tend to trip on.
var awkward = []string{
	"", " ", "\t", "\x00", "a\r\nBcc: eve@outside.test", "\u2028", "\u202e", "\ufeff", "é", "😀", "%", "_", `\`, `"`, "'", "%s%n", "{{", "{{.}}",
	"{{unsubscribe_url}}", "<b>", "=?utf-8?q?a=0D=0Ab?=", "@", "a@", "@outside.test", "a@b", `"a b"@outside.test`, "a@[127.0.0.1]", "é@é.test",
	"Bob <bob@outside.test>", "a..b", "a.", "-", "..", "Local", "UTC", "../UTC", "0000-01-01", "9999-12-31", "2027-02-30",
	"0000-01-01T00:00:00Z", "9999-12-31T23:59:59-23:59", "2027-03-28T02:30:00", "closed", "18-9", "6-22,6-22", "AAAA", "e30", "bnVsbA", "LTE",
	strings.Repeat("é", 300), strings.Repeat("a", 5000),
}

var awkwardNumbers = []json.Number{"0", "1", "-1", "-0", "2.0", "1.5", "1e2", "1e400", "1e-400", "2147483648", "9223372036854775808", "100000000"}

func anyText() *rapid.Generator[string] {
	return rapid.OneOf(rapid.SampledFrom(awkward), rapid.String())
}

func anyValue(depth int) *rapid.Generator[any] {
	values := []*rapid.Generator[any]{rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.SampledFrom(awkwardNumbers).AsAny(), anyText().AsAny()}
	if depth > 0 {
		inner := anyValue(depth - 1)
		values = append(values, rapid.SliceOfN(inner, 0, 3).AsAny(), rapid.MapOfN(anyText(), inner, 0, 3).AsAny())
	}
	return rapid.OneOf(values...)
}

// shape is the part of a parameter's schema that values are drawn from.
type shape struct {
	Type, Pattern    string
	Enum             []any
	Minimum, Maximum int
	Items            *shape
}

func (s shape) values() *rapid.Generator[any] {
	switch {
	case s.Enum != nil:
		return rapid.SampledFrom(s.Enum)
	case s.Pattern != "":
		return rapid.StringMatching(s.Pattern).AsAny()
	case s.Type == "string":
		return anyText().AsAny()
	case s.Type == "integer":
		return rapid.OneOf(rapid.IntRange(s.Minimum, max(s.Minimum, s.Maximum)).AsAny(), rapid.SampledFrom(awkwardNumbers).AsAny())
	case s.Type == "boolean":
		return rapid.Bool().AsAny()
	case s.Type == "array":
		return rapid.SliceOfN(s.Items.values(), 0, 4).AsAny()
	}
	return rapid.MapOfN(anyText(), anyValue(2), 0, 3).AsAny()
}

// samples returns values of the right shape and of any, and for free text every awkward one.
func (s shape) samples(seed *int) (values []any) {
	const draws = 8
	for range draws {
		*seed++
		values = append(values, s.values().Example(*seed), anyValue(2).Example(*seed))
	}
	if s.Type == "string" && s.Pattern == "" && s.Enum == nil {
		for _, value := range awkward {
			values = append(values, value)
		}
	}
	return values
}

// Each call changes one parameter of a call that works, so that the value gets as far as it can.
func TestNoArgumentMakesAToolFail(t *testing.T) {
	t.Parallel()
	srv, seed := apptest.Start(t, "PACING=off"), 0
	for _, tool := range tools.All {
		t.Run(tool.Name, func(t *testing.T) {
			var schema struct{ Properties map[string]shape }
			f := newFixture(within(t, srv), tool.Name, tool.Space)
			f.Server.Must(json.Unmarshal(tool.InputSchema, &schema))
			if prepare := sweepCases[tool.Name]; prepare != nil {
				prepare(f)
			}
			for _, param := range tool.Params {
				property := schema.Properties[param.Name]
				if strings.HasSuffix(param.Name, "_seconds") { // a wait really waits
					property.Maximum = property.Minimum
				}
				for _, value := range property.samples(&seed) {
					args := apptest.With(f.call(tool), param.Name, value)
					if tool.Name == "workspace_events" { // which has no other way not to wait
						args["close"] = true
					}
					if answer := f.Try(tool.Name, args); answer.Code == tools.Internal {
						t.Errorf("%s = %#v: the server failed", param.Name, value)
					}
				}
			}
		})
	}
	srv.Settle() // what was accepted must also be able to leave
}
