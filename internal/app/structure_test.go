package app_test

import (
	"go/build"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/text"
)

func TestAServiceImportsOnlyTheServicesAfterIt(t *testing.T) {
	t.Parallel()
	folders, err := os.ReadDir("../service")
	page, pageErr := os.ReadFile("../../docs/architecture.md")
	_, table, _ := strings.Cut(string(page), "\n## Services\n")
	table, _, _ = strings.Cut(table, "\n## ")
	var serviceOrder []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\|").FindAllStringSubmatch(table, -1) {
		serviceOrder = append(serviceOrder, row[1])
	}
	if err != nil || len(serviceOrder) != len(folders) {
		t.Fatalf("%d services in the map, and %d folders (%v, %v)", len(serviceOrder), len(folders), pageErr, err)
	}
	for _, folder := range folders {
		rank := slices.Index(serviceOrder, folder.Name())
		pkg, err := build.ImportDir("../service/"+folder.Name(), 0)
		if rank < 0 || err != nil {
			t.Fatalf("%s: no place in the order, or %v", folder.Name(), err)
		}
		for _, path := range pkg.Imports {
			if _, other, isService := strings.Cut(path, "/internal/service/"); isService && slices.Index(serviceOrder, other) <= rank {
				t.Errorf("%s imports %s, which is not below it", folder.Name(), other)
			}
		}
	}
}

func TestEverythingIsWordedInBothLanguages(t *testing.T) {
	t.Parallel()
	var shared, frenchOnly []string
	for _, tool := range tools.All {
		shared = append(shared, "tool."+tool.Name+".result")
		frenchOnly = append(frenchOnly, "tool."+tool.Name+".title", "tool."+tool.Name+".description")
	}
	for _, code := range tools.Codes {
		if code != tools.InvalidArgument { // which has a wording for each problem, and no other
			shared = append(shared, "refusal."+string(code)+".message", "refusal."+string(code)+".hint")
		}
	}
	for _, kind := range constants(t, "../service/journal/kinds.go", "Kind") {
		shared = append(shared, "event."+kind)
	}
	for _, rule := range constants(t, "../../gen/api/api.gen.go", "Rule") {
		shared = append(shared, "rule."+rule)
	}
	english, french := text.Keys(text.English), text.Keys(text.French)
	apptest.Equal(t, "not worded in English", lacking(english, shared), nil)
	apptest.Equal(t, "not worded in French", lacking(french, slices.Concat(english, frenchOnly)), nil)
	apptest.Equal(t, "worded only in French", lacking(slices.Concat(english, frenchOnly), french), nil)
}

func lacking(have, want []string) (missing []string) {
	for _, key := range want {
		if !slices.Contains(have, key) {
			missing = append(missing, key)
		}
	}
	return missing
}

// constants returns the values of a file's string constants of one type.
func constants(t *testing.T, file, typeName string) (values []string) {
	t.Helper()
	source, err := os.ReadFile(file)
	for _, match := range regexp.MustCompile(`(?m)^\t\w+ +`+typeName+` = "(.+?)"`).FindAllSubmatch(source, -1) {
		values = append(values, string(match[1]))
	}
	if len(values) == 0 {
		t.Fatalf("no %s in %s (%v)", typeName, file, err)
	}
	return values
}

// Each of these makes some model's API reject the whole list of tools.
func TestInputSchemasAreFlat(t *testing.T) {
	t.Parallel()
	type schema = map[string]any
	var check func(path string, s schema)
	check = func(path string, s schema) {
		if _, oneType := s["type"].(string); !oneType {
			t.Errorf("%s has no single type", path)
		}
		for _, keyword := range []string{"$ref", "$defs", "oneOf", "anyOf", "allOf"} {
			if s[keyword] != nil {
				t.Errorf("%s has %s", path, keyword)
			}
		}
		if s["type"] == "array" {
			items, _ := s["items"].(schema)
			check(path+"[]", items)
		}
		properties, _ := s["properties"].(schema)
		for name, property := range properties {
			check(path+"."+name, property.(schema))
		}
	}
	for _, tool := range tools.All {
		input, output := apptest.Decode[schema](t, apptest.Answer{Body: tool.InputSchema}), apptest.Decode[schema](t, apptest.Answer{Body: tool.OutputSchema})
		check(tool.Name, input)
		apptest.Equal(t, tool.Name+": types of input and output, and other arguments",
			[]any{input["type"], output["type"], input["additionalProperties"]}, []any{"object", "object", false})
	}
}

// A model pays for every definition on every turn.
func TestTheCoreToolsetIsSmall(t *testing.T) {
	t.Parallel()
	const maxTools, maxBytes = 14, 11_000
	var count, english, french int
	for _, tool := range tools.All {
		if slices.Contains(tool.Toolsets, "core") {
			count++
			english += len(tool.Name) + len(tool.InputSchema) + len(tool.Description)
			french += len(tool.Name) + len(tool.InputSchema) + len(text.Say(text.French, "tool."+tool.Name+".description"))
		}
	}
	if count == 0 || count > maxTools || max(english, french) > maxBytes {
		t.Errorf("core has %d tools, in %d bytes of English or %d of French; the limits are %d and %d", count, english, french, maxTools, maxBytes)
	}
}
