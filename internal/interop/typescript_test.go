//go:build interop

package interop_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

// installSDK packs the SDK, installs the archive in a new project, and compiles scripts there. It returns the project.
func installSDK(t *testing.T, scripts ...string) string {
	t.Helper()
	project, sdk := t.TempDir(), inProject(t, "gen/ts")
	run(t, in(sdk, command(t, "npm", "pack", "--pack-destination", project)))
	write(t, filepath.Join(project, "package.json"), "{}")
	run(t, in(project, command(t, "npm", "install", "--offline", "--no-audit", "--no-fund", "./facteur-mail-sdk-"+tools.Version+".tgz")))
	args := []string{"--strict", "--module", "nodenext", "--target", "es2022", "--typeRoots", sdk + "/node_modules/@types"}
	for _, script := range scripts {
		source, err := os.ReadFile(script)
		must(t, err)
		write(t, filepath.Join(project, filepath.Base(script)), string(source))
		args = append(args, filepath.Base(script))
	}
	run(t, in(project, command(t, sdk+"/node_modules/.bin/tsc", args...)))
	return project
}

func TestThePackedTypeScriptSDK(t *testing.T) {
	t.Parallel()
	project := installSDK(t, inProject(t, "docs/examples/agent.mts"), "testdata/sdk_user.mts")
	t.Run("its example answers each message once", func(t *testing.T) {
		t.Parallel()
		checkAgent(t, "node", filepath.Join(project, "agent.mjs"))
	})
	t.Run("it types refusals and verifies a delivery", func(t *testing.T) {
		t.Parallel()
		srv := apptest.Start(t, "WEBHOOK_ALLOW=127.0.0.1/32")
		said := run(t, in(project, command(t, "node", "sdk_user.mjs", srv.URL, srv.Init("ada").Human().Key)))
		apptest.Equal(t, "output", said, "done\n")
	})
}
