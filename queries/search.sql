-- name: SearchInsert :exec
INSERT INTO search_entries (message_id, inbox_id, created_at, sender, has_files, heading, words) VALUES ($1, $2, $3, $4, $5, $6, $7);

-- name: SearchDelete :exec
DELETE FROM search_entries WHERE message_id = @message_id;

-- name: Search :many
SELECT m.id, m.thread_id, m.inbox_id, m.direction, m.from_address, m.to_address, m.subject, m.attachment_count, m.warnings, m.created_at,
       found.rank, excerpt(b.text, b.text_chars, 0, @text_chars::int)::text AS text
FROM (
    SELECT * FROM (
        SELECT e.message_id, (CASE WHEN e.heading && @words::int[]
            THEN (SELECT count(*) FROM unnest(@words::int[]) word WHERE word = ANY (e.heading)) ELSE 0 END)::int AS rank
        FROM search_entries e
        WHERE e.words @> @words::int[] AND e.inbox_id = ANY (@inbox_ids::inbox_id[])
          AND e.created_at >= @since AND (sqlc.narg(before)::timestamptz IS NULL OR e.created_at < sqlc.narg(before)::timestamptz)
          AND e.has_files = coalesce(sqlc.narg(has_files)::boolean, e.has_files)
          AND (@sender::text = '' OR @sender::text IN (e.sender, untagged(e.sender))
               OR right(e.sender, length(@sender::text) + 1) IN (concat('@', @sender::text), concat('.', @sender::text)) AND strpos(@sender::text, '@') = 0)
    ) ranked
    WHERE (ranked.rank, ranked.message_id) < (@before_rank::int, @before_id::message_id)
    ORDER BY ranked.rank DESC, ranked.message_id DESC LIMIT @page_size::int
) found
JOIN messages m ON m.id = found.message_id
JOIN message_bodies b ON b.message_id = found.message_id
ORDER BY found.rank DESC, found.message_id DESC;

-- name: SearchInBurst :one
SELECT coalesce((SELECT created_at FROM search_entries ORDER BY message_id DESC OFFSET @burst::int LIMIT 1) > @since::timestamptz, false)::boolean;

-- It goes on until no entry waits, which in a burst would be never.
-- name: SearchMergeAll :exec
SELECT gin_clean_pending_list('search_words');

-- The only merge that stops at the entries it found is that of a write which finds too many waiting. So this is such a
-- write, with a lower limit than the others have. It spoils the newest entry: roll it back. The merge stays.
-- name: SearchMergeSoFar :execrows
UPDATE search_entries SET words = '{0}'
WHERE message_id = (SELECT message_id FROM search_entries ORDER BY message_id DESC LIMIT 1)
  AND set_config('gin_pending_list_limit', '8MB', true) <> '';
