-- name: UploadLinkInsert :exec
INSERT INTO upload_links (id, space_id, key_id, key_prefix, message_id, hash, expires_at)
VALUES (@id, @space_id, @key_id, @key_prefix, @message_id, @hash, @expires_at);

-- name: UploadLinkFind :one
SELECT id, space_id, key_id, key_prefix, message_id, received_bytes, (content IS NOT NULL)::boolean AS filled
FROM upload_links WHERE hash = @hash AND expires_at > @now;

-- name: UploadLinkCount :exec
UPDATE upload_links SET received_bytes = received_bytes + sqlc.arg(bytes)::bigint WHERE id = @id;

-- name: UploadLinkFill :execrows
UPDATE upload_links SET filename = @filename, content_type = @content_type, content = @content WHERE id = @id AND content IS NULL;

-- name: UploadGet :one
SELECT filename, content_type, content FROM upload_links WHERE id = @id AND space_id = @space_id AND content IS NOT NULL;
