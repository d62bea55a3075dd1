-- name: FolderInsert :exec
INSERT INTO folders (inbox_id, name, uid_validity) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING;

-- name: FolderGet :one
SELECT sqlc.embed(f), coalesce((SELECT max(e.position) FROM events e WHERE e.inbox_id = f.inbox_id), 0)::bigint AS head
FROM folders f WHERE f.inbox_id = @inbox_id AND f.name = @name;

-- The position that lies a number of the inbox's events past the folder's own.
-- name: FolderStride :one
SELECT f.position AS after, f.last_uid, coalesce((
    SELECT max(ahead.position) FROM (
        SELECT e.position FROM events e WHERE e.inbox_id = f.inbox_id AND e.position > f.position ORDER BY e.position LIMIT @events::int
    ) ahead
), f.position)::bigint AS until
FROM folders f WHERE f.inbox_id = @inbox_id AND f.name = @name;

-- name: FolderDropStaleDrafts :exec
DELETE FROM folder_entries e WHERE e.inbox_id = @inbox_id AND e.folder = 'Drafts'
  AND e.revision IS DISTINCT FROM (SELECT o.revision FROM outbox o WHERE o.message_id = e.message_id AND o.status = 'draft');

-- Gives the next UIDs to the messages that a stretch of the journal names, and that now belong in the folder.
-- name: FolderFile :exec
WITH named AS (
    SELECT e.message_id, min(e.position) AS position FROM events e
    WHERE e.inbox_id = @inbox_id::inbox_id AND e.position > @after::bigint AND e.position <= @until::bigint GROUP BY e.message_id
), filed AS (
    INSERT INTO folder_entries (inbox_id, folder, uid, message_id, thread_id, thread_position, created_at, revision)
    SELECT @inbox_id::inbox_id, @name::text, sqlc.arg(last_uid)::int + row_number() OVER (ORDER BY named.position),
           found.id, found.thread_id, found.position, found.created_at, found.revision
    FROM named, LATERAL (
        SELECT m.id, m.thread_id, m.position, coalesce(o.departed_at, m.created_at) AS created_at, coalesce(o.revision, '') AS revision
        FROM messages m LEFT JOIN outbox o ON o.message_id = m.id
        WHERE m.id = named.message_id AND CASE @name::text
            WHEN 'INBOX' THEN m.direction = 'inbound'
            WHEN 'Sent' THEN m.direction = 'outbound' AND coalesce(
                (SELECT true FROM raw_messages r WHERE r.message_id = m.id), (SELECT true FROM objects x WHERE x.message_id = m.id))
            ELSE o.status = 'draft' END
          AND (SELECT x.uid FROM folder_entries x WHERE x.message_id = m.id AND x.folder = @name::text) IS NULL
        FOR KEY SHARE OF m
    ) found
    RETURNING uid
)
UPDATE folders f SET position = @until::bigint, last_uid = f.last_uid + (SELECT count(*) FROM filed)
WHERE f.inbox_id = @inbox_id::inbox_id AND f.name = @name::text;

-- name: FolderUIDs :many
SELECT uid FROM folder_entries WHERE inbox_id = @inbox_id AND folder = @name AND uid >= @first::int AND uid <= @last::int ORDER BY uid;

-- name: FolderUnseen :many
SELECT e.uid FROM folder_entries e
WHERE e.inbox_id = @inbox_id AND e.folder = 'INBOX' AND e.uid >= @first::int AND e.uid <= @last::int
  AND (SELECT t.unread AND e.thread_position > t.read_count FROM threads t WHERE t.id = e.thread_id)
ORDER BY e.uid;

-- name: FolderEntries :many
SELECT uid, message_id, created_at FROM folder_entries
WHERE inbox_id = @inbox_id AND folder = @name AND uid >= @first::int AND uid <= @last::int ORDER BY uid;

-- name: FolderDraftGet :one
SELECT content FROM folder_entries WHERE inbox_id = @inbox_id AND folder = 'Drafts' AND uid = @uid;

-- The first reader's bytes are kept. There is no row if the draft has changed since it got its UID.
-- name: FolderDraftKeep :one
UPDATE folder_entries e SET content = coalesce(e.content, @content::bytea)
WHERE e.inbox_id = @inbox_id AND e.folder = 'Drafts' AND e.uid = @uid
  AND e.revision = (SELECT o.revision FROM outbox o WHERE o.message_id = e.message_id)
RETURNING e.content;

-- name: FolderSearchSince :many
SELECT uid FROM folder_entries
WHERE inbox_id = @inbox_id AND folder = @name AND uid >= @first::int AND uid <= @last::int AND created_at >= @since ORDER BY uid;

-- name: FolderSearchField :many
SELECT e.uid FROM folder_entries e
WHERE e.inbox_id = @inbox_id AND e.folder = @name AND e.uid >= @first::int AND e.uid <= @last::int AND strpos(fold((
    SELECT CASE @field::text
        WHEN 'subject' THEN m.subject
        WHEN 'from' THEN m.from_name || ' <' || m.from_address || '>'
        ELSE '<' || m.header_id || '>' END
    FROM messages m WHERE m.id = e.message_id
)), (SELECT fold(@text::text))) > 0
ORDER BY e.uid;

-- The index settles a single word. The body is read only to check a phrase, or a word that the heading has too.
-- name: FolderSearchText :many
SELECT e.uid FROM search_entries s, LATERAL (
    SELECT x.uid, x.inbox_id FROM folder_entries x WHERE x.message_id = s.message_id AND x.folder = @name::text LIMIT 1
) e
WHERE s.words @> @words::int[] AND s.inbox_id = @inbox_id::inbox_id AND e.uid >= @first::int AND e.uid <= @last::int AND (
    (@with_heading::boolean AND s.heading @> @words::int[])
    OR (cardinality(@words::int[]) = 1 AND NOT s.heading @> @words::int[])
    OR (SELECT strpos(fold(b.text), fold(@text::text)) > 0 FROM message_bodies b WHERE b.message_id = s.message_id)
)
ORDER BY e.uid;
