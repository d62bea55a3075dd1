-- name: ThreadInsert :exec
INSERT INTO threads (
    id, space_id, inbox_id, subject, counterpart, origin, counterpart_name, reply_to, status, labels, archived, unread,
    unanswered, heard, proven_at, message_count, last_message_at, last_inbound_at, last_outbound_at, read_count, hidden,
    participants, escalated
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23);

-- name: ThreadUpdate :exec
UPDATE threads SET
    space_id = $2, inbox_id = $3, subject = $4, counterpart = $5, origin = $6, counterpart_name = $7, reply_to = $8,
    status = $9, labels = $10, archived = $11, unread = $12, unanswered = $13, heard = $14, proven_at = $15,
    message_count = $16, last_message_at = $17, last_inbound_at = $18, last_outbound_at = $19, read_count = $20, hidden = $21,
    participants = $22, escalated = $23
WHERE id = $1;

-- name: ThreadGet :one
SELECT * FROM threads WHERE id = @id;

-- name: ThreadInbox :one
SELECT inbox_id FROM threads WHERE id = @id;

-- name: ThreadMarkSent :exec
UPDATE threads SET last_outbound_at = @at::timestamptz WHERE id = @id;

-- name: ThreadAbandonByInbox :exec
WITH abandoned AS (
    UPDATE threads t SET unanswered = false, escalated = false WHERE t.inbox_id = @inbox_id AND (t.unanswered OR t.escalated) RETURNING t.id
)
UPDATE escalations e SET ended_at = @now::timestamptz FROM abandoned WHERE e.thread_id = abandoned.id AND e.ended_at IS NULL;

-- The threads of an inbox's latest mail from or to someone, and those in which they are one of several. Newest first.
-- name: ThreadListWith :many
SELECT t.* FROM threads t WHERE t.id IN (
    (SELECT m.thread_id FROM messages m
     WHERE m.inbox_id = @inbox_id AND m.correspondent = untagged(@address::text) AND m.direction = 'inbound' AND m.created_at > @since
     ORDER BY m.created_at DESC LIMIT @reach::int)
    UNION ALL
    (SELECT m.thread_id FROM messages m
     WHERE m.inbox_id = @inbox_id AND m.correspondent = untagged(@address::text) AND m.direction = 'outbound' AND m.created_at > @since
     ORDER BY m.created_at DESC LIMIT @reach::int)
    UNION ALL
    (SELECT x.id FROM threads x
     WHERE x.participants IS NOT NULL AND participant_keys(x.inbox_id, x.participants) @> ARRAY[participant_key(@inbox_id, @address::text)]
       AND x.last_message_at > @since LIMIT @reach::int)
) ORDER BY t.last_message_at DESC;

-- name: ThreadList :many
SELECT threads.* FROM unnest(@inbox_ids::inbox_id[]) AS box (id), LATERAL (
    SELECT * FROM threads t
    WHERE t.inbox_id = box.id AND NOT t.hidden AND t.last_message_at >= @since::timestamptz
      AND (t.last_message_at, t.id) < (@before_at::timestamptz, @before_id::thread_id)
    ORDER BY t.last_message_at DESC, t.id DESC LIMIT @page_size::int
) threads
ORDER BY threads.last_message_at DESC, threads.id DESC LIMIT @page_size::int;

-- Each kind that fits gives its own newest page. Only one branch of the union runs: drafts are found from the outbox.
-- name: ThreadListFiltered :many
SELECT threads.* FROM thread_tallies k, LATERAL (
    SELECT * FROM (
        (SELECT * FROM threads t WHERE NOT @drafts::boolean AND t.inbox_id = k.inbox_id AND thread_kind(t) = k.kind
         ORDER BY t.last_message_at DESC, t.id DESC)
        UNION ALL
        (SELECT t.* FROM (SELECT DISTINCT o.thread_id FROM outbox o WHERE o.inbox_id = k.inbox_id AND o.status = 'draft') drafted,
         LATERAL (SELECT * FROM threads x WHERE x.id = drafted.thread_id OFFSET 0) t
         WHERE @drafts::boolean AND thread_kind(t) = k.kind ORDER BY t.last_message_at DESC, t.id DESC)
    ) t
    WHERE (t.last_message_at, t.id) < (@before_at::timestamptz, @before_id::thread_id) AND t.last_message_at >= @since::timestamptz
      AND (@label::text = '' OR @label::text = ANY (t.labels))
      AND (@query::text = '' OR strpos(fold(t.counterpart || ' ' || t.counterpart_name || ' ' || t.subject), (SELECT fold(@query::text))) > 0)
    ORDER BY t.last_message_at DESC, t.id DESC LIMIT @page_size::int
) threads
WHERE k.inbox_id = ANY (@inbox_ids::inbox_id[]) AND k.threads > 0
  AND string_to_array(k.kind, ' ') @> @with_traits::text[] AND NOT string_to_array(k.kind, ' ') && @without_traits::text[]
ORDER BY threads.last_message_at DESC, threads.id DESC LIMIT @page_size::int;

-- name: ThreadCount :one
SELECT coalesce(sum(threads), 0)::int FROM thread_tallies
WHERE inbox_id = ANY (@inbox_ids::inbox_id[]) AND @trait::text = ANY (string_to_array(kind, ' '));

-- name: ThreadOldestFree :one
SELECT sqlc.embed(threads) FROM thread_tallies k, LATERAL (
    SELECT * FROM threads t
    WHERE t.inbox_id = k.inbox_id AND thread_kind(t) = k.kind AND (@label::text = '' OR @label::text = ANY (t.labels))
      AND NOT EXISTS (SELECT FROM thread_leases l WHERE l.thread_id = t.id AND l.message_count = t.message_count AND l.until > @now)
    ORDER BY t.last_message_at, t.id LIMIT 1
) threads
WHERE k.inbox_id = ANY (@inbox_ids::inbox_id[]) AND k.threads > 0 AND k.kind LIKE '% unanswered%' AND k.kind NOT LIKE '% archived%'
  AND (@label::text = '' OR k.kind LIKE '% labelled%')
ORDER BY threads.last_message_at, threads.id LIMIT 1;

-- name: ThreadClaimUpsert :exec
INSERT INTO thread_leases (thread_id, message_count, token, until) VALUES (@thread_id, @message_count, @token, @until)
ON CONFLICT (thread_id) DO UPDATE SET message_count = excluded.message_count, token = excluded.token, until = excluded.until;

-- name: ThreadClaimExists :one
SELECT EXISTS (SELECT FROM thread_leases WHERE thread_id = @thread_id AND message_count = @message_count AND token = @token);

-- name: ThreadClaimDelete :exec
DELETE FROM thread_leases WHERE thread_id = @thread_id;

-- name: ThreadDelete :exec
WITH freed AS (
    SELECT coalesce(sum(coalesce(octet_length(r.content), (SELECT o.size FROM objects o WHERE o.message_id = m.id))), 0) AS bytes,
           coalesce(sum((SELECT sum(a.size) FROM attachments a WHERE a.message_id = m.id AND a.part IS NULL)), 0) AS file_bytes
    FROM messages m LEFT JOIN raw_messages r ON r.message_id = m.id WHERE m.thread_id = @id
), counted AS (
    UPDATE storage_tallies s SET bytes = s.bytes - freed.bytes, file_bytes = s.file_bytes - freed.file_bytes FROM freed WHERE s.inbox_id = @inbox_id
)
DELETE FROM threads t WHERE t.id = @id;
