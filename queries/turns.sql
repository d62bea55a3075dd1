-- The oldest due message of each space but the given ones. It reads every due row.
-- name: OutboxDueFirsts :many
SELECT message_id, inbox_id, recipient FROM (
    SELECT DISTINCT ON (space_id) message_id, inbox_id, recipient, due_at FROM outbox
    WHERE due_at <= @now::timestamptz AND space_id <> ALL (@space_ids::space_id[])
    ORDER BY space_id, due_at, message_id
) firsts ORDER BY due_at LIMIT @page_size::int;
