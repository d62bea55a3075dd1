-- name: SpaceInsert :exec
INSERT INTO spaces (id, name, origin, human_email, language, timezone, holiday_country, created_at, verified_at, colleagues)
VALUES (@id, @name, @origin, @human_email, @language, @timezone, @holiday_country, @created_at, @verified_at, @colleagues);

-- name: SpaceGet :one
SELECT * FROM spaces WHERE id = @id AND NOT erasing;

-- name: SpaceLock :one
SELECT * FROM spaces WHERE id = @id AND NOT erasing FOR NO KEY UPDATE;

-- name: SpaceUpdate :exec
UPDATE spaces SET
    name = $2, origin = $3, human_email = $4, human_changes = $5, language = $6, timezone = $7, holiday_country = $8,
    weekdays = $9, saturday = $10, sunday = $11, skip_holidays = $12, no_send_days = $13, spacing_minutes = $14,
    dedup_days = $15, require_approval = $16, postal_address = $17, pacing = $18, paused = $19, erasing = $20,
    created_at = $21, verified_at = $22, closes_at = $23, hooked = $24, allow_first_message_extras = $25,
    hold_after_flagged_mail = $26, colleagues = $27
WHERE id = $1;

-- name: SpaceList :many
SELECT sqlc.embed(s), (SELECT count(*) FROM inboxes i WHERE i.space_id = s.id AND i.status <> 'deleted')::int AS inboxes
FROM spaces s ORDER BY s.id;

-- Only a verified human counts, or anyone could reserve an address by naming it at sign-up.
-- name: SpaceHumanExists :one
SELECT EXISTS (
    SELECT FROM spaces
    WHERE verified_at IS NOT NULL
      AND (human_email = @address::text
           OR (human_email ~>=~ (split_part(@address::text, '@', 1) || '+') AND human_email ~<~ (split_part(@address::text, '@', 1) || ',')
               AND split_part(human_email, '@', 2) = split_part(@address::text, '@', 2)))
);
