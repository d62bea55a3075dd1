package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

func (l *load) anyStory(ctx context.Context, s story) (err error) {
	switch roll := s.IntN(100); {
	case roll < 25:
		_, err = l.receive(ctx, s, oneOf(s.dice, l.busy.inboxes))
	case roll < 32:
		_, err = l.receive(ctx, s, oneOf(s.dice, l.busy.inboxes), oneOf(s.dice, l.quiet.inboxes))
	case roll < 42:
		err = l.converse(ctx, s)
	case roll < 60:
		err = l.send(ctx, s, &l.busy, l.toStranger(s, "send"))
	case roll < 66:
		err = l.sendNextDoor(ctx, s)
	case roll < 76:
		err = l.reviewDraft(ctx, s)
	case roll < 88:
		err = l.sendAndCancel(ctx, s)
	default:
		err = l.sendAndBlock(ctx, s)
	}
	return err
}

// atOnce runs n calls together.
func atOnce(n int, call func(i int) error) error {
	var calls sync.WaitGroup
	errs := make([]error, n)
	for i := range n {
		calls.Go(func() { errs[i] = call(i) })
	}
	calls.Wait()
	return errors.Join(errs...)
}

// tries is how many times a story makes a call at once: an impatient client's retry overtakes its first try.
func (s story) tries() int {
	if s.percent(10) {
		return 2
	}
	return 1
}

// receive has a stranger mail some inboxes.
func (l *load) receive(ctx context.Context, s story, inboxes ...inbox) (*letter, error) {
	m := l.write(s, "mail", letter{})
	var to []string
	for _, box := range inboxes {
		to, m.Receivers = append(to, box.Address), append(m.Receivers, box.ID)
	}
	content := fmt.Sprintf("From: %s\nTo: %s\nSubject: %s\nMessage-ID: <%[1]s>\nDate: %[4]s\n\n%s\n.\n",
		s.stranger(), strings.Join(to, ", "), m.Subject, m.Asked.Format(time.RFC1123Z), m.Body)
	err := atOnce(s.tries(), func(int) error {
		return l.mail(ctx, s.stranger(), to, []byte(strings.ReplaceAll(content, "\n", "\r\n")))
	})
	if err == nil {
		m.Accepted = time.Now()
	}
	return m, err
}

// converse answers a stranger's mail, which either node must find as soon as one has answered 250.
func (l *load) converse(ctx context.Context, s story) error {
	box := oneOf(s.dice, l.busy.inboxes)
	m, err := l.receive(ctx, s, box)
	if err != nil {
		return err
	}
	var threads struct{ Items []struct{ ID string } }
	if err := l.call(ctx, &l.busy, "list_threads", arguments{"inbox_id": box.ID, "query": m.Subject}, &threads); err != nil {
		return err
	}
	if len(threads.Items) != 1 {
		return fmt.Errorf("mail that was answered 250 is in %d threads", len(threads.Items))
	}
	reply := l.write(s, "reply", letter{Sender: box.ID, To: s.stranger()})
	return l.submit(ctx, s, &l.busy, reply, "reply_to_thread", arguments{"thread_id": threads.Items[0].ID})
}

func (l *load) toStranger(s story, part string) *letter {
	return l.write(s, part, letter{Sender: oneOf(s.dice, l.busy.inboxes).ID, To: s.stranger()})
}

func (l *load) send(ctx context.Context, s story, from *space, m *letter) error {
	return l.submit(ctx, s, from, m, "send_email", arguments{"inbox_id": m.Sender, "to": m.To, "requires_approval": m.Draft})
}

func (l *load) submit(ctx context.Context, s story, from *space, m *letter, tool string, args arguments) error {
	args["subject"], args["text"], args["idempotency_key"] = m.Subject, m.Body, m.Subject
	results := make([]struct{ Message message }, s.tries())
	if err := atOnce(len(results), func(i int) error { return l.call(ctx, from, tool, args, &results[i]) }); err != nil {
		return err
	}
	m.ID, m.Accepted = results[0].Message.ID, time.Now()
	if other := results[len(results)-1].Message.ID; other != m.ID {
		return fmt.Errorf("one idempotency key gave %s and %s", m.ID, other)
	}
	return nil
}

