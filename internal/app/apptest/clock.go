package apptest

import (
	"sync/atomic"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/journal"
)

// Epoch is when every test starts: a Monday at 10:00 in Paris, inside the default send window.
var Epoch = time.Date(2027, time.January, 4, 9, 0, 0, 0, time.UTC)

// Clock runs as real time does, from Epoch, and jumps when a test says so.
type Clock struct{ offset atomic.Int64 }

func newClock() *Clock {
	c := &Clock{}
	c.offset.Store(int64(time.Until(Epoch)))
	return c
}

// Now implements clock.Clock.
func (c *Clock) Now() time.Time { return time.Now().Round(0).Add(time.Duration(c.offset.Load())) }

// Jump moves the clock and does nothing else.
func (c *Clock) Jump(d time.Duration) { c.offset.Add(int64(d)) }

// Advance moves the clock, runs what has become due, and waits until the server is idle.
func (s *Server) Advance(d time.Duration) {
	s.T.Helper()
	s.Settle()
	s.Clock.Jump(d)
	// River keeps real time, so its jobs come forward instead.
	_, err := s.DB.Pool.Exec(s.T.Context(), `
		UPDATE river_job SET scheduled_at = scheduled_at - $1::interval,
			state = CASE WHEN scheduled_at - $1::interval <= now() THEN 'available' ELSE state END
		WHERE state IN ('available', 'retryable', 'scheduled')`, d)
	s.Must(err)
	s.Must(s.Jobs.RunChores(s.T.Context()))
	s.DB.Hub.WakeAll()
	s.Settle()
}

// AdvanceTo is Advance up to a moment.
func (s *Server) AdvanceTo(t time.Time) {
	s.T.Helper()
	s.Advance(t.Sub(s.Clock.Now()))
}

// Live lets time pass as it really would: it stops at each moment when a message is due.
func (s *Server) Live(d time.Duration) {
	s.T.Helper()
	for end := s.Clock.Now().Add(d); s.Clock.Now().Before(end); {
		s.Settle()
		next, err := s.DB.OutboxNextDue(s.T.Context(), time.Time{})
		s.Must(store.IgnoreMissing(err))
		if next == nil || next.After(end) {
			next = &end
		}
		s.AdvanceTo(clock.Later(*next, s.Clock.Now()))
	}
}

// Settle waits until no message is due or on its way, and no job is ready or running.
// It reads clock_timestamp(), as now() is older than the snapshot and would hide a job that was just queued.
func (s *Server) Settle() {
	s.T.Helper()
	s.Await("the server to be idle", func() bool {
		var busy bool
		s.Must(s.DB.Pool.QueryRow(s.T.Context(), `
			SELECT EXISTS (SELECT FROM outbox WHERE due_at <= $1) OR EXISTS (SELECT FROM claims) OR EXISTS (
				SELECT FROM webhooks w JOIN events e ON e.space_id = w.space_id AND e.position > w.position WHERE e.kind = ANY ($2)) OR EXISTS (
				SELECT FROM river_job WHERE kind <> 'chore' AND (state = 'running' OR state = 'available' AND scheduled_at <= clock_timestamp()))`,
			s.Clock.Now(), journal.PublishedKinds(nil)).Scan(&busy))
		return !busy
	})
}

// Await waits until something has happened.
func (s *Server) Await(what string, happened func() bool) {
	s.T.Helper()
	for deadline := time.Now().Add(Patience); !happened(); time.Sleep(3 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.T.Fatalf("waited %s for %s", Patience, what)
		}
	}
}
