-- name: ThrottleList :many
SELECT expires_at FROM throttles WHERE subject = @subject AND expires_at > @now ORDER BY expires_at;

-- name: ThrottleInsert :exec
INSERT INTO throttles (subject, expires_at) VALUES (@subject, @expires_at);

-- name: ThrottleDeleteLatest :exec
DELETE FROM throttles WHERE ctid = (SELECT t.ctid FROM throttles t WHERE t.subject = @subject ORDER BY t.expires_at DESC LIMIT 1);
