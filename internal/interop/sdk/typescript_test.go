//go:build interop

package sdk_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

// install packs the SDK, installs the archive in a new project, and compiles scripts there. It returns the project.
func install(t *testing.T, scripts ...string) string {
	t.Helper()
	project, sdk := t.TempDir(), inProject(t, "gen/ts")
	run(t, sdk, "npm", "pack", "--pack-destination", project)
	must(t, os.WriteFile(filepath.Join(project, "package.json"), []byte("{}"), 0o600))
	run(t, project, "npm", "install", "--offline", "--no-audit", "--no-fund", "./facteur-mail-sdk-"+tools.Version+".tgz")
	args := []string{"--strict", "--module", "nodenext", "--target", "es2022", "--typeRoots", sdk + "/node_modules/@types"}
	for _, script := range scripts {
		source, err := os.ReadFile(script)
		must(t, err)
		must(t, os.WriteFile(filepath.Join(project, filepath.Base(script)), source, 0o600)) //nolint:gosec // the test names it
		args = append(args, filepath.Base(script))
	}
	run(t, project, sdk+"/node_modules/.bin/tsc", args...)
	return project
}

func TestThePackedTypeScriptSDK(t *testing.T) {
	t.Parallel()
	project := install(t, inProject(t, "docs/examples/agent.mts"), "user.mts")
	t.Run("its example answers each message once", func(t *testing.T) {
		t.Parallel()
		checkAgent(t, "node", filepath.Join(project, "agent.mjs"))
	})
	t.Run("it types refusals and verifies a delivery", func(t *testing.T) {
		t.Parallel()
		srv := apptest.Start(t, "WEBHOOK_ALLOW=127.0.0.1/32")
		said := run(t, project, "node", "user.mjs", srv.URL, srv.Init("ada").Human().Key)
		apptest.Equal(t, "output", said, "done\n")
	})
}
