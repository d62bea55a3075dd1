package main

import (
	"maps"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
)

// eventsOwed returns the events that a message in its final state has had, in order.
func eventsOwed(m message, wasDraft bool) (owed []api.EventType) {
	if wasDraft {
		owed = append(owed, api.EventTypeMailDraftCreated)
	}
	return append(owed, map[api.MessageStatus][]api.EventType{
		api.MessageStatusReceived:  {api.EventTypeMailThreadReceived},
		api.MessageStatusSent:      {api.EventTypeMailMessageSent},
		api.MessageStatusDelivered: {api.EventTypeMailMessageSent, api.EventTypeMailMessageDelivered},
		api.MessageStatusRejected:  {api.EventTypeMailMessageRejected},
	}[m.Status]...)
}

func (l ledger) feedsAreComplete(v *verdict) {
	told := map[string][]api.EventType{}
	for _, feed := range l.Feeds {
		for _, e := range feed {
			if e.Type != api.EventTypeMailWebhookTest {
				told[e.Subject.Refs.Message] = append(told[e.Subject.Refs.Message], e.Type)
			}
		}
	}
	for _, m := range l.Stored {
		owed := eventsOwed(m, l.letters[m.Subject] != nil && l.letters[m.Subject].Draft)
		v.require(slices.Equal(told[m.ID], owed), "%s (%s) is %q, and its events are %v", m.Subject, m.ID, m.Status, told[m.ID])
		delete(told, m.ID)
	}
	for id, events := range told {
		v.require(false, "%q is not stored, and its events are %v", id, events)
	}
}

// readersMissNothing counts each event of each reader as a case, up to the first that is wrong.
func (l ledger) readersMissNothing(v *verdict) {
	for _, read := range l.Readings {
		feed, same := l.Feeds[read.Space], 0
		for same < min(len(feed), len(read.Events)) && feed[same] == read.Events[same] {
			same++
		}
		if v.checked += same; same < max(len(feed), len(read.Events)) {
			v.require(false, "a reader of %s got %d events of %d, of which the first %d are right", read.Space, len(read.Events), len(feed), same)
		}
	}
}

func (l ledger) webhookHearsAll(v *verdict) {
	heard := maps.Clone(l.Hooked)
	for _, feed := range l.Feeds {
		for _, e := range feed {
			v.require(heard[e.ID] == e, "%s (%s) did not come as the feed has it", e.ID, e.Type)
			delete(heard, e.ID)
		}
	}
	for id := range heard {
		v.require(false, "%s came, and is in no feed", id)
	}
}
