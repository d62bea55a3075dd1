-- name: OperatorMailInsert :one
INSERT INTO operator_mail (received_at, sender, recipient, subject, digest, raw)
VALUES (@received_at, @sender, @recipient, @subject, @digest, @raw) ON CONFLICT DO NOTHING RETURNING id;

-- name: OperatorMailBytes :one
SELECT coalesce(sum(octet_length(raw)), 0)::bigint FROM operator_mail;

-- name: OperatorMailList :many
SELECT id, received_at, sender, recipient, subject FROM operator_mail ORDER BY id DESC LIMIT 200;

-- name: OperatorMailGet :one
SELECT * FROM operator_mail WHERE id = @id;

-- Whoever ran `facteur admin init` first is taken to be the operator.
-- name: OperatorOwnAddress :one
SELECT human_email FROM spaces WHERE origin = 'self_hosted' ORDER BY id LIMIT 1;
