package journal

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// WebhookTopic is signalled when a space that has a webhook has a new event.
const WebhookTopic = "webhooks"

// published gives the type under which a kind is in the feed. The other kinds are not.
var published = map[Kind]api.EventType{
	MessageSent: api.EventTypeMailMessageSent, MessageDelivered: api.EventTypeMailMessageDelivered,
	MessageBounced: api.EventTypeMailMessageBounced, MessageRejected: api.EventTypeMailMessageRejected,
	MessageFailed: api.EventTypeMailMessageRejected, MessageComplained: api.EventTypeMailMessageComplained,
	MessageUnsubscribed: api.EventTypeMailMessageUnsubscribed, ThreadReceived: api.EventTypeMailThreadReceived,
	ThreadReplied: api.EventTypeMailThreadReplied, InboxSuspended: api.EventTypeMailInboxSuspended,
	ThreadEscalated: api.EventTypeMailThreadEscalated, ThreadReturned: api.EventTypeMailThreadReturned,
	DraftCreated: api.EventTypeMailDraftCreated, WebhookSet: api.EventTypeMailWebhookTest,
}

// Types lists every type of the feed.
func Types() []api.EventType { return slices.Compact(slices.Sorted(maps.Values(published))) }

// PublishedKinds lists the kinds that are in the feed under some types or, with none, under any.
func PublishedKinds(types []api.EventType) []string {
	var kinds []string
	for kind, eventType := range published {
		if len(types) == 0 || slices.Contains(types, eventType) {
			kinds = append(kinds, string(kind))
		}
	}
	return kinds
}

// Topic is signalled when a space's journal has a new entry.
func Topic(space id.Space) string { return "journal:" + space.String() }

// Span is a stretch of a space's feed.
type Span struct {
	After, Last int64           // positions
	Types       []api.EventType // empty: all
	Inboxes     []id.Inbox      // nil: all, and the events of the space itself
	Limit       int
}

// Published is an event of the feed.
type Published struct {
	Position int64
	Envelope api.Envelope
}

// Feed returns a span's events, oldest first.
func Feed(ctx context.Context, q store.Session, space access.Space, span Span) ([]Published, error) {
	query := db.EventFeedParams{SpaceID: space.ID, AfterPosition: span.After, LastPosition: span.Last, InboxIDs: span.Inboxes, PageSize: span.Limit}
	query.Kinds = PublishedKinds(span.Types)
	rows, err := q.EventFeed(ctx, query)
	events := make([]Published, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		events[i].Position = rows[i].Event.Position
		events[i].Envelope, err = envelope(space, rows[i])
	}
	return events, err
}

func envelope(space access.Space, row db.EventFeedRow) (api.Envelope, error) {
	e := row.Event
	out := api.Envelope{
		ID: e.ID, Type: published[Kind(e.Kind)], OccurredAt: space.Instant(e.At), Account: space.ID, V: 1,
		Subject: api.EventSubject{
			Person: opt.NonZero(e.Contact),
			Refs:   api.EventRefs{InboxID: e.InboxID.OrNil(), ThreadID: e.ThreadID.OrNil(), MessageID: e.MessageID.OrNil()},
		},
		Data: api.EventData{
			From: row.FromAddress, To: row.ToAddress, Subject: row.Subject, Metadata: row.Metadata, Detail: opt.NonZero(e.Detail),
			Untrusted: !e.MessageID.IsZero(), // even ours can carry a correspondent's subject, or a server's reply
		},
	}
	if row.Authentication == nil {
		return out, nil
	}
	out.Data.AutoReply, out.Data.Warnings = row.Automatic, &row.Warnings
	return out, json.Unmarshal(row.Authentication, &out.Data.Authentication)
}

// EventFeed implements event_feed.
func (t Tools) EventFeed(ctx context.Context, req api.EventFeedRequestObject) (api.EventFeedResponseObject, error) {
	caller, args, q := access.From(ctx), req.Body, t.DB.Session
	head, err := q.JournalHead(ctx, caller.Space.ID)
	if err != nil {
		return nil, err
	}
	after, err := ReadCursor(args.After, head)
	if err != nil {
		return nil, err
	}
	span := Span{After: after, Last: math.MaxInt64, Types: opt.Value(args.Types), Inboxes: caller.Key.InboxIDs, Limit: *args.Limit}
	var events []Published
	err = t.DB.Hub.Await(ctx, Topic(caller.Space.ID), time.Duration(*args.TimeoutSeconds)*time.Second, func() (found bool, err error) {
		events, err = Feed(ctx, q, caller.Space, span)
		return len(events) > 0, err
	})
	if err == nil && *args.TimeoutSeconds > 0 {
		err = caller.StillValid(ctx, q)
	}
	result := api.EventFeed200JSONResponse{Events: make([]api.Envelope, len(events))}
	for i, event := range events {
		result.Events[i], after = event.Envelope, event.Position
	}
	result.NextCursor = CursorOf(after)
	return result, err
}
