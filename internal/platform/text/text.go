// Package text words everything that Facteur says to people and models, in French and in English.
// Each language's catalogue is a folder of YAML files, one per subject, whose values are Go templates.
package text

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"text/template"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/language"

	"github.com/facteur-mail/facteur/gen/api"
)

// Language is one that has a catalogue.
type Language = api.Language

// The languages.
const (
	English = api.LanguageEn
	French  = api.LanguageFr
)

// Facts fill a catalogue entry.
type Facts = map[string]any

//go:embed en fr
var files embed.FS

// entry is parsed when first used: a process needs few of them.
type entry struct {
	parse      func() (*template.Template, error)
	vocabulary func() vocabulary
}

type catalogue map[string]entry

var catalogues = sync.OnceValue(func() map[Language]catalogue {
	return map[Language]catalogue{English: load(English), French: load(French)}
})

// Render returns the entry for key, filled with facts. A fault in the catalogue shows in the text, as with fmt.
func Render(language Language, key string, facts any) string {
	rendered, err := catalogues()[language].render(key, facts)
	if err != nil {
		return "%!(" + err.Error() + ")"
	}
	return rendered
}

func (c catalogue) render(key string, facts any) (string, error) {
	entry, found := c[key]
	if !found {
		return "", errors.New("no text for " + key)
	}
	var out strings.Builder
	tmpl, err := entry.parse()
	if err == nil {
		err = tmpl.Execute(&out, facts)
	}
	return strings.TrimSpace(out.String()), err
}

// Say is Render with facts given as pairs of name and value.
func Say(language Language, key string, facts ...any) string {
	return Render(language, key, Pairs(facts...))
}

// Pairs makes facts of alternating names and values.
func Pairs(pairs ...any) Facts {
	facts := make(Facts, len(pairs)/2)
	for pair := range slices.Chunk(pairs, 2) {
		facts[fmt.Sprint(pair[0])] = pair[1]
	}
	return facts
}

// Keys lists a catalogue's entries, sorted.
func Keys(language Language) []string { return slices.Sorted(maps.Keys(catalogues()[language])) }

// Negotiate returns the first language of an Accept-Language header that we speak, or else fallback.
func Negotiate(acceptLanguage string, fallback Language) Language {
	const longestHeader = 256 // enough for any browser; parsing is not linear
	if acceptLanguage == "" || len(acceptLanguage) > longestHeader {
		return fallback
	}
	tags, _, _ := language.ParseAcceptLanguage(acceptLanguage)
	for _, tag := range tags {
		base, _, _ := tag.Raw() // Base would guess English for a tag with no language
		if spoken := Language(base.String()); spoken == English || spoken == French {
			return spoken
		}
	}
	return fallback
}

// load panics on a malformed file: the files are part of the binary, and a test reads them all.
func load(language Language) catalogue {
	entries := catalogue{}
	funcs := template.FuncMap{"count": counter(language), "list": List, "say": entries.render}
	var add func(prefix string, node any)
	add = func(key string, node any) {
		children, nested := node.(map[string]any)
		for name, child := range children {
			add(strings.TrimPrefix(key+"."+name, "."), child)
		}
		if !nested {
			source := fmt.Sprint(node)
			entries[key] = entry{
				parse: sync.OnceValues(func() (*template.Template, error) {
					return template.New(key).Option("missingkey=error").Funcs(funcs).Parse(source)
				}),
				vocabulary: sync.OnceValue(func() vocabulary { return entries.vocabularyOf(source) }),
			}
		}
	}
	names, _ := fs.Glob(files, string(language)+"/*.yaml")
	for _, name := range names {
		content, _ := files.ReadFile(name)
		var tree map[string]any
		if err := yaml.Unmarshal(content, &tree); err != nil {
			panic(fmt.Errorf("catalogue %s: %w", name, err))
		}
		add("", tree)
	}
	return entries
}
