package app

import (
	"context"
	"sync"
	"time"

	"github.com/facteur-mail/facteur/internal/mail/courier"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/metrics"
	"github.com/facteur-mail/facteur/internal/service/backup"
	"github.com/facteur-mail/facteur/internal/service/calendar"
	"github.com/facteur-mail/facteur/internal/service/campaign"
	"github.com/facteur-mail/facteur/internal/service/delivery"
	"github.com/facteur-mail/facteur/internal/service/erasure"
	"github.com/facteur-mail/facteur/internal/service/inbound"
	"github.com/facteur-mail/facteur/internal/service/operator"
	"github.com/facteur-mail/facteur/internal/service/suppression"
	"github.com/facteur-mail/facteur/internal/service/thread"
	"github.com/facteur-mail/facteur/internal/service/webhook"
)

// startBackground starts the work that no request waits for.
func (s *Server) startBackground(ctx context.Context, parts *services) error {
	s.freeze.Announce(ctx)
	if s.DB.Bucket != nil {
		if err := thread.AdoptBucket(ctx, s.DB.Session, s.Config, s.log); err != nil {
			return err
		}
		s.background(s.freeze.Await(thread.Mover{DB: s.DB, Log: s.log}.Run))
	}

	s.background(func(ctx context.Context) { s.DB.Hub.Run(ctx, s.DB.Pool, s.log) })
	s.Jobs = s.runner(parts)
	stopJobs, err := s.Jobs.Start(ctx, s.DB.Pool, s.log)
	if err != nil {
		return err
	}
	s.onStop(stopJobs)
	dispatcher := delivery.Dispatcher{
		DB: s.DB, Config: s.Config, Intake: parts.intake, Keys: parts.keys, Outside: countedCourier{parts.mailboxes, s.metrics}, Log: s.log,
	}
	s.background(s.freeze.Await(dispatcher.Run))
	s.background(parts.mailboxes.Run)
	s.background(parts.webhooks.Follow)
	s.background(func(ctx context.Context) { thread.TendIndex(ctx, s.DB, s.log) })
	s.background(func(ctx context.Context) { thread.RereadHeaders(ctx, s.DB, s.log) })
	return nil
}

// background runs work until the node stops, and waits for it then.
func (s *Server) background(work func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	s.onStop(func() {
		cancel()
		running.Wait()
	})
}

// runner gives each job and chore its worker. Those that reach the outside or destroy something wait during a freeze.
func (b *base) runner(s *services) *jobs.Runner {
	r, database := jobs.NewRunner(), b.DB
	jobs.Handle(r, backup.AfterFreeze(b.freeze, s.mailer.Work))
	jobs.Handle(r, suppression.Breaker{DB: database}.Work)
	jobs.Handle(r, backup.AfterFreeze(b.freeze, inbound.PostmasterForwarder{Mailer: s.mailer, Log: b.log}.Work))
	jobs.Handle(r, backup.AfterFreeze(b.freeze, webhook.ConfineSlow(s.webhooks.Work)))
	if s.sandbox != nil {
		jobs.Handle(r, s.sandbox.Work)
	}
	r.Every(time.Minute, "erase spaces", b.freeze.Chore(erasure.Eraser{DB: database, Billing: b.Billing()}.Run))
	jobs.Handle(r, backup.AfterFreeze(b.freeze, b.Billing().Work))
	r.Every(time.Minute, "reconcile billing", b.freeze.Chore(b.Billing().Reconcile))
	campaigns := campaign.Tools{DB: database, Config: b.Config}
	jobs.Handle(r, backup.AfterFreeze(b.freeze, campaigns.Work))
	jobs.Handle(r, campaigns.LeaveOut)
	r.Every(time.Minute, "advance campaigns", b.freeze.Chore(campaigns.Sweep))
	r.Every(time.Minute, "undo calendar changes", b.freeze.Chore(calendar.Tools{DB: database, Config: b.Config}.UndoWithdrawn))
	r.Every(time.Minute, "check domains", s.domains.Recheck)
	r.Every(time.Minute, "sum outgoing files", s.attachments.SumFiles)
	jobs.Handle(r, s.signIn.Work)
	r.Every(time.Minute, "tell of drafts", s.signIn.Remind)

	pruner := operator.Pruner{DB: database, Config: b.Config}
	r.Every(10*time.Minute, "prune events", b.freeze.Chore(pruner.Events))
	r.Every(10*time.Minute, "prune", b.freeze.Chore(pruner.Expired))
	r.Every(time.Hour, "prune sign-ins", s.signIn.Prune)
	r.Every(time.Hour, "prune OAuth clients", s.connections.Prune)
	r.Every(time.Minute, "prune request limits", func(ctx context.Context) error { return limit.Prune(ctx, database) })
	return r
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
