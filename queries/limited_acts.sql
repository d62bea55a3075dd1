-- name: LimitedActList :many
SELECT expires_at FROM limited_acts WHERE subject = @subject AND expires_at > @now ORDER BY expires_at;

-- name: LimitedActInsert :exec
INSERT INTO limited_acts (subject, expires_at) VALUES (@subject, @expires_at);

-- name: LimitedActDeleteLatest :exec
DELETE FROM limited_acts WHERE ctid = (SELECT t.ctid FROM limited_acts t WHERE t.subject = @subject ORDER BY t.expires_at DESC LIMIT 1);
