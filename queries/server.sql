-- name: ServerClaim :one
INSERT INTO server (mode, key_check) VALUES (@mode, @key_check)
ON CONFLICT (singleton) DO UPDATE SET singleton = true
RETURNING *;

-- name: ServerGet :one
SELECT * FROM server;

-- name: ServerSetBucket :exec
UPDATE server SET bucket = @bucket;

-- name: NameLock :exec
SELECT pg_advisory_xact_lock(hashtextextended(@name::text, 0));

-- name: ServerState :one
SELECT current_setting('server_version')::text AS version, current_setting('fsync')::boolean AS durable;
