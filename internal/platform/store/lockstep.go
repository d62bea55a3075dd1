package store

import (
	"context"
	"errors"
	"iter"

	"github.com/jackc/pgx/v5"
)

var errAbandoned = errors.New("another task of the batch has failed")

// lockstep runs several callers' work on one connection, so that their statements go in the same round trips. Each piece of work
// is a coroutine, which runs until it needs a result; only one runs at a time. Ten that ask five questions each make
// five round trips instead of fifty.
type lockstep struct {
	current *runner
	ready   []*runner
	asking  int               // runners whose statement is queued
	queues  map[any][]*runner // by what they need to themselves; the first has it
	left    int
	failure error
}

type runner struct {
	resume func() (struct{}, bool)
	pause  func(struct{}) bool
	owns   []any
	wrote  bool
}

// together runs the works in lockstep, and stops them all at the first failure.
func (p *pipeline) together(ctx context.Context, works []func() error) error {
	if len(works) == 1 {
		return works[0]()
	}
	s := &lockstep{queues: map[any][]*runner{}, left: len(works)}
	p.lockstep = s
	defer func() { p.lockstep = nil }()
	for _, work := range works {
		defer s.add(work)()
	}
	for s.left > 0 && s.failure == nil {
		switch {
		case len(s.ready) > 0:
			next := s.ready[0]
			s.ready = s.ready[1:]
			s.run(next)
		case s.asking > 0:
			batch := p.take()
			s.asking = 0
			s.fail(p.conn.SendBatch(ctx, &batch).Close()) // which hands each result to its runner
		default:
			s.fail(errors.New("works in lockstep wait for each other"))
		}
	}
	return s.failure
}

// add returns the function that ends the work, if it has not ended by then.
func (s *lockstep) add(work func() error) (stop func()) {
	r := &runner{}
	r.resume, stop = iter.Pull(func(pause func(struct{}) bool) {
		r.pause = pause
		s.fail(work())
		s.left--
		for _, thing := range r.owns {
			if s.queues[thing] = s.queues[thing][1:]; len(s.queues[thing]) > 0 {
				s.ready = append(s.ready, s.queues[thing][0])
			}
		}
	})
	s.ready = append(s.ready, r)
	return stop
}

func (s *lockstep) run(r *runner) {
	s.current = r
	r.resume()
}

func (s *lockstep) fail(err error) {
	if s.failure == nil {
		s.failure = err
	}
}

// await pauses the current runner until its statement's result is the next to read.
func (s *lockstep) await(statement *pgx.QueuedQuery) (pgx.BatchResults, error) {
	r := s.current
	var results pgx.BatchResults
	statement.Fn = func(shared pgx.BatchResults) error {
		results = borrowed{shared}
		s.run(r)
		return s.failure
	}
	if s.asking++; s.failure != nil || !r.pause(struct{}{}) {
		return nil, errAbandoned
	}
	return results, nil
}

// own pauses the current runner until no other has the thing, which it then keeps to its end. It stands in for
// PostgreSQL's locks, which do not keep apart the users of one transaction.
func (s *lockstep) own(thing any) error {
	if s == nil {
		return nil
	}
	r, queue := s.current, s.queues[thing]
	if s.failure != nil {
		return errAbandoned
	}
	if len(queue) > 0 && queue[0] == r {
		return nil
	}
	if s.queues[thing] = append(queue, r); len(queue) > 0 && !r.pause(struct{}{}) {
		return errAbandoned
	}
	r.owns = append(r.owns, thing)
	return nil
}

func (s *lockstep) noteWrite() {
	if s != nil {
		s.current.wrote = true
	}
}

// hasOnlyRead reports whether the current runner, among several, has changed nothing.
func (s *lockstep) hasOnlyRead() bool { return s != nil && !s.current.wrote }

// borrowed are the results of a batch that others have yet to read.
type borrowed struct{ pgx.BatchResults }

func (borrowed) Close() error { return nil }
