package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

const (
	asFacteur = "RUN_AS_FACTEUR"
	patience  = time.Minute
)

// TestMain lets the test binary stand in for the real one, with the same main.
func TestMain(m *testing.M) {
	if os.Getenv(asFacteur) != "" {
		main()
	}
	os.Exit(m.Run())
}

// machine is a folder that holds bin/facteur and its data, and the environment of a shell in it.
type machine struct {
	t   *testing.T
	dir string
	env []string
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	dir, err := os.MkdirTemp("", "facteur") // as root, PostgreSQL's user could not enter t.TempDir
	self, selfErr := os.Executable()
	bin := filepath.Join(dir, "bin")
	m := &machine{t: t, dir: dir, env: []string{
		asFacteur + "=1", "PATH=" + bin + ":" + os.Getenv("PATH"), "FACTEUR_DATA_DIR=" + filepath.Join(dir, "data"),
		"FACTEUR_HTTP_ADDR=127.0.0.1:0", "FACTEUR_SMTP_ADDR=127.0.0.1:0", "FACTEUR_IMAP_ADDR=127.0.0.1:0",
	}}
	m.must(errors.Join(err, selfErr))
	t.Cleanup(func() { m.must(os.RemoveAll(dir)) })
	m.must(errors.Join(os.Chmod(dir, 0o711), os.Mkdir(bin, 0o700), os.Symlink(self, filepath.Join(bin, "facteur")))) //nolint:gosec // for the same user
	return m
}

func (m *machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) shell(script string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 5*patience)
	m.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "sh", "-ec", script) //nolint:gosec // the tests' own scripts
	cmd.Dir, cmd.Env = m.dir, m.env
	return cmd
}

// exits runs a script that must end with code, and returns its output if that is 0, and else its errors.
func (m *machine) exits(code int, script string) string {
	m.t.Helper()
	var stdout, stderr strings.Builder
	cmd := m.shell(script)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != code || code != 0 && stdout.Len() > 0 {
		m.t.Fatalf("%s: got %v, want exit code %d\n%s%s", script, err, code, &stdout, &stderr)
	}
	if code != 0 {
		return stderr.String()
	}
	return stdout.String()
}

// prints runs a script that must end with code and say every part.
func (m *machine) prints(code int, script string, parts ...string) {
	m.t.Helper()
	apptest.Contains(m.t, script, m.exits(code, script), parts...)
}

// source runs a script, and keeps the variables that it exports.
func (m *machine) source(script string) string {
	m.t.Helper()
	output, variables, _ := strings.Cut(m.exits(0, "set -a\n"+script+"\necho EXPORTED; env"), "EXPORTED\n")
	m.env = strings.Split(strings.TrimSpace(variables), "\n")
	return output
}

// await runs a script until its output matches, and returns the match and its groups.
func (m *machine) await(script, pattern string) []string {
	m.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		output := m.exits(0, script)
		if match := regexp.MustCompile(pattern).FindStringSubmatch(output); match != nil {
			return match
		}
		if time.Now().After(deadline) {
			m.t.Fatalf("%s never said %s:\n%s", script, pattern, output)
		}
	}
}

// server is a running `facteur serve`, whose output goes to the file log.
type server struct {
	*exec.Cmd
	http, smtp string
}

// serve starts a server on a port that the system chooses, and points the machine's commands at it.
func (m *machine) serve() server {
	m.t.Helper()
	m.exits(0, ": >log")
	s := server{Cmd: m.shell("exec bin/facteur serve --http-addr 127.0.0.1:0 --public-url http://127.0.0.1:0 >>log 2>&1")}
	m.must(s.Start())
	m.t.Cleanup(func() { _ = s.end(syscall.SIGTERM) }) // the test may have ended it
	ready := m.await("cat log", `(?s)msg=ready.* http=(\S+) smtp=(\S+).*Bearer|(?m:^facteur: .*)`)
	if s.http, s.smtp = ready[1], ready[2]; s.http == "" {
		m.t.Fatal(ready[0])
	}
	m.env = append(m.env, "FACTEUR_HTTP_ADDR="+s.http, "FACTEUR_PUBLIC_URL=http://"+s.http, "FACTEUR_URL=http://"+s.http)
	return s
}

func (s server) end(signal syscall.Signal) error {
	return errors.Join(s.Process.Signal(signal), s.Wait())
}
