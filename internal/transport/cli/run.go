// Package cli makes each tool of the spec a command that calls a server over HTTP.
package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

// Exit codes.
const (
	exitOK       = 0
	exitRefused  = 1 // also the failure of a command that is not a tool
	exitUsage    = 2 // nothing was sent
	exitNoAnswer = 3 // the call may or may not have taken effect
)

// A failureError is an error with its exit code. Any other error is cobra's verdict on the command line.
type failureError struct {
	code int
	err  error
}

func (f failureError) Error() string { return f.err.Error() }
func (f failureError) Unwrap() error { return f.err }

// Run executes root with args, which exclude the program's name, and returns the exit code. A root is run once.
func Run(ctx context.Context, root *cobra.Command, args []string) int {
	root.SilenceErrors, root.SilenceUsage = true, true
	classifyErrors(root)
	cmd, args, err := normalize(root, args)
	if err == nil {
		root.SetArgs(args)
		cmd, err = root.ExecuteContextC(ctx)
	}
	if err == nil {
		return exitOK
	}
	if refused, ok := errors.AsType[*refusedError](err); ok {
		printRefusal(root.ErrOrStderr(), refused)
		return exitRefused
	}
	fmt.Fprintln(root.ErrOrStderr(), "facteur:", err)
	if failure, ok := errors.AsType[failureError](err); ok && failure.code != exitUsage {
		return failure.code
	}
	fmt.Fprintf(root.ErrOrStderr(), "See `%s --help`.\n", cmd.CommandPath())
	return exitUsage
}

// classifyErrors marks what the commands themselves return, since cobra's usage errors have no type to know them by.
func classifyErrors(cmd *cobra.Command) {
	hooks := []*func(*cobra.Command, []string) error{
		&cmd.PersistentPreRunE, &cmd.PreRunE, &cmd.RunE, &cmd.PostRunE, &cmd.PersistentPostRunE,
	}
	for _, hook := range hooks {
		if run := *hook; run != nil {
			*hook = func(cmd *cobra.Command, args []string) error {
				err := run(cmd, args)
				if _, classified := errors.AsType[failureError](err); err == nil || classified {
					return err
				}
				return failureError{exitRefused, err}
			}
		}
	}
	if cmd.HasParent() && !cmd.Runnable() { // or cobra would answer `facteur admin typo` with help and success
		cmd.Args = cobra.NoArgs
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	for _, child := range cmd.Commands() {
		classifyErrors(child)
	}
}
