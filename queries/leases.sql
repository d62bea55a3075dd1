-- A node's lease on an outgoing message is a row of claims.

-- name: LeaseInsert :exec
INSERT INTO claims (message_id, token, lease_until) VALUES (@message_id, @token, now() + make_interval(secs => @lease_seconds::int));

-- name: LeaseRenew :execrows
UPDATE claims SET lease_until = now() + make_interval(secs => @lease_seconds::int), final_dot = final_dot OR @final_dot::boolean
WHERE message_id = @message_id AND token = @token;

-- name: LeaseRelease :one
DELETE FROM claims WHERE message_id = @message_id AND token = @token AND (NOT @only_lapsed::boolean OR lease_until < now())
RETURNING final_dot;

-- name: LeaseListLapsed :many
SELECT c.message_id, c.token, o.space_id, o.inbox_id FROM claims c JOIN outbox o USING (message_id) WHERE c.lease_until < now();

-- name: LeaseRevoke :execrows
DELETE FROM claims WHERE message_id = @message_id AND NOT final_dot;

-- name: LeaseRevokeByInbox :many
DELETE FROM claims c USING outbox o
WHERE o.message_id = c.message_id AND o.inbox_id = ANY (@inbox_ids::inbox_id[]) AND NOT c.final_dot
RETURNING c.message_id;

-- name: LeaseListTo :many
SELECT o.inbox_id, o.message_id FROM claims c JOIN outbox o USING (message_id)
WHERE o.inbox_id = ANY (@inbox_ids::inbox_id[]) AND NOT c.final_dot
  AND EXISTS (SELECT FROM unnest(o.pending) AS r (address) WHERE @target::text IN (untagged(r.address), r.address, split_part(r.address, '@', 2)))
ORDER BY o.inbox_id;
