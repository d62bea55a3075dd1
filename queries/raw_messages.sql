-- name: RawMessageInsert :exec
WITH stored AS (
    INSERT INTO raw_messages (message_id, content) VALUES (@message_id, @content) ON CONFLICT DO NOTHING
    RETURNING octet_length(content) AS bytes
)
INSERT INTO storage_tallies (inbox_id, bytes) SELECT @inbox_id, bytes FROM stored
ON CONFLICT (inbox_id) DO UPDATE SET bytes = storage_tallies.bytes + excluded.bytes;
