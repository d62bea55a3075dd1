package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
)

func second(n int64) time.Time { return time.Unix(n, 0) }

// faultless is a small run in which each promise has a case, and holds. A message's id is its subject.
func faultless() *record {
	r := &record{
		Feeds: map[string][]event{}, Hooked: map[string]event{}, Calls: 1, Faults: []count{{"Kills", 1}},
		Pauses: []pause{{span{second(10), second(20)}, "held"}}, Freeze: span{second(0), second(40)},
	}
	const drafted, received, sent = api.EventTypeMailDraftCreated, api.EventTypeMailThreadReceived, api.EventTypeMailMessageSent
	r.add(letter{Subject: "mail", Receivers: []string{"a", "b"}}, "", 0)
	r.store(message{ID: "mail", Subject: "mail", InboxID: "a", Status: api.MessageStatusReceived}, received)
	r.store(message{ID: "mail for b", Subject: "mail", InboxID: "b", Status: api.MessageStatusReceived}, received)
	r.add(letter{Subject: "local", Sender: "a", Receivers: []string{"b"}}, api.MessageStatusDelivered, 0, sent, api.EventTypeMailMessageDelivered)
	r.store(message{ID: "local for b", Subject: "local", InboxID: "b", Status: api.MessageStatusReceived}, received)
	r.add(letter{Subject: "send", Sender: "a"}, api.MessageStatusSent, 1, sent)
	r.add(letter{Subject: "repeat", Sender: "a"}, api.MessageStatusSent, 2, sent)
	r.message("repeat").Unknown = 1
	r.add(letter{Subject: "cancelled", Sender: "a", CancelAsked: true, Cancelled: true}, api.MessageStatusCancelled, 0)
	r.add(letter{Subject: "too late", Sender: "a", CancelAsked: true}, api.MessageStatusSent, 1, sent)
	r.add(letter{Subject: "draft", Sender: "a", Draft: true}, api.MessageStatusDraft, 0, drafted)
	r.add(letter{Subject: "approved", Sender: "a", Draft: true, Approved: true}, api.MessageStatusSent, 1, drafted, sent)
	r.add(letter{Subject: "blocked", Sender: "a", Blocked: second(31)}, api.MessageStatusSent, 1, sent)
	r.add(letter{Subject: "held", Sender: "held"}, api.MessageStatusSent, 1, sent)
	for n := range dailyQuota {
		r.add(letter{Subject: fmt.Sprint("paced", n), Sender: "paced", Paced: true}, api.MessageStatusSent, 1, sent)
	}
	r.add(letter{Subject: "over quota", Sender: "paced", Paced: true}, api.MessageStatusQueued, 0)
	r.Readings = []reading{{"space", slices.Clone(r.Feeds["space"])}}
	return r
}

func (r *record) add(m letter, status api.MessageStatus, copies int, events ...api.EventType) {
	m.ID, m.To, m.Body, m.Asked, m.Accepted = m.Subject, m.Subject, "Hello", second(1), second(11)
	r.Letters = append(r.Letters, &m)
	if m.Sender != "" {
		r.store(message{ID: m.ID, Subject: m.Subject, InboxID: m.Sender, Status: status}, events...)
	}
	for range copies {
		r.relay(m.Subject)
	}
}

func (r *record) store(m message, events ...api.EventType) {
	m.Text = "Hello"
	r.Stored = append(r.Stored, m)
	for _, kind := range events {
		e := event{ID: m.ID + string(kind), Type: kind}
		e.Subject.Refs.Message = m.ID
		r.Feeds["space"], r.Hooked[e.ID] = append(r.Feeds["space"], e), e
	}
}

func (r *record) relay(subject string) {
	r.Relayed = append(r.Relayed, relayed{To: subject, Subject: subject, MessageID: subject, Whole: true, Invited: second(30)})
}

func (r *record) message(id string) *message {
	return &r.Stored[slices.IndexFunc(r.Stored, func(m message) bool { return m.ID == id })]
}

func (r *record) copyOf(subject string) *relayed {
	return &r.Relayed[slices.IndexFunc(r.Relayed, func(c relayed) bool { return c.Subject == subject })]
}

func (r *record) lose(id string) {
	r.Stored = slices.DeleteFunc(r.Stored, func(m message) bool { return m.ID == id })
}

func (r *record) unrelay(subject string) {
	r.Relayed = slices.DeleteFunc(r.Relayed, func(c relayed) bool { return c.Subject == subject })
}

