-- name: TemplateUpsert :exec
INSERT INTO campaign_templates (id, space_id, name, content, previous, updated_at) VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (id) DO UPDATE SET name = excluded.name, content = excluded.content, previous = excluded.previous, updated_at = excluded.updated_at;

-- name: TemplateList :many
SELECT * FROM campaign_templates WHERE space_id = @space_id ORDER BY id;

-- name: TemplateDelete :execrows
DELETE FROM campaign_templates WHERE id = @id AND space_id = @space_id;

-- name: CampaignUpsert :exec
INSERT INTO campaigns (
    id, space_id, inbox_id, audience_id, name, from_address, reply_to, steps, previous, revision, status, status_reason,
    archived, key_id, approved, starts_at, created_at, updated_at
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18)
ON CONFLICT (id) DO UPDATE SET
    inbox_id = $3, audience_id = $4, name = $5, from_address = $6, reply_to = $7, steps = $8, previous = $9, revision = $10,
    status = $11, status_reason = $12, archived = $13, key_id = $14, approved = $15, starts_at = $16, updated_at = $18;

-- name: CampaignGet :one
SELECT * FROM campaigns WHERE id = @id;

-- name: CampaignLock :one
SELECT * FROM campaigns WHERE id = @id FOR NO KEY UPDATE;

-- name: CampaignCount :one
SELECT count(*)::int FROM campaigns WHERE space_id = @space_id AND NOT archived;

-- name: CampaignList :many
SELECT * FROM campaigns
WHERE space_id = @space_id AND archived = @archived
  AND (sqlc.narg(inbox_ids)::inbox_id[] IS NULL OR inbox_id = ANY (sqlc.narg(inbox_ids)::inbox_id[]))
ORDER BY id DESC OFFSET @skip::int LIMIT @page_size::int;

-- name: CampaignListActive :many
SELECT id, space_id FROM campaigns WHERE status IN ('scheduled', 'running');

-- name: CampaignStopByInbox :exec
UPDATE campaigns SET status = 'stopped', status_reason = @reason WHERE inbox_id = @inbox_id AND status IN ('scheduled', 'running', 'paused');

-- What a stop could not cancel, being on its way, is let through to the rule that cancels it at its next attempt.
-- name: CampaignMaySend :one
SELECT EXISTS (
    SELECT FROM campaigns c LEFT JOIN keys k ON k.id = c.key_id
    WHERE c.id = @id
      AND (c.status = 'stopped' OR c.status = 'running' AND k.id IS NOT NULL AND (k.expires_at IS NULL OR k.expires_at > @now::timestamptz))
);

-- A sequence goes on while its campaign does, its thread is neither taken over nor ended, no step has come back, and
-- the person has not written to its inbox, or to the one in its Reply-To.
-- name: CampaignSequenceEnded :one
SELECT (NOT EXISTS (
    SELECT FROM threads t
    JOIN messages first ON first.thread_id = t.id AND first.position = 1
    JOIN campaign_sends s ON s.message_id = first.id
    WHERE t.id = @thread_id AND t.hidden AND t.status = 'open'
      AND (SELECT c.status FROM campaigns c WHERE c.id = s.campaign_id) <> 'stopped'
      AND NOT EXISTS (SELECT FROM message_views v WHERE v.thread_id = t.id AND v.status = 'failed' OFFSET 0)
      AND NOT EXISTS (
          SELECT FROM messages m
          WHERE m.inbox_id = ANY (ARRAY[t.inbox_id, (SELECT a.inbox_id FROM addresses a WHERE a.address = untagged(first.reply_to))])
            AND m.space_id = t.space_id AND m.correspondent = first.correspondent
            AND m.direction = 'inbound' AND m.created_at > first.created_at AND NOT m.automatic OFFSET 0)
))::boolean AS ended;

-- name: RecipientFill :exec
INSERT INTO campaign_recipients (campaign_id, email, name, fields, due_at)
SELECT @campaign_id, m.email, m.name, m.fields, @due_at FROM audience_members m WHERE m.audience_id = @audience_id ORDER BY m.email;

-- name: RecipientInOutbox :many
SELECT sqlc.embed(r), coalesce(o.status, 'cancelled')::text AS status, o.sent_at
FROM campaign_recipients r LEFT JOIN outbox o ON o.message_id = r.message_id
WHERE r.campaign_id = @campaign_id AND r.state = 'in_outbox';

