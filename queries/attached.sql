-- Attaching again may name another server, where the same UIDs are other messages. No UIDVALIDITY is 0.
-- name: AttachedUpsert :exec
INSERT INTO attached_mailboxes (inbox_id, sealed, attached_at, uid_validity, last_uid, fetched_at)
VALUES (@inbox_id, @sealed, now(), @uid_validity, @last_uid, now())
ON CONFLICT (inbox_id) DO UPDATE SET sealed = excluded.sealed, uid_validity = 0, failure = '';

-- name: AttachedDelete :exec
DELETE FROM attached_mailboxes WHERE inbox_id = @inbox_id;

-- name: AttachedList :many
SELECT sqlc.embed(a), i.address FROM attached_mailboxes a JOIN inboxes i ON i.id = a.inbox_id ORDER BY a.inbox_id;

-- name: AttachedGet :one
SELECT * FROM attached_mailboxes WHERE inbox_id = @inbox_id;

-- name: AttachedByAddress :one
SELECT m.* FROM addresses a JOIN attached_mailboxes m ON m.inbox_id = a.inbox_id WHERE a.address = @address AND a.active;

-- name: AttachedAdvance :exec
UPDATE attached_mailboxes SET
    last_uid = CASE WHEN uid_validity = @uid_validity THEN greatest(last_uid, @last_uid) ELSE @last_uid END,
    uid_validity = @uid_validity, fetched_at = CASE WHEN @caught_up::boolean THEN now() ELSE fetched_at END, failure = ''
WHERE inbox_id = @inbox_id;

-- It returns how many are now skipped, and no row if this one was already.
-- name: AttachedSkip :one
UPDATE attached_mailboxes SET skipped = skipped || @uid::bigint WHERE inbox_id = @inbox_id AND @uid::bigint <> ALL (skipped)
RETURNING cardinality(skipped)::int;

-- name: AttachedUnskip :exec
UPDATE attached_mailboxes SET skipped = ARRAY(SELECT uid FROM unnest(skipped) uid WHERE uid <> ALL (@uids::bigint[])) WHERE inbox_id = @inbox_id;

-- name: AttachedFail :exec
UPDATE attached_mailboxes SET failure = @failure WHERE inbox_id = @inbox_id;

-- name: AttachedFull :one
SELECT (coalesce(sum(t.bytes), 0) >= @cap::bigint)::boolean FROM inboxes i
JOIN inboxes sibling ON sibling.space_id = i.space_id JOIN storage_tallies t ON t.inbox_id = sibling.id WHERE i.id = @inbox_id;
