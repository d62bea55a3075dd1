//go:build interop

// These tests check Facteur against other people's programs, which .ci/need-interop installs. All is on loopback.
package interop_test

import (
	"bufio"
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/interop/peers"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func command(t *testing.T, name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 15*time.Minute) // some are a first build, on a busy machine
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...) //nolint:gosec // the tests' own words
	cmd.Env = append(os.Environ(), "REDOCLY_TELEMETRY=off", "REDOCLY_SUPPRESS_UPDATE_NOTICE=true", "npm_config_update_notifier=false")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) } // with whatever it started
	cmd.WaitDelay = apptest.Patience
	return cmd
}

// in has a command run in another folder.
func in(dir string, cmd *exec.Cmd) *exec.Cmd {
	cmd.Dir = dir
	return cmd
}

// Version 22 or later, which the conformance suite needs.
const node = "node_modules/.bin/node"

var compileScripts = sync.OnceValues(func() ([]byte, error) {
	return exec.CommandContext(context.Background(), "node_modules/.bin/tsc").CombinedOutput()
})

// script returns the command that runs one of scripts/.
func script(t *testing.T, name string, args ...string) *exec.Cmd {
	t.Helper()
	if said, err := compileScripts(); err != nil {
		t.Fatalf("tsc: %v\n%s", err, said)
	}
	return command(t, node, append([]string{"node_modules/.scripts/" + name + ".mjs"}, args...)...)
}

// listen starts a program, and returns a function that reads its next line.
func listen(t *testing.T, cmd *exec.Cmd) (says func() string) {
	t.Helper()
	cmd.Stderr = t.Output()
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	lines := bufio.NewScanner(output)
	return func() string {
		t.Helper()
		if !lines.Scan() {
			t.Fatalf("%s has stopped: %v", cmd, cmd.Wait())
		}
		return lines.Text()
	}
}

// run returns what a program prints, and fails the test if it fails.
func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%.200s: %v\n%s%s", cmd, err, out, &complaints)
	}
	return string(out)
}

// serve runs a program until the test ends, and returns once it listens on addr. Its output goes to dir/log.
func serve(t *testing.T, cmd *exec.Cmd, dir, addr string) {
	t.Helper()
	output, err := os.OpenFile(dir+"/log", os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	must(t, err)
	cmd.Stdout, cmd.Stderr = output, output
	must(t, errors.Join(cmd.Start(), output.Close()))
	t.Cleanup(func() {
		if _ = cmd.Wait(); t.Failed() { // it was told to stop
			said, _ := os.ReadFile(dir + "/log")
			t.Logf("%s said:\n%s", cmd.Path, said)
		}
	})
	await(t, cmd.Path+" to listen", func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", addr)
		return err == nil && conn.Close() == nil
	})
}

func await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	(&apptest.Server{T: t}).Await(what, happened)
}

// peer returns where .ci/need-interop put a program.
func peer(t *testing.T, name string) string {
	t.Helper()
	path, err := peers.Path(name)
	must(t, err)
	return path
}

// inProject returns the absolute form of a path from the project's root.
func inProject(t *testing.T, path string) string {
	t.Helper()
	absolute, err := filepath.Abs("../../" + path)
	must(t, err)
	return absolute
}

// openDir returns a temporary folder that a server's own users can enter, unlike t.TempDir.
func openDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "interop")
	must(t, errors.Join(err, os.Chmod(dir, 0o755))) //nolint:gosec // see above
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.WriteFile(path, []byte(content), 0o644)) //nolint:gosec // read by a server's own users
}

func portOf(hostPort string) string { return hostPort[strings.LastIndex(hostPort, ":")+1:] }

func swaks(t *testing.T, server, from, to string, more ...string) {
	t.Helper()
	run(t, command(t, "swaks", append([]string{"--server", server, "--helo", "client.test", "--from", from, "--to", to}, more...)...))
}
