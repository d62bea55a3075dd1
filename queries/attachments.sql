-- name: AttachmentInsert :exec
INSERT INTO attachments (id, message_id, filename, content_type, size, part) VALUES ($1, $2, $3, $4, $5, $6);

-- name: AttachmentList :many
SELECT * FROM attachments WHERE message_id = @message_id ORDER BY id;

-- name: AttachmentGet :one
SELECT sqlc.embed(a), m.space_id, m.inbox_id, m.warnings FROM attachments a JOIN messages m ON m.id = a.message_id WHERE a.id = @id;

-- name: AttachmentDelete :exec
DELETE FROM attachments WHERE id = @id;

-- name: AttachmentContentInsert :exec
INSERT INTO attachment_contents (attachment_id, content) VALUES (@attachment_id, @content);

-- name: AttachmentCount :exec
WITH counted AS (
    UPDATE messages m SET attachment_count = m.attachment_count + sqlc.arg(files)::int WHERE m.id = @message_id RETURNING m.inbox_id
)
INSERT INTO storage_tallies (inbox_id, bytes, file_bytes) SELECT inbox_id, 0, @bytes::bigint FROM counted
ON CONFLICT (inbox_id) DO UPDATE SET file_bytes = storage_tallies.file_bytes + excluded.file_bytes;

-- name: AttachmentBytesBySpace :one
SELECT (coalesce((SELECT sum(t.file_bytes) FROM inboxes i JOIN storage_tallies t ON t.inbox_id = i.id WHERE i.space_id = @space_id), 0)
      + coalesce((SELECT sum(octet_length(u.content)) FROM upload_links u WHERE u.space_id = @space_id), 0))::bigint;

-- name: AttachmentBytesInAll :one
SELECT file_bytes FROM server;

-- name: AttachmentSumAll :exec
UPDATE server SET file_bytes = coalesce((SELECT sum(t.file_bytes) FROM storage_tallies t WHERE t.file_bytes > 0), 0)
                             + coalesce((SELECT sum(octet_length(u.content)) FROM upload_links u), 0);

-- name: StorageAdd :exec
INSERT INTO storage_tallies (inbox_id, bytes) VALUES (@inbox_id, @bytes)
ON CONFLICT (inbox_id) DO UPDATE SET bytes = storage_tallies.bytes + excluded.bytes;
