package httpapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
)

// arguments checks the arguments of one tool. The strict server alone would accept unknown and missing ones.
type arguments struct {
	tool    *tools.Tool
	names   []string
	schemas map[string]*jsonschema.Schema
}

// compileArguments is shared by all the servers of a process, since the spec never changes.
var compileArguments = sync.OnceValues(func() (map[string]arguments, error) {
	spec, err := jsonschema.UnmarshalJSON(bytes.NewReader(tools.SpecJSON))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	for name, valid := range formats {
		compiler.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(value any) error {
			if s, isString := value.(string); isString && !valid(s) {
				return errors.New(name)
			}
			return nil
		}})
	}
	const resource = "urn:facteur:spec"
	if err := compiler.AddResource(resource, spec); err != nil {
		return nil, err
	}
	compiled := map[string]arguments{}
	for _, tool := range tools.All {
		schema, err := compiler.Compile(resource + tool.Request)
		if err != nil {
			return nil, err
		}
		args := arguments{tool: tool, schemas: schema.Properties}
		for _, param := range tool.Params {
			args.names = append(args.names, param.Name)
		}
		compiled[tool.Name] = args
	}
	return compiled, nil
})

// formats are the spec's own. The catalogues word each one's failure under its name.
var formats = map[string]func(string) bool{
	"address":   isAddress,
	"recipient": isAddress, // which keeps its case
	"day":       func(s string) bool { _, err := time.Parse(time.DateOnly, s); return err == nil },
	"line": func(s string) bool {
		return !strings.ContainsFunc(s, func(r rune) bool { return r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) })
	},
}

func isAddress(s string) bool {
	_, err := address.Parse(s)
	return err == nil
}

func (a arguments) accepts(name string) bool { return a.schemas[name] != nil }

// check refuses unknown arguments, then missing ones, then bad values, then a missing confirmation.
// It drops nulls and adds defaults.
func (a arguments) check(values map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !a.accepts(name) {
			return refusal.Invalid(excerpt(name), "unknown", "accepted", a.names)
		}
		if values[name] == nil {
			delete(values, name)
		}
	}
	for _, param := range a.tool.Params {
		if param.Required && values[param.Name] == nil {
			return refusal.Invalid(param.Name, "missing", "accepted", a.names)
		}
	}
	for _, param := range a.tool.Params {
		if value, given := values[param.Name]; given {
			checked, err := a.checkValue(param, value)
			if err != nil {
				return err
			}
			values[param.Name] = checked
		} else if param.Default != nil {
			values[param.Name] = param.Default
		}
	}
	if a.tool.Effect == tools.Irreversible && values["confirm"] != true {
		return refusal.Invalid("confirm", "confirm")
	}
	return nil
}

// checkValue returns a valid value in the form that the strict server reads.
func (a arguments) checkValue(param tools.Param, value any) (any, error) {
	if holdsNUL(value) {
		return nil, refusal.Invalid(param.Name, "nul")
	}
	// JSON Schema takes 20.0 for an integer, and some models write every number so. Going through a float also
	// spares the validator the million digits of 1e999999.
	if number, isNumber := value.(json.Number); isNumber && param.Type == "integer" {
		var err error
		if value, err = number.Float64(); err != nil {
			return nil, refusal.Invalid(param.Name, "value")
		}
	}
	if failure, failed := errors.AsType[*jsonschema.ValidationError](a.schemas[param.Name].Validate(value)); failed {
		return nil, explain(param.Name, failure)
	}
	return value, nil
}

// holdsNUL finds the one character that PostgreSQL cannot keep in a text.
func holdsNUL(value any) bool {
	switch value := value.(type) {
	case string:
		return strings.ContainsRune(value, 0)
	case []any:
		return slices.ContainsFunc(value, holdsNUL)
	case map[string]any:
		for key, item := range value {
			if holdsNUL(key) || holdsNUL(item) {
				return true
			}
		}
	}
	return false
}
