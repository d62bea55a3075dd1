-- Adds to the running window, or else starts one.
-- name: AllowanceTake :one
INSERT INTO allowances AS a (act, subject, taken, ends_at) VALUES (@act, @subject, @tokens, @ends_at)
ON CONFLICT (act, subject) DO UPDATE SET
    taken = excluded.taken + CASE WHEN a.ends_at > @now::timestamptz THEN a.taken ELSE 0 END,
    ends_at = CASE WHEN a.ends_at > @now::timestamptz THEN a.ends_at ELSE excluded.ends_at END
RETURNING taken, ends_at;

-- name: AllowanceEnd :exec
DELETE FROM allowances WHERE act = @act AND subject = @subject AND ends_at = @ends_at;

-- name: AllowancePrune :exec
DELETE FROM allowances WHERE ends_at <= @now;
