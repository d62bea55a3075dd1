-- name: BacklogOfMail :one
SELECT count(*) FILTER (WHERE due_at <= @now::timestamptz) AS due,
       count(*) FILTER (WHERE due_at > @now::timestamptz) AS later,
       (SELECT count(*) FROM claims) AS running,
       least(min(due_at), @now::timestamptz)::timestamptz AS oldest_due
FROM outbox WHERE due_at IS NOT NULL;
