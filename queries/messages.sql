-- name: MessageInsert :exec
INSERT INTO messages (
    id, space_id, inbox_id, thread_id, position, direction, from_address, from_name, to_address, to_name, cc, bcc, reply_to,
    subject, correspondent, header_id, fingerprint, has_html, attachment_count, automatic, warnings, created_at,
    also_to, to_addresses, addressed_as, relayed, spellings
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24, $25, $26, $27);

-- name: MessageBodyInsert :exec
INSERT INTO message_bodies (message_id, text, text_chars, new_text, new_chars, html, ancestors, codes, links, metadata, authentication, calendar)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12);

-- name: MessageEdit :exec
WITH head AS (
    UPDATE messages m SET subject = @subject, has_html = (sqlc.arg(html)::text <> '') WHERE m.id = @id
    RETURNING m.id, m.thread_id, m.position
), title AS (
    UPDATE threads t SET subject = @subject FROM head WHERE t.id = head.thread_id AND head.position = 1
)
UPDATE message_bodies b SET text = @text, text_chars = length(@text), new_chars = length(@text), html = @html::text
FROM head WHERE b.message_id = head.id;

-- name: MessagePlace :one
SELECT space_id, inbox_id, thread_id FROM messages WHERE id = @id;

-- name: MessageSummaries :many
SELECT * FROM messages WHERE id = ANY (@message_ids::message_id[]) ORDER BY id DESC;

-- name: MessageWhole :one
SELECT sqlc.embed(m), sqlc.embed(b) FROM messages m JOIN message_bodies b ON b.message_id = m.id WHERE m.id = @id;

-- The characters of each body from skip on, up to its allowance.
-- name: MessageRead :many
SELECT sqlc.embed(v),
       (CASE WHEN @new_only::boolean THEN excerpt(coalesce(b.new_text, b.text), b.new_chars, sqlc.arg(skip)::int, wanted.chars)
             ELSE excerpt(b.text, b.text_chars, sqlc.arg(skip)::int, wanted.chars) END)::text AS text,
       (CASE WHEN @new_only::boolean THEN b.new_chars ELSE b.text_chars END)::int AS chars,
       (b.new_text IS NULL OR @new_only::boolean)::boolean AS all_new,
       (CASE WHEN b.new_text IS NULL OR @new_only::boolean THEN '' ELSE excerpt(b.new_text, b.new_chars, 0, wanted.chars) END)::text AS new_text,
       (CASE WHEN v.status = 'draft' THEN b.html ELSE '' END)::text AS html,
       b.codes, b.links, b.metadata, b.authentication
FROM (SELECT unnest(@message_ids::message_id[]) AS id, unnest(@allowances::int[]) AS chars) wanted
JOIN message_views v ON v.id = wanted.id
JOIN message_bodies b ON b.message_id = v.id
WHERE v.space_id = @space_id;

-- name: MessageSizesByThread :many
SELECT m.id, b.text_chars, b.new_chars FROM messages m JOIN message_bodies b ON b.message_id = m.id
WHERE m.thread_id = @thread_id AND m.position > @after_position ORDER BY m.position LIMIT @page_size::int;

-- Who wrote to whom in a thread, newest first. Of automatic mail it has only what started the thread.
-- name: MessageTrail :many
SELECT sqlc.embed(m), coalesce(o.status IN ('queued', 'sending', 'sent', 'delivered'), true)::boolean AS citable
FROM messages m LEFT JOIN outbox o ON o.message_id = m.id
WHERE m.thread_id = @thread_id AND (NOT m.automatic OR m.position = 1) AND o.status IS DISTINCT FROM 'cancelled'
ORDER BY m.position DESC LIMIT @page_size::int;

-- name: MessageAncestors :one
SELECT ancestors FROM message_bodies WHERE message_id = @message_id;

-- For each id, our own message if there is one, since citing it proves something.
-- The ORDER BY names the index: while the table is small, any that starts with the inbox looks as good.
-- name: MessageFindCited :many
SELECT m.id, m.thread_id, m.direction, cited.header_id::text AS header_id,
       (m.to_address || m.also_to || m.cc || m.bcc)::text[] AS recipients
