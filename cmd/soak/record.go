package main

import (
	"time"

	"github.com/facteur-mail/facteur/gen/api"
)

// A record is all that the audit reads: what was asked, and what the server and the outside world show in the end.
type record struct {
	Letters []*letter
	Pauses  []pause
	Freeze  span // zero if there was none

	Stored   []message
	Relayed  []relayed
	Feeds    map[string][]event // by space, read from the start once all is calm
	Readings []reading
	Hooked   map[string]event // by id

	Faults         []count
	Calls, Retries int64
	Surprises      []string
	Drain          time.Duration
}

// A letter is a message as its author knows it. Its subject is its own.
type letter struct {
	Subject, Body   string
	Asked, Accepted time.Time // the second is when it was answered 250 or 200, if it was
	Receivers       []string  // the inboxes that it is for

	// The rest is for a send.
	Sender, To, ID         string
	Draft, Approved, Paced bool
	CancelAsked, Cancelled bool      // the second, if that was answered 200
	Blocked                time.Time // when the block of its recipient was answered 200
}

func (l *letter) accepted() bool { return !l.Accepted.IsZero() }

// A message is what the API shows of one.
type message struct {
	ID, Subject, Text string
	InboxID           string `json:"inbox_id"`
	Status            api.MessageStatus
	Unknown           int `json:"-"` // the attempts that its log marks as of unknown outcome
}

func (m message) incoming() bool { return m.Status == api.MessageStatusReceived }

// relayed is one copy that the relay kept.
type relayed struct {
	To, Subject, MessageID string
	Whole                  bool      // it is signed, and has its last line
	Invited                time.Time // when the relay took its recipient: the node checked its lease later than that
}

type event struct {
	ID, Account string
	Type        api.EventType
	Subject     struct {
		Refs struct {
			Message string `json:"message_id"`
		}
	}
}

// A reading is the events that one reader got by following the cursor through the faults.
type reading struct {
	Space  string
	Events []event
}

type span struct{ From, To time.Time }

func (s span) holds(t time.Time) bool { return t.After(s.From) && t.Before(s.To) }

// A pause lasts from the answer to pause_inbox until the first try of resume_inbox.
type pause struct {
	span
	Inbox string
}

type count struct {
	What string
	N    int
}
