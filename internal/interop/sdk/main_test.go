//go:build interop

// Package sdk_test lints the spec, and uses both SDKs and their examples as a stranger would. Run .ci/need-sdk first.
package sdk_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inProject returns the absolute form of a path from the project's root.
func inProject(t *testing.T, path string) string {
	t.Helper()
	absolute, err := filepath.Abs("../../../" + path)
	must(t, err)
	return absolute
}

func command(t *testing.T, dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...) //nolint:gosec // the tests name it
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "REDOCLY_TELEMETRY=off", "REDOCLY_SUPPRESS_UPDATE_NOTICE=true", "npm_config_update_notifier=false")
	return cmd
}

// run runs a program that must succeed, and returns what it printed.
func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	said, err := command(t, dir, program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, said)
	}
	return string(said)
}

func TestRedoclyFindsNothingToSay(t *testing.T) {
	t.Parallel()
	said := run(t, ".", "node_modules/.bin/redocly", "lint", "--config", "redocly.yaml", inProject(t, "openapi.yaml"))
	apptest.Contains(t, "verdict", said, "Your API description is valid")
}

func TestTheGoExampleAnswersEachMessageOnce(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "agent")
	run(t, inProject(t, ""), "go", "build", "-o", program, "./docs/examples")
	checkAgent(t, program)
}
