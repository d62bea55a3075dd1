// Package rig runs the facteur binary, and plays the world around it on loopback, for the benchmark and the soak.
package rig

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/clock"
)

const (
	// Patience bounds anything that is awaited. It is above the 55 s of a wait.
	Patience = 2 * time.Minute
	// LogName is the file, in a program's folder, that takes what it prints as a server.
	LogName = "log"

	pollInterval = 10 * time.Millisecond
)

// A Program is something to run, in a folder of its own.
type Program struct {
	Dir, Path string
	Env       []string
}

// command passes on none of our environment but PATH, so that the user's own settings never reach the program.
func (p Program) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, p.Path, args...) //nolint:gosec // the programs under measure
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.Dir}, p.Env...)
	return cmd
}

// Output runs the program to its end.
func (p Program) Output(ctx context.Context, args ...string) (string, error) {
	out, err := p.command(ctx, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w: %s", filepath.Base(p.Path), err, exit.Stderr)
	}
	return string(out), err
}

// A Server is a program that runs until it is stopped or killed.
type Server struct {
	Program
	Process *os.Process
	end     context.CancelFunc
	exited  chan struct{}
}

// Stop asks the server to end, and waits until it has.
func (s *Server) Stop() {
	s.end()
	<-s.exited
}

// Kill ends the server with SIGKILL, and waits until it is gone.
func (s *Server) Kill() {
	_ = s.Process.Kill() // fails only if it has ended
	s.Stop()
}

// Running reports whether the server has yet to end.
func (s *Server) Running() bool {
	select {
	case <-s.exited:
		return false
	default:
		return true
	}
}

// Serve starts the program and returns once it listens on addr.
func (p Program) Serve(ctx context.Context, addr string, args ...string) (*Server, error) {
	log, err := os.OpenFile(filepath.Join(p.Dir, LogName), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close() //nolint:errcheck // the child has its own copy

	life, end := context.WithCancel(context.WithoutCancel(ctx))
	cmd := p.command(life, args...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C is for us; we then stop each server in turn
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = Patience
	if err := cmd.Start(); err != nil {
		end()
		return nil, fmt.Errorf("%w (`make` provides the programs)", err)
	}
	s := &Server{Program: p, Process: cmd.Process, end: end, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // an early end shows as a failed call
		close(s.exited)
	}()

	err = Await(ctx, "it listens", func() (bool, error) {
		if !s.Running() {
			return false, errors.New(cmd.ProcessState.String())
		}
		return listening(ctx, addr), nil
	})
	if err != nil {
		s.Stop()
		return nil, fmt.Errorf("start %s: %w; it last said: %s", filepath.Base(p.Path), err, p.LastWords())
	}
	return s, nil
}

// LastWords returns the end of what the program printed as a server.
func (p Program) LastWords() string {
	const most = 500
	log, _ := os.ReadFile(filepath.Join(p.Dir, LogName))
	return strings.TrimSpace(string(log[max(0, len(log)-most):]))
}

// PassableDir makes a new folder that others can pass through, as PostgreSQL and Postfix leave root for other users.
func PassableDir(parent, name string) (string, error) {
	dir, err := os.MkdirTemp(parent, name+"-")
	if err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, 0o711) //nolint:gosec // see above
}

// Await polls until done, for a bounded time.
func Await(ctx context.Context, what string, done func() (bool, error)) error {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		if !clock.Sleep(ctx, pollInterval) {
			return fmt.Errorf("wait until %s: %w", what, context.Cause(ctx))
		}
	}
}
