-- A second note replaces the first, and the human is not told again.
-- name: EscalationOpen :exec
INSERT INTO escalations (space_id, thread_id, note, escalated_by, escalated_at) VALUES (@space_id, @thread_id, @note, @escalated_by, @escalated_at)
ON CONFLICT (thread_id) WHERE ended_at IS NULL DO UPDATE SET note = excluded.note, escalated_by = excluded.escalated_by;

-- name: EscalationEnd :exec
UPDATE escalations SET ended_at = @now::timestamptz, instruction = @instruction WHERE thread_id = @thread_id AND ended_at IS NULL;

-- The last few of each thread, oldest first.
-- name: EscalationList :many
SELECT escalations.* FROM unnest(@thread_ids::thread_id[]) AS wanted (id), LATERAL (
    SELECT * FROM escalations e WHERE e.thread_id = wanted.id ORDER BY e.id DESC LIMIT @most::int
) escalations ORDER BY escalations.id;

-- name: EscalationRemindersDue :many
SELECT e.space_id FROM escalations e JOIN spaces s ON s.id = e.space_id
WHERE e.told_at IS NULL AND e.ended_at IS NULL AND s.verified_at IS NOT NULL AND s.human_email <> ''
GROUP BY e.space_id
HAVING max(e.escalated_at) <= @quiet_since::timestamptz OR min(e.escalated_at) <= @overdue_since::timestamptz;

-- name: EscalationRecentlyTold :one
SELECT EXISTS (SELECT FROM escalations WHERE space_id = @space_id AND told_at > @since::timestamptz);

-- name: EscalationMarkTold :execrows
UPDATE escalations SET told_at = @now::timestamptz WHERE space_id = @space_id AND told_at IS NULL AND ended_at IS NULL;
