//go:build interop

package interop_test

import (
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func TestRedoclyFindsNothingToSay(t *testing.T) {
	t.Parallel()
	said, err := command(t, "node_modules/.bin/redocly", "lint", "--config", "testdata/redocly.yaml", inProject(t, "openapi.yaml")).CombinedOutput()
	apptest.Contains(t, "verdict", string(said), "Your API description is valid")
	must(t, err)
}
