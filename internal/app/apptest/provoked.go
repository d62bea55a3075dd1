package apptest

import (
	"os"
	"path/filepath"

	"github.com/facteur-mail/facteur/gen/tools"
)

// noteRefusal leaves an empty file named tool.code in the folder $APPTEST_REFUSALS, for cmd/refusalcheck.
// The variable is read during the test, where `go test` sees it: with a new folder, no cached result is reused.
func noteRefusal(tool string, code tools.Code) error {
	folder := os.Getenv("APPTEST_REFUSALS")
	if folder == "" || code == "" || tools.Find(tool) == nil {
		return nil
	}
	return os.WriteFile(filepath.Join(folder, tool+"."+string(code)), nil, 0o600) //nolint:gosec // both names are the spec's
}