FROM unnest(@header_ids::text[]) AS cited (header_id), LATERAL (
    SELECT nearest.id FROM (
        SELECT x.id, x.header_id FROM messages x WHERE x.inbox_id = @inbox_id AND x.header_id >= cited.header_id ORDER BY x.header_id LIMIT 2
    ) nearest WHERE nearest.header_id = cited.header_id
    UNION ALL
    SELECT r.message_id FROM relay_ids r WHERE r.relay_id = split_part(cited.header_id, '@', 1)
) found, LATERAL (SELECT * FROM messages x WHERE x.id = found.id OFFSET 0) m
WHERE m.inbox_id = @inbox_id
ORDER BY m.direction DESC;

-- name: MessageKnownFingerprints :many
SELECT fingerprint FROM messages WHERE fingerprint = ANY (@fingerprints::bytea[]);

-- name: MessageArrivedSince :one
SELECT EXISTS (SELECT FROM threads WHERE id = @thread_id AND last_inbound_at > @since::timestamptz);

-- name: MessageFollowed :one
SELECT EXISTS (
    SELECT FROM message_views v
    WHERE v.thread_id = m.thread_id AND v.position > m.position AND NOT v.automatic AND v.status <> 'cancelled'
) FROM messages m WHERE m.id = @id AND m.thread_id = @thread_id;

-- name: MessageFirstTo :many
SELECT wanted.place::int AS place, m.thread_id
FROM (SELECT unnest(@correspondents::text[]) AS correspondent, generate_series(1, cardinality(@correspondents::text[])) AS place) wanted,
LATERAL (
    SELECT x.id FROM messages x JOIN outbox o ON o.message_id = x.id
    WHERE x.inbox_id = @inbox_id AND x.correspondent = wanted.correspondent AND x.direction = 'outbound' AND x.created_at > @since
      AND x.position = 1 AND o.lane = 'cold' AND o.status NOT IN ('cancelled', 'rejected', 'failed')
    ORDER BY x.created_at DESC LIMIT 1
) latest JOIN messages m ON m.id = latest.id;

-- Both counts stop at their cap, so a busy correspondent costs no more than a quiet one.
-- name: MessageCountExchanges :one
SELECT (SELECT count(*) FROM (
            SELECT FROM messages m WHERE m.inbox_id = @inbox_id AND m.correspondent = @correspondent
               AND m.direction = 'inbound' AND m.created_at > @since LIMIT @most::int) heard)::int AS heard,
       (SELECT count(*) FROM (
            SELECT FROM messages m WHERE m.inbox_id = @inbox_id AND m.correspondent = @correspondent
               AND m.direction = 'outbound' AND m.created_at > @since LIMIT @most::int) written)::int AS written;

-- When we wrote in the thread for the nth time, counting back from now.
-- name: MessageNthLatestWritten :one
SELECT created_at FROM messages WHERE thread_id = @thread_id AND direction = 'outbound'
ORDER BY position DESC OFFSET sqlc.arg(nth)::int - 1 LIMIT 1;

-- name: RelayIDInsert :exec
INSERT INTO relay_ids (relay_id, message_id) VALUES (@relay_id, @message_id) ON CONFLICT DO NOTHING;

-- name: MessageEverFrom :one
SELECT EXISTS (SELECT FROM messages WHERE inbox_id = @inbox_id AND correspondent = @correspondent AND direction = 'inbound');

-- Whether a space's mail has left for someone: by a stored message, or by the journal, which also knows of copies
-- and of deleted threads.
-- name: MessageEverTo :one
SELECT (EXISTS (
    SELECT FROM inboxes i, LATERAL (
        SELECT FROM messages m JOIN outbox o ON o.message_id = m.id
        WHERE m.inbox_id = i.id AND m.correspondent = untagged(@address::text) AND m.direction = 'outbound' AND o.departed_at IS NOT NULL LIMIT 1
    ) sent WHERE i.space_id = @space_id
) OR EXISTS (
    SELECT FROM events e
    WHERE e.space_id = @space_id AND e.contact <> '' AND e.contact IN (@address::text, untagged(@address::text)) AND e.kind = 'message.sent'
))::boolean;

-- name: MessageListToReread :many
SELECT id, inbox_id FROM messages WHERE direction = 'inbound' AND addressed_as = '' AND id < @before::message_id ORDER BY id DESC LIMIT @page_size::int;

-- name: MessageSetAddressing :exec
UPDATE messages SET to_addresses = @to_addresses, cc = @cc, addressed_as = @addressed_as, spellings = @spellings WHERE id = @id;
