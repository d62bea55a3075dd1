// Command bench drives the facteur binary from outside, and prints each speed target beside its baseline from the same run.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"
)

// A row is one job of the benchmark. It prints one line or several.
type row struct {
	name  string
	run   func(*bench, context.Context) error
	optIn bool // it runs only when named
}

var rows = []row{
	{name: "intake", run: (*bench).intake},
	{name: "list", run: (*bench).list},
	{name: "read", run: (*bench).read},
	{name: "search", run: (*bench).search},
	{name: "send", run: (*bench).send},
	{name: "departure", run: (*bench).departure},
	{name: "wakeup", run: (*bench).wakeup},
	{name: "mcp", run: (*bench).mcp},
	{name: "memory", run: (*bench).memory},
	{name: "scale", run: (*bench).scale, optIn: true},
	{name: "crowd", run: (*bench).crowd, optIn: true},
	{name: "tools", run: (*bench).tools, optIn: true},
	{name: "dav", run: (*bench).dav, optIn: true},
	{name: "outreach", run: (*bench).outreach, optIn: true},
	{name: "imap", run: (*bench).imap, optIn: true},
	{name: "overload", run: (*bench).overload, optIn: true},
	{name: "large", run: (*bench).large, optIn: true},
}

type options struct {
	binary   string
	runs     int
	duration time.Duration
	messages int
	grown    int
}

func main() {
	var o options
	flag.StringVar(&o.binary, "binary", "bin/facteur", "The program to measure.")
	flag.IntVar(&o.runs, "runs", 3, "Runs of each measure, of which the median is printed.")
	flag.DurationVar(&o.duration, "duration", 2*time.Second, "Length of one run.")
	flag.IntVar(&o.messages, "messages", 20_000, "Size of the inbox that is read.")
	flag.IntVar(&o.grown, "scale", 1_000_000, "Messages that the scale row grows it to, at 15 KB of disk each; and spaces of the crowd row.")
	flag.Usage = usage
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	err := run(ctx, o, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func usage() {
	names := map[bool][]string{}
	for _, r := range rows {
		names[r.optIn] = append(names[r.optIn], r.name)
	}
	fmt.Fprintf(os.Stderr, "Usage: bench [flags] [rows]\nRows by default: %v\nOnly when named: %v\n", names[false], names[true])
	flag.PrintDefaults()
}

// run fails when a row does. A missed target is a result, not a failure.
func run(ctx context.Context, o options, names []string) (err error) {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	if o.runs < 1 || o.duration <= 0 || o.messages < fewestMessages {
		return fmt.Errorf("-runs and -duration must be positive, and -messages at least %d", fewestMessages)
	}
	b, err := open(ctx, o)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.close()) }()

	b.report.head(o)
	for _, r := range chosen {
		rowCtx, cancel := context.WithCancel(ctx)
		err := r.run(b, rowCtx)
		cancel()
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		if err != nil {
			b.report.fail(r.name, err)
		}
	}
	return b.report.conclude()
}

func choose(names []string) ([]row, error) {
	if len(names) == 0 {
		return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.optIn }), nil
	}
	var chosen []row
	for _, name := range names {
		i := slices.IndexFunc(rows, func(r row) bool { return r.name == name })
		if i < 0 {
			return nil, fmt.Errorf("no row is named %q: -help lists them, and flags come first", name)
		}
		chosen = append(chosen, rows[i])
	}
	return chosen, nil
}
