package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/gen/tools"
)

// timings are how long each step of the tour took, in milliseconds, by way in.
type timings struct {
	name  string
	steps []string // in order
	took  map[string]map[way][]float64
}

// tools prints how long one call of each tool takes in a new space, by each way in.
func (b *bench) tools(ctx context.Context) error {
	small, err := b.tourSmall(ctx)
	if err == nil {
		b.printTours(small)
	}
	return err
}

func (b *bench) tourSmall(ctx context.Context) (*timings, error) {
	f, err := b.startFacteur(ctx, 1, tourSettings...)
	if err != nil {
		return nil, err
	}
	defer f.stop()
	return b.tours(ctx, "new", f, f.space)
}

func (b *bench) printTours(all ...*timings) {
	row := func(name string, cell func(*timings, way) string) {
		fmt.Fprintf(b.report.out, "%-40s", name)
		for _, t := range all {
			for _, via := range ways {
				fmt.Fprintf(b.report.out, " %13s", cell(t, via))
			}
		}
		fmt.Fprintln(b.report.out)
	}
	fmt.Fprintln(b.report.out)
	row("One call, in ms", func(t *timings, via way) string { return t.name + " " + string(via) })
	for _, step := range all[0].steps {
		row(step, func(t *timings, via way) string { return fmt.Sprintf("%.1f", median(t.took[step][via])) })
	}
	row("Median of them all", func(t *timings, via way) string {
		var medians []float64
		for _, step := range t.steps {
			medians = append(medians, median(t.took[step][via]))
		}
		return fmt.Sprintf("%.1f", median(medians))
	})

	var untimed []string
	for _, tool := range tools.All {
		if all[0].took[tool.Name] == nil {
			untimed = append(untimed, tool.Name)
		}
	}
	fmt.Fprintf(b.report.out, "Not timed: %s.\n", strings.Join(untimed, ", "))
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
