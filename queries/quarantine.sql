-- name: QuarantineInsert :execrows
INSERT INTO quarantine (id, inbox_id, sender, subject, preview, reason, received_at, fingerprint, arrival, raw)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING;

-- The ORDER BY names the index. With "inbox_id =", the primary key would do, and lead through every space's mail.
-- name: QuarantineList :many
SELECT held.* FROM unnest(@inbox_ids::inbox_id[]) AS box (id), LATERAL (
    SELECT q.id, q.inbox_id, q.sender, q.subject, q.preview, q.reason, q.received_at FROM quarantine q
    WHERE q.inbox_id >= box.id AND (q.inbox_id, q.id) < (box.id, @before::message_id) ORDER BY q.inbox_id DESC, q.id DESC LIMIT @page_size::int
) held ORDER BY held.id DESC LIMIT @page_size::int;

-- name: QuarantineGet :one
SELECT * FROM quarantine WHERE id = @id;

-- name: QuarantineDelete :execrows
DELETE FROM quarantine WHERE id = @id;
