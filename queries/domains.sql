-- name: DomainInsert :one
INSERT INTO domains (id, space_id, name, token, created_at) VALUES (@id, @space_id, @name, @token, @created_at) RETURNING *;

-- name: DomainUpdate :exec
UPDATE domains SET
    status = @status, owned = @owned, findings = @findings, verified_at = @verified_at, checked_at = @checked_at,
    next_check_at = @next_check_at
WHERE id = @id;

-- name: DomainDelete :exec
DELETE FROM domains WHERE id = @id;

-- name: DomainGet :one
SELECT * FROM domains WHERE space_id = @space_id AND name = @name;

-- Whoever adds an address on a domain locks it, so that it is not removed meanwhile.
-- name: DomainLockShared :one
SELECT status FROM domains WHERE space_id = @space_id AND name = @name FOR KEY SHARE;

-- name: DomainLock :one
SELECT * FROM domains WHERE space_id = @space_id AND name = @name FOR UPDATE;

-- name: DomainList :many
SELECT * FROM domains WHERE space_id = @space_id ORDER BY id;

-- name: DomainOwned :one
SELECT * FROM domains WHERE name = @name AND owned;

-- Taking a domain puts its next check off, so that a look-up that fails is tried again later, and by one node.
-- name: DomainTakeDue :many
UPDATE domains SET next_check_at = @retry_at::timestamptz
WHERE id IN (
    SELECT d.id FROM domains d WHERE d.next_check_at <= @now::timestamptz ORDER BY d.next_check_at
    LIMIT @page_size::int FOR NO KEY UPDATE SKIP LOCKED
)
RETURNING *;

-- name: DKIMKeysInsert :exec
INSERT INTO dkim_keys (domain_id, name, sealed) VALUES (@domain_id, @name, @sealed) ON CONFLICT DO NOTHING;

-- name: DKIMKeysOfDomain :one
SELECT sealed FROM dkim_keys WHERE domain_id = @domain_id;

-- name: DKIMKeysOfServer :one
SELECT sealed FROM dkim_keys WHERE domain_id IS NULL AND name = @name;
