-- An export reads in short statements, so that a slow download holds no connection.

-- All at once: no index has an inbox's messages in this order, and paging by the primary key would read every space's.
-- name: ExportMessageIDs :many
SELECT id FROM (SELECT m.id FROM messages m WHERE m.inbox_id = @inbox_id OFFSET 0) own ORDER BY id;

-- name: ExportQuarantined :many
SELECT id, sender, received_at, raw FROM quarantine
WHERE inbox_id = @inbox_id AND id > coalesce(@after::message_id, '00000000-0000-0000-0000-000000000000') ORDER BY id LIMIT 1;

-- name: ExportContacts :many
SELECT email, name, fields, labels FROM contacts WHERE space_id = @space_id AND email > @after ORDER BY email LIMIT @page_size::int;

-- name: ExportContactFields :many
SELECT field::text FROM contacts, jsonb_object_keys(fields) AS field WHERE space_id = @space_id
GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT @most::int;

-- name: ExportMemberFields :many
SELECT field::text FROM audience_members, jsonb_object_keys(fields) AS field WHERE audience_id = @audience_id
GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT @most::int;

-- name: ExportSuppressions :many
SELECT * FROM suppressions WHERE space_id = @space_id AND id > @after ORDER BY id LIMIT @page_size::int;

-- name: ExportCampaigns :many
SELECT * FROM campaigns
WHERE space_id = @space_id AND id > coalesce(@after::campaign_id, '00000000-0000-0000-0000-000000000000') ORDER BY id LIMIT 10;

-- name: ExportRecipients :many
SELECT email, name, state, steps_done FROM campaign_recipients
WHERE campaign_id = @campaign_id AND email > @after ORDER BY email LIMIT @page_size::int;

-- name: ExportEvents :many
SELECT * FROM events WHERE space_id = @space_id AND position > @after ORDER BY position LIMIT @page_size::int;
