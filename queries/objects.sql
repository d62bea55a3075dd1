-- Content of more than max_size bytes comes back null, so that the caller can first make room for it.
-- name: ContentOfMessage :one
SELECT (CASE WHEN octet_length(r.content) <= @max_size::int THEN r.content END)::bytea AS content,
       octet_length(r.content)::int AS size, ''::text AS name, NULL::bytea AS digest
FROM raw_messages r WHERE r.message_id = @message_id
UNION ALL
SELECT NULL, o.size::int, o.name, o.digest FROM objects o WHERE o.message_id = @message_id AND o.digest IS NOT NULL
LIMIT 1;

-- name: ContentOfFile :one
SELECT (CASE WHEN octet_length(c.content) <= @max_size::int THEN c.content END)::bytea AS content,
       octet_length(c.content)::int AS size, ''::text AS name, NULL::bytea AS digest
FROM attachment_contents c WHERE c.attachment_id = @attachment_id
UNION ALL
SELECT NULL, o.size::int, o.name, o.digest FROM objects o WHERE o.attachment_id = @attachment_id AND o.digest IS NOT NULL
LIMIT 1;

-- What is still in the database is the mover's queue, so intake writes nothing more for there being a bucket.
-- Mail that has yet to leave stays, so departure never needs one.
-- name: ObjectLeaseMessages :many
INSERT INTO objects (message_id, size, busy_until)
SELECT r.message_id, octet_length(r.content), @busy_until FROM raw_messages r, LATERAL (
    SELECT FROM messages m WHERE m.id = r.message_id FOR KEY SHARE SKIP LOCKED
) owner
WHERE (SELECT true FROM objects x WHERE x.message_id = r.message_id) IS NULL
  AND (SELECT true FROM outbox o WHERE o.message_id = r.message_id AND o.pending <> '{}') IS NULL
  AND (SELECT true FROM claims c WHERE c.message_id = r.message_id) IS NULL
ORDER BY r.message_id LIMIT @chunk::int FOR UPDATE OF r SKIP LOCKED
ON CONFLICT DO NOTHING RETURNING *;

-- name: ObjectLeaseFiles :many
INSERT INTO objects (attachment_id, size, busy_until)
SELECT c.attachment_id, octet_length(c.content), @busy_until FROM attachment_contents c, LATERAL (
    SELECT a.message_id FROM attachments a WHERE a.id = c.attachment_id FOR KEY SHARE SKIP LOCKED
) owner
WHERE (SELECT true FROM objects x WHERE x.attachment_id = c.attachment_id) IS NULL
  AND (SELECT true FROM outbox o WHERE o.message_id = owner.message_id AND o.pending <> '{}') IS NULL
ORDER BY c.attachment_id LIMIT @chunk::int FOR UPDATE OF c SKIP LOCKED
ON CONFLICT DO NOTHING RETURNING *;

-- name: ObjectWrittenText :one
SELECT b.text FROM outbox o JOIN message_bodies b ON b.message_id = o.message_id WHERE o.message_id = @message_id;

-- A deletion starts with the owner's row, so taking that first keeps the two from deadlocking.
-- name: ObjectLockOwner :exec
SELECT (SELECT true FROM messages m WHERE m.id = @message_id FOR KEY SHARE),
       (SELECT true FROM attachments a WHERE a.id = @attachment_id FOR KEY SHARE);

-- The content goes only if the object still has its owner. An upload that outlived its row gets another, with none.
-- name: ObjectStored :exec
WITH stored AS (
    INSERT INTO objects (name, size, digest, footer, busy_until) VALUES (@name, @size, @digest, @footer, @now)
    ON CONFLICT (name) DO UPDATE SET digest = excluded.digest, footer = excluded.footer, busy_until = excluded.busy_until
    RETURNING message_id, attachment_id
), raw AS (
    DELETE FROM raw_messages r WHERE r.message_id = (SELECT s.message_id FROM stored s)
)
DELETE FROM attachment_contents c WHERE c.attachment_id = (SELECT s.attachment_id FROM stored s);

-- The objects that have lost their owner, and the uploads that never ended. A backup may still need the former.
-- name: ObjectLeaseUnwanted :many
UPDATE objects SET message_id = NULL, attachment_id = NULL, footer = '', busy_until = @busy_until
WHERE name = ANY (ARRAY(
    SELECT o.name FROM objects o
    WHERE (o.digest IS NULL OR (o.message_id IS NULL AND o.attachment_id IS NULL)) AND o.busy_until <= @now
      AND (SELECT pg_try_advisory_xact_lock_shared(hashtext('facteur backup')))
    ORDER BY o.busy_until LIMIT @chunk::int FOR UPDATE SKIP LOCKED
))
RETURNING *;

-- name: ObjectKeepAll :exec
SELECT pg_advisory_lock(hashtext('facteur backup'));

-- name: ObjectDelete :exec
DELETE FROM objects WHERE name = @name AND busy_until = @busy_until;

-- name: ObjectListMessages :many
SELECT * FROM objects WHERE message_id > coalesce(@after::message_id, '00000000-0000-0000-0000-000000000000') AND digest IS NOT NULL
  AND (SELECT true FROM raw_messages r WHERE r.message_id = objects.message_id) IS NULL
ORDER BY message_id LIMIT @chunk::int;

-- name: ObjectListFiles :many
SELECT * FROM objects WHERE attachment_id > coalesce(@after::attachment_id, '00000000-0000-0000-0000-000000000000') AND digest IS NOT NULL
ORDER BY attachment_id LIMIT @chunk::int;
