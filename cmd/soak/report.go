package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"time"
)

const breachesShown = 5 // for each promise

// report prints a run as docs/reliability.md has it, and fails if a promise was broken or a fault never happened.
func report(out io.Writer, o options, took time.Duration, r *record) error {
	var failures []error
	fmt.Fprintf(out, "\nSeed %d, %d stories a second, on %d cores of %s. The run took %s, of which %s to drain after the last fault.\n",
		o.seed, o.rate, runtime.NumCPU(), processor(), took.Round(time.Second), r.Drain.Round(time.Second))
	fmt.Fprintf(out, "Clients tried again %d times.\n\n| Fault | Times |\n| --- | --- |\n", r.Retries)
	for _, fault := range r.Faults {
		fmt.Fprintf(out, "| %s | %d |\n", fault.What, fault.N)
		if fault.N == 0 {
			failures = append(failures, fmt.Errorf("%s: it never happened", fault.What))
		}
	}
	if o.freeze > 0 {
		fmt.Fprintf(out, "| A node frozen for %s, with an inbox locked | 1 |\n", o.freeze)
	}

	fmt.Fprint(out, "\n| Promise | Cases | Breaches |\n| --- | --- | --- |\n")
	for _, v := range audit(r) {
		fmt.Fprintf(out, "| %s | %d | %d |\n", v.promise, v.checked, len(v.breaches))
		for _, breach := range v.breaches[:min(len(v.breaches), breachesShown)] {
			failures = append(failures, fmt.Errorf("%s: %s", v.promise, breach))
		}
	}
	fmt.Fprintln(out)
	return errors.Join(failures...)
}

// processor names the model where Linux tells it, and otherwise the architecture.
func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	if model := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); model != nil {
		return string(model[1])
	}
	return runtime.GOARCH
}
