// Package metrics counts what a node does, for Prometheus. Every label comes from a fixed list, and none names anyone.
package metrics

import (
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

const scrapesAtOnce = 4 // each one reads the queues

// Metrics are one node's. A nil one counts nothing.
type Metrics struct {
	registry   *prometheus.Registry
	calls      *prometheus.HistogramVec
	refusals   *prometheus.CounterVec
	replies    *prometheus.CounterVec
	deliveries *prometheus.CounterVec
}

// New returns metrics with a registry of their own.
func New(database *store.DB) *Metrics {
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m := &Metrics{
		registry: prometheus.NewRegistry(),
		calls: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "facteur_tool_duration_seconds", Help: "How long calls took, by whichever way they came.",
			Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, 1, 5, 60},
		}, []string{"tool"}),
		refusals:   counter("facteur_refusals_total", "Requests and calls that were refused.", "code"),
		replies:    counter("facteur_smtp_replies_total", "Replies to incoming connections, recipients and messages.", "step", "reply"),
		deliveries: counter("facteur_deliveries_total", "Attempts to hand a message to another server, for each recipient.", "outcome"),
	}
	for _, code := range tools.Codes { // an alert on a rate misses the first step of a series that does not start at zero
		m.refusals.WithLabelValues(string(code))
	}
	for step, replies := range map[string][]string{"connection": {"421"}, "recipient": {"451", "452"}, "message": {"451", "452"}} {
		for _, reply := range replies {
			m.replies.WithLabelValues(step, reply)
		}
	}
	m.registry.MustRegister(m.calls, m.refusals, m.replies, m.deliveries, newQueues(database), newPool(database.Pool),
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Handler serves /metrics. While the database is away, it leaves out the queues and serves the rest.
func (m *Metrics) Handler(log *slog.Logger) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn), ErrorHandling: promhttp.ContinueOnError, MaxRequestsInFlight: scrapesAtOnce,
	}))
	return mux
}

// Called records a call that began at start and has just ended.
func (m *Metrics) Called(tool *tools.Tool, start time.Time) {
	if m != nil {
		m.calls.WithLabelValues(tool.Name).Observe(time.Since(start).Seconds())
	}
}

// Refused counts a refusal.
func (m *Metrics) Refused(code tools.Code) {
	if m != nil {
		m.refusals.WithLabelValues(string(code)).Inc()
	}
}

// Replied counts our reply to a step of incoming SMTP.
func (m *Metrics) Replied(step string, reply int) {
	if m != nil {
		m.replies.WithLabelValues(step, strconv.Itoa(reply)).Inc()
	}
}

// Attempted counts the outcome of sending to one recipient.
func (m *Metrics) Attempted(outcome string) {
	if m != nil {
		m.deliveries.WithLabelValues(outcome).Inc()
	}
}
