-- A repeat renews the entry: an unsubscribe dates from the last STOP, and a shared block from the last refusal.
-- Words give way to a click, which the human cannot lift.
-- name: SuppressionUpsert :one
INSERT INTO suppressions (space_id, value, reason, source, created_at, expires_at)
VALUES (@space_id, @value, @reason, @source, @created_at, @expires_at)
ON CONFLICT (value, space_id, reason) DO UPDATE SET created_at = excluded.created_at, expires_at = excluded.expires_at,
    source = CASE WHEN suppressions.source = 'reply' THEN excluded.source ELSE suppressions.source END
RETURNING (xmax = 0)::boolean AS inserted;

-- name: SuppressionMatch :many
SELECT * FROM suppressions
WHERE value = ANY (@targets::text[]) AND (space_id = @space_id OR expires_at > @now::timestamptz);

-- name: SuppressionDelete :exec
DELETE FROM suppressions WHERE id = @id;

-- name: SuppressionList :many
SELECT * FROM suppressions
WHERE space_id = @space_id AND id < @before AND strpos(value, @query::text) > 0 ORDER BY id DESC LIMIT @page_size::int;

-- name: SuppressionPrune :exec
DELETE FROM suppressions WHERE space_id IS NULL AND expires_at <= @now::timestamptz;
