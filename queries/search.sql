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

-- A merge goes on until the list is empty, which in a burst would be never. So it waits for a lull.
-- name: SearchMergeInLull :exec
SELECT gin_clean_pending_list('search_words')
WHERE coalesce((SELECT created_at FROM search_entries ORDER BY message_id DESC OFFSET @burst::int LIMIT 1) <= @since::timestamptz, true);
