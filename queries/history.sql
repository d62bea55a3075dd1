-- The start of a thread's latest messages. Ours are also given as they left, since a footer is added at departure.
-- Of one that is in the bucket, that footer is kept.
-- name: HistoryList :many
SELECT (substr(b.text, 1, @reach::int) || coalesce(o.footer, ''))::text AS text,
       coalesce(substr(r.content, 1, @reach::int), '')::bytea AS departed
FROM messages m JOIN message_bodies b ON b.message_id = m.id
LEFT JOIN raw_messages r ON r.message_id = m.id AND m.direction = 'outbound'
LEFT JOIN objects o ON o.message_id = m.id
WHERE m.thread_id = @thread_id ORDER BY m.position DESC LIMIT @page_size::int;
