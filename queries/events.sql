-- name: JournalOpen :exec
INSERT INTO journal_heads (space_id) VALUES (@space_id);

-- name: JournalHead :one
SELECT position FROM journal_heads WHERE space_id = @space_id;

-- name: EventAppend :exec
WITH head AS (
    UPDATE journal_heads h SET position = h.position + cardinality(@ids::event_id[]), at = greatest(h.at, @at::timestamptz)
    WHERE h.space_id = @space_id RETURNING h.space_id, h.position, h.at
)
INSERT INTO events (
    space_id, position, id, at, kind, actor_kind, actor_name, actor_id, inbox_id, thread_id, message_id, contact, domain, detail,
    campaign_id, audience_id
)
SELECT head.space_id, generate_series(head.position - cardinality(@ids::event_id[]) + 1, head.position), unnest(@ids::event_id[]), head.at,
       unnest(@kinds::text[]), unnest(@actor_kinds::text[]), unnest(@actor_names::text[]), unnest(@actor_ids::key_id[]),
       unnest(@inbox_ids::inbox_id[]), unnest(@thread_ids::thread_id[]), unnest(@message_ids::message_id[]),
       unnest(@contacts::text[]), unnest(@domains::text[]), unnest(@details::text[]),
       unnest(@campaign_ids::campaign_id[]), unnest(@audience_ids::audience_id[])
FROM head;

-- name: EventListByMessage :many
SELECT * FROM events WHERE thread_id = @thread_id AND message_id = @message_id ORDER BY position;

-- The branch of the union that runs is the one with the narrowest index for the filters given.
-- name: EventList :many
SELECT sqlc.embed(events) FROM (
    (SELECT * FROM events e WHERE @by::text = 'thread' AND e.thread_id = @thread_id::thread_id ORDER BY e.position DESC)
    UNION ALL (SELECT * FROM events e WHERE @by::text = 'campaign' AND e.campaign_id = @campaign_id::campaign_id ORDER BY e.position DESC)
    UNION ALL (SELECT * FROM events e WHERE @by::text = 'audience' AND e.audience_id = @audience_id::audience_id ORDER BY e.position DESC)
    UNION ALL (SELECT * FROM events e WHERE @by::text = 'contact' AND e.contact <> '' AND e.contact = @contact::text ORDER BY e.position DESC)
    UNION ALL (SELECT * FROM events e WHERE @by::text = 'domain' AND e.domain <> '' AND e.domain = @domain::text ORDER BY e.position DESC)
    UNION ALL (SELECT * FROM events e WHERE @by::text = 'inbox' AND e.inbox_id = @inbox_id::inbox_id ORDER BY e.position DESC)
    UNION ALL (SELECT * FROM events e WHERE @by::text = 'space' ORDER BY e.position DESC)
) events
WHERE events.space_id = @space_id::space_id AND events.position BETWEEN @first_position::bigint AND @last_position::bigint
  AND (sqlc.narg(inbox_ids)::inbox_id[] IS NULL OR events.inbox_id = ANY (sqlc.narg(inbox_ids)::inbox_id[]))
  AND (@inbox_id::inbox_id IS NULL OR events.inbox_id = @inbox_id::inbox_id)
  AND (@message_id::message_id IS NULL OR events.message_id = @message_id::message_id)
  AND (@campaign_id::campaign_id IS NULL OR events.campaign_id = @campaign_id::campaign_id)
  AND (@audience_id::audience_id IS NULL OR events.audience_id = @audience_id::audience_id)
  AND @contact::text IN ('', events.contact) AND @domain::text IN ('', events.domain)
ORDER BY events.position DESC LIMIT @page_size::int;

-- name: EventPositionAt :one
SELECT position FROM events WHERE space_id = @space_id AND at >= @at ORDER BY at, position LIMIT 1;

-- name: EventCount :many
SELECT kind, (CASE WHEN kind = 'message.departed' THEN detail ELSE '' END)::text AS lane, count(*)::int AS count
FROM events WHERE space_id = @space_id AND at >= @since AND at < @until AND inbox_id = ANY (@inbox_ids::inbox_id[])
GROUP BY 1, 2;

-- name: EventCountByInbox :many
SELECT kind, count(*)::int AS count FROM events
WHERE inbox_id = @inbox_id AND position >= @first_position AND kind = ANY (@kinds::text[]) GROUP BY kind;

-- name: EventExists :one
SELECT EXISTS (
    SELECT FROM events WHERE thread_id = @thread_id AND message_id = @message_id AND kind = @kind AND contact = @contact
);

-- name: EventCountByDomain :many
SELECT kind, count(*)::int AS count FROM events
WHERE space_id = @space_id AND domain <> '' AND domain = @domain AND position >= @first_position
  AND (sqlc.narg(inbox_ids)::inbox_id[] IS NULL OR inbox_id = ANY (sqlc.narg(inbox_ids)::inbox_id[]))
GROUP BY kind;

-- name: EventFeed :many
SELECT sqlc.embed(e), m.from_address, m.to_address, m.subject, m.automatic, m.warnings, b.metadata, b.authentication
FROM events e LEFT JOIN messages m ON m.id = e.message_id LEFT JOIN message_bodies b ON b.message_id = e.message_id
WHERE e.space_id = @space_id AND e.position > @after_position AND e.position <= @last_position AND e.kind = ANY (@kinds::text[])
  AND (sqlc.narg(inbox_ids)::inbox_id[] IS NULL OR e.inbox_id = ANY (sqlc.narg(inbox_ids)::inbox_id[]))
ORDER BY e.position LIMIT @page_size::int;

-- The journal's head, and the arrivals up to it: messages, and threads that the human has returned, which have no message.
-- There is always a row; without an arrival, its thread is NULL.
-- name: EventArrivals :many
SELECT h.position AS head, coalesce(a.position, 0)::bigint AS position, coalesce(a.kind = 'thread.returned', false)::boolean AS returned,
       m.id, t.inbox_id, t.id AS thread_id,
       coalesce(m.from_address, '')::text AS from_address, coalesce(m.subject, '')::text AS subject,
       coalesce(m.position > t.read_count AND (m.automatic OR t.status <> 'closed') OR m.id IS NULL AND t.unread AND t.unanswered, false)::boolean AS unhandled
FROM journal_heads h LEFT JOIN LATERAL (
    SELECT e.position, e.kind, e.thread_id, e.message_id FROM (
        (SELECT * FROM events x WHERE x.inbox_id = @inbox_id::inbox_id ORDER BY x.position)
        UNION ALL
        (SELECT * FROM events x WHERE @inbox_id::inbox_id IS NULL AND x.space_id = @space_id ORDER BY x.position)
    ) e
    WHERE e.position > @after_position::bigint AND e.kind IN ('thread.received', 'thread.replied', 'thread.returned')
    ORDER BY e.position LIMIT @page_size::int
) a ON true
LEFT JOIN messages m ON m.id = a.message_id
LEFT JOIN threads t ON t.id = a.thread_id
WHERE h.space_id = @space_id
ORDER BY a.position;
