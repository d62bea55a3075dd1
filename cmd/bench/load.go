package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// An operation does job number n on its own connection, and checks the answer.
type operation func(n int) error

// A load is a number of connections that each do one operation after another. Jobs are numbered on from run to run.
type load struct {
	conns   int
	connect func(context.Context) (operation, error)
	started atomic.Int64
}

// during works for d, and returns how many jobs it did.
func (l *load) during(ctx context.Context, d time.Duration) (int, error) {
	end := time.Now().Add(d)
	return l.while(ctx, func() bool { return time.Now().Before(end) })
}

// exactly does that many jobs.
func (l *load) exactly(ctx context.Context, jobs int) error {
	var taken atomic.Int64
	_, err := l.while(ctx, func() bool { return taken.Add(1) <= int64(jobs) })
	return err
}

func (l *load) while(ctx context.Context, more func() bool) (int, error) {
	first := l.started.Load()
	workers, ctx := errgroup.WithContext(ctx)
	for range l.conns {
		workers.Go(func() error {
			do, err := l.connect(ctx)
			for err == nil && more() {
				err = do(int(l.started.Add(1) - 1))
			}
			return err
		})
	}
	err := workers.Wait()
	return int(l.started.Load() - first), err
}

// A sample is one figure, with what each operation cost.
type sample struct {
	value float64
	cost  cpu
}

// asTime turns operations a second into milliseconds an operation.
func (s sample) asTime() sample { return sample{1000 / s.value, s.cost} }

// A trial is one run of a measure.
type trial func(context.Context) (sample, error)

// rate times work, which returns how many operations it did, and gives operations a second.
func (s *server) rate(work func() (int, error)) (sample, error) {
	before, start := s.cpu(), time.Now()
	ops, err := work()
	elapsed := time.Since(start)
	if err == nil && ops == 0 {
		err = fmt.Errorf("nothing was done in %s: raise -duration", elapsed)
	}
	return sample{float64(ops) / elapsed.Seconds(), s.cpu().since(before).per(ops)}, err
}

// throughput is the trial of a load whose work is over when it is answered.
func (b *bench) throughput(s *server, l *load) trial {
	return func(ctx context.Context) (sample, error) {
		return s.rate(func() (int, error) { return l.during(ctx, b.duration) })
	}
}

// medians returns the median run of each trial. The trials take turns, so that a slow moment weighs on all.
func (b *bench) medians(ctx context.Context, trials ...trial) ([]sample, error) {
	runs := make([][]sample, len(trials))
	for range b.runs {
		for i, try := range trials {
			s, err := try(ctx)
			if err != nil {
				return nil, err
			}
			runs[i] = append(runs[i], s)
		}
	}
	medians := make([]sample, len(trials))
	for i, samples := range runs {
		slices.SortFunc(samples, func(x, y sample) int { return cmp.Compare(x.value, y.value) })
		medians[i] = samples[len(samples)/2]
	}
	return medians, nil
}

// compare measures Facteur and its baseline, and prints the line.
func (b *bench) compare(ctx context.Context, l line, ours, baseline trial) error {
	medians, err := b.medians(ctx, ours, baseline)
	if err != nil {
		return fmt.Errorf("%s: %w", l.name, err)
	}
	b.report.print(l, medians[0], medians[1])
	return nil
}

// known is the trial of a figure that is already there.
func known(s sample) trial { return func(context.Context) (sample, error) { return s, nil } }

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
