package metrics

import (
	"context"
	"fmt"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

const readTimeout = 5 * time.Second // Prometheus gives a scrape 10

// queues reads the outbox and the job queues at each scrape. They are the database's, so every node reports the same.
type queues struct {
	db             *store.DB
	up, depth, age *prometheus.Desc
}

func newQueues(database *store.DB) queues {
	return queues{
		db:    database,
		up:    prometheus.NewDesc("facteur_db_up", "Whether the database answered this scrape.", nil, nil),
		depth: prometheus.NewDesc("facteur_queue_depth", "Messages or jobs that are due, set for later, or running.", []string{"queue", "state"}, nil),
		age:   prometheus.NewDesc("facteur_queue_age_seconds", "How long the oldest due message or job has been due.", []string{"queue"}, nil),
	}
}

func (q queues) Describe(out chan<- *prometheus.Desc) {
	out <- q.up
	out <- q.depth
	out <- q.age
}

func (q queues) Collect(out chan<- prometheus.Metric) {
	backlogs, err := q.read()
	if err != nil {
		out <- gauge(q.up, 0)
		out <- prometheus.NewInvalidMetric(q.depth, err)
		return
	}
	out <- gauge(q.up, 1)
	for _, b := range backlogs {
		out <- gauge(q.depth, float64(b.Due), b.Queue, "due")
		out <- gauge(q.depth, float64(b.Later), b.Queue, "later")
		out <- gauge(q.depth, float64(b.Running), b.Queue, "running")
		out <- gauge(q.age, b.Age.Seconds(), b.Queue)
	}
}

func (q queues) read() ([]jobs.Backlog, error) {
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	now := q.db.Now()
	mail, err := q.db.BacklogOfMail(ctx, now)
	if err != nil {
		return nil, fmt.Errorf("read the outbox: %w", err)
	}
	backlogs, err := jobs.Backlogs(ctx, q.db.Pool)
	if err != nil {
		return nil, fmt.Errorf("read the job queues: %w", err)
	}
	return append(backlogs, jobs.Backlog{Queue: "outbox", Due: mail.Due, Later: mail.Later, Running: mail.Running, Age: now.Sub(mail.OldestDue)}), nil
}
