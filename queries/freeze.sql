-- A restore runs this on the backup's own schema.
-- name: FreezeStart :exec
UPDATE server SET held_since = @now::timestamptz, held_job = @last_job;

-- name: FreezeEnd :execrows
UPDATE server SET held_since = NULL WHERE held_since IS NOT NULL;

-- name: FreezeMessages :many
SELECT message_id, space_id, sender, recipient, created_at, count(*) OVER ()::int AS total FROM outbox
WHERE pending <> '{}' AND status <> 'draft' AND created_at <= @since ORDER BY message_id LIMIT @page_size::int;

-- name: FreezeInboxes :many
SELECT DISTINCT inbox_id FROM outbox WHERE pending <> '{}' AND status <> 'draft' AND created_at <= @since;

-- name: FreezeEndLease :one
DELETE FROM claims WHERE message_id = @message_id RETURNING final_dot;

-- name: FreezeCounts :one
SELECT (SELECT count(*) FROM webhook_deliveries WHERE status = 'pending')::int AS webhooks,
       (SELECT count(*) FROM spaces WHERE closes_at <= @now::timestamptz)::int AS closings;
