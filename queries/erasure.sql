-- name: ErasureDue :many
SELECT id, erasing FROM spaces WHERE closes_at <= @now::timestamptz
UNION
SELECT id, erasing FROM spaces WHERE verified_at IS NULL AND created_at <= @unverified_since::timestamptz;

-- name: ErasureCloseDoors :exec
WITH revoked AS (
    DELETE FROM keys k WHERE k.space_id = @space_id
), recalled AS (
    DELETE FROM claims c USING outbox o WHERE o.message_id = c.message_id AND o.space_id = @space_id
)
UPDATE outbox o SET due_at = NULL FROM inboxes i WHERE i.space_id = @space_id AND o.inbox_id = i.id AND o.pending <> '{}';

-- name: ErasureMessages :execrows
DELETE FROM messages WHERE id IN (
    SELECT m.id FROM inboxes i JOIN messages m ON m.inbox_id = i.id WHERE i.space_id = @space_id LIMIT @chunk::int
);

-- name: ErasureThreads :execrows
DELETE FROM threads WHERE id IN (
    SELECT t.id FROM inboxes i JOIN threads t ON t.inbox_id = i.id WHERE i.space_id = @space_id LIMIT @chunk::int
);

-- name: ErasureSuppressions :execrows
DELETE FROM suppressions WHERE id IN (SELECT s.id FROM suppressions s WHERE s.space_id = @space_id LIMIT @chunk::int);

-- Without its head, the journal takes no more events.
-- name: ErasureJournalHead :exec
DELETE FROM journal_heads WHERE space_id = @space_id;

-- name: ErasureEvents :execrows
DELETE FROM events WHERE ctid = ANY (ARRAY(SELECT e.ctid FROM events e WHERE e.space_id = @space_id LIMIT @chunk::int));

-- The foreign keys take what is left. The human's invitation goes with their last space, unless they never vouched
-- for it: anyone can name them at sign-up.
-- name: ErasureSpace :exec
WITH erased AS (DELETE FROM spaces s WHERE s.id = @space_id RETURNING s.id, s.human_email, s.verified_at)
DELETE FROM invitations i USING erased
WHERE i.email = erased.human_email AND erased.verified_at IS NOT NULL
  AND NOT EXISTS (SELECT FROM spaces s WHERE s.human_email = i.email AND s.id <> erased.id);

-- name: ErasureContacts :execrows
DELETE FROM contacts WHERE ctid = ANY (ARRAY(SELECT c.ctid FROM contacts c WHERE c.space_id = @space_id LIMIT @chunk::int));

-- name: ErasureMembers :execrows
DELETE FROM audience_members WHERE ctid = ANY (ARRAY(
    SELECT m.ctid FROM audiences a JOIN audience_members m ON m.audience_id = a.id WHERE a.space_id = @space_id LIMIT @chunk::int));

-- name: ErasureRecipients :execrows
DELETE FROM campaign_recipients WHERE ctid = ANY (ARRAY(
    SELECT r.ctid FROM campaigns c JOIN campaign_recipients r ON r.campaign_id = c.id WHERE c.space_id = @space_id LIMIT @chunk::int));

-- name: ErasureDav :execrows
DELETE FROM dav_objects WHERE ctid = ANY (ARRAY(
    SELECT o.ctid FROM inboxes i JOIN dav_objects o ON o.inbox_id = i.id WHERE i.space_id = @space_id LIMIT @chunk::int));

-- name: ErasureQuarantine :execrows
DELETE FROM quarantine WHERE id = ANY (ARRAY(
    SELECT q.id FROM inboxes i JOIN quarantine q ON q.inbox_id = i.id WHERE i.space_id = @space_id LIMIT @chunk::int));

-- name: ErasureDeliveries :execrows
DELETE FROM webhook_deliveries WHERE ctid = ANY (ARRAY(
    SELECT d.ctid FROM webhook_deliveries d WHERE d.space_id = @space_id LIMIT @chunk::int));
