package main

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(content)
}

// project returns a root that holds the small spec, in which old is replaced.
func project(t *testing.T, old, replacement string) string {
	t.Helper()
	source, root := read(t, "testdata/small.yaml"), t.TempDir()
	if !strings.Contains(source, old) {
		t.Fatalf("the small spec has no %q", old)
	}
	check(t, write(filepath.Join(root, "openapi.yaml"), []byte(strings.Replace(source, old, replacement, 1))))
	return root
}

func TestAFaultySpecIsRefusedWithItsFix(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ old, replacement, want string }{
		{`"409": {`, `"410": {`, `burn_note: for too_full, its responses need "409"`},
		{`responses/Refused409`, `responses/Refused403`, `burn_note: for too_full, its responses need "409"`},
		{"x-refusals: [too_full]", "x-refusals: []", "burn_note: remove the response 409"},
		{"x-space: verified", "x-space: any", "burn_note: remove the response 403"},
		{"x-space: verified", "x-space: unverified", "burn_note: unknown refusal code already_verified"},
		{"x-refusals: [", "x-refusals: [space_unverified, ", "burn_note: remove space_unverified from x-refusals"},
		{"x-refusals: [", "x-refusals: [gone, ", "burn_note: unknown refusal code gone: add it to x-refusal-codes"},
		{"x-common-refusals: [", "x-common-refusals: [gone, ", "x-common-refusals: unknown refusal code gone"},
		{"[invalid_argument, too_full]", "[invalid_argument]", "Refused400: add too_full to the enum"},
		{"enum: [space_unverified", "enum: [space_unverified, too_full", "Refused403: remove too_full from the enum"},
		{", remedy: Verify.", "", "give space_unverified a snake_case name, an error status, a description and a remedy"},
		{"x-permissions: [send]", "x-permissions: [sned]", "burn_note: unknown permission sned: use one of read, send"},
		{"x-permissions: [send]", "", "burn_note: add x-permissions"},
		{"x-space: verified", "x-space: big", `burn_note: unknown x-space "big": use one of any, unverified, verified`},
		{"x-effect: irreversible", "x-effect: loud", `burn_note: unknown x-effect "loud": use one of read,`},
		{"x-callers: [model]", "x-callers: [robot]", "burn_note: set x-callers"},
		{"x-toolsets: [core]", "x-toolsets: [notes]", "burn_note: x-toolsets holds only core"},
		{"tags: [notes]", "tags: [other]", "burn_note: give it exactly one tag"},
		{"    post:", "    put:", "burn_note: give it a post operation"},
		{"/v1/burn_note:", "/v1/burn:", "burn_note: its path is /v1/burn: make it /v1/<operationId>"},
		{"additionalProperties: false", "", "burn_note: add `additionalProperties: false` to #/components/schemas/Args"},
		{"[note_id, confirm]", "[note_id]", "burn_note: it is irreversible: add a required boolean `confirm`"},
		{"description: Burns <it> for good.", "", "burn_note: give it a summary and a description"},
		{"example: { note_id", "x-was: { note_id", "burn_note: add an example to its request"},
		{"example: { <<", "x-was: { <<", "burn_note: add an example to its result"},
		{"confirm: true", "confirm: 1", "burn_note: fix the example of its request"},
		{"ash: *ash", "ash: {}", "burn_note: fix the example of its result"},
		{`{ $ref: "#/components/schemas/Args" }`, "{ type: object }", "burn_note: make the request's application/json schema a $ref"},
		{"required: [note_id, confirm]", "anyOf: [{ required: [note_id] }, { required: [also] }]", "burn_note: remove the oneOf or anyOf"},
		{`format: { type: [string, "null"] }`, "format: { type: [string, integer] }", "burn_note: request: format: an argument has one type"},
		{`format: { type: [string, "null"] }`, "format: {}", "burn_note: give the parameter format a type"},
		{`, items: { $ref: "#/components/schemas/NoteID" }`, "", "burn_note: request: also: add `items`"},
		{"also:", "json:", "burn_note: rename the parameter json"},
		{"id: { type: string }", `id: { $ref: "#/components/schemas/Note" }`, "burn_note: result: id: #/components/schemas/Note contains itself"},
		{"x-callers: [model]", "summary: Twice", `"summary" already defined`},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			root := project(t, c.old, c.replacement)
			if err := generate(root); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v", err)
			}
			if entries, _ := os.ReadDir(root); len(entries) != 1 {
				t.Errorf("a refused spec left %v", entries)
			}
		})
	}
}

