package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// A choice is one value of x-space or x-effect, with all that follows from it.
type choice struct {
	Value, Const, Wording string
	Implies               []string // refusal codes
}

var (
	spaces = []choice{
		{"any", "AnySpace", "verified or not", nil},
		{"unverified", "UnverifiedSpace", "not yet verified", []string{"already_verified"}},
		{"verified", "VerifiedSpace", "verified", []string{"space_unverified"}},
	}
	effects = []choice{
		{"read", "Reads", "reads", nil},
		{"write", "Writes", "writes", nil},
		{"irreversible", "Irreversible", "writes, irreversibly: `confirm` must be `true`", nil},
	}
)

func choose(key, value string, choices []choice) (choice, error) {
	var values []string
	for _, c := range choices {
		if c.Value == value {
			return c, nil
		}
		values = append(values, c.Value)
	}
	return choice{}, fmt.Errorf("unknown %s %q: use one of %s", key, value, strings.Join(values, ", "))
}

// A tool is one operation of the spec.
type tool struct {
	extensions
	path      string
	operation *openapi3.Operation

	Name, Title, Description, Tag string
	Source                        string // the file that implements it, if any does yet
	Space, Effect                 choice
	Specific, Refusals            []string // its own and implied codes; those and the common ones
	Request, Result               body
}

type extensions struct {
	Permissions []string `json:"x-permissions"`
	OwnRefusals []string `json:"x-refusals"`
	Toolsets    []string `json:"x-toolsets"`
	Callers     []string `json:"x-callers"`
	View        bool     `json:"x-view"`
}

// A body is a tool's request or its result.
type body struct {
	Ref     string
	Schema  object // self-contained
	Example any
}

// TypeName returns the name of the body's schema, which is that of its type in both SDKs.
func (b body) TypeName() string { return strings.TrimPrefix(b.Ref, schemaPrefix) }

// Requires reports whether any field is required.
func (b body) Requires() bool { return len(b.Schema.list("required")) > 0 }

func (s *spec) readTool(path string) (*tool, error) {
	item := s.Paths.Value(path)
	if item == nil || item.Post == nil || len(item.Operations()) != 1 {
		return nil, errors.New("give it a post operation, and no other")
	}
	op, node := item.Post, s.tree.at("paths", path, "post")
	if len(op.Tags) != 1 || s.Tags.Get(op.Tags[0]) == nil {
		return nil, errors.New("give it exactly one tag, from the top-level tags")
	}
	t := &tool{path: path, operation: op, Name: op.OperationID, Title: op.Summary, Tag: op.Tags[0]}
	t.Description = strings.TrimSpace(op.Description)

	var faults [5]error
	faults[0] = json.Unmarshal([]byte(compact(op.Extensions)), &t.extensions)
	t.Space, faults[1] = choose("x-space", node.text("x-space"), spaces)
	t.Effect, faults[2] = choose("x-effect", node.text("x-effect"), effects)
	t.Request, faults[3] = readBody("request", node.at("requestBody"), inliner{root: s.tree, input: true})
	t.Result, faults[4] = readBody("result", node.at("responses", "200"), inliner{root: s.tree})
	t.Specific = slices.Concat(t.Space.Implies, t.OwnRefusals)
	t.Refusals = slices.Concat(s.Common, t.Specific)
	return t, errors.Join(faults[:]...)
}

func readBody(role string, holder object, in inliner) (body, error) {
	media := holder.at("content", mediaType)
	b := body{Ref: media.at("schema").text("$ref"), Example: media.get("example")}
	if !strings.HasPrefix(b.Ref, schemaPrefix) {
		return b, fmt.Errorf("make the %s's %s schema a $ref to components/schemas", role, mediaType)
	}
	var err error
	if b.Schema, err = in.inline(media.at("schema")); err != nil {
		return b, fmt.Errorf("%s: %w", role, err)
	}
	if b.Schema.text("type") != "object" {
		return b, fmt.Errorf("give the %s `type: object`", role)
	}
	return b, nil
}

// A field is a property of an object schema.
type field struct {
	Name     string
	Required bool
	schema   object
}

// Fields returns the top-level properties, in the spec's order.
func (b body) Fields() []field { return fieldsOf(b.Schema) }

func fieldsOf(schema object) []field {
	var fields []field
	for _, name := range schema.at("properties").keys() {
		required := slices.Contains(texts(schema.list("required")), name)
		fields = append(fields, field{name, required, schema.at("properties", name)})
	}
	return fields
}

func (f field) Type() string     { return f.schema.text("type") }
func (f field) ItemType() string { return f.schema.at("items").text("type") }

func (f field) Description() string {
	if own := f.schema.text("description"); own != "" {
		return strings.TrimSpace(own)
	}
	return strings.TrimSpace(withoutNull(f.schema).text("description"))
}

// Enum returns the values that the field, or each of its items, may take.
func (f field) Enum() []string {
	schema := withoutNull(f.schema)
	return texts(slices.Concat(schema.list("enum"), schema.at("items").list("enum")))
}

// Default returns JSON, or nothing.
func (f field) Default() string {
	if value := f.schema.get("default"); value != nil {
		return compact(value)
	}
	return ""
}

// GoName turns a row's name into part of an identifier: steps[].inbox_id becomes StepsInboxID.
func (f field) GoName() string {
	return goName(strings.NewReplacer("[]", "", ".", "_", "_id", "_ID", "html", "HTML", "url", "URL").Replace(f.Name))
}

// Key returns a row's name without those of its parents.
func (f field) Key() string { return f.Name[strings.LastIndex(f.Name, ".")+1:] }

// Flag returns the field's name on the command line, where --dry-run already means "print the request".
func (f field) Flag() string {
	if f.Name == "dry_run" {
		return "simulate"
	}
	return strings.ReplaceAll(f.Name, "_", "-")
}
