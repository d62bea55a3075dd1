-- name: OutboxInsert :exec
INSERT INTO outbox (
    message_id, space_id, inbox_id, thread_id, sender, recipient, lane, test, trial, capped, author_id, tool, idempotency_key,
    request_hash, send_after, created_at, hold, status, status_code, revision, editors, pending, due_at, attempts, out,
    departed_at, sent_at, campaign_id, extra_answers, outcomes
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24, $25, $26, $27, $28, $29, $30);

-- name: OutboxUpdate :exec
UPDATE outbox SET
    status = @status, status_code = @status_code, revision = @revision, editors = @editors, pending = @pending,
    due_at = @due_at, attempts = @attempts, out = @out, departed_at = @departed_at, sent_at = @sent_at, outcomes = @outcomes
WHERE message_id = @message_id;

-- name: OutboxGet :one
SELECT * FROM outbox WHERE message_id = @message_id;

-- name: OutboxFindByKey :one
SELECT * FROM outbox WHERE space_id = @space_id AND tool = @tool AND idempotency_key = @idempotency_key::text;

-- name: OutboxFindRepeat :one
SELECT * FROM outbox
WHERE request_hash = @request_hash AND created_at > @since AND author_id = @author_id
  AND status NOT IN ('cancelled', 'failed', 'rejected')
ORDER BY created_at DESC LIMIT 1;

-- name: OutboxDue :many
SELECT message_id, inbox_id, recipient FROM outbox
WHERE due_at <= @now::timestamptz AND split_part(recipient, '@', 2) <> ALL (@busy_domains::text[]) AND inbox_id <> ALL (@locked_inboxes::inbox_id[])
ORDER BY due_at, message_id LIMIT @page_size::int;

-- The oldest due message of each space but the given ones. It reads every due row.
-- name: OutboxDueFirsts :many
SELECT message_id, inbox_id, recipient FROM (
    SELECT DISTINCT ON (space_id) message_id, inbox_id, recipient, due_at FROM outbox
    WHERE due_at <= @now::timestamptz AND space_id <> ALL (@space_ids::space_id[]) AND inbox_id <> ALL (@locked_inboxes::inbox_id[])
    ORDER BY space_id, due_at, message_id
) firsts ORDER BY due_at LIMIT @page_size::int;

-- name: BacklogOfMail :one
SELECT count(*) FILTER (WHERE due_at <= @now::timestamptz) AS due,
       count(*) FILTER (WHERE due_at > @now::timestamptz) AS later,
       (SELECT count(*) FROM claims) AS running,
       least(min(due_at), @now::timestamptz)::timestamptz AS oldest_due
FROM outbox WHERE due_at IS NOT NULL;

-- name: OutboxStillDue :many
SELECT * FROM outbox WHERE message_id = ANY (@message_ids::message_id[]) AND due_at <= @now::timestamptz
ORDER BY due_at, message_id;

-- name: OutboxPostpone :exec
UPDATE outbox SET due_at = @until::timestamptz WHERE message_id = @message_id AND due_at < @until::timestamptz;

-- name: OutboxNextDue :one
SELECT due_at FROM outbox WHERE due_at > @now::timestamptz ORDER BY due_at LIMIT 1;

-- The messages that pacing has yet to let out.
-- name: OutboxQueue :many
SELECT message_id, lane, send_after, extra_answers FROM outbox
WHERE inbox_id = @inbox_id AND pending <> '{}' AND status = 'queued' AND departed_at IS NULL AND lane = ANY (@lanes::text[])
ORDER BY message_id;

-- Unfinished messages: all of them, or those to one address or domain, in one thread, or of campaigns.
-- name: OutboxUnfinished :many
SELECT * FROM outbox
WHERE inbox_id = ANY (@inbox_ids::inbox_id[]) AND pending <> '{}'
  AND (@target::text = '' OR @target::text IN (untagged(recipient), recipient, split_part(recipient, '@', 2)))
  AND (@thread_id::thread_id IS NULL OR thread_id = @thread_id::thread_id)
  AND (@campaign_id::campaign_id IS NULL OR campaign_id = @campaign_id::campaign_id)
  AND (NOT @only_campaigns::boolean OR campaign_id IS NOT NULL)
ORDER BY message_id;

-- name: OutboxThreadBusy :one
SELECT EXISTS (SELECT FROM message_views WHERE thread_id = @thread_id AND status IN ('draft', 'queued'));

-- Retries keep their time, and mail that is due keeps its place; anything else that waits is looked at again.
-- name: OutboxReconsider :exec
UPDATE outbox o SET due_at = @now::timestamptz
WHERE o.inbox_id = ANY (@inbox_ids::inbox_id[]) AND o.pending <> '{}' AND o.status <> 'draft'
  AND (o.due_at IS NULL OR o.departed_at IS NULL AND o.due_at > @now::timestamptz) AND NOT EXISTS (SELECT FROM claims c WHERE c.message_id = o.message_id);

-- name: OutboxWaitingInboxes :many
SELECT DISTINCT inbox_id FROM outbox WHERE pending <> '{}' AND status = 'queued';

-- name: OutboxDrafts :many
SELECT o.message_id FROM unnest(@inbox_ids::inbox_id[]) AS box (id), LATERAL (
    SELECT d.message_id FROM outbox d WHERE d.inbox_id = box.id AND d.status = 'draft' AND d.message_id < @before::message_id
    ORDER BY d.message_id DESC LIMIT @page_size::int
) drafts JOIN outbox o ON o.message_id = drafts.message_id
ORDER BY o.message_id DESC LIMIT @page_size::int;

-- name: OutboxCountByAuthor :one
SELECT count(*)::int FROM outbox WHERE capped AND author_id = @author_id AND created_at >= @since;

-- name: OutboxTrialRecipients :many
SELECT recipient, min(created_at)::timestamptz AS first_at FROM outbox
WHERE trial AND space_id = @space_id AND status <> 'cancelled' GROUP BY recipient ORDER BY first_at;

-- name: OutboxTallyList :many
SELECT * FROM outbox_tallies WHERE inbox_id = ANY (@inbox_ids::inbox_id[]);

-- name: OutboxTallyAdd :exec
INSERT INTO outbox_tallies (inbox_id, drafts, queued) VALUES (@inbox_id, @drafts, @queued)
ON CONFLICT (inbox_id) DO UPDATE
SET drafts = outbox_tallies.drafts + excluded.drafts, queued = outbox_tallies.queued + excluded.queued;

-- name: OutboxTallySetHistory :exec
UPDATE outbox_tallies SET
    first_sent_at = @first_sent_at, last_sent_at = @last_sent_at, last_paced_at = @last_paced_at,
    paced_that_day = @paced_that_day, answers_that_day = @answers_that_day
WHERE inbox_id = @inbox_id;