func TestSchemasAreInlinedInOrderWithoutPrivateKeywords(t *testing.T) {
	t.Parallel()
	root := project(t, "", "")
	check(t, generate(root))
	const note = `"id":{"type":"string"},"day":{"type":["string","null"]}`
	want := `{"inputSchema":{"type":"object","additionalProperties":false,"required":["note_id","confirm"],"properties":{` +
		`"note_id":{"type":"string","description":"The one | to burn."},"confirm":{"type":"boolean"},` +
		`"format":{"type":"string"},"with":{"type":"string","enum":["read","send"]},` +
		`"also":{"type":"array","items":{"type":"string","description":"A note."}},"dry_run":{"type":"boolean"}}},` +
		`"outputSchema":{"type":"object","required":["id","ash"],"properties":{` + note +
		`,"ash":{"oneOf":[{"type":"object","required":["id"],"properties":{` + note + `}},{"type":"null"}]}}}}`
	if got := compact(json.RawMessage(read(t, root, packageDir, "schemas/burn_note.json"))); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestOutputsSayWhatTheSpecSays(t *testing.T) {
	t.Parallel()
	root := project(t, "", "")
	check(t, write(filepath.Join(root, "internal/service/note/burn.go"), []byte("func (Tools) BurnNote(_ context.Context, _ api.BurnNoteRequestObject)")))
	check(t, generate(root))
	for file, passages := range map[string][]string{
		"docs/tools/burn_note.md": {
			"](../../internal/service/note/burn.go) |", "| Access | permission `send` |", "| `note_id` | string | yes | The one \\| to burn. |",
			"| `ash.day` | string or `null`, if present |", "| `space_unverified` | 403 |", "| `too_full` | 409 or 400 |",
			"facteur burn_note \\\n  --note-id not_1 \\\n  --confirm \\\n  --format 'it'\\''s' \\\n  --simulate\n",
			"{\n  \"day\": \"2027-01-04\",\n  \"id\": \"not_1\",\n",
		},
		"docs/tools/README.md":    {"[`burn_note`](burn_note.md)"},
		"docs/tools/refusals.md":  {"| `invalid_argument` | 400 | Wrong. | Fix it. |"},
		"gen/tools/tools.gen.go":  {`Version = "1.2.3"`, "[]Code{InvalidArgument, SpaceUnverified, TooFull}", `[]string{"notes", "core"}`},
		"gen/tools/codes.gen.go":  {"case TooFull:\n\t\treturn 409"},
		"gen/tools/openapi.json":  {"{\n  \"openapi\": \"3.1.0\",\n  \"info\": {\n    \"title\"", "Burns <it>"},
		"gen/tools/openapi.yaml":  {read(t, "testdata/small.yaml")},
		"gen/call/call.gen.go":    {"type BurnNote api.Args", `const BurnNoteNoteID = "note_id"`},
		"gen/client/tools.gen.go": {"BurnNote(ctx context.Context, args Args)", `Code = "too_full"`},
		"gen/ts/src/tools.gen.ts": {"burnNote(args: Args, options", `| "too_full"`},
		"gen/tools/llms.txt":      {"> Keeps notes.", "- `burn_note(note_id, confirm, format?, with?, also?, dry_run?)`: Burns"},
	} {
		for _, passage := range passages {
			if !strings.Contains(read(t, root, file), passage) {
				t.Errorf("%s lacks %q", file, passage)
			}
		}
	}
}

func TestStaleOutputsAreRemoved(t *testing.T) {
	t.Parallel()
	root := project(t, "", "")
	for _, file := range []string{"docs/tools/old.md", "gen/tools/schemas/old.json", "docs/manual.md"} {
		check(t, write(filepath.Join(root, file), []byte("old")))
	}
	check(t, generate(root))
	for _, file := range []string{"docs/tools/old.md", "gen/tools/schemas/old.json"} {
		if _, err := os.Stat(filepath.Join(root, file)); err == nil {
			t.Errorf("%s is still there", file)
		}
	}
	if read(t, root, "docs/manual.md") != "old" {
		t.Error("a file that is not toolgen's was changed")
	}
}

func TestTheSameSpecGivesTheSameBytes(t *testing.T) {
	t.Parallel()
	var runs [2]map[string][]byte
	for i := range runs {
		s, err := load([]byte(read(t, "../../openapi.yaml")))
		check(t, err)
		runs[i], err = render(s)
		check(t, err)
	}
	if !maps.EqualFunc(runs[0], runs[1], bytes.Equal) {
		t.Error("two runs differ")
	}
}
