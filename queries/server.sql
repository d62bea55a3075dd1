-- name: ServerInit :one
INSERT INTO server (mode, key_check) VALUES (@mode, @key_check)
ON CONFLICT (singleton) DO UPDATE SET singleton = true
RETURNING *;

-- name: ServerGet :one
SELECT * FROM server;

-- It returns the bucket that came first.
-- name: ServerAdoptBucket :one
UPDATE server SET bucket = coalesce(nullif(bucket, ''), @bucket::text) RETURNING bucket;

-- name: NameLock :exec
SELECT pg_advisory_xact_lock(hashtextextended(@name::text, 0));

-- name: ServerState :one
SELECT current_setting('server_version')::text AS version, current_setting('fsync')::boolean AS durable;

-- The former server went on after the backup, and what it gave out must not come to mean something else. So journals
-- jump past any cursor that a client may hold, mail programs learn that their UIDs are void (RFC 9051 §2.3.1.1), and
-- objects go to a folder of their own.
-- name: RestoredStartAfresh :exec
WITH journals AS (
    UPDATE journal_heads SET position = position + 1000000000
), voided AS (
    UPDATE folders SET uid_validity = greatest(uid_validity + 1, @uid_validity::bigint)
)
UPDATE server SET folder = DEFAULT, bucket = '';

-- name: LockTimeoutSet :exec
SELECT set_config('lock_timeout', @milliseconds::text, true);
