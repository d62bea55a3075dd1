-- name: CalendarUndoInsert :exec
INSERT INTO calendar_undos (inbox_id, uid, former, etag, message_ids) VALUES (@inbox_id, @uid, @former, @etag, @message_ids);

-- name: CalendarUndoDecided :many
-- Each event's latest change, once none of its mail waits. It is withdrawn if someone cancelled that mail and none left.
SELECT u.id, u.inbox_id, (mail.cancelled = cardinality(u.message_ids) AND mail.by_hand > 0)::boolean AS withdrawn
FROM calendar_undos u, LATERAL (
    SELECT count(*) FILTER (WHERE o.status IN ('draft', 'queued', 'sending')) AS waiting,
           count(*) FILTER (WHERE o.status = 'cancelled') AS cancelled,
           count(*) FILTER (WHERE o.status_code = 'cancelled') AS by_hand
    FROM outbox o WHERE o.message_id = ANY (u.message_ids)
) mail
WHERE mail.waiting = 0
  AND NOT EXISTS (SELECT FROM calendar_undos later WHERE later.inbox_id = u.inbox_id AND later.uid = u.uid AND later.id > u.id);

-- name: CalendarUndoTake :one
DELETE FROM calendar_undos WHERE id = @id RETURNING *;
