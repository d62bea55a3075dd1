package app

import (
	"context"

	"github.com/facteur-mail/facteur/internal/mail/courier"
	"github.com/facteur-mail/facteur/internal/platform/metrics"
)

func (s *Server) serveMetrics(ctx context.Context, parts *services) error {
	if s.Config.MetricsAddr == "" {
		return nil
	}
	listener, err := s.listen(ctx, "METRICS_ADDR", s.Config.MetricsAddr)
	if err != nil {
		return err
	}
	s.MetricsAddr, s.metrics = listener.Addr(), metrics.New(s.DB)
	parts.gate.Metrics = s.metrics
	s.serve(s.httpServer(s.metrics.Handler(s.log)), listener)
	return nil
}

// countedCourier counts how each attempt went.
type countedCourier struct {
	courier.Courier
	metrics *metrics.Metrics
}

func (c countedCourier) Send(ctx context.Context, e courier.Envelope) []courier.Outcome {
	outcomes := c.Courier.Send(ctx, e)
	for _, outcome := range outcomes {
		c.metrics.Attempted(outcome.Result.String())
	}
	return outcomes
}
