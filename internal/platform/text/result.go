package text

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// Result words a tool's result, which is valid JSON.
func Result(language Language, tool, result string) (string, error) {
	entries, key := catalogues()[language], "tool."+tool+".result"
	entry, found := entries[key]
	if !found {
		return "", fmt.Errorf("no text for %s", key)
	}
	return entries.render(key, entry.vocabulary().read(gjson.Parse(result)))
}

// A vocabulary holds the words of an entry's actions: the facts and functions that it may use.
type vocabulary map[string]bool

var (
	action    = regexp.MustCompile(`(?s){{.*?}}`)
	word      = regexp.MustCompile(`\w+`)
	saidEntry = regexp.MustCompile(`\bsay\s+"([^"]+)"`)
)

// vocabularyOf includes that of the entries which source says.
func (c catalogue) vocabularyOf(source string) vocabulary {
	actions := strings.Join(action.FindAllString(source, -1), "")
	words := vocabulary{}
	for _, w := range word.FindAllString(actions, -1) {
		words[w] = true
	}
	for _, said := range saidEntry.FindAllStringSubmatch(actions, -1) {
		maps.Copy(words, c[said[1]].vocabulary())
	}
	return words
}

// read decodes only as much of a value as the entry can see. A sentence uses a few facts of a long result, and decoding
// all of it would cost half as much as the call.
func (v vocabulary) read(value gjson.Result) any {
	switch {
	case value.IsObject():
		facts := Facts{}
		for name, member := range value.ForEach {
			if v[name.Str] || len(facts) == 0 { // an empty object would be false
				facts[name.Str] = v.read(member)
			}
		}
		return facts
	case value.IsArray():
		items, entered := []any{}, v["range"] || v["index"]
		for _, item := range value.ForEach {
			if item.IsObject() && !entered {
				item = gjson.Result{} // it can only be counted
			}
			items = append(items, v.read(item))
		}
		return items
	case value.Type == gjson.Number:
		return json.Number(value.Raw)
	}
	return value.Value()
}
