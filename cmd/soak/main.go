// Command soak keeps two nodes under load while it breaks them and the world around them, then audits every promise
// from outside. docs/reliability.md describes it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
)

type options struct {
	binary string
	seed   uint64
	kills  int
	rate   int
	freeze time.Duration
}

func main() {
	var o options
	flag.StringVar(&o.binary, "binary", "bin/facteur", "The program to try.")
	flag.Uint64Var(&o.seed, "seed", 1, "Chooses the load and the faults. How they interleave still varies.")
	flag.IntVar(&o.kills, "kills", 100, "How often a node is killed, which sets the length of the run.")
	flag.IntVar(&o.rate, "rate", 30, "Stories begun each second. A story is one or two messages, and what is done to them.")
	flag.DurationVar(&o.freeze, "freeze", 40*time.Second, "How long a node is frozen after the last kill, or 0. Claims lapse in 30s.")
	flag.Parse()

	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed output must not end us, and orphan the nodes
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	if o.kills < 1 || o.rate < 1 || o.freeze < 0 || flag.NArg() > 0 {
		return errors.New("-kills and -rate must be positive and -freeze not negative, and there are no arguments")
	}
	dir, err := rig.PassableDir("", "facteur-soak")
	if err != nil {
		return err
	}
	began := time.Now()
	r, err := soak(ctx, o, dir)
	if ctx.Err() != nil {
		return errors.Join(errors.New("interrupted"), os.RemoveAll(dir))
	}
	if err == nil {
		err = report(os.Stdout, o, time.Since(began), r)
	}
	if err != nil {
		return fmt.Errorf("%w\nThe nodes' logs and the database are kept in %s", err, dir)
	}
	return os.RemoveAll(dir)
}