// sendNextDoor writes to another space, which takes no relay.
func (l *load) sendNextDoor(ctx context.Context, s story) error {
	to := oneOf(s.dice, l.quiet.inboxes)
	return l.send(ctx, s, &l.busy, l.write(s, "local", letter{Sender: oneOf(s.dice, l.busy.inboxes).ID, To: to.Address, Receivers: []string{to.ID}}))
}

// reviewDraft has a human approve a draft, cancel it, or leave it.
func (l *load) reviewDraft(ctx context.Context, s story) error {
	m := l.toStranger(s, "draft")
	m.Draft = true
	if err := l.send(ctx, s, &l.busy, m); err != nil {
		return err
	}
	s.linger(ctx)
	switch s.IntN(4) {
	case 0:
		return nil
	case 1:
		return l.cancel(ctx, m)
	}
	m.Approved = true
	err := l.call(ctx, &l.busy, "approve_message", arguments{"message_id": m.ID}, nil)
	if isRefusal(err, tools.NotDraft) { // by a try whose answer was lost
		return nil
	}
	return err
}

func (l *load) sendAndCancel(ctx context.Context, s story) error {
	m := l.toStranger(s, "cancel")
	if err := l.send(ctx, s, &l.busy, m); err != nil {
		return err
	}
	s.linger(ctx)
	return l.cancel(ctx, m)
}

func (l *load) cancel(ctx context.Context, m *letter) error {
	m.CancelAsked = true
	err := l.call(ctx, &l.busy, "cancel_message", arguments{"message_id": m.ID}, nil)
	if m.Cancelled = err == nil; isRefusal(err, tools.NotCancellable) { // it has left, or a try whose answer was lost cancelled it
		return nil
	}
	return err
}

// sendAndBlock blocks the recipient of a message that may be on its way, then writes to them again.
func (l *load) sendAndBlock(ctx context.Context, s story) error {
	m := l.toStranger(s, "block")
	if err := l.send(ctx, s, &l.busy, m); err != nil {
		return err
	}
	s.linger(ctx)
	if err := l.call(ctx, &l.busy, "add_suppression", arguments{"address": m.To}, nil); err != nil {
		return err
	}
	m.Blocked = time.Now()

	again := l.toStranger(s, "blocked")
	again.Blocked = m.Blocked
	err := l.send(ctx, s, &l.busy, again)
	if isRefusal(err, tools.RecipientSuppressed) {
		return nil
	}
	return errors.Join(errors.New("a send to a blocked address was not refused as such"), err)
}

// pauseInbox holds an inbox that the other stories go on using.
func (l *load) pauseInbox(ctx context.Context, s story) error {
	const toLand = time.Second // for the calls of a node that died to end, before the next pause
	p := pause{Inbox: l.busy.inboxes[0].ID}
	if err := l.call(ctx, &l.busy, "pause_inbox", arguments{"inbox_id": p.Inbox}, nil); err != nil {
		return err
	}
	p.From = time.Now()
	clock.Sleep(ctx, time.Second+s.upTo(2*time.Second))
	p.To = time.Now()
	l.mu.Lock()
	l.pauses = append(l.pauses, p)
	l.mu.Unlock()
	defer clock.Sleep(ctx, toLand)
	return l.call(ctx, &l.busy, "resume_inbox", arguments{"inbox_id": p.Inbox}, nil)
}

// overrunQuota gives a fresh inbox twice its quota at once, through both nodes.
func (l *load) overrunQuota(ctx context.Context, burst story, box inbox) error {
	return atOnce(2*dailyQuota, func(i int) error {
		name := fmt.Sprint(burst.name, "x", i)
		s := story{newDice(l.seed, name), name}
		return l.send(ctx, s, &l.paced, l.write(s, "paced", letter{Sender: box.ID, To: s.stranger(), Paced: true}))
	})
}
