package main

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
)

const sendingInboxes = 100

// An outbox is a server that sends, with a count of what it was asked to send.
type outbox struct {
	*facteur
	mail corpus
	sent atomic.Int64
}

func (b *bench) startOutbox(ctx context.Context) (*outbox, error) {
	f, err := b.startFacteur(ctx, sendingInboxes)
	return &outbox{facteur: f, mail: b.mail}, err
}

// sendEmail writes to someone new each time, by whichever interface, so that no send is taken for a retry.
func (o *outbox) sendEmail(int) call {
	n := int(o.sent.Add(1))
	l := o.mail.at(n)
	to := fmt.Sprint(n, ".", l.address)
	arguments := fmt.Sprintf(`{"inbox_id":%q,"to":%q,"subject":%q,"text":"%s"}`,
		o.inboxes[n%len(o.inboxes)], to, strings.TrimPrefix(l.subject, "Re: "), strings.ReplaceAll(l.body, "\r\n", `\n`))
	return call{"send_email", arguments, func(answer []byte) bool { return holds(answer, `"status":"queued"`) && holds(answer, to) }}
}

func (o *outbox) drain(ctx context.Context) error { return o.relay.awaitTotal(ctx, o.sent.Load()) }

// sending is timed while mail departs, as it does in service, so its CPU time includes some departures.
// The rest of them follow, untimed.
func (b *bench) sending(o *outbox, via door) trial {
	return func(ctx context.Context) (sample, error) {
		s, err := b.throughput(o.server, o.calls(via, o.sendEmail))(ctx)
		if err != nil {
			return s, err
		}
		return s, o.drain(ctx)
	}
}

// accepting is sending without the departures.
func (b *bench) accepting(o *outbox) trial {
	return func(ctx context.Context) (sample, error) {
		if err := o.call(ctx, "pause_inbox", `{}`, nil); err != nil {
			return sample{}, err
		}
		return b.throughput(o.server, o.calls(overHTTP, o.sendEmail))(ctx)
	}
}

// departing fills the queue of a paused space, and is timed from its resumption until the relay has the last message.
func (b *bench) departing(o *outbox) trial {
	return func(ctx context.Context) (sample, error) {
		if err := o.call(ctx, "pause_inbox", `{}`, nil); err != nil {
			return sample{}, err
		}
		queued, err := o.calls(overHTTP, o.sendEmail).during(ctx, b.duration/2) // mail leaves more slowly than it is accepted
		if err != nil {
			return sample{}, err
		}
		return o.rate(func() (int, error) {
			if err := o.call(ctx, "resume_inbox", `{}`, nil); err != nil {
				return 0, err
			}
			return queued, o.drain(ctx)
		})
	}
}

func (b *bench) send(ctx context.Context) error {
	if err := b.againstFloor(ctx, "send", 0.2, func(o *outbox) trial { return b.sending(o, overHTTP) }); err != nil {
		return err
	}
	return b.againstFloor(ctx, "send, space paused", 0.2, b.accepting)
}

func (b *bench) departure(ctx context.Context) error {
	return b.againstFloor(ctx, "departure", 0.065, b.departing)
}

func (b *bench) againstFloor(ctx context.Context, name string, target float64, ours func(*outbox) trial) error {
	floor, err := b.floor()
	if err != nil {
		return err
	}
	o, err := b.startOutbox(ctx)
	if err != nil {
		return err
	}
	defer o.stop()
	return b.compare(ctx, line{name, perSecond, "PostgreSQL floor", target}, ours(o), known(floor))
}
