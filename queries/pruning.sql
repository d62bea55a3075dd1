-- Each deletes one chunk, and skips what another transaction has.

-- name: PruneLimitedActs :execrows
DELETE FROM limited_acts WHERE ctid = ANY (ARRAY(
    SELECT t.ctid FROM limited_acts t WHERE t.expires_at <= @before LIMIT @chunk::int FOR UPDATE SKIP LOCKED));

-- name: PruneCodes :execrows
DELETE FROM codes WHERE id = ANY (ARRAY(
    SELECT c.id FROM codes c WHERE c.expires_at <= @before LIMIT @chunk::int FOR UPDATE SKIP LOCKED));

-- name: PruneUploads :execrows
DELETE FROM upload_links WHERE id = ANY (ARRAY(
    SELECT u.id FROM upload_links u WHERE u.expires_at <= @before LIMIT @chunk::int FOR UPDATE SKIP LOCKED));

-- name: PruneDeliveries :execrows
DELETE FROM webhook_deliveries WHERE ctid = ANY (ARRAY(
    SELECT d.ctid FROM webhook_deliveries d WHERE d.created_at <= @before LIMIT @chunk::int FOR UPDATE SKIP LOCKED));

-- name: PruneOperatorMail :execrows
DELETE FROM operator_mail WHERE id = ANY (ARRAY(
    SELECT m.id FROM operator_mail m WHERE m.received_at <= @before LIMIT @chunk::int FOR UPDATE SKIP LOCKED));

-- name: PruneQuarantineInbox :one
SELECT inbox_id FROM quarantine WHERE received_at <= @before ORDER BY received_at LIMIT 1;

-- name: PruneQuarantine :exec
WITH pruned AS (
    DELETE FROM quarantine WHERE id = ANY (ARRAY(
        SELECT q.id FROM quarantine q WHERE q.inbox_id = @inbox_id AND q.received_at <= @before ORDER BY q.id LIMIT @chunk::int))
    RETURNING octet_length(raw) AS bytes
)
UPDATE storage_tallies t SET bytes = t.bytes - (SELECT coalesce(sum(p.bytes), 0) FROM pruned p) WHERE t.inbox_id = @inbox_id;

-- The next spaces in turn, and whether each has an old event.
-- name: PruneSpaces :many
SELECT s.id, coalesce(NOT s.erasing AND (
    SELECT e.at <= @before::timestamptz FROM events e WHERE e.space_id = s.id ORDER BY e.position LIMIT 1), false)::boolean AS due
FROM spaces s WHERE s.id > coalesce((SELECT pruned_up_to FROM server), '00000000-0000-0000-0000-000000000000')
ORDER BY s.id LIMIT @chunk::int;

-- name: PruneGoOnFrom :exec
UPDATE server SET pruned_up_to = @space_id;

-- A space's oldest events, by inbox, short of those that its webhook has yet to read.
-- name: PruneEventsNext :many
SELECT oldest.inbox_id, max(oldest.position)::bigint AS position FROM (
    SELECT e.inbox_id, e.position, e.at FROM events e WHERE e.space_id = @space_id ORDER BY e.position LIMIT @chunk::int
) oldest
WHERE oldest.at <= @before::timestamptz
  AND oldest.position <= coalesce((SELECT w.position FROM webhooks w WHERE w.space_id = @space_id), oldest.position)
GROUP BY oldest.inbox_id;

-- name: PruneEvents :exec
DELETE FROM events WHERE space_id = @space_id AND position <= @up_to;