-- name: RecipientDue :many
SELECT * FROM campaign_recipients
WHERE campaign_id = @campaign_id AND state = 'waiting' AND steps_done = @steps_done AND due_at <= @now
ORDER BY due_at LIMIT @page_size::int;

-- name: RecipientUpdate :exec
UPDATE campaign_recipients SET state = @state, steps_done = @steps_done, due_at = @due_at, thread_id = @thread_id, message_id = @message_id
WHERE campaign_id = @campaign_id AND email = @email;

-- name: RecipientAnyLeft :one
SELECT EXISTS (SELECT FROM campaign_recipients WHERE campaign_id = @campaign_id AND state IN ('waiting', 'in_outbox'));

-- Someone whose thread has ended has finished, although that is stored only when their next step falls due.
-- name: RecipientCount :many
SELECT (CASE WHEN r.state IN ('waiting', 'in_outbox') AND r.steps_done > 0
              AND (SELECT t.hidden AND t.status = 'open' FROM threads t WHERE t.id = r.thread_id) IS NOT TRUE
             THEN 'finished' ELSE r.state END)::text AS state, count(*)::int AS count
FROM campaign_recipients r WHERE r.campaign_id = @campaign_id GROUP BY 1;

-- name: RecipientForget :exec
DELETE FROM campaign_recipients r USING campaigns c WHERE c.space_id = @space_id AND r.campaign_id = c.id AND r.email = @email;

-- name: RecipientEnd :exec
UPDATE campaign_recipients r SET state = CASE WHEN r.steps_done = 0 THEN 'skipped' ELSE 'finished' END
FROM campaigns c
WHERE c.space_id = @space_id AND r.campaign_id = c.id AND r.email IN (@email::text, untagged(@email::text)) AND r.state IN ('waiting', 'in_outbox');

-- name: SendInsert :exec
INSERT INTO campaign_sends (campaign_id, email, step, variant, message_id) VALUES ($1, $2, $3, $4, $5);

-- name: SendList :many
SELECT s.email, s.step, s.variant, s.message_id, o.thread_id, o.status, o.status_code, o.sent_at
FROM (
    SELECT * FROM campaign_sends x WHERE x.campaign_id = @campaign_id ORDER BY x.email, x.step OFFSET @skip::int LIMIT @page_size::int
) s JOIN outbox o ON o.message_id = s.message_id
ORDER BY s.email, s.step;

-- An answer is in the thread, or cites it from the inbox in Reply-To. Like an unsubscribe, it is put down to the last step that the person got.
-- name: SendFigures :many
SELECT step, variant,
       count(*) FILTER (WHERE status IN ('draft', 'queued', 'sending'))::int AS queued,
       count(sent_at)::int AS sent,
       count(*) FILTER (WHERE status = 'delivered')::int AS delivered,
       count(*) FILTER (WHERE status = 'bounced')::int AS bounced,
       count(*) FILTER (WHERE status IN ('failed', 'rejected'))::int AS errors,
       count(*) FILTER (WHERE last_sent AND answered AND NOT unsubscribed)::int AS replies,
       count(*) FILTER (WHERE last_sent AND unsubscribed)::int AS unsubscribes
FROM (
    SELECT s.step, s.variant, o.status, o.sent_at, t.status = 'unsubscribed' AS unsubscribed,
           s.step = max(s.step) FILTER (WHERE o.sent_at IS NOT NULL) OVER (PARTITION BY s.email) AS last_sent,
           NOT t.hidden AND EXISTS (SELECT FROM messages m WHERE m.thread_id = t.id AND m.direction = 'inbound' AND NOT m.automatic OFFSET 0)
           OR @reply_to::text <> '' AND EXISTS (
               SELECT FROM addresses a
               JOIN messages m ON m.inbox_id = a.inbox_id AND m.correspondent = untagged(s.email) AND m.direction = 'inbound'
               JOIN message_bodies b ON b.message_id = m.id
               WHERE a.address = untagged(@reply_to::text) AND m.space_id = t.space_id AND NOT m.automatic
                 AND (SELECT ours.header_id FROM messages ours WHERE ours.thread_id = t.id AND ours.position = 1) = ANY (b.ancestors) OFFSET 0
           ) AS answered
    FROM campaign_sends s JOIN outbox o ON o.message_id = s.message_id JOIN threads t ON t.id = o.thread_id
    WHERE s.campaign_id = @campaign_id
) sends
GROUP BY step, variant;
