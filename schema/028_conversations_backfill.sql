-- +goose NO TRANSACTION
-- +goose Up
-- Finds the participants of stored threads, and the outcome of each copy of stored mail.

-- A stored message is known to be proven only by its authentication, or as the counterpart's of a proven thread.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION stored_participants(t threads) RETURNS jsonb LANGUAGE sql STABLE AS $$
WITH mail AS (
    SELECT m.*, m.direction = 'inbound' AS inbound, m.direction = 'inbound' AND (
               (b.authentication ->> 'aligned')::boolean
               OR t.proven_at IS NOT NULL AND m.correspondent = untagged(t.counterpart) AND m.created_at <= t.proven_at) AS proven,
           v.status = 'cancelled' AS cancelled
    FROM messages m JOIN message_bodies b ON b.message_id = m.id JOIN message_views v ON v.id = m.id
    WHERE m.thread_id = t.id AND NOT m.automatic
), mentions AS (
    SELECT position, 0 AS place, from_address AS address, from_name AS name, 'wrote' AS how, proven, created_at FROM mail WHERE inbound
    UNION ALL
    SELECT position, place, address, '', CASE WHEN inbound THEN 'copied' WHEN cancelled THEN 'named' ELSE 'addressed' END, proven, created_at
    FROM mail, unnest(CASE WHEN inbound THEN cc ELSE to_address || cc END) WITH ORDINALITY AS named (address, place)
    UNION ALL
    SELECT 0, 0, t.counterpart, '', 'named', false, NULL
), people AS (
    SELECT untagged(address) IN (untagged(t.counterpart), untagged(t.reply_to)) AS is_counterpart,
           min(position * 1000::bigint + place) AS rank, (array_agg(address ORDER BY position, place))[1] AS address, max(name) AS name,
           bool_or(how = 'wrote') AS written, max(created_at) FILTER (WHERE how = 'wrote' AND proven) AS proven_at,
           bool_or(how = 'copied' AND proven) AS vouched, bool_or(how = 'addressed') AS addressed,
           t.unanswered AND max(position) FILTER (WHERE how = 'wrote') > coalesce(max(position) FILTER (WHERE how = 'addressed'), 0) AS awaits
    FROM mentions WHERE address <> '' OR position = 0
    GROUP BY 1, CASE WHEN untagged(address) NOT IN (untagged(t.counterpart), untagged(t.reply_to)) THEN untagged(address) END
    ORDER BY 1 DESC, written DESC, rank LIMIT 100
)
SELECT jsonb_agg(jsonb_strip_nulls(jsonb_build_object(
    'address', address, 'name', CASE WHEN is_counterpart THEN t.counterpart_name ELSE name END,
    'reply_to', CASE WHEN is_counterpart THEN t.reply_to END, 'written', written OR is_counterpart AND t.heard,
    'proven_at', CASE WHEN is_counterpart THEN t.proven_at ELSE proven_at END, 'vouched', vouched, 'addressed', addressed, 'awaits', awaits
)) ORDER BY rank) FROM people HAVING count(*) > 1
$$;
-- +goose StatementEnd

-- +goose StatementBegin
DO $$
DECLARE
    batch uuid[] := '{00000000-0000-0000-0000-000000000000}';
BEGIN
    LOOP
        batch := ARRAY(SELECT id FROM threads WHERE id > batch[cardinality(batch)] ORDER BY id LIMIT 1000);
        EXIT WHEN batch = '{}';
        UPDATE threads t SET participants = stored_participants(t)
        WHERE t.id = ANY (batch) AND t.participants IS NULL AND EXISTS (
            SELECT FROM messages m WHERE m.thread_id = t.id AND NOT m.automatic AND (m.cc <> '{}' OR m.correspondent <> untagged(t.counterpart)));
        UPDATE outbox o SET outcomes = (
            SELECT jsonb_agg(jsonb_build_object('address', contact, 'status', status, 'status_code', code)) FROM (
                SELECT DISTINCT ON (e.contact) e.contact, substr(e.kind, length('message.') + 1) AS status,
                       CASE e.kind WHEN 'message.bounced' THEN 'no_such_address' WHEN 'message.rejected' THEN e.detail END AS code
                FROM events e WHERE e.thread_id = o.thread_id AND e.message_id = o.message_id
                  AND e.kind IN ('message.sent', 'message.delivered', 'message.bounced', 'message.failed', 'message.rejected')
                ORDER BY e.contact, e.position DESC) latest)
        FROM messages m
        WHERE m.thread_id = ANY (batch) AND o.message_id = m.id AND m.cc || m.bcc <> '{}' AND o.outcomes IS NULL;
        COMMIT;
    END LOOP;
END $$;
-- +goose StatementEnd
DROP FUNCTION stored_participants;

DROP INDEX CONCURRENTLY IF EXISTS threads_by_participant;
CREATE INDEX CONCURRENTLY threads_by_participant ON threads USING gin (participant_keys(inbox_id, participants))
WITH (fastupdate = off) WHERE participants IS NOT NULL;

DROP INDEX CONCURRENTLY IF EXISTS messages_to_reread;
CREATE INDEX CONCURRENTLY messages_to_reread ON messages (id) WHERE direction = 'inbound' AND addressed_as = '';
