-- A webhook that is replaced keeps its place in the journal, and its pending deliveries.
-- name: WebhookUpsert :exec
INSERT INTO webhooks (space_id, url, sealed, types, set_at, position)
SELECT h.space_id, @url, @sealed, @types, @set_at, h.position FROM journal_heads h WHERE h.space_id = @space_id
ON CONFLICT (space_id) DO UPDATE SET url = excluded.url, sealed = excluded.sealed, types = excluded.types, set_at = excluded.set_at;

-- name: WebhookGet :one
SELECT * FROM webhooks WHERE space_id = @space_id;

-- name: WebhookDelete :one
DELETE FROM webhooks WHERE space_id = @space_id RETURNING url;

-- name: WebhookListBehind :many
SELECT w.space_id FROM webhooks w JOIN journal_heads h USING (space_id) WHERE h.position > w.position;

-- name: WebhookLock :one
SELECT * FROM webhooks WHERE space_id = @space_id FOR NO KEY UPDATE;

-- name: WebhookAdvance :exec
UPDATE webhooks SET position = @position WHERE space_id = @space_id;

-- name: DeliveryInsert :exec
INSERT INTO webhook_deliveries (space_id, position, event_id, inbox_id, type, created_at, next_attempt_at)
VALUES (@space_id, @position, @event_id, @inbox_id, @type, @created_at, @created_at);

-- name: DeliveryGet :one
SELECT sqlc.embed(d), sqlc.embed(w) FROM webhook_deliveries d JOIN webhooks w USING (space_id) WHERE d.event_id = @event_id;

-- name: DeliveryRecord :exec
UPDATE webhook_deliveries SET
    status = @status, attempts = attempts + 1, round_attempts = round_attempts + 1, last_outcome = @last_outcome,
    next_attempt_at = @next_attempt_at
WHERE event_id = @event_id AND round = @round;

-- name: DeliveryRestart :one
UPDATE webhook_deliveries SET status = 'pending', round = round + 1, round_attempts = 0, next_attempt_at = @now::timestamptz
WHERE event_id = @event_id AND space_id = @space_id RETURNING *;

-- name: DeliveryList :many
SELECT * FROM webhook_deliveries
WHERE space_id = @space_id AND position < @before AND @status::text IN ('', status)
  AND (sqlc.narg(inbox_ids)::inbox_id[] IS NULL OR inbox_id = ANY (sqlc.narg(inbox_ids)::inbox_id[]))
ORDER BY position DESC LIMIT @page_size::int;
