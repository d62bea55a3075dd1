package metrics

import (
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
)

// newPool reports on this node's connections to the database.
func newPool(pool *pgxpool.Pool) prometheus.Collector {
	var (
		open   = prometheus.NewDesc("facteur_db_connections", "Open connections of the pool.", []string{"state"}, nil)
		most   = prometheus.NewDesc("facteur_db_connections_max", "The size of the pool.", nil, nil)
		waited = prometheus.NewDesc("facteur_db_wait_seconds_total", "Time spent waiting because no connection was free.", nil, nil)
	)
	return prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		stat := pool.Stat()
		out <- gauge(open, float64(stat.AcquiredConns()), "busy")
		out <- gauge(open, float64(stat.IdleConns()), "idle")
		out <- gauge(most, float64(stat.MaxConns()))
		out <- prometheus.MustNewConstMetric(waited, prometheus.CounterValue, stat.EmptyAcquireWaitTime().Seconds())
	})
}

func gauge(desc *prometheus.Desc, value float64, labels ...string) prometheus.Metric {
	return prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
}