// Each names how its promise begins.
var doctorings = []struct {
	name, promise string
	doctor        func(*record)
}{
	{"lost mail", "Mail answered 250", func(r *record) { r.lose("mail for b") }},
	{"mail stored twice", "Mail answered 250", func(r *record) { r.store(*r.message("mail")) }},
	{"mail in the wrong inbox", "Mail answered 250", func(r *record) { r.message("mail").InboxID = "b" }},
	{"mail cut short", "Mail answered 250", func(r *record) { r.message("mail").Text = "Hel" }},
	{"a lost send", "A send answered 200", func(r *record) { r.lose("send") }},
	{"a send stored twice", "A send answered 200", func(r *record) { r.store(*r.message("send")) }},
	{"a send under another id", "A send answered 200", func(r *record) { r.message("send").ID = "other" }},
	{"a stray message", "Nothing else", func(r *record) { r.store(message{Subject: "stray"}) }},
	{"a stray copy", "Nothing else", func(r *record) { r.relay("stray") }},
	{"a copy for someone else", "Nothing else", func(r *record) { r.copyOf("send").To = "other" }},
	{"a copy cut short", "Nothing else", func(r *record) { r.copyOf("send").Whole = false }},
	{"sent in name only", "A send that nothing stopped", func(r *record) { r.unrelay("send") }},
	{"stuck in the queue", "A send that nothing stopped", func(r *record) { r.message("approved").Status = api.MessageStatusSending }},
	{"cancelled by nobody", "A send that nothing stopped", func(r *record) { r.message("send").Status = api.MessageStatusCancelled }},
	{"local mail twice", "Mail between two spaces", func(r *record) { r.store(*r.message("local for b")) }},
	{"local mail lost", "Mail between two spaces", func(r *record) { r.lose("local for b") }},
	{"an unmarked repeat", "A repeat", func(r *record) { r.relay("send") }},
	{"more repeats than marks", "A repeat", func(r *record) { r.relay("repeat") }},
	{"a repeat under a new Message-ID", "A repeat", func(r *record) { r.copyOf("repeat").MessageID = "new" }},
	{"cancelled and relayed", "Cancelled mail", func(r *record) { r.relay("cancelled") }},
	{"a cancel forgotten", "Cancelled mail", func(r *record) { r.message("cancelled").Status = api.MessageStatusQueued }},
	{"a draft relayed", "A draft", func(r *record) { r.relay("draft") }},
	{"relayed after a block", "Nothing leaves for a blocked", func(r *record) { r.copyOf("blocked").Invited = second(32) }},
	{"relayed during a pause", "Nothing leaves a paused", func(r *record) { r.copyOf("held").Invited = second(15) }},
	{"a quota passed", "An inbox sends", func(r *record) { r.relay("over quota") }},
	{"a quota wasted", "An inbox sends", func(r *record) { r.unrelay("paced0") }},
	{"an event missing", "Each message's events", func(r *record) { r.Feeds["space"] = r.Feeds["space"][1:] }},
	{"an event twice", "Each message's events", func(r *record) { r.Feeds["space"] = append(r.Feeds["space"], r.Feeds["space"][0]) }},
	{"events out of order", "Each message's events", func(r *record) { slices.Reverse(r.Feeds["space"]) }},
	{"an event with no message", "Each message's events", func(r *record) { r.lose("draft") }},
	{"a reader skips", "A reader", func(r *record) { r.Readings[0].Events = slices.Delete(r.Readings[0].Events, 2, 3) }},
	{"a reader stops short", "A reader", func(r *record) { r.Readings[0].Events = r.Readings[0].Events[:2] }},
	{"a reader saw what was then lost", "A reader", func(r *record) { r.Readings[0].Events = append(r.Readings[0].Events, event{}) }},
	{"a webhook call missing", "Each event reaches", func(r *record) { delete(r.Hooked, r.Feeds["space"][0].ID) }},
	{"a webhook call of no event", "Each event reaches", func(r *record) { r.Hooked["stray"] = event{} }},
	{"a crash", "Each call", func(r *record) { r.Surprises = []string{"panic"} }},
	{"a wait until the thaw", "A frozen node", func(r *record) { r.Letters[0].Accepted = second(41) }},
}

func TestAFaultlessRunPasses(t *testing.T) {
	t.Parallel()
	if err := report(t.Output(), options{}, 0, faultless()); err != nil {
		t.Error(err)
	}
}

func TestEachBreachFailsTheRunUnderItsPromise(t *testing.T) {
	t.Parallel()
	untried := audit(faultless())
	for _, d := range doctorings {
		r := faultless()
		d.doctor(r)
		if err := report(io.Discard, options{}, 0, r); err == nil || !strings.Contains("\n"+err.Error(), "\n"+d.promise) {
			t.Errorf("%s: want a breach of %q, got %v", d.name, d.promise, err)
		}
		untried = slices.DeleteFunc(untried, func(v verdict) bool { return strings.HasPrefix(v.promise, d.promise) })
	}
	for _, v := range untried {
		t.Errorf("no doctored record breaks %q", v.promise)
	}
}

func TestAPromiseWithNoCaseFails(t *testing.T) {
	t.Parallel()
	for _, v := range audit(&record{Freeze: span{second(1), second(2)}}) {
		if len(v.breaches) == 0 {
			t.Errorf("%q holds on an empty record", v.promise)
		}
	}
}

func TestAFaultThatNeverHappenedFails(t *testing.T) {
	t.Parallel()
	r := faultless()
	r.Faults[0].N = 0
	if report(io.Discard, options{}, 0, r) == nil {
		t.Error("a run with no kill passes")
	}
}
