package apptest

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/text"
)

var resultSchemas = sync.OnceValues(func() (map[string]*jsonschema.Schema, error) {
	schemas := map[string]*jsonschema.Schema{}
	for _, tool := range tools.All {
		doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(tool.OutputSchema))
		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat()
		if err := errors.Join(err, compiler.AddResource("urn:result", doc)); err != nil {
			return nil, err
		}
		if schemas[tool.Name], err = compiler.Compile("urn:result"); err != nil {
			return nil, err
		}
	}
	return schemas, nil
})

// checkAnswer returns what is wrong with an answer, going by the spec and the catalogues.
func checkAnswer(name string, a Answer) error {
	if bytes.Contains(a.Body, []byte("%!(")) {
		return errors.New("a catalogue entry is missing or broken")
	}
	tool := tools.Find(name)
	if a.Code != "" {
		return checkRefusal(tool, a)
	}
	if a.Status != http.StatusOK || tool == nil {
		return fmt.Errorf("status %d with no refusal", a.Status)
	}
	schemas, err := resultSchemas()
	if err != nil {
		return err
	}
	result, err := jsonschema.UnmarshalJSON(bytes.NewReader(a.Body))
	if err != nil {
		return err
	}
	for _, language := range []text.Language{text.English, text.French} {
		if sentence := text.Render(language, "tool."+name+".result", result); strings.Contains(sentence, "%!(") {
			return errors.New(sentence)
		}
	}
	return schemas[name].Validate(result)
}

func checkRefusal(tool *tools.Tool, a Answer) error {
	switch {
	case tool != nil && !slices.Contains(tool.Refusals, a.Code):
		return fmt.Errorf("the tool does not declare %s", a.Code)
	case a.Message == "" || a.Hint == "":
		return errors.New("the refusal lacks its message or its hint")
	case a.Header == nil: // over MCP
		return nil
	case a.Status != a.Code.Status():
		return fmt.Errorf("status %d for %s", a.Status, a.Code)
	case a.Status == http.StatusTooManyRequests && a.Header.Get("Retry-After") == "":
		return errors.New("a 429 lacks Retry-After")
	}
	return nil
}

// noteRefusal leaves an empty file named tool.code in the folder $APPTEST_REFUSALS, for cmd/refusalcheck.
// The variable is read during the test, where `go test` sees it: with a new folder, no cached result is reused.
func noteRefusal(tool string, code tools.Code) error {
	folder := os.Getenv("APPTEST_REFUSALS")
	if folder == "" || code == "" || tools.Find(tool) == nil {
		return nil
	}
	return os.WriteFile(filepath.Join(folder, tool+"."+string(code)), nil, 0o600) //nolint:gosec // both names are the spec's
}
