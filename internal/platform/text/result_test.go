package text

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/facteur-mail/facteur/gen/tools"
)

func TestAResultReadsTheSameAsIfItWereDecodedWhole(t *testing.T) {
	t.Parallel()
	paths := gjson.GetBytes(tools.SpecJSON, "paths").Map()
	for _, tool := range tools.All {
		example := paths["/v1/"+tool.Name].Get("post.responses.200.content.application/json.example").Raw
		var whole Facts
		decoder := json.NewDecoder(strings.NewReader(example))
		decoder.UseNumber()
		if err := decoder.Decode(&whole); err != nil {
			t.Fatalf("the example of %s: %v", tool.Name, err)
		}
		for _, language := range []Language{English, French} {
			want := Render(language, "tool."+tool.Name+".result", whole)
			if got, err := Result(language, tool.Name, example); got != want || err != nil {
				t.Errorf("%s in %s: got %q and %v, want %q", tool.Name, language, got, err, want)
			}
		}
	}
}

func TestOnlyWhatAnEntryCanSeeIsDecoded(t *testing.T) {
	t.Parallel()
	const result = `{"id":1e400,"body":"long","draft":{"a":"\u00e9","b":2},"items":[{"a":1,"to":"x"}],"tags":["t"]}`
	for source, want := range map[string]string{
		`The body {{if .draft}}waits{{end}}`:  `{"draft":{"a":"é"},"id":1e400}`,
		`{{len .items}} {{list .tags}}`:       `{"id":1e400,"items":[null],"tags":["t"]}`,
		"{{range\n.items}}{{.to}}{{end}}":     `{"id":1e400,"items":[{"a":1,"to":"x"}]}`,
		`{{with index . "body"}}{{.}}{{end}}`: `{"body":"long","id":1e400}`,
	} {
		got, err := json.Marshal(catalogue{}.vocabularyOf(source).read(gjson.Parse(result)))
		if string(got) != want || err != nil {
			t.Errorf("%s: got %s and %v, want %s", source, got, err, want)
		}
	}
}
