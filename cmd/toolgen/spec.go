package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

const mediaType = "application/json"

// A spec is openapi.yaml, read and checked.
type spec struct {
	*openapi3.T
	source []byte
	tree   object // the same document, in its author's order

	Refusals    map[string]*refusal
	Common      []string // the codes that any tool can return
	Permissions []string
	Tools       []*tool
}

// A refusal is an entry of x-refusal-codes.
type refusal struct {
	Code        string `json:"-"`
	Status      int    `json:"status"`
	AltStatus   int    `json:"alt_status"`
	Description string `json:"description"`
	Remedy      string `json:"remedy"`
}

// Statuses returns the one or two HTTP statuses of the refusal.
func (r *refusal) Statuses() []int {
	if r.AltStatus == 0 {
		return []int{r.Status}
	}
	return []int{r.Status, r.AltStatus}
}

// load reports the faults of all tools at once.
func load(source []byte) (*spec, error) {
	tree, err := parseYAML(source)
	if err != nil {
		return nil, err
	}
	doc, err := openapi3.NewLoader().LoadFromData([]byte(compact(tree)))
	if err != nil {
		return nil, err
	}
	// Examples are left to checkExamples, which uses the server's validator and names the tool.
	if err := doc.Validate(context.Background(), openapi3.DisableExamplesValidation()); err != nil {
		return nil, err
	}
	s := &spec{T: doc, source: source, tree: tree}
	s.Permissions = texts(tree.at("components", "schemas", "Permission").list("enum"))
	if err := s.readRefusals(); err != nil {
		return nil, err
	}
	faults := s.checkRefusals()
	for _, path := range tree.at("paths").keys() {
		t, err := s.readTool(path)
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", path, err))
			continue
		}
		s.Tools = append(s.Tools, t)
		faults = append(faults, s.checkTool(t)...)
	}
	return s, errors.Join(append(faults, s.checkExamples()...)...)
}

func (s *spec) readRefusals() error {
	var extensions struct {
		Refusals map[string]*refusal `json:"x-refusal-codes"`
		Common   []string            `json:"x-common-refusals"`
	}
	if err := json.Unmarshal([]byte(compact(s.Extensions)), &extensions); err != nil {
		return err
	}
	s.Refusals, s.Common = extensions.Refusals, extensions.Common
	for code, r := range s.Refusals {
		if r == nil {
			r = new(refusal) // checkRefusals says what it lacks
			s.Refusals[code] = r
		}
		r.Code = code
	}
	return nil
}

var toolMethod = regexp.MustCompile(`(?m)^func \(.+?\) (\w+)\([^)]*api\.\w+RequestObject`)

// findSources sets the Source of each tool whose method is written.
func (s *spec) findSources(root fs.FS) error {
	files, _ := fs.Glob(root, "internal/service/*/*.go") // the pattern is valid
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") }) {
		code, err := fs.ReadFile(root, file)
		if err != nil {
			return err
		}
		for _, method := range toolMethod.FindAllStringSubmatch(string(code), -1) {
			if i := slices.IndexFunc(s.Tools, func(t *tool) bool { return strings.EqualFold(goName(t.Name), method[1]) }); i >= 0 {
				s.Tools[i].Source = file
			}
		}
	}
	return nil
}

// Codes returns every refusal code, sorted.
func (s *spec) Codes() []string { return slices.Sorted(maps.Keys(s.Refusals)) }

// SchemaNames returns the names of the shared schemas, in the spec's order.
func (s *spec) SchemaNames() []string { return s.tree.at("components", "schemas").keys() }

// Lookup returns the entries of those codes that exist.
func (s *spec) Lookup(codes []string) []*refusal {
	var found []*refusal
	for _, code := range codes {
		if r, ok := s.Refusals[code]; ok {
			found = append(found, r)
		}
	}
	return found
}

// Tagged returns the tools of one tag.
func (s *spec) Tagged(tag string) []*tool {
	return slices.DeleteFunc(slices.Clone(s.Tools), func(t *tool) bool { return t.Tag != tag })
}

func texts(values []any) []string {
	var list []string
	for _, value := range values {
		list = append(list, fmt.Sprint(value))
	}
	return list
}
