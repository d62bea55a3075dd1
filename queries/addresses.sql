-- An address is free if it is new, or was retired by one of the inboxes in may_reuse.
-- name: AddressAssign :execrows
INSERT INTO addresses (address, inbox_id, shared) VALUES (@address, @inbox_id, @shared)
ON CONFLICT (address) DO UPDATE SET inbox_id = excluded.inbox_id, active = true
WHERE NOT addresses.active AND addresses.inbox_id = ANY (@may_reuse::inbox_id[]);

-- name: AddressRetire :exec
WITH freed AS (
    DELETE FROM addresses a WHERE a.inbox_id = @inbox_id AND NOT a.shared AND a.address <> ALL (@keep::text[])
)
UPDATE addresses a SET active = false WHERE a.inbox_id = @inbox_id AND a.shared AND a.address <> ALL (@keep::text[]);

-- name: AddressCountByInbox :one
SELECT count(*)::int FROM addresses WHERE inbox_id = @inbox_id;

-- name: AddressResolve :many
SELECT a.address, i.id AS inbox_id, i.space_id
FROM addresses a JOIN inboxes i ON i.id = a.inbox_id
WHERE a.address = ANY (@addresses::text[]) AND a.active;

-- Mail for an attached mailbox goes to its provider, from where it is fetched.
-- name: AddressAccept :many
SELECT a.address, i.id AS inbox_id, coalesce((
    SELECT sum(t.bytes) FROM inboxes sibling JOIN storage_tallies t ON t.inbox_id = sibling.id WHERE sibling.space_id = i.space_id
) >= @cap::bigint, false)::boolean AS full,
       (NOT a.shared AND EXISTS (
           SELECT FROM domains d WHERE d.owned AND d.name = split_part(a.address, '@', 2) AND d.status = 'suspended'
       ))::boolean AS lapsed
FROM addresses a JOIN inboxes i ON i.id = a.inbox_id
WHERE a.address = ANY (@addresses::text[]) AND a.active AND NOT i.attached;
